// The grains' part of a step, and observing them between steps.
#include "world/part/part.h"
#include "world/world.h"

bool granular_is_coupled(const tumble_world *world) {
    return world->has_mutual_gravity || world->field_count || damping_is_asked(world, true);
}

bool granular_pulls_vary(const tumble_world *world) {
    return world->granular.solver.host_settings.has_row_pulls && (world->field_count || !held_is_on(world));
}

unsigned granular_step_needs(const tumble_world *world) {
    const grain_solver *solver = &world->granular.solver;
    unsigned needs = DERIVED_FINITENESS | DERIVED_BODY_MOTION;
    if (!world->granular.has_grains || world->particles.point_masses || granular_is_coupled(world))
        needs |= DERIVED_ACCELERATION;
    if (coupling_is_on(world))
        needs |= DERIVED_COUPLING;
    if (damping_is_asked(world, false))
        needs |= DERIVED_DAMPING;
    return solver->gone_spheres > solver->count / 8 ? needs | DERIVED_MEMBERS : needs;
}

void granular_set_clock(tumble_world *world) {
    const world_clock *clock = &world->clock;
    grains_set_clock(&world->granular.solver, clock->epoch_time, clock->steps - clock->epoch_step, clock->time_step,
                     world->granular.elapsed);
}

// Grains that nobody put there have come to one point because the run blew up.
static tumble_status explain_coincidence(tumble_world *world) {
    const grain_solver *solver = &world->granular.solver;
    TRY(granular_queue_positions(world));
    tumble_status status = world_explain_coincidence(world, solver->coincident_row);
    bool are_new = solver->has_new_members && !(world->part && world->clock.steps); // a part's may be only new to it
    if (status != TUMBLE_BAD_INPUT || are_new)
        return status;
    error_prefix("step %llu: the time step may be too long", (unsigned long long)world->clock.steps + 1);
    return TUMBLE_NON_FINITE;
}

tumble_status granular_prepare(tumble_world *world, bool is_listless) {
    grain_solver *solver = &world->granular.solver;
    solver->row_pulls = world->particles.acceleration;
    solver->dampings = world->damping.by_cohort;
    granular_set_clock(world);
    solver->has_coincidence = false;
    tumble_status status = is_listless ? grains_prepare_listless(solver) : grains_refresh_lists(solver);
    if (status == TUMBLE_BAD_INPUT && solver->has_coincidence)
        return explain_coincidence(world);
    return status ? status : grains_send_settings(solver);
}

tumble_status granular_queue_positions(tumble_world *world) {
    grain_table table = granular_table(world);
    return grains_queue_show(&world->granular.solver, &table, false);
}

static tumble_status queue_rigid_motions(tumble_world *world) {
    if (!world->granular.damps_internally || !world->damping.is_internal)
        return TUMBLE_OK;
    grain_table table = granular_table(world);
    TRY(grains_queue_show(&world->granular.solver, &table, true));
    return damping_queue_rigid_motions(world);
}

tumble_status granular_queue_step(tumble_world *world) {
    grain_solver *solver = &world->granular.solver;
    if (!world->granular.has_grains)
        return TUMBLE_OK;
    TRY(queue_rigid_motions(world));
    TRY(grains_queue_step(solver, (stage){part_take_news, world}));
    TRY(bodies_queue_step(world));
    return granular_pulls_vary(world) ? granular_queue_positions(world) : TUMBLE_OK;
}

tumble_status granular_look(tumble_world *world) {
    grain_solver *solver = &world->granular.solver;
    grain_status status;
    TRY(grains_read_status(solver, &status));
    u32 moved = solver->lists_state == LISTS_GOOD ? status.moved[solver->first_side] : 0;
    if (moved && !world->part) // parts renew their lists together
        grains_note_outcome(solver, (outcome){0, HALT_STALE, moved});
    world->stale |= solver->gone_grains ? DERIVED_MEMBERS : 0;
    return TUMBLE_OK;
}

tumble_status granular_observe_with_records(tumble_world *world, u32 record_room) {
    TRY(world_refresh(world, granular_step_needs(world)));
    TRY(particles_need(world, PARTICLE_contacts));
    TRY(granular_prepare(world, false));
    TRY(queue_rigid_motions(world));
    grain_table table = granular_table(world);
    TRY(grains_observe(&world->granular.solver, &table, record_room));
    world->granular.first_unmoved_id = 0;
    return bodies_queue_loads(world);
}

tumble_status granular_observe(tumble_world *world) {
    return world->granular.has_grains ? granular_observe_with_records(world, 0) : TUMBLE_OK;
}
