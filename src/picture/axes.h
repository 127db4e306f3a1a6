// Axes to look along, and round steps to mark on them.
#pragma once

#include "core/vector.h"

typedef struct upright_axes {
    vec3 x, y, z;
} upright_axes;

static inline vec3 unit_along(vec3 v) {
    v = vec3_scale(v, 1 / vec3_reach(v)); // so that no square overflows
    return vec3_scale(v, 1 / vec3_length(v));
}

// With z up they are the world's own. Otherwise x is as near to the world's as it can be.
static inline upright_axes axes_with_up(vec3 up) {
    vec3 first = fabs(up.x) < 0.9 ? vec3_of(1, 0, 0) : vec3_of(0, 1, 0);
    vec3 x = unit_along(vec3_add_scaled(first, up, -vec3_dot(first, up)));
    return (upright_axes){x, vec3_cross(up, x), up};
}

// A camera's: x to the right, y up the picture, and z back towards the eye. From straight above, y is that of `up`.
static inline upright_axes axes_of_view(vec3 back, vec3 up) {
    vec3 right = vec3_cross(up, back);
    right = vec3_length(right) > 1e-9 ? unit_along(right) : axes_with_up(up).x;
    return (upright_axes){right, vec3_cross(back, right), back};
}

// The least of 1, 2 or 5 times a power of ten that is no less than `size`.
static inline double round_step(double size) {
    double power = pow(10, floor(log10(size))), leading = size / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}
