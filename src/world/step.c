// The step.
#include "world/world.h"

static tumble_status queue_step(void *context) {
    tumble_world *world = context;
    const particles *particles = &world->particles;
    TRY(launch_kick_and_drift(world->device, particles->owned, particles->position, particles->velocity,
                              particles->acceleration, world->step_settings));
    TRY(world_queue_mutual_gravity(world));
    TRY(world_queue_accelerations(world, true));
    return damping_queue(world);
}

tumble_status tumble_step(tumble_world *world, uint64_t steps) {
    REQUIRE(world, "the world is NULL");
    TRY(world_refresh(world, DERIVED_ACCELERATION));
    if (steps == 0)
        return TUMBLE_OK;
    outcome outcome;
    tumble_status status =
        device_repeat(world->device, &world->step_replay, (stage){queue_step, world}, steps, &outcome);
    world->clock.steps += outcome.passes;
    if (!status && !outcome.reason) {
        world->stale |= AFTER_POSITIONS & ~(DERIVED_MUTUAL | DERIVED_ACCELERATION);
        return TUMBLE_OK;
    }
    world->stale |= AFTER_POSITIONS | DERIVED_FINITENESS;
    if (!status)
        status = world_explain_non_finite(world, TUMBLE_NON_FINITE);
    error_prefix("step %llu", (unsigned long long)world->clock.steps + 1);
    return status;
}
