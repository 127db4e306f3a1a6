// Moving bodies through a step. An item is a body.
#pragma once

#include "device/own_record.h"
#include "rigid/fixed_sums.h"
#include "rigid/strides.h"

// In units of a body's reach and acceleration, it is still below the first speed, and may sleep after the second time.
#define STILL_SPEED 0.015
#define STILL_TIME 1.5

// `gains` are what outside forces add in a sub-step.
COSTLY_KERNEL(rigid_begin_bodies, 1024, IN(rigid_body, bodies), IN(rigid_state, states), IN(outside_pull, pulls),
              IN(u32, sleepers), VALUE(double, substep), VALUE(double, step), OUT(stride, strides),
              OUT(attitude, attitudes), OUT(real4, turns), OUT(mobility, mobilities), OUT(motion, bases),
              OUT(motion, gains)) {
    GLOBAL const rigid_body *body = bodies + item;
    rigid_state state = states[item];
    outside_pull pull = pulls[item];
    bool is_dynamic = body->traits & BODY_IS_DYNAMIC, moves = is_dynamic && !(sleepers && sleepers[item]);
    bool is_lopsided = moves && body->traits & BODY_IS_LOPSIDED;
    vec3 moments = body->moments, acceleration = acceleration_of_body(body, pull.acceleration);
    real3 none = real3_all(0), inverse_moments = none, momentum = none;
    real inverse_mass = moves ? (real)(1 / body->mass) : 0;
    real4 orientation = rotation_narrow(state.orientation);
    motion gain = motion_zero(), now = motion_zero();
    if (moves || !is_dynamic)
        now = motion_of(real3_narrow(state.velocity), real3_narrow(state.spin));
    if (moves) {
        inverse_moments = real3_narrow(vec3_of(1 / moments.x, 1 / moments.y, 1 / moments.z));
        gain = motion_of(real3_narrow(vec3_scale(acceleration, substep)),
                         tensor_times(orientation, inverse_moments,
                                      real3_narrow(vec3_scale(vec3_add(body->torque, pull.torque), substep))));
    }
    mobility whole = {real4_of(inverse_moments, inverse_mass), real4_of(none, moves ? 1 : 0)};
    if (is_lopsided) {
        whole = mobility_of(inverse_mass, inverse_moments, orientation);
        momentum = real3_narrow(angular_momentum_of(vec3_scale(moments, 1 / moments.y), state.orientation, state.spin));
    }
    motion base = motion_add_scaled(now, gain, 1);
    stride own = {real4_of(real4_xyz(base.linear), inverse_mass), real4_of(real4_xyz(base.angular), inverse_moments.y),
                  real4_of(none, (real)(2 * step * vec3_length(acceleration))), real4_of(none, is_lopsided ? 1 : 0)};
    attitude start = {orientation, real4_of(inverse_moments, 0), real4_of(momentum, 0), now.angular};
    turns[item] = real4_of(none, 1);
    STORE_OWN(strides, own), STORE_OWN(attitudes, start);
    STORE_OWN(mobilities, whole), STORE_OWN(bases, base), STORE_OWN(gains, gain);
}

KERNEL(rigid_accelerate, IN(motion, gains), OUT(motion, bases), OUT(stride, strides)) {
    accelerate_stride(gains[item], bases + item, strides + item);
}

// An item is a place among the bodies with prescribed motions, which have the last word in every pass.
KERNEL(rigid_impose, IN(u32, prescribed), IN(rigid_body, bodies), IN(attitude, attitudes), IN(real4, turns),
       OUT(stride, strides)) {
    u32 body = prescribed[item];
    impose_on_stride(bodies + body, rotation_product(turns[body], attitudes[body].start), strides + body);
}

COSTLY_KERNEL(rigid_advance, 1024, VALUE(double, substep), OUT(stride, strides), OUT(attitude, attitudes),
              OUT(real4, turns), OUT(motion, bases)) {
    advance_body(item, (real)substep, strides, attitudes, turns, bases);
}

// An item is a tile's worth of bodies.
SIMD_TWIN(rigid_advance_simd, 128, VALUE(double, substep), OUT(stride, strides), OUT(attitude, attitudes),
          OUT(real4, turns), OUT(motion, bases), VALUE(u32, body_count))

PORTABLE rigid_state state_after(GLOBAL const rigid_body *body, rigid_state state, stride own, attitude start,
                                 real4 turn) {
    state.position = vec3_add(state.position, real3_widen(real4_xyz(own.shift)));
    state.orientation = quaternion_normalised(quaternion_product(rotation_widen(turn), state.orientation));
    state.velocity = real3_widen(real4_xyz(own.velocity)), state.spin = real3_widen(real4_xyz(own.spin));
    if (own.turn.w > 0) {
        real3 momentum = momentum_now(start, rotation_product(turn, start.start), real4_xyz(own.spin));
        state.spin = spin_from_momentum(vec3_scale(body->moments, 1 / body->moments.y), state.orientation,
                                        real3_widen(momentum));
    }
    return state;
}

// With no acceleration there is no scale, and only a body at complete rest is still.
PORTABLE double stillness_after(const rigid_state *state, double reach, double acceleration, double step) {
    double speed = vec3_length(state->velocity) + reach * vec3_length(state->spin);
    if (speed > STILL_SPEED * sqrt(acceleration * reach))
        return 0;
    return acceleration > 0 ? fmin(state->stillness + step * sqrt(acceleration / reach) / STILL_TIME, 1.0) : 1;
}

COSTLY_KERNEL(rigid_finish_bodies, 1024, IN(rigid_body, bodies), IN(outside_pull, pulls), IN(stride, strides),
              IN(attitude, attitudes), IN(real4, turns), IN(u32, taken), IN(u32, shares), VALUE(u32, may_sleep),
              VALUE(double, step), OUT(u32, largest_loads), OUT(u64, sums), OUT(rigid_state, states),
              OUT(rigid_load, loads)) {
    GLOBAL const rigid_body *body = bodies + item;
    rigid_load load = loads[item];
    stride own = strides[item];
    attitude start = attitudes[item];
    outside_pull pull = pulls[item];
    rigid_state before = states[item], after = before;
    bool is_untouched = own.velocity.w > 0 && !taken[item] && !shares[item];
    bool keeps_no_load = is_untouched && vec3_reach(load.force) == 0 && vec3_reach(load.torque) == 0;
    if (own.velocity.w > 0) {
        after = state_after(body, before, own, start, turns[item]);
        vec3 acceleration = acceleration_of_body(body, pull.acceleration);
        load.force = load.torque = vec3_of(0, 0, 0);
        if (!is_untouched && !gathers_load(body->traits)) {
            vec3 gained = vec3_sub(angular_momentum_of(body->moments, after.orientation, after.spin),
                                   angular_momentum_of(body->moments, before.orientation, before.spin));
            load.force = vec3_scale(
                vec3_sub(vec3_scale(vec3_sub(after.velocity, before.velocity), 1 / step), acceleration), body->mass);
            load.torque = vec3_sub(vec3_scale(gained, 1 / step), vec3_add(body->torque, pull.torque));
        } else if (!REAL_IS_DOUBLE && is_untouched &&
                   !(body->traits & BODY_IS_JOINTED)) { // a float rounds a weak pull one way for long
            after.velocity = vec3_add_scaled(before.velocity, acceleration, step);
        }
        after.velocity = vec3_scale(after.velocity, pull.velocity_kept);
        after.spin = vec3_scale(after.spin, pull.spin_kept);
        if (body->traits & BODY_IS_PRESCRIBED) { // to the digits that floats lack
            after.position =
                with_imposed(vec3_add_scaled(before.position, body->imposed_velocity, step), after.position);
            after = state_with_imposed(body, after);
        }
        bool may_rest = may_sleep && !(body->traits & (BODY_HAS_BELT | BODY_IS_PRESCRIBED));
        after.stillness = may_rest ? stillness_after(&after, body->reach, vec3_length(acceleration), step) : 0;
        after.is_asleep = false;
        if (!is_finite_state(after) || (is_beyond_boxes(after) && halt.state->defers))
            halt_at_non_finite(halt);
    } else if (body->traits & BODY_IS_DYNAMIC) {
        after.is_asleep = true;
        after.velocity = after.spin = vec3_of(0, 0, 0);
    }
    STORE_OWN_IF(body->traits & BODY_IS_DYNAMIC, states, after);
    if (gathers_load(body->traits) && !is_untouched) {
        u32 largest_force = largest_loads[2 * item], largest_torque = largest_loads[2 * item + 1];
        load.force = take_fixed_point(sums + 6 * item, scale_for(largest_force));
        load.torque = take_fixed_point(sums + 6 * item + 3, scale_for(largest_torque));
        if (largest_force || largest_torque)
            largest_loads[2 * item] = largest_loads[2 * item + 1] = 0;
    }
    load.impulse = vec3_add_scaled(load.impulse, load.force, step);
    load.angular_impulse = vec3_add_scaled(load.angular_impulse, load.torque, step);
    STORE_OWN_IF(!keeps_no_load, loads, load);
}
