// The numbers that a law is written in once: plain reals, or with NUM_IS_LANES a vector register of them.
#pragma once

#if defined(NUM_IS_LANES)

#include "device/cpu/lanes.h"

typedef lanes num;
typedef lanes3 num3;
typedef lane_mask mask;
#define NUM(name) lanes_##name
#define NUM3(name) lanes3_##name
#define num_rsqrt lanes_rsqrt
#define num_quotient(a, b) ((a) / (b))
#define mask_any(which) (lane_mask_bits(which) != 0)
#define num_all lanes_all
#define num_below lanes_less
#define num_choose lanes_choose
#define num_fma (lanes) lanes_fma
#define num_lane(value, lane) (((real *)&(value))[lane])
enum { NUM_LANES = LANES };

#else

#include "device/real.h"

typedef real num;
typedef real3 num3;
typedef bool mask;
#define NUM(name) real_##name
#define NUM3(name) real3_##name
#define num_rsqrt real_rsqrt
#define real_sqrt REAL_FUNCTION(sqrt)
#if defined(__CUDACC__) && !defined(KERNEL_DOUBLE)
#define num_quotient __fdividef // to two units in the last place, with no branch
#else
#define num_quotient(a, b) ((a) / (b))
#endif
#define mask_any(which) (which)
#define num_all(value) ((real)(value))
#define num_below(a, b) ((a) < (b))
#define num_choose(which, a, b) ((which) ? (a) : (b))
#define num_fma(a, b, c) ((a) * (b) + (c))
#define num_lane(value, lane) (value)
enum { NUM_LANES = 1 };

#endif

#define num_abs NUM(abs)
#define num_sqrt NUM(sqrt)
#define num_cbrt NUM(cbrt)
#define num_larger NUM(larger)
#define num_smaller NUM(smaller)
#define num3_add NUM3(add)
#define num3_sub NUM3(sub)
#define num3_scale NUM3(scale)
#define num3_add_scaled NUM3(add_scaled)
#define num3_dot NUM3(dot)
#define num3_cross NUM3(cross)
#define num3_square_plus NUM3(square_plus)

PORTABLE num3 num3_zero(void) {
    num3 zero = {num_all(0), num_all(0), num_all(0)};
    return zero;
}

PORTABLE num num_clamp(num value, num least, num most) {
    return num_smaller(num_larger(value, least), most);
}

PORTABLE num3 num3_all(real3 v) {
    num3 all = {num_all(v.x), num_all(v.y), num_all(v.z)};
    return all;
}

PORTABLE void num3_set_lane(num3 *v, u32 lane __attribute__((unused)), real3 value) {
    num_lane(v->x, lane) = value.x, num_lane(v->y, lane) = value.y, num_lane(v->z, lane) = value.z;
}

PORTABLE real3 num3_lane(num3 v, u32 lane __attribute__((unused))) {
    return real3_of(num_lane(v.x, lane), num_lane(v.y, lane), num_lane(v.z, lane));
}

// The sum of the lanes, by halves.
PORTABLE real num_total(num value) {
#if defined(NUM_IS_LANES)
    for (u32 width = NUM_LANES / 2; width; width /= 2)
        for (u32 lane = 0; lane < width; lane++)
            value[lane] += value[lane + width];
#endif
    return num_lane(value, 0);
}
