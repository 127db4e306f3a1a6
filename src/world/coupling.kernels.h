// Dynamic bodies among grains.
//
// In each grain step a body is kicked and drifted as a grain is, with its joints and contacts stood in for by the trend
// of the force that they gave. At the end of an interval the rigid solver takes it again from the start, under the mean
// of all else that it felt, and so corrects that forecast. Whatever changes a velocity in between is part of that mean.
//
// A blow from another body or a joint is not forecast, so its correction is a leap, which would press the body into the
// grains and throw them off. They are therefore shown a pose that lags by that leap, and catches up slowly.
#pragma once

#include "grains/settings.h"
#include "world/body_kicks.h"

// A lag falls by e in this many intervals, and so adds no more than that share of the blow to the body's speed.
#define CATCHING_UP_INTERVALS 16

PORTABLE quaternion turned_by(quaternion orientation, vec3 spin, double time) {
    return quaternion_product(quaternion_from_rotation(vec3_scale(spin, time)), orientation);
}

// A lopsided body keeps its angular momentum, and turns at the spin that this gives it halfway.
PORTABLE rigid_state drift_body(GLOBAL const rigid_body *body, rigid_state state, double step) {
    state.position = vec3_add_scaled(state.position, state.velocity, step);
    if (!(body->traits & BODY_IS_LOPSIDED)) {
        state.orientation = quaternion_normalised(turned_by(state.orientation, state.spin, step));
        return state;
    }
    vec3 momentum = angular_momentum_of(body->moments, state.orientation, state.spin);
    quaternion halfway = turned_by(state.orientation, state.spin, step / 2);
    vec3 spin = spin_with_imposed(body, halfway, spin_from_momentum(body->moments, halfway, momentum));
    state.orientation = quaternion_normalised(turned_by(state.orientation, spin, step));
    state.spin = spin_from_momentum(body->moments, state.orientation, momentum);
    return state_with_imposed(body, state);
}

// An item is a body.
COSTLY_KERNEL(forecast_bodies, 512, IN(rigid_body, bodies), IN(outside_pull, pulls), IN(double, loads),
              IN(grain_settings, settings), VALUE(u32, every), OUT(body_forecast, forecasts), OUT(rigid_state, starts),
              OUT(rigid_state, states)) {
    GLOBAL const rigid_body *body = bodies + item;
    if (!(body->traits & BODY_IS_DYNAMIC))
        return;
    GLOBAL const double *load = loads + (u64)item * LOAD_WORDS;
    body_forecast forecast = forecasts[item];
    rigid_state state = states[item];
    double step = settings->time_step.wide;
    if (!(forecast.flags & INTERVAL_IS_BEGUN))
        starts[item] = state;
    if (vec3_reach(vec3_load(load)) > 0)
        state.stillness = 0, state.is_asleep = false;
    state.velocity = vec3_scale(state.velocity, pulls[item].velocity_kept);
    state.spin = vec3_scale(state.spin, pulls[item].spin_kept);
    state = kick_body(body, state, forecast.flags, pulls + item, load, settings->elapsed.wide, step / 2);
    state = push_body_for(body, state, forecast.force, forecast.torque, step);
    states[item] = state = drift_body(body, state_with_imposed(body, state), step);
    forecasts[item].flags = INTERVAL_IS_BEGUN | VELOCITY_IS_BEHIND | SPIN_IS_BEHIND;
    double kept = 1 - 1.0 / (CATCHING_UP_INTERVALS * every);
    forecasts[item].lag = vec3_scale(forecast.lag, kept),
    forecasts[item].lag_turn = vec3_scale(forecast.lag_turn, kept);
    if (!is_finite_state(state))
        halt_at_non_finite(halt);
}

// An item is a collider. If `watches`, one that has outrun the grains' lists flags them, for either side.
COSTLY_KERNEL(follow_bodies, 512, IN(rigid_state, states), IN(body_forecast, forecasts), IN(pose, offsets),
              IN(grain_settings, settings), VALUE(u32, watches), OUT(collider, colliders), OUT(grain_status, status)) {
    GLOBAL collider *own = colliders + item;
    if (!collider_is_dynamic(own))
        return;
    rigid_state state = states[own->body];
    vec3 turn = forecasts[own->body].lag_turn;
    pose whole = {vec3_add(state.position, forecasts[own->body].lag),
                  vec3_reach(turn) > 0 ? turned_by(state.orientation, turn, 1) : state.orientation};
    collider_place(own, pose_then(whole, offsets[item]), state.position, state.velocity, state.spin);
    double displacement = watches ? collider_displacement(own) / collider_leeways(own) : 0;
    for (u32 side = 0; side < 2 && displacement > settings->leeway.wide; side++)
        atomic_max_u32(status->moved + side, MAX(bits_of_float((float)displacement), 1U));
}

// The mean force and torque that would turn the first motion into the second.
PORTABLE void load_between(GLOBAL const rigid_body *body, rigid_state from, rigid_state to, double interval,
                           vec3 *force, vec3 *torque) {
    *force = vec3_scale(vec3_sub(to.velocity, from.velocity), body->mass / interval);
    *torque = vec3_scale(vec3_sub(angular_momentum_of(body->moments, to.orientation, to.spin),
                                  angular_momentum_of(body->moments, from.orientation, from.spin)),
                         1 / interval);
}

// An item is a body. The solver is to see `loaded` and `starts` for its own; this may be run again after a halt.
KERNEL(load_bodies, IN(rigid_body, bodies), IN(rigid_state, states), IN(body_forecast, forecasts),
       VALUE(double, interval), OUT(rigid_body, loaded), OUT(outside_pull, pulls), OUT(rigid_state, starts)) {
    rigid_body body = bodies[item];
    rigid_state now = states[item];
    if (body.traits & BODY_IS_DYNAMIC) {
        load_between(bodies + item, starts[item], now, interval, &body.force, &body.torque);
        body.force = vec3_sub(body.force, forecasts[item].force);
        body.torque = vec3_sub(body.torque, forecasts[item].torque);
        starts[item].stillness = now.stillness, starts[item].is_asleep = now.is_asleep;
    } else {
        starts[item] = now;
    }
    outside_pull none = {vec3_of(0, 0, 0), 1, 1, vec3_of(0, 0, 0)};
    loaded[item] = body, pulls[item] = none;
}

PORTABLE double size_of_load(GLOBAL const rigid_body *body, vec3 force, vec3 torque) {
    return vec3_length(force) + vec3_length(torque) / body->reach;
}

// Adds to the lag the part of a correction that a load of `most` could not have caused.
PORTABLE body_forecast with_leap(GLOBAL const rigid_body *body, body_forecast forecast, rigid_state from,
                                 rigid_state to, double most, double interval) {
    vec3 shift = vec3_sub(from.position, to.position);
    vec3 turn = quaternion_to_rotation(quaternion_product(from.orientation, quaternion_inverse(to.orientation)));
    double size =
        size_of_load(body, vec3_scale(shift, body->mass), angular_momentum_of(body->moments, to.orientation, turn)) *
        2 / (interval * interval);
    if (!(size > most))
        return forecast;
    double share = 1 - most / size;
    forecast.lag = vec3_add_scaled(forecast.lag, shift, share);
    forecast.lag_turn =
        quaternion_to_rotation(turned_by(quaternion_from_rotation(vec3_scale(turn, share)), forecast.lag_turn, 1));
    return forecast;
}

// An item is a body, which the solver has taken to `ends`. One that nothing held keeps its finer forecast.
KERNEL(correct_bodies, IN(rigid_body, loaded), IN(rigid_state, ends), IN(u32, taken), IN(u32, shares),
       VALUE(double, interval), OUT(body_forecast, forecasts), OUT(rigid_state, states)) {
    GLOBAL const rigid_body *body = loaded + item;
    if (!(body->traits & BODY_IS_DYNAMIC))
        return;
    body_forecast old = forecasts[item];
    vec3 none = vec3_of(0, 0, 0);
    body_forecast next = {none, none, none, none, none, none, old.flags & ~INTERVAL_IS_BEGUN, 0};
    if (vec3_reach(old.lag) / body->reach + vec3_reach(old.lag_turn) > 1e-12) // else it has caught up
        next.lag = old.lag, next.lag_turn = old.lag_turn;
    rigid_state end = ends[item];
    double expected = size_of_load(body, old.force, old.torque);
    if (taken[item] || shares[item] || body->traits & BODY_IS_JOINTED || end.is_asleep) {
        load_between(body, states[item], end, interval, &next.last_force, &next.last_torque);
        next.last_force = vec3_add(next.last_force, old.force),
        next.last_torque = vec3_add(next.last_torque, old.torque);
        // Their trend is carried on, since a force that lags would feed a light body's swing with a heavy one.
        next.force = vec3_sub(vec3_scale(next.last_force, 2), old.last_force);
        next.torque = vec3_sub(vec3_scale(next.last_torque, 2), old.last_torque);
        // Much more than it had, or has to bear, is a blow, which will not come again.
        double size = size_of_load(body, next.force, next.torque);
        double most = 2 * expected + size_of_load(body, body->force, body->torque),
               share = size > most ? most / size : 1;
        next.force = vec3_scale(next.force, share), next.torque = vec3_scale(next.torque, share);
        next = with_leap(body, next, states[item], end, most, interval);
        states[item] = end;
    } else if (expected > 0) {
        states[item] = end;
    } else {
        states[item].stillness = end.stillness, states[item].is_asleep = false;
    }
    forecasts[item] = next;
}
