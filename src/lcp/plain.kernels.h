// What works on the problem as it was given, row by row: the serial sweep, forces and the residual.
#pragma once

#include "lcp/problem.h"

#define STATE_PARAMETERS IN(mobility, mobilities), OUT(motion, motions), OUT(real, multipliers)

typedef struct row_update {
    real multiplier, diagonal; // both zero for a row that is skipped
} row_update;

PORTABLE row_update update_row(plain_row row, body_pair bodies, GLOBAL const mobility *mobilities,
                               GLOBAL const motion *motions, GLOBAL const real *multipliers, u32 place,
                               real relaxation) {
    row_update update = {0, 0};
    real own = row_coupling(row, row, mobilities[bodies.first], 1, mobilities[bodies.second], 1);
    if (!(own > 0))
        return update;
    real before = multipliers[place], scale = row.leader == LCP_NONE ? 1 : real_abs(multipliers[row.leader]);
    real slack = motion_dot(row.first, motions[bodies.first]) + motion_dot(row.second, motions[bodies.second]) +
                 row.cfm * before - row.rhs;
    update.diagonal = own + row.cfm;
    update.multiplier =
        real_smaller(real_larger(before - relaxation * slack / update.diagonal, row.lo * scale - row.grip),
                     row.hi * scale + row.grip);
    return update;
}

// One item.
KERNEL(lcp_sweep_serially, PROBLEM_PARAMETERS, STATE_PARAMETERS, VALUE(u32, item_total), VALUE(double, relaxation)) {
    const problem given = GIVEN_PROBLEM;
    for (u32 own = 0, place = 0; own < item_total; own++) {
        body_pair bodies = item_bodies(&given, own);
        for (u32 axis = 0; axis < item_row_count(&given, own); axis++, place++) {
            plain_row row = item_row(&given, own, axis);
            real after = update_row(row, bodies, mobilities, motions, multipliers, place, (real)relaxation).multiplier;
            real change = after - multipliers[place];
            multipliers[place] = after;
            motions[bodies.first] =
                motion_add_scaled(motions[bodies.first], response_to(mobilities[bodies.first], row.first), change);
            motions[bodies.second] =
                motion_add_scaled(motions[bodies.second], response_to(mobilities[bodies.second], row.second), change);
        }
    }
}

// Doubles that are not negative are ordered as their high words, with NaN above all.
typedef union double_bits {
    double value;
    u64 bits;
} double_bits;

PORTABLE u32 high_word_above(double value) {
    double_bits both = {fabs(value)};
    return (u32)((both.bits + 0xffffffffU) >> 32);
}

enum { MEASURED_RESIDUAL, MEASURED_NON_FINITE, MEASURED_WORDS };

COSTLY_KERNEL(lcp_measure_residual, 1024, PROBLEM_PARAMETERS, STATE_PARAMETERS, OUT(u32, measured)) {
    const problem given = GIVEN_PROBLEM;
    body_pair bodies = item_bodies(&given, item);
    u32 first = first_multiplier(row_count, item);
    real largest = 0;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++)
        if (axis < item_row_count(&given, item)) {
            row_update update =
                update_row(item_row(&given, item, axis), bodies, mobilities, motions, multipliers, first + axis, 1);
            largest = real_larger(real_abs(update.multiplier - multipliers[first + axis]) * update.diagonal, largest);
        }
    atomic_raise_u32(measured + MEASURED_RESIDUAL, high_word_above(largest));
}

// A multiplier that overflows stops at its bound, since bounds are kept finite.
PORTABLE real uncapped(real multiplier) {
    return real_abs(multiplier) < REAL_LARGEST ? multiplier : INFINITY;
}

PORTABLE void add_item_pushes(const problem *given, u32 item, GLOBAL const real *multipliers, motion *first,
                              motion *second) {
    GLOBAL const real *own = multipliers + first_multiplier(given->row_count, item);
    if (item < given->row_count) {
        *first = motion_add_scaled(*first, jacobian_half(given, item, 0), uncapped(*own));
        *second = motion_add_scaled(*second, jacobian_half(given, item, 1), uncapped(*own));
        return;
    }
    contact_frame frame = frame_of_contact(given, item);
    real3 force = real3_add_scaled(real3_add_scaled(real3_scale(frame.normal, uncapped(own[0])), frame.tangent, own[1]),
                                   frame_axis(frame, 2), own[2]);
    *first = motion_add_scaled(*first, motion_of(force, real3_cross(frame.first_arm, force)), 1);
    *second = motion_add_scaled(*second, motion_of(force, real3_cross(frame.second_arm, force)), -1);
}

// Items are pieces, which leave their forces in the slots of their meetings.
COSTLY_KERNEL(lcp_push_bodies, 1024, PROBLEM_PARAMETERS, IN(real, multipliers), IN(u32, items), IN(u32, starts),
              IN(u32, shares), IN(u32, slot_of_end), OUT(motion, slots)) {
    const problem given = GIVEN_PROBLEM;
    motion lower = motion_zero(), higher = motion_zero();
    for (u32 place = starts[item]; place < starts[item + 1]; place++) {
        body_pair bodies = item_bodies(&given, items[place]);
        if (bodies.first > bodies.second)
            add_item_pushes(&given, items[place], multipliers, &higher, &lower);
        else
            add_item_pushes(&given, items[place], multipliers, &lower, &higher);
    }
    if (shares[2 * item])
        slots[slot_of_end[2 * item]] = lower;
    if (shares[2 * item + 1])
        slots[slot_of_end[2 * item + 1]] = higher;
}

PORTABLE void store_six(GLOBAL real *six, motion both) {
    real3_store(six, real4_xyz(both.linear));
    real3_store(six + 3, real4_xyz(both.angular));
}

KERNEL(lcp_move_bodies, IN(motion, pushes), IN(mobility, mobilities), OUT(motion, motions), OUT(real, forces),
       OUT(real, velocities), OUT(u32, measured)) {
    motion push = pushes[item], response = response_to(mobilities[item], push);
    motions[item] = response;
    store_six(forces + 6 * item, push);
    store_six(velocities + 6 * item, response);
    if (!is_finite_motion(push) || !is_finite_motion(response))
        atomic_raise_u32(measured + MEASURED_NON_FINITE, ~item);
}
