// The step.
#include "world/part/part.h"
#include "world/world.h"

// Bodies among grains step apart, and so does gravity that is held.
static unsigned parts_in_queue(const tumble_world *world) {
    return (world->dynamics.dynamic_count && !coupling_is_on(world) ? TUMBLE_PART_BODIES : 0) |
           (world->granular.has_grains ? TUMBLE_PART_GRAINS : 0) |
           (world->particles.point_masses || granular_pulls_vary(world) ? TUMBLE_PART_GRAVITY : 0);
}

// To tell apart the parts in another device's queue would hold it up.
static bool works_as_queued(const tumble_world *world) {
    return world->device->info.backend == TUMBLE_BACKEND_CPU;
}

static void time_in_queue(tumble_world *world, unsigned part) {
    if (part && works_as_queued(world))
        stopwatch_switch(&world->stopwatch, part);
}

static tumble_status queue_motion(tumble_world *world) {
    const particles *particles = &world->particles;
    unsigned parts = parts_in_queue(world);
    // First, as they may halt the step to wait for room or for new lists.
    time_in_queue(world, parts & TUMBLE_PART_BODIES);
    TRY(dynamics_queue_step(world));
    time_in_queue(world, parts & TUMBLE_PART_GRAINS);
    TRY(granular_queue_step(world));
    if (!(parts & TUMBLE_PART_GRAVITY))
        return TUMBLE_OK;
    time_in_queue(world, TUMBLE_PART_GRAVITY);
    TRY(launch_kick_and_drift(world->device, particles->point_masses ? particles->owned : 0, particles->position,
                              particles->velocity, particles->acceleration, world->step_settings, particles->form,
                              particles->form.buffer != NULL, world->box.settings));
    if (!held_is_on(world)) {
        TRY(box_queue_images(world, 1));
        TRY(world_queue_mutual_gravity(world));
    }
    TRY(world_queue_accelerations(world, true));
    return damping_queue(world);
}

static tumble_status queue_step(void *world) {
    TRY(queue_motion(world));
    return batch_queue_pass_end(world);
}

// A step of bodies is hundreds of launches, too many to record several of at once.
enum { BODY_STEPS_PER_LOOK = PASSES_UNROLLED - 1 };

// With grains, no more than their lists are likely to last.
static u64 steps_to_queue(const tumble_world *world, u64 wanted) {
    const granular *grains = &world->granular;
    wanted = box_removes_particles(world) || world->part ? 1
             : box_slides(world)                         ? MIN(wanted, PASSES_PER_LOOK)
                                                         : wanted;
    if (!grains->has_grains)
        return world->dynamics.dynamic_count ? MIN(wanted, BODY_STEPS_PER_LOOK) : wanted;
    u64 ahead = grains->elapsed == world->clock.time_step ? grains_steps_ahead(&grains->solver) : 1;
    return MIN(MIN(wanted, ahead), PASSES_PER_LOOK);
}

static tumble_status take_steps(tumble_world *world, u64 wanted, outcome *outcome) {
    granular *grains = &world->granular;
    replay *replay =
        world->part ? NULL : &world->step_replays[grains->solver.first_side]; // a part waits for others within a step
    unsigned parts = parts_in_queue(world);
    bool has_several = parts & (parts - 1);
    stopwatch_switch(&world->stopwatch, has_several && works_as_queued(world) ? 0 : parts);
    tumble_status status = world->blocks.def.levels > 1 && world->particles.point_masses
                               ? blocks_take_step(world, outcome)
                               : batch_repeat(world, replay, (stage){queue_step, world}, steps_to_queue(world, wanted),
                                              outcome, &world->sequel.restarts_blow_ups);
    world->clock.steps += outcome->passes;
    grains->elapsed = outcome->passes ? world->clock.time_step : grains->elapsed;
    grains->first_unmoved_id = world->next_id;
    if (grains->has_grains)
        grains_note_outcome(&grains->solver, *outcome);
    if (world->part)
        world->part->has_old_ghosts = grains->has_grains;
    if (!status || status == TUMBLE_NO_MEMORY) {
        tumble_status noted = dynamics_note_outcome(world, *outcome);
        status = status ? status : noted;
    }
    if ((!status || status == TUMBLE_NO_MEMORY) && outcome->reason != HALT_NON_FINITE) {
        bool has_fresh_gravity = !grains->has_grains || grains->solver.host_settings.has_row_pulls;
        world->stale |= AFTER_POSITIONS & ~(has_fresh_gravity ? DERIVED_MUTUAL | DERIVED_ACCELERATION : 0);
        world->sequel.renews_pulls = world->sequel.checks_multipoles = outcome->passes;
        if (outcome->passes)
            held_note_use(world);
    } else {
        world->stale |= AFTER_POSITIONS | DERIVED_FINITENESS | DERIVED_HELD_PULLS;
        if (!status)
            status = granular_queue_positions(world);
        if (!status)
            status = world_explain_non_finite(world, TUMBLE_NON_FINITE);
    }
    if (status)
        error_prefix("step %llu", (unsigned long long)world->clock.steps + 1);
    return status;
}

static tumble_status take_sequel(tumble_world *world) {
    sequel *left = &world->sequel;
    TRY(batch_restart_if_due(world));
    TRY(coupling_step_if_due(world));
    TRY(left->renews_pulls ? held_after_steps(world) : TUMBLE_OK);
    left->renews_pulls = false;
    part_time_work(world->part, 1);
    TRY(left->checks_multipoles ? multipoles_after_steps(world) : TUMBLE_OK);
    left->checks_multipoles = false;
    return TUMBLE_OK;
}

static tumble_status follow_steps(tumble_world *world) {
    tumble_status status = take_sequel(world);
    stopwatch_switch(&world->stopwatch, 0);
    if (status != TUMBLE_NO_MEMORY)
        world->sequel = (sequel){0};
    return status;
}

tumble_status world_finish_steps(tumble_world *world) {
    if (world->part || !(world->sequel.restarts_blow_ups || world->sequel.checks_multipoles))
        return TUMBLE_OK;
    TRY(world_refresh(world, granular_step_needs(world) | (world->dynamics.dynamic_count ? DYNAMICS_STEP_NEEDS : 0)));
    TRY(follow_steps(world));
    // The bodies' step may have taken them beyond the grains' lists, which a checkpoint would store as good.
    return world->granular.has_grains ? granular_look(world) : TUMBLE_OK;
}

static tumble_status get_ready(tumble_world *world, bool is_last) {
    const granular *grains = &world->granular;
    if (world->part) // whose step must not halt for new lists, as the others' would go on
        TRY(part_keep_up(world, is_last));
    TRY(world_refresh(world, granular_step_needs(world)));
    if (world->dynamics.dynamic_count) {
        TRY(world_refresh(world, DYNAMICS_STEP_NEEDS));
        TRY(grains->has_grains ? TUMBLE_OK : dynamics_before_steps(world));
    }
    if (!grains->has_grains)
        return TUMBLE_OK;
    bool is_listless = grains_go_listless(&grains->solver);
    stopwatch_switch(&world->stopwatch, is_listless ? TUMBLE_PART_GRAINS : TUMBLE_PART_LISTS);
    return granular_prepare(world, is_listless);
}

static tumble_status step_all(tumble_world *world, u64 steps) {
    const granular *grains = &world->granular;
    TRY(domain_check_contents(world, &grains->domain));
    TRY(blocks_check_contents(world));
    TRY(world_finish_steps(world));
    TRY(box_remove_departed(world, 0));
    do {
        TRY(get_ready(world, steps == 0));
        if (steps == 0)
            return TUMBLE_OK;
        outcome outcome;
        u64 batch = MIN(MIN(steps, held_steps_left(world)), multipoles_steps_left(world));
        TRY(coupling_limit_steps(world, &batch));
        TRY(box_send(world));
        part_time_work(world->part, -1);
        TRY(take_steps(world, batch, &outcome));
        TRY(follow_steps(world));
        steps -= outcome.passes;
        if (grains->has_grains && (steps == 0 || grains->domain.remove_outside))
            TRY(granular_look(world));
        TRY(box_remove_departed(world, 0));
        TRY(batch_list_moved_grains(world));
    } while (steps);
    return world->part ? get_ready(world, true) : TUMBLE_OK;
}

tumble_status tumble_step(tumble_world *world, uint64_t steps) {
    REQUIRE(world, "the world is NULL");
    tumble_status status = step_all(world, steps);
    stopwatch_switch(&world->stopwatch, 0);
    return status;
}

double tumble_step_seconds(const tumble_world *world, uint32_t parts) {
    return world && parts && parts <= TUMBLE_ALL_PARTS ? world->stopwatch.seconds[parts] : NAN;
}
