// Marking the state to which a batch's worlds can be put back.
#include "world/world.h"

static const char *const WHAT = "the worlds' start";

mechanism_census batch_take_census(const tumble_world *world) {
    const body_table *table = &world->bodies;
    return (mechanism_census){tumble_body_count(world), table->count ? table->bodies[table->count - 1].id : 0,
                              tumble_joint_count(world), world->dynamics.next_joint_id};
}

bool batch_has_start(const tumble_world *world) {
    mechanism_census now = batch_take_census(world);
    return world->batch.start.is_marked && memcmp(&now, &world->batch.start.census, sizeof now) == 0;
}

// With no source there is no copy.
static tumble_status keep(buffer **copy, buffer *source, size_t count) {
    if (!source && *copy)
        buffer_free(*copy), *copy = NULL;
    if (!source)
        return TUMBLE_OK;
    TRY(buffer_reserve(source->device, copy, count, source->element_bytes, MEMORY_DEVICE, WHAT));
    return buffer_copy(*copy, source, count);
}

static tumble_status keep_members(tumble_world *world) {
    batch_start *start = &world->batch.start;
    const particles *table = &world->particles;
    start->member_count = table->owned, start->next_id = world->next_id;
    TRY(keep(&start->ids.buffer, table->id.buffer, table->owned));
    TRY(keep(&start->positions.buffer, table->position.buffer, table->owned));
    TRY(keep(&start->velocities.buffer, table->velocity.buffer, table->owned));
    TRY(keep(&start->spins.buffer, table->spin.buffer, table->owned));
    return keep(&start->orientations.buffer, table->orientation.buffer, table->owned);
}

static tumble_status keep_bodies(tumble_world *world, bool are_shown) {
    batch_start *start = &world->batch.start;
    const rigid_solver *solver = &world->dynamics.solver;
    TRY(keep(&start->states.buffer, (are_shown ? world->coupling.device_shown : solver->states).buffer,
             world->bodies.count));
    TRY(keep(&start->loads.buffer, solver->loads.buffer, world->bodies.count));
    return keep(&start->joint_states.buffer, solver->joint_states.buffer, solver->joint_count);
}

static tumble_status keep_held_pulls(tumble_world *world) {
    batch_start *start = &world->batch.start;
    TRY(world_refresh(world, world->has_mutual_gravity ? DERIVED_LAYOUT : 0));
    bool is_held = held_is_on(world);
    TRY(world_refresh(world, is_held ? DERIVED_MUTUAL : 0));
    TRY(keep(&start->member_pulls.buffer, is_held ? world->particles.mutual_acceleration.buffer : NULL,
             world->particles.owned));
    return keep(&start->body_pulls.buffer, held_body_count(world) ? world->held.on_bodies.buffer : NULL,
                held_body_count(world));
}

// Among grains, motions are shown under the next step's forces, and bodies are only checked at the end of an interval.
static tumble_status check_shown_motions(tumble_world *world) {
    TRY(world_check_finiteness(world));
    TRY(coupling_fetch_shown(world));
    for (size_t i = 0; i < world->bodies.count && coupling_is_on(world); i++) {
        rigid_state state = world->coupling.shown[i];
        if (!is_finite_state(state) || is_beyond_boxes(state))
            return FAIL(TUMBLE_NON_FINITE,
                        "world %u is blowing up, so it cannot be a start: body \"%s\" is out of range",
                        world->bodies.bodies[i].world, world->bodies.names.names[i]);
    }
    return TUMBLE_OK;
}

tumble_status tumble_mark_start(tumble_world *world) {
    REQUIRE(world, "the world is NULL");
    batch *own = &world->batch;
    bool has_bodies = world->dynamics.dynamic_count, have_moved = world->granular.has_grains && world->clock.steps;
    TRY(world_refresh(world, DERIVED_FINITENESS | DERIVED_REMOVALS | DERIVED_MEMBERS |
                                 (has_bodies ? DERIVED_BODY_MODEL : 0) | (have_moved ? DERIVED_SHOWN_BODIES : 0)));
    if (have_moved)
        TRY(check_shown_motions(world));
    TRY(RESERVE(world->device, own->blow_ups, world->world_count, WHAT));
    own->start.is_marked = false;
    device_forget_replays(world->device);
    TRY(keep_members(world));
    TRY(keep_held_pulls(world));
    if (has_bodies)
        TRY(keep_bodies(world, have_moved));
    own->start.census = batch_take_census(world), own->start.is_marked = true;
    return device_finish(world->device);
}
