#include "world/world.h"

#include <string.h>

static const char *const WHAT = "mutual gravity";

bool held_is_on(const tumble_world *world) {
    return world->has_mutual_gravity && (world->held.every > 1 || world->attractors.count);
}

bool held_is_state(const tumble_world *world) {
    return !(world->stale & DERIVED_HELD_PULLS);
}

size_t held_body_count(const tumble_world *world) {
    return world->has_mutual_gravity && world->dynamics.dynamic_count ? world->bodies.count : 0;
}

tumble_status tumble_set_gravity_every(tumble_world *world, uint64_t steps) {
    REQUIRE(world, "the world is NULL");
    REQUIRE(steps >= 1 && steps <= TUMBLE_MAX_GRAVITY_EVERY, "gravity's `every` must be from 1 to %d, not %llu",
            TUMBLE_MAX_GRAVITY_EVERY, (unsigned long long)steps);
    if (steps != world->held.every)
        world->stale |= AFTER_MEMBERS;
    world->held.every = (u32)steps;
    return TUMBLE_OK;
}

uint64_t tumble_gravity_every(const tumble_world *world) {
    return world ? world->held.every : 0;
}

void held_note_new_law(tumble_world *world) {
    world->stale |= AFTER_LAW | (world->clock.steps % world->held.every ? 0 : DERIVED_HELD_PULLS);
}

tumble_status held_refresh_leads(tumble_world *world) {
    if (held_is_on(world) && !held_is_state(world))
        world->stale |= AFTER_POSITIONS;
    return TUMBLE_OK;
}

u64 held_steps_left(const tumble_world *world) {
    return held_is_on(world) ? world->held.every - world->clock.steps % world->held.every : UINT64_MAX;
}

// In steps, to the middle of what is left of the interval.
static double steps_ahead(const tumble_world *world) {
    return (double)(held_steps_left(world) - 1) / 2;
}

// Among grains a body is stepped as they are. Alone it moves after each sub-step's whole kick, which puts it half a
// sub-step ahead of a leapfrog's path.
static tumble_status send_timing(tumble_world *world, bool follows_old_pulls) {
    held_gravity *own = &world->held;
    double step = world->clock.time_step, lead = steps_ahead(world) * step, overrun = follows_old_pulls ? step / 2 : 0;
    held_timing timing = {lead, lead - step / (2 * world->dynamics.settings.substeps), overrun, overrun};
    if (coupling_is_on(world))
        timing.body_lead = lead, timing.body_overrun = 0;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): it has no padding
    if (own->timing.buffer && memcmp(&timing, &own->sent, sizeof timing) == 0)
        return TUMBLE_OK;
    TRY(UPLOAD(world->device, own->timing, &timing, 1, WHAT));
    own->sent = timing;
    return TUMBLE_OK;
}

static tumble_status queue_attractors(tumble_world *world) {
    const held_gravity *own = &world->held;
    const attractors *bodies = &world->attractors;
    const rigid_solver *solver = &world->dynamics.solver;
    u32 count = world->dynamics.dynamic_count ? bodies->count : 0;
    TRY(launch_look_bodies_ahead(world->device, count, bodies->numbers, solver->bodies, solver->states, own->timing,
                                 own->on_bodies, bodies->solids.places));
    TRY(attractors_queue(world, own->ahead, (double_buffer){world->particles.mutual_acceleration.buffer}, 3));
    TRY(launch_take_up_body_pulls(world->device, count, bodies->numbers, solver->bodies, solver->states, own->timing,
                                  bodies->solids.pulls, own->on_bodies));
    return count ? dynamics_queue_pulls(world) : TUMBLE_OK;
}

static tumble_status queue_pulls(tumble_world *world) {
    const held_gravity *own = &world->held;
    const particles *rows = &world->particles;
    grain_table table = granular_table(world);
    TRY(grains_queue_show(&world->granular.solver, &table, true));
    TRY(launch_look_ahead(world->device, rows->owned, own->timing, rows->position, rows->velocity,
                          rows->mutual_acceleration, rows->form, rows->form.buffer != NULL, own->ahead));
    TRY(box_queue_images(world, steps_ahead(world)));
    TRY(world_queue_mutual_gravity_at(world, own->ahead));
    if (world->attractors.count)
        TRY(queue_attractors(world));
    return launch_take_up_pulls(world->device, rows->point_masses ? rows->owned : 0, own->timing, rows->velocity,
                                rows->mutual_acceleration, rows->form, rows->form.buffer != NULL);
}

static double middle_time(const tumble_world *world) {
    return tumble_time(world) + steps_ahead(world) * world->clock.time_step;
}

tumble_status held_refresh(tumble_world *world) {
    TRY(RESERVE(world->device, world->held.ahead, world->particles.owned, WHAT));
    TRY(box_send(world));
    TRY(attractors_place_walls(world, middle_time(world)));
    if (held_is_state(world))
        return granular_queue_positions(world);
    TRY(send_timing(world, false));
    if (held_body_count(world))
        TRY(buffer_zero(world->held.on_bodies.buffer, 0,
                        held_body_count(world))); // walls may have taken others' places
    return queue_pulls(world);
}

static tumble_status queue_renewal(void *world) {
    TRY(queue_pulls(world));
    TRY(world_queue_accelerations(world, false));
    return batch_queue_pass_end(world);
}

static tumble_status renew(tumble_world *world) {
    outcome outcome;
    stopwatch_switch(&world->stopwatch, TUMBLE_PART_GRAVITY);
    TRY(send_timing(world, true));
    TRY(box_send(world));
    if (world->attractors.has_moving_walls)
        TRY(attractors_place_walls(world, middle_time(world)));
    bool has_blow_ups = false;
    TRY(batch_repeat(world, world->part ? NULL : &world->held.renewals[world->granular.solver.first_side],
                     (stage){queue_renewal, world}, 1, &outcome, &has_blow_ups));
    if (has_blow_ups)
        return batch_restart_blow_ups(world);
    return outcome.reason ? world_explain_non_finite(world, TUMBLE_NON_FINITE) : TUMBLE_OK;
}

void held_note_use(tumble_world *world) {
    world->stale &= held_is_on(world) ? ~DERIVED_HELD_PULLS : ~0;
}

tumble_status held_after_steps(tumble_world *world) {
    if (!held_is_on(world))
        return TUMBLE_OK;
    held_note_use(world);
    tumble_status status = world->clock.steps % world->held.every ? TUMBLE_OK : renew(world);
    if (status && status != TUMBLE_NO_MEMORY) {
        world->stale |= DERIVED_HELD_PULLS | AFTER_POSITIONS | DERIVED_FINITENESS;
        error_prefix("step %llu", (unsigned long long)world->clock.steps);
    }
    return status;
}

void held_release(tumble_world *world) {
    for (int side = 0; side < 2 && world->device; side++)
        replay_release(world->device, &world->held.renewals[side]);
}
