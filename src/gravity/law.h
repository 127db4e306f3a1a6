// The softened law between two bodies, per unit mass and with G = 1. `core_squared` is the pair's softening squared for
// Plummer's law, and its reach squared for the spline. Each function gives the factor that turns the offset into an
// acceleration or, if asked, the depth: minus the potential.
#pragma once

#include "device/real.h"

#define SPLINE_REACH 2.8 // in softenings, so that both laws give the same central potential

PORTABLE real plummer_law(real softened_square, bool wants_depth) {
    real inverse = real_rsqrt(softened_square);
    return wants_depth ? inverse : inverse * inverse * inverse;
}

// The least square that quick_plummer_law takes in every build.
#define LEAST_QUICK_SQUARE ((real)0x1p-100)

// In double, one series takes a rough inverse root straight to the result, without the branches of the library's root.
PORTABLE real quick_plummer_law(real softened_square, bool wants_depth) {
#if defined(KERNEL_DOUBLE)
#if defined(__CUDACC__)
    double estimate; // of any square
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(softened_square));
#elif defined(TUMBLE_OPENCL_C)
    double estimate = rsqrt((float)softened_square);
#else
    double estimate = 1 / sqrtf((float)softened_square);
#endif
    double squared = estimate * estimate, error = 1 - softened_square * squared;
    double rough = wants_depth ? estimate : squared * estimate;
    return rough * error * (wants_depth ? error * 0.375 + 0.5 : error * 1.875 + 1.5) + rough;
#else
    return plummer_law(softened_square, wants_depth);
#endif
}

// Gadget's cubic spline (Springel, Yoshida and White 2001). The outer piece is written as Newton's law less a
// correction, which loses no digits in float as the published polynomial does.
PORTABLE real spline_law(real square, real core_squared, bool wants_depth) {
    real inverse = real_rsqrt(square);
    if (!(square < core_squared))
        return wants_depth ? inverse : inverse * inverse * inverse;
    real inverse_reach = real_rsqrt(core_squared);
    real u = square > 0 ? square * inverse * inverse_reach : 0;
    if (2 * u < 1) {
        if (wants_depth)
            return inverse_reach * ((real)2.8 - u * u * ((real)(16.0 / 3) + u * u * ((real)6.4 * u - (real)9.6)));
        return inverse_reach * inverse_reach * inverse_reach * ((real)(32.0 / 3) + u * u * (32 * u - (real)38.4));
    }
    real rest = 1 - u, fading = (real)(16.0 / 15) * (rest * rest) * (rest * rest);
    if (wants_depth)
        return inverse * (1 - fading * rest * (1 + 2 * u));
    return inverse * inverse * inverse * (1 - fading * (1 + u * (4 + 10 * u)));
}

PORTABLE real pair_law(real3 offset, real core_squared, bool is_spline, bool wants_depth) {
    return is_spline ? spline_law(real3_square_plus(offset, 0), core_squared, wants_depth)
                     : plummer_law(real3_square_plus(offset, core_squared), wants_depth);
}
