// Curves against time, as a figure of inline SVG.
#pragma once

#include "scene/run/report/curve.h"

#include <stdbool.h>
#include <stdio.h>

enum { PLOT_MOST_LINES = 6 };

typedef struct plot_line {
    const char *name;
    size_t count; // at least 1
    curve_point points[CURVE_POINTS];
} plot_line;

typedef struct plot {
    const char *title;
    size_t line_count;
    plot_line lines[PLOT_MOST_LINES];
} plot;

// Whether every line keeps one value.
bool plot_is_flat(const plot *self);

// Numbers are written in the thread's locale.
void plot_write(FILE *page, const plot *self);
