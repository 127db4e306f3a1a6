// What a sub-step does to a body, apart from its constraints.
//
// A body's *base* is the velocity that it would have without this sub-step's constraints. What it has beyond that is
// therefore their whole effect, and giving it that again warm-starts the next sub-step with no pass over them.
#pragma once

#include "device/num.h"
#include "rigid/prescribed.h"

PORTABLE void accelerate_stride(motion gain, BODY_SPACE motion *base, BODY_SPACE stride *own) {
    real4 velocity = own->velocity, spin = own->spin;
    if (!(velocity.w > 0))
        return;
    motion now = motion_of(real4_xyz(velocity), real4_xyz(spin));
    motion next_base = motion_add_scaled(now, gain, 1);
    now = motion_add_scaled(next_base, motion_add_scaled(now, *base, -1), 1);
    *base = next_base;
    own->velocity = real4_of(real4_xyz(now.linear), velocity.w);
    own->spin = real4_of(real4_xyz(now.angular), spin.w);
}

PORTABLE void impose_on_stride(GLOBAL const rigid_body *body, real4 orientation, BODY_SPACE stride *own) {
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
    real middle = num_quotient((real)1, inverse_moments.y);
    return real3_of(inverse_moments.x * middle, 1, inverse_moments.z * middle);
}

// With what constraints and torques have added to the spin since it was last free.
PORTABLE real3 momentum_now(attitude own, real4 orientation, real3 spin) {
    real3 ratios = moment_ratios(own.inverse_moments);
    real3 moments = real3_of(num_quotient((real)1, ratios.x), 1, num_quotient((real)1, ratios.z));
    return real3_add(real4_xyz(own.momentum),
                     tensor_times(orientation, moments, real3_sub(spin, real4_xyz(own.free_spin))));
}

// Of half the angle of a turn about one axis, as rotation_by makes it.
typedef struct half_angle {
    real sine, cosine;
} half_angle;

PORTABLE half_angle half_angle_of(real angle) {
    real tangent = angle * ((real)0.5F + angle * angle * (1 / (real)24)), cosine = real_rsqrt(1 + tangent * tangent);
    half_angle made = {tangent * cosine, cosine};
    return made;
}

// What such a turn leaves of the part `own` of a vector, seen from the turned axes. `other` is the part that it brings.
PORTABLE real part_after(half_angle turn, real own, real other) {
    return own + 2 * turn.sine * (turn.cosine * other - turn.sine * own);
}

// A free body's turn, in its own axes. Its energy splits into a part that turns it about its momentum and parts that
// turn it about x and about z, each of which is solved exactly (McLachlan, 1993); so its energy does not drift. The
// turns about x, z and x again are multiplied out.
PORTABLE real4 free_turn(real3 momentum, real3 ratios, real substep) {
    real half_x_rate = (ratios.x - 1) * substep / 2;
    half_angle first = half_angle_of(half_x_rate * momentum.x);
    half_angle second = half_angle_of((ratios.z - 1) * substep * part_after(first, momentum.z, -momentum.y));
    half_angle third =
        half_angle_of(half_x_rate * part_after(second, momentum.x, part_after(first, momentum.y, momentum.z)));
    real sines = first.sine * third.sine, cosines = first.cosine * third.cosine;
    real early = first.sine * third.cosine, late = first.cosine * third.sine;
    real4 turn = {(early + late) * second.cosine, (late - early) * second.sine, (cosines + sines) * second.sine,
                  (cosines - sines) * second.cosine};
    return rotation_product(rotation_by(real3_scale(momentum, substep)), turn);
}

// `turns` are since the step began, which keeps the digits of a slow one.
PORTABLE void advance_body(u32 body, real h, BODY_SPACE stride *strides, BODY_SPACE attitude *attitudes,
                           BODY_SPACE real4 *turns, BODY_SPACE motion *bases) {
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
    turned_axes axes = rotation_axes(orientation);
    real4 turn = free_turn(parts_along(axes, momentum), ratios, h);
    turn = rotation_normalised(rotation_product(real4_of(sum_along(axes, real4_xyz(turn)), turn.w), turns[body]));
    real3 free_spin = tensor_times(rotation_product(turn, start.start), ratios, momentum);
    turns[body] = turn;
    attitudes[body].momentum = real4_of(momentum, 0), attitudes[body].free_spin = real4_of(free_spin, 0);
    strides[body].spin = real4_of(free_spin, own.spin.w);
    bases[body].angular = real4_of(real3_add(real4_xyz(bases[body].angular), real3_sub(free_spin, spin)), 0);
}
