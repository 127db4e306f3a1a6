// Boxes that line up with the axes, on the host.
#pragma once

#include "core/vector.h"

typedef struct bounds {
    vec3 low, high;
} bounds;

static inline bounds bounds_empty(void) {
    return (bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bounds bounds_with(bounds box, vec3 point) {
    return (bounds){{MIN(box.low.x, point.x), MIN(box.low.y, point.y), MIN(box.low.z, point.z)},
                    {MAX(box.high.x, point.x), MAX(box.high.y, point.y), MAX(box.high.z, point.z)}};
}

static inline vec3 bounds_middle(bounds box) {
    return vec3_scale(vec3_add(box.low, box.high), 0.5);
}

static inline int vec3_longest_axis(vec3 v) {
    return fabs(v.x) >= fmax(fabs(v.y), fabs(v.z)) ? 0 : fabs(v.y) >= fabs(v.z) ? 1 : 2;
}
