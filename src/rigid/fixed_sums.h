// Adding vectors from many threads in fixed point, so that their order cannot matter.
#pragma once

#include "device/atomic.h"
#include "device/real.h"

PORTABLE u64 to_fixed(double value) {
    return (u64)(i64)rint(fmin(fmax(value, -0x1p62), 0x1p62));
}

PORTABLE void sum_add(GLOBAL u64 *sum, real3 v, double scale) {
    atomic_add_u64(sum, to_fixed(v.x * scale));
    atomic_add_u64(sum + 1, to_fixed(v.y * scale));
    atomic_add_u64(sum + 2, to_fixed(v.z * scale));
}

// Leaves the sum at zero.
PORTABLE vec3 sum_take(GLOBAL u64 *sum, double scale) {
    vec3 whole = vec3_of((double)(i64)sum[0], (double)(i64)sum[1], (double)(i64)sum[2]);
    sum[0] = sum[1] = sum[2] = 0;
    return vec3_scale(whole, 1 / scale);
}

// For sums with no natural unit: every term first offers its size, and the largest sets the scale.
PORTABLE void sum_offer(GLOBAL u32 *largest, real3 v) {
    real size = real_larger(real_abs(v.x), real_larger(real_abs(v.y), real_abs(v.z)));
    atomic_raise_u32(largest, bits_of_float((float)real_smaller(size, (real)3e38F)));
}

// A power of two that leaves room for 2^26 terms.
PORTABLE double scale_for(u32 largest) {
    return ldexp(1.0, 36 + 127 - (int)(largest >> 23));
}
