// A small sheet on the host, on which text and swatches are drawn before it is laid over a picture.
#pragma once

#include "core/error.h"
#include "core/portable.h"

// Colours are sRGB bytes, with red lowest. Places are in pixels from the sheet's top left; what falls outside is lost.
typedef struct label {
    i32 width, height;
    u32 *pixels;        // multiplied by their opacity
    double text_height; // of capitals
    u32 ink, paper;
} label;

// Makes its pixels, which the caller frees, once the rest is set.
tumble_status label_open(label *sheet);

double label_text_width(double text_height, const char *text);

// The text is centred on `y`, and edged with the paper's colour so that it can be read over anything.
void label_write(label *sheet, double x, double y, const char *text);

void label_fill_box(label *sheet, i32 left, i32 top, i32 width, i32 height, u32 colour);
void label_fill_disc(label *sheet, double x, double y, double radius, u32 colour);
