// Scales for fixed-point sums with no natural unit: every term first offers its size, and the largest sets the scale.
#pragma once

#include "device/fixed_point.h"
#include "device/real.h"

PORTABLE void sum_offer(GLOBAL u32 *largest, real3 v) {
    real size = real_larger(real_abs(v.x), real_larger(real_abs(v.y), real_abs(v.z)));
    atomic_raise_u32(largest, bits_of_float((float)real_smaller(size, (real)3e38F)));
}

// A power of two that leaves room for 2^26 terms.
PORTABLE double scale_for(u32 largest) {
    return ldexp(1.0, 36 + 127 - (int)(largest >> 23));
}
