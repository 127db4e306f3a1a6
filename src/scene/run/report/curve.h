// A value over time, in fixed memory: however many rows it is given, it keeps the ends and each stretch's extremes.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CURVE_STRETCHES = 256, CURVE_POINTS = 2 * CURVE_STRETCHES + 2 };

typedef struct curve_point {
    double time, value;
} curve_point;

// Starts zeroed.
typedef struct curve {
    uint64_t rows;
    unsigned halvings; // a stretch is 2 to this power rows
    curve_point first, last;
    struct stretch {
        curve_point least, most;
    } stretches[CURVE_STRETCHES];
} curve;

// In order of time. What is not finite is left out.
void curve_add(curve *self, curve_point point);

// Returns how many, in order of time.
size_t curve_list(const curve *self, curve_point points[CURVE_POINTS]);
