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

#define lanes_all (lanes) LANE_OPERATION(set1)
#define lanes_larger (lanes) LANE_OPERATION(max)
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

// factor * square^(-power / 2), for a power of 1 or 3. With y an estimate of 1 / sqrt(square) and e = 1 - square y^2,
// that is factor y^power (1 - e)^(-power / 2); the series is taken as far as the precision needs.
PORTABLE lanes lanes_over_root(lanes factor, lanes square, int power) {
#if defined(KERNEL_DOUBLE) && !defined(__AVX512F__)
    lanes root = _mm256_sqrt_pd(square); // AVX2 has no estimate for doubles
    return factor / (power == 1 ? root : root * square);
#else
    const lanes one = lanes_all(1), first_order = lanes_all((real)power / 2);
#if defined(__AVX512F__)
    lanes estimate = LANE_OPERATION(rsqrt14)(square);
#else
    lanes estimate = _mm256_rsqrt_ps(square);
#endif
    lanes squared = estimate * estimate, error = lanes_fnma(square, squared, one);
    lanes rough = power == 1 ? factor * estimate : factor * estimate * squared;
    lanes series = first_order;
    if (REAL_IS_DOUBLE) {
        series = lanes_fma(error, lanes_all(power == 1 ? (real)5 / 16 : (real)35 / 16),
                           lanes_all((real)(power * (power + 2)) / 8));
        series = lanes_fma(error, series, first_order);
    } else if (LANE_BYTES == 32) {
        series = lanes_fma(error, lanes_all((real)(power * (power + 2)) / 8), first_order);
    }
    return lanes_fma(rough * error, series, rough);
#endif
}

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
