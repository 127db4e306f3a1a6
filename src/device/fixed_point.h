// Adding vectors from many threads in fixed point, so that their order cannot matter.
#pragma once

#include "core/vector.h"
#include "device/atomic.h"

PORTABLE u64 to_fixed_point(double value) {
    return (u64)(i64)rint(value < 0x1p62 ? MAX(value, -0x1p62) : 0x1p62);
}

PORTABLE void add_fixed_point(GLOBAL u64 *words, vec3 value, double scale) {
    atomic_add_u64(words, to_fixed_point(value.x * scale));
    atomic_add_u64(words + 1, to_fixed_point(value.y * scale));
    atomic_add_u64(words + 2, to_fixed_point(value.z * scale));
}

// Leaves the sum at zero. Asking first makes the store wait for the load, which on a GPU it would otherwise hold up.
PORTABLE vec3 take_fixed_point(GLOBAL u64 *words, double scale) {
    vec3 sum = vec3_of((double)(i64)words[0], (double)(i64)words[1], (double)(i64)words[2]);
    if (vec3_reach(sum) > 0)
        words[0] = words[1] = words[2] = 0;
    return vec3_scale(sum, 1 / scale);
}
