// Dynamic bodies among grains, as callers see them: with the velocities of the whole step, as grains have.
#pragma once

#include "world/body_kicks.h"

// What one world's forecasts of joints and contacts add up to.
enum { FORECAST_EXPECTED = 0, FORECAST_LAST = 3, FORECAST_SIZES = 6, FORECAST_COLUMNS };

// An item is a place among the dynamic bodies in their order by world.
KERNEL(forecast_terms, IN(u32, order), IN(body_forecast, forecasts), OUT(double, rows)) {
    GLOBAL const body_forecast *forecast = forecasts + order[item];
    GLOBAL double *row = rows + (u64)item * FORECAST_COLUMNS;
    vec3_store(row + FORECAST_EXPECTED, forecast->force), vec3_store(row + FORECAST_LAST, forecast->last_force);
    row[FORECAST_SIZES] = vec3_length(forecast->force);
}

PORTABLE double nearer_zero(double a, double b) {
    return a * b > 0 ? copysign(fmin(fabs(a), fabs(b)), a) : 0;
}

// Blows are left out of the forecasts body by body, so those may add up to more than walls gave. That excess is shared
// out and taken back, or else a closed world's momentum would seem to change within an interval.
PORTABLE vec3 excess_of_forecast(GLOBAL const double *sums, vec3 force) {
    vec3 expected = vec3_load(sums + FORECAST_EXPECTED), last = vec3_load(sums + FORECAST_LAST);
    vec3 allowed =
        vec3_of(nearer_zero(expected.x, last.x), nearer_zero(expected.y, last.y), nearer_zero(expected.z, last.z));
    double sizes = sums[FORECAST_SIZES];
    return vec3_scale(vec3_sub(expected, allowed), sizes > 0 ? vec3_length(force) / sizes : 0);
}

// An item is a body. `elapsed` is the length of the last grain step, and `since_start` that of the interval so far.
KERNEL(show_coupled_bodies, IN(rigid_body, bodies), IN(rigid_state, states), IN(outside_pull, pulls),
       IN(body_forecast, forecasts), IN(double, loads), IN(double, sums), VALUE(double, elapsed),
       VALUE(double, since_start), OUT(rigid_state, shown)) {
    GLOBAL const rigid_body *body = bodies + item;
    rigid_state state = states[item];
    vec3 none = vec3_of(0, 0, 0);
    if (body->traits & BODY_IS_DYNAMIC && state.is_asleep) {
        state.velocity = state.spin = none;
    } else if (body->traits & BODY_IS_DYNAMIC) {
        body_forecast forecast = forecasts[item];
        state = kick_body(body, state, forecast.flags, pulls + item, loads + (u64)item * LOAD_WORDS, elapsed, 0);
        if (forecast.flags & VELOCITY_IS_BEHIND) {
            vec3 excess = excess_of_forecast(sums + (u64)body->world * FORECAST_COLUMNS, forecast.force);
            state = push_body_for(body, state, forecast.force, none, elapsed / 2);
            state = push_body_for(body, state, excess, none, -(since_start + elapsed / 2));
        }
        if (forecast.flags & SPIN_IS_BEHIND)
            state = push_body_for(body, state, none, forecast.torque, elapsed / 2);
        state = state_with_imposed(body, state);
    }
    shown[item] = state;
}
