// A vector register of reals, for SIMD twins: AVX-512 if the build has it, else AVX2. Arithmetic is by C's operators.
#pragma once

#include "device/real.h"

#include <immintrin.h>

#if defined(__AVX512F__)
#define LANE_BYTES 64
#define LANE_PREFIX(name) _mm512_##name
#else
#define LANE_BYTES 32
#define LANE_PREFIX(name) _mm256_##name
#endif
#if defined(KERNEL_DOUBLE)
#define LANE_OPERATION(name) LANE_PREFIX(name##_pd)
#else
#define LANE_OPERATION(name) LANE_PREFIX(name##_ps)
#endif

typedef real lanes __attribute__((vector_size(LANE_BYTES)));
enum { LANES = LANE_BYTES / sizeof(real) };

#define lanes_all(value) ((lanes)LANE_OPERATION(set1)(value))
#define lanes_larger (lanes) LANE_OPERATION(max)
#define lanes_smaller (lanes) LANE_OPERATION(min)
#define lanes_sqrt (lanes) LANE_OPERATION(sqrt)
#define lanes_fma LANE_OPERATION(fmadd)   // a * b + c
#define lanes_fnma LANE_OPERATION(fnmadd) // c - a * b

// A bit for each lane in which a < b.
PORTABLE u32 lanes_below(lanes a, lanes b) {
#if defined(__AVX512F__) && defined(KERNEL_DOUBLE)
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
#elif defined(__AVX512F__)
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
#else
    return (u32)LANE_OPERATION(movemask)((lanes)(a < b));
#endif
}

// square^(-power / 2), for a power of 1 or 3. With y an estimate of 1 / sqrt(square) and e = 1 - square y^2, that is
// y^power (1 - e)^(-power / 2); the series is taken as far as the precision needs.
PORTABLE lanes lanes_inverse_root(lanes square, int power, bool fits_float) {
    (void)fits_float;
#if defined(__AVX512F__)
    lanes estimate = LANE_OPERATION(rsqrt14)(square);
    const int terms = REAL_IS_DOUBLE ? 3 : 1;
#elif defined(KERNEL_DOUBLE)
    // AVX2 estimates only floats.
    if (!fits_float)
        return 1 / (power == 1 ? (lanes)_mm256_sqrt_pd(square) : square * (lanes)_mm256_sqrt_pd(square));
    lanes estimate = _mm256_cvtps_pd(_mm_rsqrt_ps(_mm256_cvtpd_ps(square)));
    const int terms = 4;
#else
    lanes estimate = _mm256_rsqrt_ps(square);
    const int terms = 2;
#endif
    static const real coefficients[2][4] = {{0.5F, 0.375F, 0.3125F, 0.2734375F}, {1.5F, 1.875F, 2.1875F, 2.4609375F}};
    lanes squared = estimate * estimate, error = lanes_fnma(square, squared, lanes_all(1));
    lanes rough = power == 1 ? estimate : estimate * squared, series = lanes_all(coefficients[power / 2][terms - 1]);
    for (int term = terms - 2; term >= 0; term--)
        series = lanes_fma(error, series, lanes_all(coefficients[power / 2][term]));
    return lanes_fma(rough * error, series, rough);
}

// The power -3/2 is ROUGH_FACTOR times this. AVX2's estimate would need two terms of the series to reach float's last
// place. This takes one, which errs by under 1e-6; its constant, a hair over 5/3, centres that error.
#if !defined(__AVX512F__) && !defined(KERNEL_DOUBLE)
#define ROUGH_FACTOR 1.5F
PORTABLE lanes lanes_rough_inverse_cube(lanes square) {
    lanes estimate = _mm256_rsqrt_ps(square), squared = estimate * estimate;
    return estimate * squared * lanes_fnma(square, squared, lanes_all(1.66666675F));
}
#else
#define ROUGH_FACTOR 1.0F
PORTABLE lanes lanes_rough_inverse_cube(lanes square) {
    return lanes_inverse_root(square, 3, true);
}
#endif

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

PORTABLE lanes3 lanes3_all(real3 v) {
    return (lanes3){lanes_all(v.x), lanes_all(v.y), lanes_all(v.z)};
}

PORTABLE lanes3 lanes3_add(lanes3 a, lanes3 b) {
    return (lanes3){a.x + b.x, a.y + b.y, a.z + b.z};
}

PORTABLE lanes3 lanes3_sub(lanes3 a, lanes3 b) {
    return (lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}

PORTABLE lanes3 lanes3_add_scaled(lanes3 a, lanes3 b, lanes factor) {
    return (lanes3){lanes_fma(b.x, factor, a.x), lanes_fma(b.y, factor, a.y), lanes_fma(b.z, factor, a.z)};
}

PORTABLE lanes lanes3_square_plus(lanes3 v, lanes addend) {
    return lanes_fma(v.z, v.z, lanes_fma(v.y, v.y, lanes_fma(v.x, v.x, addend)));
}

PORTABLE real3 lanes3_get(const lanes3 *v, u32 lane) {
    return real3_of(v->x[lane], v->y[lane], v->z[lane]);
}

PORTABLE void lanes3_set(lanes3 *v, u32 lane, real3 value) {
    v->x[lane] = value.x, v->y[lane] = value.y, v->z[lane] = value.z;
}

PORTABLE real3 lanes3_total(lanes3 v) {
    real3 total = real3_all(0);
    for (u32 lane = 0; lane < LANES; lane++)
        total = real3_add(total, lanes3_get(&v, lane));
    return total;
}

PORTABLE lanes3 lanes3_scale(lanes3 v, lanes factor) {
    return (lanes3){v.x * factor, v.y * factor, v.z * factor};
}

PORTABLE lanes lanes3_dot(lanes3 a, lanes3 b) {
    return lanes_fma(a.z, b.z, lanes_fma(a.y, b.y, a.x * b.x));
}

PORTABLE lanes3 lanes3_cross(lanes3 a, lanes3 b) {
    return (lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Every bit of a lane is set, or none.
typedef __typeof__((lanes){0} < (lanes){0}) lane_mask;

PORTABLE lane_mask lanes_less(lanes a, lanes b) {
    return a < b;
}

PORTABLE lanes lanes_choose(lane_mask which, lanes a, lanes b) {
    return (lanes)((which & (lane_mask)a) | (~which & (lane_mask)b));
}

PORTABLE u32 lane_mask_bits(lane_mask which) {
    return lanes_below(lanes_all(0), lanes_choose(which, lanes_all(1), lanes_all(0)));
}

PORTABLE lanes lanes_abs(lanes value) {
    return lanes_larger(value, -value);
}

PORTABLE lanes lanes_rsqrt(lanes square) {
    return lanes_inverse_root(square, 1, false);
}

PORTABLE lanes lanes_cbrt(lanes value) {
    for (u32 lane = 0; lane < LANES; lane++)
        value[lane] = real_cbrt(value[lane]);
    return value;
}
