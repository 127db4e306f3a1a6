// The table of bodies: its room, and finding and removing them.
#include "core/memory.h"
#include "world/world.h"

#include <float.h>

tumble_status bodies_make_room(tumble_world *world, size_t bodies, size_t colliders, size_t triangles, size_t nodes,
                               size_t waypoints) {
    body_table *table = &world->bodies;
    REQUIRE(colliders <= MOST_COLLIDERS && bodies <= MOST_COLLIDERS && triangles <= MOST_TRIANGLES &&
                waypoints <= MOST_WAYPOINTS,
            "a world holds at most %d shapes, %d triangles and %d rows of paths", MOST_COLLIDERS, MOST_TRIANGLES,
            MOST_WAYPOINTS);
    TRY(GROW(table->bodies, table->capacities[0], bodies, "bodies"));
    TRY(GROW(table->motions, table->capacities[1], bodies, "bodies"));
    TRY(GROW(table->colliders, table->capacities[2], colliders, "bodies"));
    TRY(GROW(table->triangles, table->capacities[3], MAX(triangles, 1), "meshes"));
    TRY(GROW(table->nodes, table->capacities[4], MAX(nodes, 1), "meshes"));
    TRY(GROW(table->waypoints, table->capacities[5], MAX(waypoints, 1), "paths"));
    TRY(GROW(world->dynamics.bodies, world->dynamics.body_capacity, bodies, "bodies"));
    world->stale |= AFTER_COLLIDERS | AFTER_BODY_MODEL;
    return RESERVE(world->device, table->impulses, bodies * LOAD_WORDS, "bodies");
}

tumble_status about_body(const char *name, tumble_status status) {
    if (status)
        error_prefix("body \"%s\"", name);
    return status;
}

static int compare_id(const void *id, const void *other) {
    return (*(const tumble_id *)id > ((const body *)other)->id) - (*(const tumble_id *)id < ((const body *)other)->id);
}

static bool has_body(const tumble_world *world, tumble_id id, size_t *number) {
    const body_table *table = &world->bodies;
    const body *found = table->count ? bsearch(&id, table->bodies, table->count, sizeof *found, compare_id) : NULL;
    *number = found ? (size_t)(found - table->bodies) : 0;
    return found && !world->dynamics.bodies[*number].is_removed;
}

tumble_status bodies_find(const tumble_world *world, tumble_id id, size_t *number) {
    REQUIRE(world, "the world is NULL");
    REQUIRE(has_body(world, id, number), "there is no rigid body with id %llu", (unsigned long long)id);
    return TUMBLE_OK;
}

uint64_t tumble_body_count(const tumble_world *world) {
    return world ? world->bodies.count - world->dynamics.removed_bodies : 0;
}

tumble_status tumble_get_body_ids(const tumble_world *world, tumble_id *ids) {
    REQUIRE(world && (ids || !tumble_body_count(world)), "the world, or the place for the ids, is NULL");
    for (size_t i = 0; ids && i < world->bodies.count; i++)
        if (!world->dynamics.bodies[i].is_removed)
            *ids++ = world->bodies.bodies[i].id;
    return TUMBLE_OK;
}

uint64_t tumble_dynamic_body_count(const tumble_world *world) {
    return world ? world->dynamics.dynamic_count : 0;
}

tumble_status tumble_get_dynamic_body_ids(const tumble_world *world, tumble_id *ids) {
    REQUIRE(world && (ids || !tumble_dynamic_body_count(world)), "the world, or the place for the ids, is NULL");
    for (size_t i = 0; ids && i < world->bodies.count; i++)
        if (body_is_dynamic(&world->bodies, i))
            *ids++ = world->bodies.bodies[i].id;
    return TUMBLE_OK;
}

const char *tumble_body_name(const tumble_world *world, tumble_id id) {
    size_t number;
    return world && has_body(world, id, &number) ? world->bodies.names.names[number] : NULL;
}

// It becomes a wall that is never there, until the tables are closed up.
tumble_status tumble_remove_body(tumble_world *world, tumble_id id) {
    size_t number;
    TRY(bodies_find(world, id, &number));
    TRY(coupling_end_interval(world));
    TRY(dynamics_wake_all(world));
    dynamics *own = &world->dynamics;
    dynamics_remove_joints_of(own, number);
    attractors_note_change(world);
    body *gone = world->bodies.bodies + number;
    own->dynamic_count -= gone->motion == TUMBLE_MOTION_DYNAMIC;
    world->materials.uses[gone->material].dynamic_bodies -= gone->motion == TUMBLE_MOTION_DYNAMIC;
    gone->motion = gone->motion == TUMBLE_MOTION_DYNAMIC ? TUMBLE_MOTION_FIXED : gone->motion;
    own->bodies[number].is_removed = true, own->removed_bodies++;
    world->bodies.motions[number].active_until = -DBL_MAX;
    world->stale |= DERIVED_REMOVALS | AFTER_COLLIDERS | AFTER_BODY_MODEL;
    device_forget_replays(world->device); // after the last dynamic body, no new model would
    return TUMBLE_OK;
}

void bodies_release(body_table *table) {
    name_list_free(&table->names);
    name_list_free(&table->mesh_digests);
    free(table->mesh_places);
    void *arrays[] = {table->bodies,    table->motions, table->colliders,
                      table->triangles, table->nodes,   table->waypoints};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}
