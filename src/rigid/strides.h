// What a sub-step does to a body, apart from its constraints.
//
// A body's *base* is the velocity that it would have without this sub-step's constraints. What it has beyond that is
// therefore their whole effect, and giving it that again warm-starts the next sub-step with no pass over them.
#pragma once

#include "rigid/prescribed.h"

PORTABLE void accelerate_stride(GLOBAL const motion *gain, GLOBAL motion *base, GLOBAL stride *own) {
    real4 velocity = own->velocity, spin = own->spin;
    if (!(velocity.w > 0))
        return;
    motion now = motion_of(real4_xyz(velocity), real4_xyz(spin));
    motion next_base = motion_add_scaled(now, *gain, 1);
    now = motion_add_scaled(next_base, motion_add_scaled(now, *base, -1), 1);
    *base = next_base;
    own->velocity = real4_of(real4_xyz(now.linear), velocity.w);
    own->spin = real4_of(real4_xyz(now.angular), spin.w);
}

PORTABLE void impose_on_stride(GLOBAL const rigid_body *body, real4 orientation, GLOBAL stride *own) {
    rigid_state state = {vec3_of(0, 0, 0),
                         rotation_widen(orientation),
                         real3_widen(real4_xyz(own->velocity)),
                         real3_widen(real4_xyz(own->spin)),
                         0,
                         0,
                         0};
    state = state_with_imposed(body, state);
    own->velocity = real4_of(real3_narrow(state.velocity), own->velocity.w);
    own->spin = real4_of(real3_narrow(state.spin), own->spin.w);
}

// Of the middle moment to each.
PORTABLE real3 moment_ratios(real4 inverse_moments) {
    return real3_scale(real4_xyz(inverse_moments), 1 / inverse_moments.y);
}

// With what constraints and torques have added to the spin since it was last free.
PORTABLE real3 momentum_now(attitude own, real4 orientation, real3 spin) {
    real3 ratios = moment_ratios(own.inverse_moments);
    return real3_add(real4_xyz(own.momentum), tensor_times(orientation, real3_of(1 / ratios.x, 1, 1 / ratios.z),
                                                           real3_sub(spin, real4_xyz(own.free_spin))));
}

// A free body's turn, in its own axes. Its energy splits into a part that turns it about its momentum and parts that
// turn it about x and about z, each of which is solved exactly (McLachlan, 1993); so its energy does not drift.
PORTABLE real4 free_turn(real3 momentum, real3 ratios, real substep) {
    real half_x_rate = (ratios.x - 1) * substep / 2;
    real4 turn = rotation_by(real3_of(half_x_rate * momentum.x, 0, 0));
    turn = rotation_product(
        turn, rotation_by(real3_of(0, 0, (ratios.z - 1) * substep * rotation_turn_back(turn, momentum).z)));
    turn = rotation_product(turn, rotation_by(real3_of(half_x_rate * rotation_turn_back(turn, momentum).x, 0, 0)));
    return rotation_product(rotation_by(real3_scale(momentum, substep)), turn);
}

// `turns` are since the step began, which keeps the digits of a slow one.
PORTABLE void advance_body(u32 body, real h, GLOBAL stride *strides, GLOBAL attitude *attitudes, GLOBAL real4 *turns,
                           GLOBAL motion *bases) {
    stride own = strides[body];
    real3 spin = real4_xyz(own.spin);
    strides[body].shift = real4_of(real3_add_scaled(real4_xyz(own.shift), real4_xyz(own.velocity), h), own.shift.w);
    strides[body].turn = real4_of(real3_add_scaled(real4_xyz(own.turn), spin, h), own.turn.w);
    if (!(own.turn.w > 0)) {
        turns[body] = rotation_product(rotation_by(real3_scale(spin, h)), turns[body]);
        return;
    }
    attitude start = attitudes[body];
    real4 orientation = rotation_product(turns[body], start.start);
    real3 momentum = momentum_now(start, orientation, spin), ratios = moment_ratios(start.inverse_moments);
    real4 turn = free_turn(rotation_turn_back(orientation, momentum), ratios, h);
    turn = rotation_normalised(
        rotation_product(real4_of(rotation_turn(orientation, real4_xyz(turn)), turn.w), turns[body]));
    real3 free_spin = tensor_times(rotation_product(turn, start.start), ratios, momentum);
    turns[body] = turn;
    attitudes[body].momentum = real4_of(momentum, 0), attitudes[body].free_spin = real4_of(free_spin, 0);
    strides[body].spin = real4_of(free_spin, own.spin.w);
    bases[body].angular = real4_of(real3_add(real4_xyz(bases[body].angular), real3_sub(free_spin, spin)), 0);
}
