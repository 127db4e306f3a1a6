// Listing the bodies that attract, and making their models.
#include "core/digest.h"
#include "core/memory.h"
#include "world/part/part.h"
#include "world/world.h"

#include <stdio.h>

static const char *const WHAT = "the gravity of bodies";

bool body_attracts(const tumble_world *world, size_t body) {
    const body_record *record = world->dynamics.bodies + body;
    return world->has_mutual_gravity && record->mass > 0 && !record->is_removed;
}

// Any body's going may renumber them. Their count is no guide, since a world that was just loaded has yet to list them.
void attractors_note_change(tumble_world *world) {
    if (!world->has_mutual_gravity)
        return;
    world->attractors.has_models = false;
    world->stale |= AFTER_MEMBERS;
}

void attractors_note_move(tumble_world *world, size_t body) {
    world->stale |= body_attracts(world, body) ? DERIVED_HELD_PULLS | AFTER_POSITIONS : 0;
}

// Bodies of one build share a model, which is known by a digest of that.
typedef struct modeller {
    tumble_world *world;
    name_list digests;
    vec3 *centres; // by model
    size_t centre_capacity;
} modeller;

static u64 digest_of_build(const body_record *record, const collider *shapes, size_t shape_count) {
    vec3 moments = vec3_scale(record->moments, 1 / record->mass);
    u64 digest = digest_of(&record->principal, sizeof record->principal, 0) + digest_of(&moments, sizeof moments, 64);
    for (const collider *own = shapes; own < shapes + shape_count; own++) {
        const u32 mesh[] = {own->first_triangle, own->triangle_count};
        digest = random_mix(digest) + digest_of(&own->solid, sizeof own->solid, 0) +
                 digest_of(&own->offset, sizeof own->offset, 64) + digest_of(mesh, sizeof mesh, 128);
    }
    return digest;
}

static tumble_status find_model(modeller *self, size_t body, const collider *shapes, size_t shape_count, u32 *model) {
    const body_table *table = &self->world->bodies;
    const body_record *record = self->world->dynamics.bodies + body;
    solid_library *library = &self->world->attractors.library;
    char digest[17];
    (void)snprintf(digest, sizeof digest, "%llx", (unsigned long long)digest_of_build(record, shapes, shape_count));
    if (name_list_find(&self->digests, digest, model))
        return TUMBLE_OK;
    *model = self->digests.count;
    TRY(name_list_add(&self->digests, digest));
    TRY(GROW(self->centres, self->centre_capacity, self->digests.count, WHAT));
    for (const collider *own = shapes; own < shapes + shape_count; own++)
        TRY(solid_add_shape(library, own, table->triangles, pose_within(record->principal, own->offset)));
    vec3 moments = vec3_scale(record->moments, 1 / record->mass);
    return solid_finish_model(library, body_is_dynamic(table, body) ? &moments : NULL, self->centres + *model);
}

static tumble_status make_models(modeller *self) {
    tumble_world *world = self->world;
    attractors *own = &world->attractors;
    const body_table *table = &world->bodies;
    for (size_t body = 0, first = 0, end = 0; body < table->count; body++, first = end) {
        while (end < table->collider_count && table->colliders[end].body == body)
            end++;
        if (!body_attracts(world, body))
            continue;
        u32 place = own->of_body[body], model;
        TRY(about_body(table->names.names[body],
                       find_model(self, body, end > first ? table->colliders + first : NULL, end - first, &model)));
        own->entries[place] = (solid_entry){world->dynamics.bodies[body].mass, model, table->bodies[body].world,
                                            .is_wall = !body_is_dynamic(table, body)};
        own->centres[place] = self->centres[model];
        own->has_moving_walls |= wall_changes(table, body);
    }
    TRY(solids_take_models(&own->solids, world->device, &own->library));
    free(own->library.faces), free(own->library.ellipsoids);
    own->library.faces = NULL, own->library.ellipsoids = NULL;
    return UPLOAD(world->device, own->numbers, own->host_numbers, own->count, WHAT);
}

static tumble_status list_by_world(tumble_world *world, u32 *offsets) {
    attractors *own = &world->attractors;
    u32 bodies = (u32)world->bodies.count;
    TRY(ALLOCATE(own->host_numbers, bodies, WHAT));
    TRY(ALLOCATE(own->of_body, bodies, WHAT));
    for (u32 i = 0; i < bodies; i++)
        own->of_body[i] = body_attracts(world, i) ? world->bodies.bodies[i].world : world->world_count;
    segments_from_labels(own->of_body, bodies, world->world_count + 1, own->host_numbers, offsets);
    for (u32 i = 0; i < world->world_count; i++)
        REQUIRE(offsets[i + 1] - offsets[i] <= TUMBLE_MAX_ATTRACTING_BODIES,
                "%u bodies are more than the limit of %d under mutual gravity", offsets[i + 1] - offsets[i],
                TUMBLE_MAX_ATTRACTING_BODIES);
    own->count = offsets[world->world_count];
    for (u32 i = 0; i < bodies; i++)
        own->of_body[own->host_numbers[i]] = i;
    TRY(ALLOCATE(own->entries, own->count, WHAT));
    TRY(ALLOCATE(own->centres, own->count, WHAT));
    TRY(ALLOCATE(own->places, own->count, WHAT));
    return ALLOCATE(own->present, own->count, WHAT);
}

static tumble_status refresh_models(tumble_world *world) {
    attractors_release(&world->attractors);
    u32 *offsets;
    TRY(ALLOCATE(offsets, (size_t)world->world_count + 2, WHAT));
    modeller self = {world, .centres = NULL};
    tumble_status status = list_by_world(world, offsets);
    if (!status && world->attractors.count)
        status = make_models(&self);
    free(offsets), free(self.centres);
    name_list_free(&self.digests);
    world->attractors.has_models = !status;
    return status;
}

tumble_status attractors_refresh(tumble_world *world) {
    attractors *own = &world->attractors;
    if (!own->has_models && world->has_mutual_gravity)
        TRY(refresh_models(world));
    if (!own->count)
        return TUMBLE_OK;
    TRY(RESERVE(world->device, world->held.on_bodies, world->bodies.count + 1, WHAT));
    solid_census census = {&own->library,
                           own->entries,
                           world->cohorts.offsets,
                           world->groups.count,
                           own->count,
                           world->world_count,
                           world->part && world->part->team->rank};
    return solids_prepare(&own->solids, &census);
}

void attractors_release(attractors *own) {
    solids_release(&own->solids);
    solid_library_release(&own->library);
    void *arrays[] = {own->entries, own->host_numbers, own->of_body, own->centres, own->places, own->present};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    *own = (attractors){.numbers = own->numbers, .solids = own->solids};
}
