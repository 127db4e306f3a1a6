// Putting some of the worlds back to their start: those that a mask names, or that have blown up.
#include "core/memory.h"
#include "world/restart.kernels.h"
#include "world/world.h"

static const char *const WHAT = "the worlds' start";

tumble_status batch_reload_grains(tumble_world *world, bool forgets_contacts) {
    grain_solver *solver = &world->granular.solver;
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    grain_table table = granular_table(world);
    world->stale |= AFTER_CONDITIONS;
    TRY(RESERVE(world->device, solver->marks, table.row_count, "setting grains"));
    TRY(launch_restart_mark_rows(world->device, table.row_count, world->batch.chosen, world->particles.world,
                                 solver->marks));
    return grains_reload_marked(solver, &table, forgets_contacts);
}

tumble_status batch_wake_chosen(tumble_world *world) {
    dynamics *own = &world->dynamics;
    if (!own->settings.sleep || !own->dynamic_count)
        return TUMBLE_OK;
    TRY(world_refresh(world, DERIVED_BODY_MODEL));
    own->has_new_bodies = true;
    return launch_restart_wake_bodies(world->device, (u32)world->bodies.count, world->batch.chosen, own->solver.bodies,
                                      own->solver.states);
}

static tumble_status mark_newcomers(tumble_world *world, u32 *marks, u32 *forms, bool *has_any) {
    u32 count = world->particles.owned;
    TRY(world_refresh(world, DERIVED_GRAINS | DERIVED_IDS));
    TRY(launch_restart_mark_rows(world->device, count, world->batch.chosen, world->particles.world,
                                 world->granular.solver.marks));
    TRY(buffer_read(world->granular.solver.marks.buffer, 0, count, marks));
    TRY(buffer_read(world->particles.form.buffer, 0, count, forms));
    for (u32 row = 0; row < count; row++) {
        marks[row] = marks[row] && world->ids[row] >= world->batch.start.next_id && forms[row] != FORM_PARTICLE;
        *has_any |= marks[row];
    }
    return TUMBLE_OK;
}

static tumble_status remove_newcomers(tumble_world *world) {
    if (!world->granular.has_grains || world->particles.last_id <= world->batch.start.next_id)
        return TUMBLE_OK;
    u32 *marks;
    bool has_any = false;
    TRY(ALLOCATE(marks, 2 * (size_t)world->particles.owned, WHAT));
    tumble_status status = mark_newcomers(world, marks, marks + world->particles.owned, &has_any);
    if (!status && has_any)
        status = granular_remove(world, marks);
    free(marks);
    return status;
}

static tumble_status restart_members(tumble_world *world) {
    const batch_start *start = &world->batch.start;
    const particles *table = &world->particles;
    TRY(launch_restart_members(world->device, table->owned, world->batch.chosen, table->world, table->id, start->ids,
                               start->member_count, start->positions, start->velocities, start->spins,
                               start->orientations, start->member_pulls, table->position, table->velocity, table->spin,
                               table->orientation, table->next_step, table->mutual_acceleration));
    world->stale |= AFTER_POSITIONS;
    TRY(batch_reload_grains(world, true));
    return remove_newcomers(world);
}

static tumble_status restart_bodies(tumble_world *world) {
    const batch_start *start = &world->batch.start;
    dynamics *own = &world->dynamics;
    const rigid_solver *solver = &own->solver;
    const u32_buffer chosen = world->batch.chosen;
    bool is_coupled = coupling_is_on(world);
    own->has_new_bodies = own->has_new_joints = true;
    world->stale |= AFTER_BODY_STATES | (is_coupled ? DERIVED_COUPLING | AFTER_COLLIDERS : 0);
    TRY(launch_restart_bodies(world->device, (u32)world->bodies.count, chosen, solver->bodies, start->states,
                              start->loads, start->body_pulls, solver->states, solver->loads, world->bodies.impulses,
                              is_coupled ? world->coupling.forecasts : (body_forecast_buffer){0},
                              world->coupling.starts, world->held.on_bodies));
    if (start->body_pulls.buffer)
        TRY(dynamics_queue_pulls(world));
    TRY(launch_restart_joints(world->device, solver->joint_count, chosen, solver->bodies, solver->joint_links,
                              start->joint_states, solver->joint_states));
    return launch_restart_contacts(world->device, solver->room.lanes, chosen, solver->bodies, solver->labels,
                                   solver->tally, solver->links, solver->chain_heads);
}

static tumble_status restart_chosen(tumble_world *world, bool have_blown_up) {
    if (world->granular.has_grains)
        TRY(world_refresh(world, DERIVED_MEMBERS));
    TRY(launch_restart_count(world->device, world->world_count, world->batch.chosen, have_blown_up,
                             world->batch.blow_ups));
    if (world->dynamics.dynamic_count)
        TRY(restart_bodies(world));
    if (world->particles.owned)
        TRY(restart_members(world));
    world->stale |= world->has_mutual_gravity ? AFTER_POSITIONS : 0;
    return TUMBLE_OK;
}

static tumble_status require_start(tumble_world *world) {
    REQUIRE(world, "the world is NULL");
    REQUIRE(world->batch.start.is_marked, "the worlds have no start to go back to: mark one first");
    TRY(world_refresh(world, DERIVED_REMOVALS));
    REQUIRE(batch_has_start(world), "bodies or joints have come or gone since the start was marked: mark it again");
    return TUMBLE_OK;
}

static tumble_status refresh_bodies(tumble_world *world) {
    return world->dynamics.dynamic_count
               ? world_refresh(world, DERIVED_BODY_CONDITIONS | (coupling_is_on(world) ? DERIVED_COUPLING : 0))
               : TUMBLE_OK;
}

tumble_status tumble_reset_worlds(tumble_world *world, const tumble_array *mask) {
    TRY(require_start(world));
    TRY(array_choose_worlds(world, mask));
    TRY(refresh_bodies(world));
    TRY(restart_chosen(world, false));
    return device_finish(world->device);
}

tumble_status batch_repeat(tumble_world *world, replay *replay, stage stage, u64 passes, outcome *outcome,
                           bool *has_blow_ups) {
    if (!batch_has_start(world))
        return device_repeat(world->device, replay, stage, passes, outcome);
    tumble_status status = device_repeat_deferring(world->device, replay, stage, passes, outcome);
    *has_blow_ups = outcome->reason == HALT_NON_FINITE;
    outcome->reason = *has_blow_ups ? HALT_NONE : outcome->reason;
    return status;
}

tumble_status batch_queue_pass_end(tumble_world *world) {
    return world->batch.start.is_marked ? device_queue_deferred_halt(world->device) : TUMBLE_OK;
}

static tumble_status choose_blow_ups(tumble_world *world, double most_speed) {
    const particles *table = &world->particles;
    const rigid_solver *solver = &world->dynamics.solver;
    u32_buffer *chosen = &world->batch.chosen;
    TRY(RESERVE(world->device, *chosen, world->world_count, WHAT));
    TRY(buffer_zero(chosen->buffer, 0, world->world_count));
    if (world->granular.has_grains) {
        grain_table rows = granular_table(world);
        TRY(grains_queue_show(&world->granular.solver, &rows, true));
        TRY(granular_look(world));
    }
    bool are_pulled = granular_step_needs(world) & DERIVED_ACCELERATION;
    TRY(launch_restart_find_members(world->device, table->owned, table->position, table->velocity,
                                    are_pulled ? table->acceleration : (vec3_buffer){0}, table->world,
                                    world->clock.time_step, most_speed, *chosen));
    return launch_restart_find_bodies(world->device, world->dynamics.dynamic_count ? (u32)world->bodies.count : 0,
                                      solver->bodies, solver->states, most_speed, *chosen);
}

static tumble_status is_any_chosen(tumble_world *world, bool *is_any) {
    u32 *chosen;
    TRY(ALLOCATE(chosen, world->world_count, WHAT));
    tumble_status status = buffer_read(world->batch.chosen.buffer, 0, world->world_count, chosen);
    for (u32 i = 0; i < world->world_count; i++)
        *is_any |= chosen[i];
    free(chosen);
    return status;
}

tumble_status tumble_restart_fast_worlds(tumble_world *world, double most_speed) {
    bool is_any = false;
    TRY(require_start(world));
    REQUIRE(most_speed > 0, "the most speed must be above 0, not %g", most_speed);
    // Grains that have left keep their rows, and their speeds, until the members are refreshed.
    TRY(world_refresh(world, granular_step_needs(world) | DERIVED_MEMBERS));
    TRY(refresh_bodies(world));
    TRY(choose_blow_ups(world, most_speed));
    TRY(is_any_chosen(world, &is_any));
    TRY(is_any ? restart_chosen(world, true) : TUMBLE_OK);
    return device_finish(world->device);
}

static tumble_status restart_blow_ups(tumble_world *world) {
    held_note_use(world);
    TRY(restart_chosen(world, true));
    return world_refresh(world, granular_step_needs(world) | (world->dynamics.dynamic_count ? DYNAMICS_STEP_NEEDS : 0));
}

tumble_status batch_restart_blow_ups(tumble_world *world) {
    TRY(choose_blow_ups(world, INFINITY));
    return restart_blow_ups(world);
}

tumble_status batch_restart_if_due(tumble_world *world) {
    TRY(world->sequel.restarts_blow_ups ? batch_restart_blow_ups(world) : TUMBLE_OK);
    world->sequel.restarts_blow_ups = false;
    return TUMBLE_OK;
}

// Grains come to one point when they are flung so far that their positions lose their digits. Lists name one such grain
// at a time, so all worlds that have one as fast go back together.
static tumble_status restart_coincident(tumble_world *world) {
    const double flung_radii = 0x1p30; // in a step
    const u32 yes = 1;
    u32 index;
    TRY(buffer_read(world->particles.world.buffer, world->granular.solver.coincident_row, 1, &index));
    TRY(choose_blow_ups(world, flung_radii * world->granular.extremes.largest_radius / world->clock.time_step));
    TRY(buffer_write(world->batch.chosen.buffer, index, 1, &yes));
    return restart_blow_ups(world);
}

tumble_status batch_list_moved_grains(tumble_world *world) {
    grain_solver *solver = &world->granular.solver;
    if (!world->granular.has_grains || !batch_has_start(world) || grains_go_listless(solver))
        return TUMBLE_OK;
    for (u32 restarts = 0;; restarts++) { // a start may itself have two at one point
        TRY(world_refresh(world, granular_step_needs(world)));
        stopwatch_switch(&world->stopwatch, TUMBLE_PART_LISTS);
        tumble_status status = granular_prepare(world, false);
        stopwatch_switch(&world->stopwatch, 0);
        if (!status || !solver->has_coincidence || restarts == world->world_count)
            return status;
        TRY(restart_coincident(world));
    }
}
