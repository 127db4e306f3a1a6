// The bodies' part of a step.
#include "core/memory.h"
#include "core/sized.h"
#include "world/balance.h"
#include "world/world.h"

static const char *const WHAT = "rigid bodies";

enum { MOST_SUBSTEPS = 1024, MOST_ITERATIONS = 64 };

tumble_status tumble_set_solver(tumble_world *world, const tumble_solver_def *def) {
    tumble_solver_def whole = tumble_default_solver();
    REQUIRE(world, "the world is NULL");
    TRY(sized_read(&whole, def, "tumble_solver_def"));
    REQUIRE(whole.substeps >= 1 && whole.substeps <= MOST_SUBSTEPS, "substeps must be from 1 to %d, not %d",
            MOST_SUBSTEPS, whole.substeps);
    REQUIRE(whole.iterations >= 1 && whole.iterations <= MOST_ITERATIONS, "iterations must be from 1 to %d, not %d",
            MOST_ITERATIONS, whole.iterations);
    REQUIRE(whole.every <= TUMBLE_MAX_SOLVER_EVERY, "every must be at most %d, not %llu", TUMBLE_MAX_SOLVER_EVERY,
            (unsigned long long)whole.every);
    TRY(coupling_end_interval(world));
    TRY(dynamics_wake_all(world));
    whole.sleep = whole.sleep != 0;
    world->dynamics.settings = whole;
    world->stale |= AFTER_SETTINGS;
    return TUMBLE_OK;
}

tumble_status dynamics_queue_pulls(tumble_world *world) {
    const dynamics *own = &world->dynamics;
    const rigid_solver *solver = &own->solver;
    return launch_pull_bodies(world->device, solver->body_count, solver->bodies, solver->states, world->step_settings,
                              world->device_fields, (u32)world->field_count, own->dampings,
                              coupling_is_on(world) ? 1 : solver->substeps, world->held.on_bodies,
                              world->has_mutual_gravity, solver->pulls);
}

// Damping that names groups, or spares their rigid motion, leaves bodies alone.
static tumble_status send_dampings(tumble_world *world) {
    kept_shares *dampings;
    TRY(ALLOCATE(dampings, world->world_count, WHAT));
    for (u32 i = 0; i < world->world_count; i++) {
        const world_settings *own = world->settings + i;
        double step = own->damps_all_groups && !own->damps_internally ? world->clock.time_step : 0;
        dampings[i] = (kept_shares){exp(-own->damping_rate * step), exp(-own->spin_damping_rate * step)};
    }
    tumble_status status = UPLOAD(world->device, world->dynamics.dampings, dampings, world->world_count, WHAT);
    free(dampings);
    return status;
}

tumble_status dynamics_refresh_conditions(tumble_world *world) {
    rigid_solver *solver = &world->dynamics.solver;
    const tumble_solver_def *settings = &world->dynamics.settings;
    bool may_sleep = settings->sleep && !world->has_mutual_gravity; // a sleeper would pull and not be pulled
    if (solver->step != world->clock.time_step || solver->substeps != (u32)settings->substeps ||
        solver->iterations != (u32)settings->iterations || solver->may_sleep != may_sleep)
        device_forget_replays(world->device);
    solver->step = world->clock.time_step, solver->may_sleep = may_sleep;
    solver->substeps = (u32)settings->substeps, solver->iterations = (u32)settings->iterations;
    TRY(send_dampings(world));
    TRY(balance_refresh_bodies(world));
    if (world->has_mutual_gravity)
        TRY(RESERVE(world->device, world->held.on_bodies, solver->body_count, WHAT));
    return dynamics_queue_pulls(world);
}

static tumble_status send_walls(tumble_world *world, u32 *walls, body_motion *motions) {
    dynamics *own = &world->dynamics;
    const body_table *table = &world->bodies;
    for (u32 i = 0, count = 0; count < own->wall_count; i++)
        if (wall_changes(table, i))
            walls[count] = i, motions[count++] = table->motions[i];
    TRY(UPLOAD(world->device, own->walls, walls, own->wall_count, WHAT));
    TRY(UPLOAD(world->device, own->wall_motions, motions, own->wall_count, WHAT));
    return UPLOAD(world->device, own->waypoints, table->waypoints, table->waypoint_count, WHAT);
}

tumble_status dynamics_refresh_walls(tumble_world *world) {
    dynamics *own = &world->dynamics;
    u32 *walls = NULL;
    body_motion *motions = NULL;
    own->wall_count = 0;
    for (size_t i = 0; i < world->bodies.count; i++)
        own->wall_count += wall_changes(&world->bodies, i);
    tumble_status status;
    if (!(status = ALLOCATE(walls, own->wall_count, WHAT)) && !(status = ALLOCATE(motions, own->wall_count, WHAT)))
        status = send_walls(world, walls, motions);
    free(walls), free(motions);
    return status;
}

tumble_status dynamics_send_clock(tumble_world *world, double epoch_time, u64 steps, double step) {
    const double words[CLOCK_WORDS] = {epoch_time, (double)steps, step};
    return world->dynamics.wall_count ? UPLOAD(world->device, world->dynamics.clock, words, CLOCK_WORDS, WHAT)
                                      : TUMBLE_OK;
}

tumble_status dynamics_before_steps(tumble_world *world) {
    const world_clock *clock = &world->clock;
    return dynamics_send_clock(world, clock->epoch_time, clock->steps - clock->epoch_step, clock->time_step);
}

tumble_status dynamics_queue_walls(tumble_world *world, rigid_state_buffer states) {
    const dynamics *own = &world->dynamics;
    return launch_place_walls(world->device, own->wall_count, own->walls, own->wall_motions, own->waypoints, own->clock,
                              states);
}

static tumble_status queue_walls(void *context) {
    tumble_world *world = context;
    return dynamics_queue_walls(world, world->dynamics.solver.states);
}

tumble_status dynamics_refresh_placing(tumble_world *world) {
    outcome outcome;
    if (!world->dynamics.wall_count)
        return TUMBLE_OK;
    TRY(dynamics_before_steps(world));
    return device_repeat(world->device, NULL, (stage){queue_walls, world}, 1, &outcome);
}

static tumble_status queue_tree(void *solver) {
    return rigid_queue_tree(solver);
}

tumble_status dynamics_refresh_pairs(tumble_world *world) {
    rigid_solver *solver = &world->dynamics.solver;
    for (outcome outcome;;) {
        TRY(device_repeat(world->device, NULL, (stage){queue_tree, solver}, 1, &outcome));
        if (!outcome.reason)
            return TUMBLE_OK;
        TRY(dynamics_make_room(world, outcome));
    }
}

tumble_status dynamics_queue_step(tumble_world *world) {
    if (!world->dynamics.dynamic_count || coupling_is_on(world))
        return TUMBLE_OK;
    TRY(queue_walls(world));
    if (world->field_count)
        TRY(dynamics_queue_pulls(world));
    return balance_queue_rigid_step(world, &world->dynamics.solver);
}

// If it fails, scratch may be missing, so the solver must take everything again before it goes on.
tumble_status dynamics_make_room(tumble_world *world, outcome outcome) {
    tumble_status status = rigid_note_outcome(&world->dynamics.solver, outcome);
    world->stale |= status ? AFTER_BODY_MODEL : 0;
    return status;
}

void dynamics_note_motion(tumble_world *world, outcome outcome) {
    dynamics *own = &world->dynamics;
    world->stale |= AFTER_BODY_STATES | DERIVED_BODY_CONTACTS;
    if (!own->dynamic_count)
        return;
    own->has_new_bodies = own->has_new_joints = own->may_have_sleepers = true;
    own->bodies_read = 0;
    own->has_blown_up |= outcome.reason == HALT_NON_FINITE;
}

tumble_status dynamics_note_outcome(tumble_world *world, outcome outcome) {
    dynamics_note_motion(world, outcome);
    if (coupling_is_on(world))
        return coupling_note_outcome(world, outcome);
    return world->dynamics.dynamic_count ? dynamics_make_room(world, outcome) : TUMBLE_OK;
}
