// Periodic axes, as a fill sees them.
#pragma once

#include "geometry/bounds.h"

typedef struct periods {
    double low[3], length[3]; // the length is infinite on an axis that is not periodic
} periods;

static inline double wrap_coordinate(double value, double low, double length) {
    if (isinf(length) || (value >= low && value < low + length))
        return value;
    value -= length * floor((value - low) / length);
    return value >= low && value < low + length ? value : low;
}

static inline vec3 periods_wrap(const periods *space, vec3 point) {
    return vec3_of(wrap_coordinate(point.x, space->low[0], space->length[0]),
                   wrap_coordinate(point.y, space->low[1], space->length[1]),
                   wrap_coordinate(point.z, space->low[2], space->length[2]));
}

static inline double shortest_way(double gap, double length) {
    return fabs(gap) > length / 2 ? gap - copysign(length, gap) : gap;
}

// From the nearest image of `from`. Both are wrapped.
static inline vec3 periods_offset(const periods *space, vec3 to, vec3 from) {
    return vec3_of(shortest_way(to.x - from.x, space->length[0]), shortest_way(to.y - from.y, space->length[1]),
                   shortest_way(to.z - from.z, space->length[2]));
}
