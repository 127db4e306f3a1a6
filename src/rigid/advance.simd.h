// rigid_advance, with a body in each lane of a vector.
#pragma once

#include "lcp/words.h"
#include "rigid/bodies.h"
#include "rigid/record_lanes.h"

PORTABLE lanes4 turns_product(lanes4 second, lanes4 first) {
    lanes3 across = lanes3_cross(second.xyz, first.xyz);
    return (lanes4){lanes3_add_scaled(lanes3_add_scaled(across, first.xyz, second.w), second.xyz, first.w),
                    second.w * first.w - lanes3_dot(second.xyz, first.xyz)};
}

PORTABLE lanes3 turned(lanes4 turn, lanes3 v) {
    lanes3 across = lanes3_cross(turn.xyz, v), twice = lanes3_add(across, across);
    return lanes3_add(lanes3_add_scaled(v, twice, turn.w), lanes3_cross(turn.xyz, twice));
}

PORTABLE lanes3 turned_back(lanes4 turn, lanes3 v) {
    return turned((lanes4){turn.xyz, -turn.w}, v);
}

PORTABLE lanes4 turns_normalised(lanes4 turn) {
    lanes factor = 1 / lanes_sqrt(lanes3_square_plus(turn.xyz, turn.w * turn.w));
    return (lanes4){lanes3_scale(turn.xyz, factor), turn.w * factor};
}

// As rotation_by, but not normalised.
PORTABLE lanes4 rough_turn(lanes3 angles) {
    return (lanes4){lanes3_scale(angles, (real)0.5F + lanes3_dot(angles, angles) * (1 / (real)24)), lanes_all(1)};
}

// Of a turn about one axis: the tangent of half its angle, as in rotation_by.
PORTABLE lanes half_tangent(lanes angle) {
    return angle * ((real)0.5F + angle * angle * (1 / (real)24));
}

// Turns back the two parts of a vector that lie across an axis, which follow it in cyclic order.
PORTABLE void turn_parts_back(lanes tangent, lanes *next, lanes *last) {
    lanes share = 2 / lanes_fma(tangent, tangent, lanes_all(1)), cosine = share - 1, sine = share * tangent;
    lanes before = *next;
    *next = lanes_fma(cosine, before, sine * *last), *last = lanes_fnma(sine, before, cosine * *last);
}

// As free_turn. Turns about x, z and x again are multiplied out.
PORTABLE lanes4 free_turns(lanes3 momentum, lanes x_ratio, lanes z_ratio, real substep) {
    lanes half_x_rate = (x_ratio - 1) * (substep / 2), first = half_tangent(half_x_rate * momentum.x);
    lanes3 seen = momentum;
    turn_parts_back(first, &seen.y, &seen.z);
    lanes second = half_tangent((z_ratio - 1) * substep * seen.z);
    turn_parts_back(second, &seen.x, &seen.y);
    lanes third = half_tangent(half_x_rate * seen.x);
    // Each has a root to itself, so that a wild spin cannot overflow.
    lanes x_factor = 1 / (lanes_sqrt(1 + first * first) * lanes_sqrt(1 + third * third));
    lanes cosine = x_factor / lanes_sqrt(1 + second * second), sine = second * cosine;
    lanes4 turn = {{(first + third) * cosine, (third - first) * sine, (1 + first * third) * sine},
                   (1 - first * third) * cosine};
    return turns_product(turns_normalised(rough_turn(lanes3_scale(momentum, lanes_all(substep)))), turn);
}

PORTABLE lanes3 tensors_times(lanes4 axes, lanes x_factor, lanes z_factor, lanes3 v) {
    lanes3 own = turned_back(axes, v);
    return turned(axes, (lanes3){own.x * x_factor, own.y, own.z * z_factor});
}

// Gives the new turns of the lopsided bodies, and leaves the other bodies as they are.
PORTABLE lanes4 advance_lopsided(const u32 *places, lane_mask is_lopsided, lanes4 so_far, real substep, stride *strides,
                                 attitude *attitudes, motion *bases) {
    lanes4 start = FIELD_LANES(attitudes, start, places), spin = FIELD_LANES(strides, spin, places);
    lanes3 inverses = FIELD_LANES(attitudes, inverse_moments, places).xyz;
    lanes3 old_momentum = FIELD_LANES(attitudes, momentum, places).xyz;
    lanes3 old_free_spin = FIELD_LANES(attitudes, free_spin, places).xyz;
    lanes x_ratio = inverses.x / inverses.y, z_ratio = inverses.z / inverses.y, zero = lanes_all(0);
    lanes4 orientation = turns_product(so_far, start);
    lanes3 momentum = lanes3_add(
        old_momentum, tensors_times(orientation, 1 / x_ratio, 1 / z_ratio, lanes3_sub(spin.xyz, old_free_spin)));
    lanes4 turn = free_turns(turned_back(orientation, momentum), x_ratio, z_ratio, substep);
    turn = turns_normalised(turns_product((lanes4){turned(orientation, turn.xyz), turn.w}, so_far));
    lanes3 free_spin = tensors_times(turns_product(turn, start), x_ratio, z_ratio, momentum);
    free_spin = lanes3_choose(is_lopsided, free_spin, spin.xyz);
    lanes4 base = FIELD_LANES(bases, angular, places);
    base.xyz = lanes3_choose(is_lopsided, lanes3_add(base.xyz, lanes3_sub(free_spin, spin.xyz)), base.xyz);
    SET_FIELD_LANES(attitudes, momentum, places, ((lanes4){lanes3_choose(is_lopsided, momentum, old_momentum), zero}));
    SET_FIELD_LANES(attitudes, free_spin, places,
                    ((lanes4){lanes3_choose(is_lopsided, free_spin, old_free_spin), zero}));
    SET_FIELD_LANES(strides, spin, places, ((lanes4){free_spin, spin.w}));
    SET_FIELD_LANES(bases, angular, places, base);
    return turn;
}

// Lanes may name the same body.
PORTABLE void advance_bodies(const u32 *places, real substep, stride *strides, attitude *attitudes, real4 *turns,
                             motion *bases) {
    lanes4 so_far = lanes4_gather(turns, places), shift = FIELD_LANES(strides, shift, places);
    lanes4 swept = FIELD_LANES(strides, turn, places);
    lanes3 angles = lanes3_scale(FIELD_LANES(strides, spin, places).xyz, lanes_all(substep));
    shift.xyz = lanes3_add_scaled(shift.xyz, FIELD_LANES(strides, velocity, places).xyz, lanes_all(substep));
    swept.xyz = lanes3_add(swept.xyz, angles);
    SET_FIELD_LANES(strides, shift, places, shift), SET_FIELD_LANES(strides, turn, places, swept);
    lanes4 turn = turns_product(turns_normalised(rough_turn(angles)), so_far);
    lane_mask is_lopsided = lanes_less(lanes_all(0), swept.w);
    if (lane_mask_bits(is_lopsided)) {
        lanes4 own = advance_lopsided(places, is_lopsided, so_far, substep, strides, attitudes, bases);
        turn = (lanes4){lanes3_choose(is_lopsided, own.xyz, turn.xyz), lanes_choose(is_lopsided, own.w, turn.w)};
    }
    lanes4_scatter(turns, 4, places, turn);
}

TWIN(rigid_advance_simd, VALUE(double, substep), OUT(stride, strides), OUT(attitude, attitudes), OUT(real4, turns),
     OUT(motion, bases), VALUE(u32, body_count)) {
    for (size_t first = (size_t)item * TILE; first < MIN((item + 1) * TILE, body_count); first += LANES) {
        if (first + LANES <= body_count) {
            advance_bodies(LANE_NUMBERS, (real)substep, strides + first, attitudes + first, turns + first,
                           bases + first);
            continue;
        }
        u32 places[LANES];
        for (u32 lane = 0; lane < LANES; lane++)
            places[lane] = MIN((u32)first + lane, body_count - 1);
        advance_bodies(places, (real)substep, strides, attitudes, turns, bases);
    }
}
