// The dynamic bodies' part of a grain step, and their own step at the end of an interval.
#include "core/memory.h"
#include "world/balance.h"
#include "world/world.h"

static const char *const WHAT = "bodies among grains";

enum { STEPS_BETWEEN_FITTINGS = 16 }; // of the solver's room to its needs, which takes three reads

bool coupling_is_on(const tumble_world *world) {
    return world->granular.has_grains && world->dynamics.dynamic_count;
}

static tumble_status queue_following(tumble_world *world, bool watches) {
    const grain_solver *grains = &world->granular.solver;
    const rigid_solver *solver = &world->dynamics.solver;
    return launch_follow_bodies(world->device, solver->shape_count, solver->states, world->coupling.forecasts,
                                solver->offsets, grains->settings, watches && grains->count, grains->colliders,
                                grains->status);
}

tumble_status coupling_refresh(tumble_world *world) {
    coupling *own = &world->coupling;
    if (!coupling_is_on(world))
        return TUMBLE_OK;
    size_t count = world->dynamics.solver.body_count;
    own->has_chosen = false;
    TRY(RESERVE(world->device, own->forecasts, count, WHAT));
    TRY(RESERVE(world->device, own->starts, count, WHAT));
    TRY(MAKE_ROOM(world->device, own->loaded, count, WHAT));
    TRY(MAKE_ROOM(world->device, own->pulls, count, WHAT));
    return queue_following(world, false);
}

tumble_status coupling_limit_steps(tumble_world *world, u64 *steps) {
    coupling *own = &world->coupling;
    if (!coupling_is_on(world))
        return TUMBLE_OK;
    if (own->phase == 0 && !own->has_chosen) {
        u32 before = own->every;
        TRY(coupling_choose_every(world, &own->every));
        if (own->every != before)
            device_forget_replays(world->device);
        own->has_chosen = true;
    }
    *steps = MIN(*steps, own->every - own->phase);
    return TUMBLE_OK;
}

tumble_status coupling_queue_forecast(tumble_world *world) {
    const coupling *own = &world->coupling;
    const rigid_solver *solver = &world->dynamics.solver;
    if (!coupling_is_on(world))
        return TUMBLE_OK;
    if (world->field_count)
        TRY(dynamics_queue_pulls(world));
    TRY(launch_forecast_bodies(world->device, solver->body_count, solver->bodies, solver->pulls, world->bodies.loads,
                               world->granular.solver.settings, own->every, own->forecasts, own->starts,
                               solver->states));
    return queue_following(world, true);
}

// Nothing that was forecast can be trusted.
static tumble_status start_afresh(tumble_world *world) {
    world->coupling.phase = 0;
    return buffer_zero(world->coupling.forecasts.buffer, 0, world->dynamics.solver.body_count);
}

tumble_status coupling_note_outcome(tumble_world *world, outcome outcome) {
    if (!coupling_is_on(world))
        return TUMBLE_OK;
    world->coupling.phase += (u32)outcome.passes;
    return outcome.reason == HALT_NON_FINITE ? start_afresh(world) : TUMBLE_OK;
}

static double interval_of(const tumble_world *world) {
    return world->coupling.phase * world->clock.time_step;
}

static tumble_status queue_correction(void *context) {
    const tumble_world *world = context;
    const coupling *own = &world->coupling;
    const rigid_solver *solver = &world->dynamics.solver;
    return launch_correct_bodies(world->device, solver->body_count, own->loaded, own->starts, solver->colouring.taken,
                                 solver->shares, interval_of(world), own->forecasts, solver->states);
}

static tumble_status queue_body_step(void *context) {
    tumble_world *world = context;
    const coupling *own = &world->coupling;
    rigid_solver again = world->dynamics.solver;
    TRY(launch_load_bodies(world->device, again.body_count, again.bodies, again.states, own->forecasts,
                           interval_of(world), own->loaded, own->pulls, own->starts));
    again.bodies = own->loaded, again.pulls = own->pulls, again.states = own->starts, again.step = interval_of(world);
    TRY(dynamics_queue_walls(world, again.states));
    TRY(balance_queue_rigid_step(world, &again));
    TRY(queue_correction(world));
    TRY(queue_following(world, true));
    return batch_queue_pass_end(world);
}

static tumble_status explain_blow_up(tumble_world *world) {
    TRY(queue_correction(world));
    TRY(start_afresh(world));
    world->stale |= DERIVED_FINITENESS | DERIVED_COUPLING;
    tumble_status status = world_explain_non_finite(world, TUMBLE_NON_FINITE);
    error_prefix("step %llu", (unsigned long long)world->clock.steps);
    return status;
}

static tumble_status step_bodies(tumble_world *world) {
    coupling *own = &world->coupling;
    const world_clock *clock = &world->clock;
    double start = clock->epoch_time + (double)(clock->steps - clock->epoch_step - own->phase) * clock->time_step;
    TRY(dynamics_send_clock(world, start, 0, interval_of(world)));
    world->stale |= AFTER_VELOCITIES;
    for (outcome outcome = {0}; !outcome.passes;) {
        TRY(batch_repeat(world, own->phase == own->every ? &own->replay : NULL, (stage){queue_body_step, world}, 1,
                         &outcome, &world->sequel.restarts_blow_ups));
        dynamics_note_motion(world, outcome);
        own->phase = outcome.passes ? 0 : own->phase;
        if (outcome.reason == HALT_NON_FINITE)
            return explain_blow_up(world);
        if (outcome.reason || ++own->steps_unfitted % STEPS_BETWEEN_FITTINGS == 0)
            TRY(dynamics_make_room(world, outcome));
    }
    return batch_restart_if_due(world);
}

tumble_status coupling_step_if_due(tumble_world *world) {
    const coupling *own = &world->coupling;
    if (!own->phase || own->phase != own->every)
        return TUMBLE_OK;
    stopwatch_switch(&world->stopwatch, TUMBLE_PART_BODIES);
    return step_bodies(world);
}

tumble_status coupling_end_interval(tumble_world *world) {
    if (!world->coupling.phase && !(coupling_is_on(world) && world->sequel.restarts_blow_ups))
        return TUMBLE_OK;
    TRY(world_refresh(world, DYNAMICS_STEP_NEEDS | DERIVED_COUPLING));
    TRY(batch_restart_if_due(world));
    TRY(world->coupling.phase ? step_bodies(world) : TUMBLE_OK);
    return granular_look(world);
}

static tumble_status amend_forecast(tumble_world *world, size_t body, u32 lost_flags, bool loses_lag) {
    buffer *forecasts = world->coupling.forecasts.buffer;
    body_forecast forecast;
    if (!forecasts || body >= forecasts->capacity)
        return TUMBLE_OK;
    TRY(buffer_read(forecasts, body, 1, &forecast));
    forecast.flags &= ~lost_flags;
    if (loses_lag)
        forecast.lag = forecast.lag_turn = vec3_of(0, 0, 0);
    return buffer_write(forecasts, body, 1, &forecast);
}

tumble_status coupling_note_set(tumble_world *world, size_t body, u32 flags) {
    return amend_forecast(world, body, flags, false);
}

tumble_status coupling_note_placed(tumble_world *world, size_t body) {
    return amend_forecast(world, body, 0, true);
}

void coupling_release(tumble_world *world) {
    if (world->device)
        replay_release(world->device, &world->coupling.replay);
    free(world->coupling.shown);
}
