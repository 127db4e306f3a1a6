// Writing on pixels, in the letters of pictures' legends.
#ifndef TUMBLE_LETTERING_H
#define TUMBLE_LETTERING_H

#include "picture.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tumble_text_def {
    size_t size;
    const char *text;           // one line; what is not printable ASCII is a box
    double x, y;                // of its left end and its middle, in pixels from the top left
    double height;              // of capitals, in pixels
    uint8_t colour[4], edge[4]; // red, green, blue and 255; the edge lets it be read over anything
} tumble_text_def;

// Black, edged with white.
static inline tumble_text_def tumble_default_text(const char *text) {
    tumble_text_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.text = text;
    def.x = def.y = def.height = 12;
    def.colour[3] = def.edge[0] = def.edge[1] = def.edge[2] = def.edge[3] = 255;
    return def;
}

// On pixels as tumble_draw gives them, at an address that is a multiple of 4. What falls outside them is lost.
tumble_status tumble_write_text(const tumble_text_def *def, uint8_t *pixels, int32_t width, int32_t height);

// In pixels.
double tumble_text_width(const char *text, double height);

#ifdef __cplusplus
}
#endif
#endif
