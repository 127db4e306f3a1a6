// What the window shows beside the picture: a bar with the timeline and the state of play, and a list of the keys.
#pragma once

#include "screen.h"

enum { STATUS_BYTES = 1024 };

// Starts zeroed. Lettering is slow, so each panel is kept until its words or its size change.
typedef struct panels {
    struct panel {
        rectangle place;
        uint8_t *pixels;
        char text[STATUS_BYTES];
    } bar, help;
} panels;

// The window, less the bar.
rectangle picture_area(void);
void picture_resize(int width, int height);

// How far along the timeline a pixel is, from 0 to 1.
double timeline_part_at(double x);

void panels_put_bar(panels *self, const char *status, double part_played);
void panels_put_help(panels *self, const char *const (*rows)[2], int count);
void panels_free(panels *self);
