// Dynamic bodies among grains, as callers see them: with the velocities of the whole step, as grains have.
#include "core/memory.h"
#include "world/world.h"

static const char *const WHAT = "bodies among grains";

// What one world's forecasts of joints and contacts add up to.
typedef struct forecast_sums {
    vec3 expected, last;
    double sizes;
} forecast_sums;

typedef struct view_sources {
    rigid_body *bodies;
    outside_pull *pulls;
    body_forecast *forecasts;
    double *loads;
    forecast_sums *sums;
} view_sources;

static double nearer_zero(double a, double b) {
    return a * b > 0 ? copysign(fmin(fabs(a), fabs(b)), a) : 0;
}

// Blows are left out of the forecasts body by body, so those may add up to more than walls gave. That excess is shared
// out and taken back, or else a closed world's momentum would seem to change within an interval.
static vec3 excess_of(const forecast_sums *sums, vec3 force) {
    vec3 allowed = {nearer_zero(sums->expected.x, sums->last.x), nearer_zero(sums->expected.y, sums->last.y),
                    nearer_zero(sums->expected.z, sums->last.z)};
    return vec3_scale(vec3_sub(sums->expected, allowed), sums->sizes > 0 ? vec3_length(force) / sums->sizes : 0);
}

static rigid_state shown_state(const tumble_world *world, const view_sources *from, size_t number, rigid_state state) {
    const rigid_body *body = from->bodies + number;
    const body_forecast *forecast = from->forecasts + number;
    double elapsed = world->granular.elapsed, since_start = world->coupling.phase * world->clock.time_step;
    vec3 none = vec3_of(0, 0, 0), excess = excess_of(from->sums + body->world, forecast->force);
    if (state.is_asleep) {
        state.velocity = state.spin = none;
        return state;
    }
    state =
        kick_body(body, state, forecast->flags, from->pulls + number, from->loads + number * LOAD_WORDS, elapsed, 0);
    if (forecast->flags & VELOCITY_IS_BEHIND) {
        state = push_body_for(body, state, forecast->force, none, elapsed / 2);
        state = push_body_for(body, state, excess, none, -(since_start + elapsed / 2));
    }
    if (forecast->flags & SPIN_IS_BEHIND)
        state = push_body_for(body, state, none, forecast->torque, elapsed / 2);
    return state_with_imposed(body, state);
}

static tumble_status fetch(buffer *from, size_t count, void *pointer_to_array) {
    void **array = pointer_to_array;
    *array = memory_allocate(count, from->element_bytes, WHAT);
    return *array ? buffer_read(from, 0, count, *array) : TUMBLE_NO_MEMORY;
}

static tumble_status show(tumble_world *world, view_sources *from) {
    coupling *own = &world->coupling;
    const rigid_solver *solver = &world->dynamics.solver;
    size_t count = world->bodies.count;
    TRY(dynamics_queue_pulls(world));
    free(own->shown);
    TRY(fetch(solver->states.buffer, count, &own->shown));
    TRY(fetch(solver->bodies.buffer, count, &from->bodies));
    TRY(fetch(solver->pulls.buffer, count, &from->pulls));
    TRY(fetch(own->forecasts.buffer, count, &from->forecasts));
    TRY(fetch(world->bodies.loads.buffer, count * LOAD_WORDS, &from->loads));
    TRY(ALLOCATE(from->sums, world->world_count, WHAT));
    for (size_t i = 0; i < count; i++) {
        const body_forecast *forecast = from->forecasts + i;
        forecast_sums *sums = from->sums + from->bodies[i].world;
        if (body_is_dynamic(&world->bodies, i))
            *sums =
                (forecast_sums){vec3_add(sums->expected, forecast->force), vec3_add(sums->last, forecast->last_force),
                                sums->sizes + vec3_length(forecast->force)};
    }
    for (size_t i = 0; i < count; i++)
        if (body_is_dynamic(&world->bodies, i))
            own->shown[i] = shown_state(world, from, i, own->shown[i]);
    return UPLOAD(world->device, own->device_shown, own->shown, count, WHAT);
}

tumble_status coupling_show(tumble_world *world) {
    if (!coupling_is_on(world))
        return TUMBLE_OK;
    view_sources from = {0};
    TRY(world_refresh(world, DERIVED_COUPLING));
    tumble_status status = show(world, &from);
    free(from.bodies), free(from.pulls), free(from.forecasts), free(from.loads), free(from.sums);
    return status;
}
