// Changing the motion of a dynamic body among grains.
#pragma once

#include "rigid/prescribed.h"
#include "rigid/shapes.h"
#include "world/body_forecast.h"

// Brings velocity and spin up to now, and `ahead` beyond. `load` is from grains.
PORTABLE rigid_state kick_body(GLOBAL const rigid_body *body, rigid_state state, u32 flags,
                               GLOBAL const outside_pull *pull, GLOBAL const double *load, double elapsed,
                               double ahead) {
    double time = ahead + (flags & VELOCITY_IS_BEHIND ? elapsed / 2 : 0);
    double spin_time = ahead + (flags & SPIN_IS_BEHIND ? elapsed / 2 : 0);
    vec3 acceleration = acceleration_of_body(body, pull->acceleration);
    vec3 torque = vec3_add(vec3_load(load + 3), vec3_add(body->torque, pull->torque));
    state.velocity =
        vec3_add_scaled(state.velocity, vec3_add_scaled(acceleration, vec3_load(load), 1 / body->mass), time);
    state.spin = vec3_add_scaled(state.spin, spin_from_momentum(body->moments, state.orientation, torque), spin_time);
    return state;
}

PORTABLE rigid_state push_body_for(GLOBAL const rigid_body *body, rigid_state state, vec3 force, vec3 torque,
                                   double time) {
    state.velocity = vec3_add_scaled(state.velocity, force, time / body->mass);
    state.spin = vec3_add_scaled(state.spin, spin_from_momentum(body->moments, state.orientation, torque), time);
    return state;
}
