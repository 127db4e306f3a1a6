// Cartesian Taylor expansions of the softened law, after Dehnen (2002), for the ORDER that the including file defines.
//
// A cell's *moments* are the sums of m (-x)^n / n! about its centre of mass, and its *field* is the derivatives of the
// depth there. A meeting keeps the products of total degree up to ORDER, which is symmetric in the two cells. Both are
// measured in the cell's own unit of length, so that float holds them at any scale; the field's first term is a depth,
// and the rest are pulls.
#pragma once

#include "gravity/multipole/terms.h"
#include "gravity/multipole/tree.h"

enum { FIELD_TERMS = TERMS_UP_TO(ORDER), MOMENT_TERMS = TERMS_UP_TO(ORDER - 1) };
#define RISING(X) JOIN(RISING_, ORDER)(X)
#define FALLING(X) JOIN(FALLING_, ORDER)(X)
#define FALLING_BELOW(X) JOIN(FALLING_BELOW_, ORDER)(X) // the order
#define MOMENTS(X) JOIN(MOMENTS_, ORDER)(X)             // those that are stored

// Arrays of terms that are stored are whole real4s.
enum { FIELD_ROOM = 4 * FIELD_QUADS(ORDER), MOMENT_ROOM = FIRST_STORED_MOMENT + 4 * MOMENT_QUADS(ORDER) };

#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__) || defined(__SANITIZE_ADDRESS__)
#define UNROLL_TERMS UNROLL
#else
#define UNROLL_TERMS _Pragma("GCC unroll 128")
#endif

PORTABLE void load_quads(real *terms, GLOBAL const real4 *quads, u32 count) {
    UNROLL_TERMS
    for (size_t i = 0; i < count; i++) {
        real4 quad = quads[i];
        terms[4 * i] = quad.x, terms[4 * i + 1] = quad.y, terms[4 * i + 2] = quad.z, terms[4 * i + 3] = quad.w;
    }
}

PORTABLE void store_quads(GLOBAL real4 *quads, const real *terms, u32 count) {
    UNROLL_TERMS
    for (size_t i = 0; i < count; i++)
        quads[i] = real4_of(real3_of(terms[4 * i], terms[4 * i + 1], terms[4 * i + 2]), terms[4 * i + 3]);
}

// x^n / n! on each axis.
typedef struct powers {
    real x[ORDER + 1], y[ORDER + 1], z[ORDER + 1];
} powers;

PORTABLE powers powers_of(real3 v) {
    powers made;
    made.x[0] = made.y[0] = made.z[0] = 1;
    UNROLL
    for (i32 n = 1; n <= ORDER; n++) {
        real share = 1 / (real)n;
        made.x[n] = made.x[n - 1] * v.x * share, made.y[n] = made.y[n - 1] * v.y * share;
        made.z[n] = made.z[n - 1] * v.z * share;
    }
    return made;
}

PORTABLE void list_ratios(real *ratios, real ratio) {
    ratios[0] = 1;
    UNROLL
    for (i32 n = 1; n <= ORDER; n++)
        ratios[n] = ratios[n - 1] * ratio;
}

// `place` is in the cell's units.
PORTABLE void add_body_to_moments(real *moments, real3 place, real mass) {
    powers p = powers_of(real3_scale(place, -1));
#define ADD_BODY(i, j, k) moments[TERM(i, j, k)] += mass * p.x[i] * p.y[j] * p.z[k];
    MOMENTS(ADD_BODY)
}

// Adds to one term each other along an axis, times the power of the shift by which they are apart.
PORTABLE void gather_along(real *terms, const real *shift, i32 steps, i32 i, i32 j, i32 k, i32 di, i32 dj, i32 dk) {
    UNROLL
    for (i32 n = 1; n <= steps; n++)
        terms[TERM(i, j, k)] += shift[n] * terms[TERM(i + n * di, j + n * dj, k + n * dk)];
}

// `child` holds its mass first, and is spoilt. `place` and `ratio`, its unit, are in the parent's units.
PORTABLE void add_child_to_moments(real *moments, real *child, real3 place, real ratio) {
    real ratios[ORDER + 1];
    list_ratios(ratios, ratio);
    powers p = powers_of(real3_scale(place, -1));
#define RESCALE_MOMENT(i, j, k) child[TERM(i, j, k)] *= ratios[(i) + (j) + (k)];
#define SHIFT_MOMENT_X(i, j, k) gather_along(child, p.x, i, i, j, k, -1, 0, 0);
#define SHIFT_MOMENT_Y(i, j, k) gather_along(child, p.y, j, i, j, k, 0, -1, 0);
#define SHIFT_MOMENT_Z(i, j, k) gather_along(child, p.z, k, i, j, k, 0, 0, -1);
#define ADD_MOMENT(i, j, k) moments[TERM(i, j, k)] += child[TERM(i, j, k)];
    MOMENTS(RESCALE_MOMENT)
    FALLING_BELOW(SHIFT_MOMENT_X)
    FALLING_BELOW(SHIFT_MOMENT_Y)
    FALLING_BELOW(SHIFT_MOMENT_Z)
    MOMENTS(ADD_MOMENT)
}

// Adds the stored field of a branch to that of a cell within it.
PORTABLE void inherit_field(real *field, cell own, GLOBAL const real4 *stored, cell branch) {
    real above[FIELD_ROOM], ratios[ORDER + 1], unit = unit_of(branch), per_unit = 1 / unit;
    load_quads(above, stored, FIELD_QUADS(ORDER));
    list_ratios(ratios, unit_of(own) * per_unit);
    powers p = powers_of(real3_scale(offset_of(centre_of(branch), centre_of(own)), per_unit));
    field[0] += above[0];
    above[0] = 0;
#define SHIFT_FIELD_X(i, j, k) gather_along(above, p.x, ORDER - (i) - (j) - (k), i, j, k, 1, 0, 0);
#define SHIFT_FIELD_Y(i, j, k) gather_along(above, p.y, ORDER - (i) - (j) - (k), i, j, k, 0, 1, 0);
#define SHIFT_FIELD_Z(i, j, k) gather_along(above, p.z, ORDER - (i) - (j) - (k), i, j, k, 0, 0, 1);
#define ADD_FIELD(i, j, k) \
    field[TERM(i, j, k)] += above[TERM(i, j, k)] * ((i) + (j) + (k) ? ratios[MAX((i) + (j) + (k)-1, 0)] : unit);
    RISING(SHIFT_FIELD_X)
    RISING(SHIFT_FIELD_Y)
    RISING(SHIFT_FIELD_Z)
    RISING(ADD_FIELD)
}

// The pull at an offset from the cell's centre, or the depth in x.
PORTABLE real3 field_at(const real *field, real3 offset, real unit, bool wants_depth) {
    powers p = powers_of(real3_scale(offset, 1 / unit));
    real3 sum = real3_all(0);
#define ADD_DEPTH(i, j, k) \
    if ((i) + (j) + (k))   \
        sum.x += p.x[i] * p.y[j] * p.z[k] * field[TERM(i, j, k)];
#define ADD_PULL(i, j, k)                                                                                  \
    sum = real3_add_scaled(                                                                                \
        sum, real3_of(field[TERM((i) + 1, j, k)], field[TERM(i, (j) + 1, k)], field[TERM(i, j, (k) + 1)]), \
        p.x[i] * p.y[j] * p.z[k]);
    if (wants_depth) {
        FALLING(ADD_DEPTH)
        return real3_of(field[0] + unit * sum.x, 0, 0);
    }
    FALLING_BELOW(ADD_PULL)
    return sum;
}
