// The records of worlds and their bodies.
#include "registry.h"
#include "step.h"

#include <stdlib.h>

const char OUT_OF_MEMORY[] = "memory ran out";

static registry worlds = EMPTY_REGISTRY;

void remember_world(dWorldID id) {
    world *made = calloc(1, sizeof *made);
    if (!made || !registry_set(&worlds, id, made)) {
        free(made);
        warn_of_handover(OUT_OF_MEMORY);
        return;
    }
    made->id = id;
    made->settings = read_settings();
    made->loose = (bundle){.world = made, .previous = &made->loose, .next = &made->loose};
}

world *find_world(dWorldID id) {
    return registry_find(&worlds, id);
}

void forget_world(dWorldID id) {
    world *world = find_world(id);
    if (!world)
        return;
    registry_set(&worlds, id, NULL);
    forget_joints_of(world);
    destroy_step(world->step);
    for (size_t i = 0; i < world->bodies.count; i++)
        free(world->bodies.at[i].idleness.samples.at);
    free(world->bodies.at);
    free(world->body_places.entries);
    free(world);
}

void remember_body(dBodyID id) {
    world *world = find_world(dBodyGetWorld(id));
    if (!world)
        return;
    size_t place = world->bodies.count;
    if (!RESERVE(world->bodies, place + 1) || !map_set(&world->body_places, key_of(id), (map_value){.index = place})) {
        world->lost = OUT_OF_MEMORY;
        return;
    }
    world->last_serial = world->last_serial % UINT32_MAX + 1;
    world->bodies.at[world->bodies.count++] = (body){.id = id,
                                                     .serial = world->last_serial,
                                                     .frame = frame_of(id),
                                                     .linear_velocity = dBodyGetLinearVel(id),
                                                     .angular_velocity = dBodyGetAngularVel(id),
                                                     .force = dBodyGetForce(id),
                                                     .torque = dBodyGetTorque(id)};
    restart_idle_count(&world->bodies.at[place]);
}

static body *body_in(const world *world, dBodyID id) {
    map_value *place = world ? map_find(&world->body_places, key_of(id)) : NULL;
    return place ? &world->bodies.at[place->index] : NULL;
}

body *find_body(dBodyID id) {
    return id ? body_in(find_world(dBodyGetWorld(id)), id) : NULL;
}

void forget_body(dBodyID id) {
    world *world = id ? find_world(dBodyGetWorld(id)) : NULL;
    body *gone = body_in(world, id);
    if (!gone)
        return;
    free(gone->idleness.samples.at);
    *gone = world->bodies.at[--world->bodies.count];
    map_set(&world->body_places, key_of(gone->id), (map_value){.index = (size_t)(gone - world->bodies.at)});
    map_remove(&world->body_places, key_of(id));
}
