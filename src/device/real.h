// `real` is float in a kernel's mixed build and double in its double build. Host code must not depend on its size.
#pragma once

#include "core/vector.h"

#if defined(KERNEL_DOUBLE)
typedef double real;
#define REAL_IS_DOUBLE true
#define REAL_LARGEST 1.7976931348623157e308
#else
typedef float real;
#define REAL_IS_DOUBLE false
#define REAL_LARGEST 3.40282347e38F
#endif

typedef struct real3 {
    real x, y, z;
} real3;

typedef struct __attribute__((aligned(16))) real4 {
    real x, y, z, w;
} real4;

#if defined(TUMBLE_OPENCL_C) || defined(KERNEL_DOUBLE)
#define REAL_FUNCTION(name) name
#else
#define REAL_FUNCTION(name) name##f
#endif
#define real_abs REAL_FUNCTION(fabs)
#define real_cbrt REAL_FUNCTION(cbrt)

// One instruction everywhere: a GPU's fmax is, while a CPU's is a call that sorts out NaNs.
#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__)
#define real_smaller REAL_FUNCTION(fmin)
#define real_larger REAL_FUNCTION(fmax)
#else
#define real_smaller MIN
#define real_larger MAX
#endif

PORTABLE real real_rsqrt(real value) {
#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__)
    return REAL_FUNCTION(rsqrt)(value);
#else
    return 1 / REAL_FUNCTION(sqrt)(value);
#endif
}

PORTABLE real3 real3_of(real x, real y, real z) {
    real3 v = {x, y, z};
    return v;
}

PORTABLE real3 real3_all(real value) {
    return real3_of(value, value, value);
}

PORTABLE real4 real4_of(real3 v, real w) {
    real4 joined = {v.x, v.y, v.z, w};
    return joined;
}

PORTABLE real3 real4_xyz(real4 v) {
    return real3_of(v.x, v.y, v.z);
}

PORTABLE real3 real3_narrow(vec3 v) {
    return real3_of((real)v.x, (real)v.y, (real)v.z);
}

PORTABLE vec3 real3_widen(real3 v) {
    return vec3_of(v.x, v.y, v.z);
}

PORTABLE real3 real3_add(real3 a, real3 b) {
    return real3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

PORTABLE real3 real3_sub(real3 a, real3 b) {
    return real3_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

PORTABLE real3 real3_scale(real3 v, real factor) {
    return real3_of(v.x * factor, v.y * factor, v.z * factor);
}

PORTABLE real3 real3_add_scaled(real3 a, real3 b, real factor) {
    return real3_of(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

PORTABLE real3 real3_abs(real3 v) {
    return real3_of(real_abs(v.x), real_abs(v.y), real_abs(v.z));
}

PORTABLE real3 real3_min(real3 a, real3 b) {
    return real3_of(real_smaller(a.x, b.x), real_smaller(a.y, b.y), real_smaller(a.z, b.z));
}

PORTABLE real3 real3_max(real3 a, real3 b) {
    return real3_of(real_larger(a.x, b.x), real_larger(a.y, b.y), real_larger(a.z, b.z));
}

// |v|^2 + addend, in the order that makes three fused multiply-adds.
PORTABLE real real3_square_plus(real3 v, real addend) {
    return v.z * v.z + (v.y * v.y + (v.x * v.x + addend));
}

PORTABLE real real3_dot(real3 a, real3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

PORTABLE real3 real3_cross(real3 a, real3 b) {
    return real3_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// sum + a x b, in the order that makes six fused multiply-adds.
PORTABLE real3 real3_add_cross(real3 sum, real3 a, real3 b) {
    return real3_of(sum.x + a.y * b.z - a.z * b.y, sum.y + a.z * b.x - a.x * b.z, sum.z + a.x * b.y - a.y * b.x);
}

PORTABLE real3 real3_load(GLOBAL const real *xyz) {
    return real3_of(xyz[0], xyz[1], xyz[2]);
}

PORTABLE void real3_store(GLOBAL real *xyz, real3 v) {
    xyz[0] = v.x, xyz[1] = v.y, xyz[2] = v.z;
}

PORTABLE bool real3_is_finite(real3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// A unit vector across a unit vector, by Duff and others (2017).
PORTABLE real3 real3_across(real3 unit) {
    real sign = unit.z < 0 ? -1 : 1, fold = -unit.x / (sign + unit.z);
    return real3_of(1 + sign * unit.x * fold, sign * unit.y * fold, -sign * unit.x);
}

// A constant that the host sets for both builds, so that no kernel has to convert it.
typedef struct either {
    double wide;
    float narrow, unused;
} either;

PORTABLE either either_of(double value) {
    either both = {value, (float)value, 0};
    return both;
}

#if defined(KERNEL_DOUBLE)
#define REAL_OF(both) ((both).wide)
#else
#define REAL_OF(both) ((both).narrow)
#endif

// Floats that are not negative are ordered as their bits, which lets an integer atomic find the largest.
typedef union float_bits {
    float value;
    u32 bits;
} float_bits;

PORTABLE u32 bits_of_float(float value) {
    float_bits both = {value};
    return both.bits;
}

PORTABLE float float_of_bits(u32 bits) {
    float_bits both;
    both.bits = bits;
    return both.value;
}
