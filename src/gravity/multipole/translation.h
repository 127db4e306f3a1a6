// From a source's moments to a target's field, written once for reals and for lanes.
#pragma once

#include "gravity/multipole/expansion.h"
#include "gravity/num_law.h"

typedef struct far_sources {
    num3 offset; // from the target
    num core_squared, radius;
    num moments[MOMENT_ROOM]; // the first is the mass
} far_sources;

// The n-th of the law's *slopes* is (d / r dr)^n of the depth. Within its reach, which is the unit here, the spline is
// two polynomials and 1 / r. Its odd powers have no derivatives at the centre, so they are taken no nearer to it than
// the size of the two cells.
PORTABLE real spline_slope(i32 n, real distance, real size) {
    if (n < 2)
        return (real)(1 - 2 * n) * spline_law(distance * distance, 1, n == 0);
    const real inner[] = {0, 0, 0, 0, 0, (real)9.6, (real)-6.4}; // of the powers from -1
    const real outer[] = {(real)(-1.0 / 15), 0, 0, 0, 16, (real)-9.6, (real)(32.0 / 15)};
    bool is_inner = 2 * distance < 1;
    real u = is_inner && n > 2 ? real_larger(real_larger(distance, size), (real)0x1p-10)
                               : real_larger(distance, (real)0x1p-20);
    real sum = 0, inverse = 1 / u;
    UNROLL
    for (i32 power = 5; power >= -1; power--) {
        real factor = is_inner ? inner[power + 1] : outer[power + 1];
        UNROLL
        for (i32 i = 0; i < n; i++)
            factor *= (real)(power - 2 * i);
        sum = sum * u + factor;
    }
    UNROLL
    for (i32 i = 0; i < 2 * n + 1; i++)
        sum *= inverse;
    return sum;
}

// Gives one over the unit of length in which the slopes are.
PORTABLE num find_slopes(num *slopes, const far_sources *sources, real own_radius, bool is_spline) {
    num square = num3_square_plus(sources->offset, num_all(0));
    num inverse = num_rsqrt(is_spline ? num_larger(square, sources->core_squared) : square + sources->core_squared);
    slopes[0] = num_all(1);
    UNROLL
    for (i32 n = 1; n <= ORDER; n++)
        slopes[n] = slopes[n - 1] * (real)(1 - 2 * n);
    if (!is_spline || !mask_any(num_below(square, sources->core_squared)))
        return inverse;
    num distance = num_sqrt(square) * inverse, size = (sources->radius + own_radius) * inverse;
    for (u32 lane = 0; lane < NUM_LANES; lane++) {
        if (!(num_lane(square, lane) < num_lane(sources->core_squared, lane)))
            continue;
        UNROLL
        for (i32 n = 0; n <= ORDER; n++)
            num_lane(slopes[n], lane) = spline_slope(n, num_lane(distance, lane), num_lane(size, lane));
    }
    return inverse;
}

// One step of McMurchie and Davidson's (1978) recurrence, along the axis that takes the fewest operations.
PORTABLE void raise_derivative(num *derivatives, num3 place, i32 i, i32 j, i32 k) {
    i32 least = MIN(MIN(i ? i : ORDER, j ? j : ORDER), k ? k : ORDER);
    i32 di = i == least, dj = !di && j == least, dk = !di && !dj;
    num along = di ? place.x : dj ? place.y : place.z, below = derivatives[TERM(i - di, j - dj, k - dk)];
    derivatives[TERM(i, j, k)] =
        least == 1 ? along * below
                   : num_fma(along, below, (real)(least - 1) * derivatives[TERM(i - 2 * di, j - 2 * dj, k - 2 * dk)]);
}

// From the derivatives of slope n + 1 to those of slope n.
PORTABLE void lower_slope(num *derivatives, num3 place, const num *slopes, i32 n) {
#define RAISE_DERIVATIVE(i, j, k)                            \
    if ((i) + (j) + (k) > 0 && (i) + (j) + (k) <= ORDER - n) \
        raise_derivative(derivatives, place, i, j, k);
    FALLING(RAISE_DERIVATIVE)
    derivatives[0] = slopes[n];
}

// Adds to one term of the field. The last degrees see only the mass.
PORTABLE void add_far_term(num *field, const num *moments, const num *derivatives, num factor, i32 x, i32 y, i32 z) {
    if (x + y + z + 2 > ORDER) {
        field[TERM(x, y, z)] = num_fma(moments[0] * factor, derivatives[TERM(x, y, z)], field[TERM(x, y, z)]);
        return;
    }
    num sum = moments[0] * derivatives[TERM(x, y, z)];
#define CONTRACT(i, j, k)                     \
    if ((i) + (j) + (k) + x + y + z <= ORDER) \
        sum = num_fma(moments[TERM(i, j, k)], derivatives[TERM(x + (i), y + (j), z + (k))], sum);
    MOMENTS(CONTRACT)
    field[TERM(x, y, z)] = num_fma(sum, factor, field[TERM(x, y, z)]);
}

// Adds to the field's terms up to `degree`. The sources' moments are spoilt.
PORTABLE void translate(num *field, i32 degree, real own_radius, far_sources *sources, bool is_spline) {
    num slopes[ORDER + 1], derivatives[FIELD_TERMS], source_ratios[ORDER + 1], factors[ORDER + 1];
    num inverse = find_slopes(slopes, sources, own_radius, is_spline);
    num3 place = num3_scale(sources->offset, -inverse);
    derivatives[0] = slopes[ORDER];
    if (ORDER > 5)
        lower_slope(derivatives, place, slopes, 5);
    lower_slope(derivatives, place, slopes, 4);
    lower_slope(derivatives, place, slopes, 3);
    lower_slope(derivatives, place, slopes, 2);
    lower_slope(derivatives, place, slopes, 1);
    lower_slope(derivatives, place, slopes, 0);

    source_ratios[1] = sources->radius * inverse, factors[0] = inverse, factors[1] = inverse * inverse;
    UNROLL
    for (i32 n = 2; n <= ORDER; n++)
        source_ratios[n] = source_ratios[n - 1] * source_ratios[1],
        factors[n] = factors[n - 1] * (own_radius * inverse);
#define RESCALE_SOURCE(i, j, k) sources->moments[TERM(i, j, k)] *= source_ratios[(i) + (j) + (k)];
#define ADD_FAR_TERM(i, j, k)      \
    if ((i) + (j) + (k) <= degree) \
        add_far_term(field, sources->moments, derivatives, factors[(i) + (j) + (k)], i, j, k);
    MOMENTS(RESCALE_SOURCE)
    FALLING(ADD_FAR_TERM)
}
