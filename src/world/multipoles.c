#include "core/sized.h"
#include "tumble/gravity.h"
#include "world/part/part.h"
#include "world/world.h"

tumble_status multipoles_check_def(const tumble_world_def *def) {
    const tumble_gravity_def *gravity = &def->gravity;
    REQUIRE(gravity->tolerance >= TUMBLE_LEAST_TOLERANCE && gravity->tolerance <= TUMBLE_MOST_TOLERANCE,
            "gravity's tolerance must be from %g to %g, not %g", TUMBLE_LEAST_TOLERANCE, TUMBLE_MOST_TOLERANCE,
            gravity->tolerance);
    REQUIRE(gravity->method != TUMBLE_METHOD_FMM || def->worlds <= MULTIPOLE_MOST_WORLDS,
            "the multipole method takes at most %d worlds, not %d", MULTIPOLE_MOST_WORLDS, def->worlds);
    return TUMBLE_OK;
}

static bool are_in_use(const tumble_world *world) {
    return world->has_mutual_gravity && world->mutual.uses_multipoles;
}

bool multipoles_are_tuned(const tumble_world *world) {
    return are_in_use(world) && world->mutual.is_tuned;
}

static tumble_status show_bodies(tumble_world *world, gravity_bodies *bodies) {
    TRY(granular_queue_positions(world));
    TRY(box_send(world));
    *bodies = world_gravity_bodies(world, world->particles.position);
    return box_queue_images(world, 0);
}

// Relative errors do not depend on G, so a tuning takes it as 1 and outlasts any change of it, even from 0.
static tumble_status show_bodies_to_tune(tumble_world *world, gravity_bodies *bodies) {
    gravity_law laws[MULTIPOLE_MOST_WORLDS];
    for (u32 i = 0; i < world->world_count; i++)
        laws[i] = (gravity_law){1, world->settings[i].softening};
    TRY(UPLOAD(world->device, world->tuning_laws, laws, world->world_count, "mutual gravity"));
    TRY(show_bodies(world, bodies));
    bodies->laws = world->tuning_laws;
    return TUMBLE_OK;
}

tumble_status multipoles_tune(tumble_world *world) {
    gravity_bodies bodies;
    if (!are_in_use(world) || (world->mutual.is_tuned && (!world->part || world->part->sources.has_tuned)))
        return TUMBLE_OK;
    TRY(show_bodies_to_tune(world, &bodies));
    return world->part ? part_tune(world, &bodies) : mutual_tune(&world->mutual, &bodies);
}

enum { CHECKING_INTERVAL = TUMBLE_TUNING_INTERVAL / 4 }; // evaluations

// Block steps are taken one at a time, and the deeper the last one went, the more has changed within it.
static u64 checking_steps(const tumble_world *world) {
    u32 deepest = world->blocks.def.levels > 1 ? world->blocks.deepest : 0;
    return MAX((u64)CHECKING_INTERVAL >> 2 * deepest, 1) * world->held.every;
}

u64 multipoles_steps_left(const tumble_world *world) {
    return are_in_use(world) ? checking_steps(world) - world->clock.steps % checking_steps(world) : UINT64_MAX;
}

// Forces are worked out again with a new tuning, as a restart would.
tumble_status multipoles_after_steps(tumble_world *world) {
    gravity_bodies bodies;
    if (!are_in_use(world))
        return TUMBLE_OK;
    if (world->clock.steps % checking_steps(world))
        return part_follow_mixing(world);
    stopwatch_switch(&world->stopwatch, TUMBLE_PART_GRAVITY);
    world->mutual.is_tuned &= world->clock.steps % ((u64)TUMBLE_TUNING_INTERVAL * world->held.every) != 0;
    TRY(show_bodies_to_tune(world, &bodies));
    TRY(world->part ? part_check_tuning(world, &bodies) : mutual_check_tuning(&world->mutual, &bodies));
    world->stale |= world->mutual.is_tuned ? 0 : AFTER_POSITIONS;
    return part_follow_mixing(world);
}

tumble_status tumble_measure_gravity(tumble_world *world, int32_t world_index, tumble_gravity_report *report) {
    TRY(world_check_one(world, world_index, "gravity is measured in one world at a time"));
    REQUIRE(world->has_mutual_gravity, "the world has no mutual gravity to measure");
    TRY(world_refresh(world, DERIVED_ACCELERATION));
    tumble_gravity_report found = {sizeof found, TUMBLE_METHOD_DIRECT, .tolerance = world->tolerance};
    if (are_in_use(world)) {
        gravity_bodies bodies;
        gravity_errors errors;
        TRY(show_bodies(world, &bodies));
        TRY(world->part ? part_measure_gravity(world, &bodies, &errors)
                        : mutual_measure(&world->mutual, &bodies, (u32)world_index, &errors));
        found.method = TUMBLE_METHOD_FMM, found.order = (int32_t)multipole_order(world->mutual.multipole);
        found.samples = world->mutual.samples.counts[world_index];
        found.median_error = errors.median, found.error_90 = errors.at_90;
        found.error_99 = errors.at_99, found.most_error = errors.most;
    }
    return sized_write(report, &found, "tumble_gravity_report");
}
