// Filling a batch with copies of its first world.
#include "core/memory.h"
#include "world/world.h"

static const char *const WHAT = "copies of a world";

enum { ROWS_AT_A_TIME = 1 << 16 };

int32_t tumble_world_count(const tumble_world *world) {
    return world ? (int32_t)world->world_count : 0;
}

// The host's copy of the first world's rows, repeated.
typedef struct copied_rows {
    world_range worlds; // that are to be filled
    u32 each, copies;
    void *columns[PARTICLE_STATE_COLUMNS];
} copied_rows;

static tumble_status fetch_rows(const tumble_world *world, copied_rows *rows) {
    const particles *table = &world->particles;
    rows->each = table->owned;
    rows->copies = MIN(MAX(ROWS_AT_A_TIME / MAX(rows->each, 1), 1), rows->worlds.end - rows->worlds.first);
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++) {
        size_t bytes = rows->each * PARTICLE_COLUMN_INFO[column].element_bytes;
        if (!table->columns[column])
            continue;
        char *values = rows->columns[column] = memory_allocate(rows->copies, MAX(bytes, 1), WHAT);
        if (!values)
            return TUMBLE_NO_MEMORY;
        TRY(buffer_read(table->columns[column], 0, rows->each, values));
        for (size_t copy = 1; copy < rows->copies; copy++)
            memcpy(values + copy * bytes, values, bytes);
    }
    return TUMBLE_OK;
}

static tumble_status check_contents(const tumble_world *world, const copied_rows *rows) {
    const u32 *worlds = rows->columns[PARTICLE_world];
    u32 other = 0;
    for (u32 i = 0; i < rows->each; i++)
        other = MAX(other, worlds[i]);
    for (size_t i = 0; i < world->bodies.count; i++)
        other = MAX(other, world->bodies.bodies[i].world);
    REQUIRE(other == 0, "world %u is not empty, so it cannot take a copy of world 0", other);
    return TUMBLE_OK;
}

static tumble_status add_names(name_list *names, size_t copies) {
    for (size_t each = names->count, i = 0; i < each * (copies - 1); i++)
        TRY(name_list_add(names, names->names[i % each]));
    return TUMBLE_OK;
}

static tumble_status make_room(tumble_world *world, size_t copies) {
    dynamics *own = &world->dynamics;
    REQUIRE(own->joint_count * copies <= MOST_JOINTS, "%zu worlds of %zu joints are past the limit of %d", copies,
            own->joint_count, MOST_JOINTS);
    TRY(particles_reserve(world, world->particles.owned * (copies - 1)));
    if (world->bodies.count)
        TRY(bodies_make_room(world, world->bodies.count * copies, world->bodies.collider_count * copies, 0, 0, 0));
    TRY(GROW(own->joints, own->joint_capacity, own->joint_count * copies, WHAT));
    TRY(add_names(&world->bodies.names, copies));
    return add_names(&own->joint_names, copies);
}

// The original goes to the first world of a slice.
static tumble_status move_rows(tumble_world *world, const copied_rows *rows, u64 id_count) {
    particles *table = &world->particles;
    granular *grains = &world->granular;
    u64 *ids = rows->columns[PARTICLE_id];
    u32 *worlds = rows->columns[PARTICLE_world];
    if (!rows->worlds.first || !rows->each)
        return TUMBLE_OK;
    TRY(GROW(grains->edits, grains->edit_capacity, rows->each, WHAT));
    for (u32 i = 0; i < rows->each; i++)
        worlds[i] = rows->worlds.first, ids[i] += rows->worlds.first * id_count, grains->edits[i] = 1;
    table->last_id = ids[rows->each - 1] + 1;
    world->stale |= AFTER_MEMBERS | AFTER_CONDITIONS;
    TRY(buffer_write(table->id.buffer, 0, rows->each, ids));
    return buffer_write(table->world.buffer, 0, rows->each, worlds);
}

static void move_mechanisms(tumble_world *world, u32 to, u64 id_count) {
    dynamics *own = &world->dynamics;
    for (body *body = world->bodies.bodies; body < world->bodies.bodies + world->bodies.count; body++)
        body->id += to * id_count, body->world = to;
    for (joint_record *joint = own->joints; joint < own->joints + own->joint_count; joint++) {
        joint->id += to * own->next_joint_id;
        joint->leader += joint->leader == TUMBLE_NO_JOINT ? 0 : to * own->next_joint_id;
    }
}

static tumble_status append_rows(tumble_world *world, const copied_rows *rows, u64 id_count) {
    u64 *ids = rows->columns[PARTICLE_id];
    u32 *worlds = rows->columns[PARTICLE_world];
    for (u32 first = rows->worlds.first + 1; first < rows->worlds.end && rows->each; first += rows->copies) {
        size_t count = (size_t)MIN(rows->copies, rows->worlds.end - first) * rows->each;
        for (size_t i = 0; i < count; i++) {
            worlds[i] = first + (u32)(i / rows->each);
            ids[i] = ids[i] % id_count + worlds[i] * id_count;
        }
        TRY(particles_append(world, count, (const void *const *)rows->columns));
    }
    return TUMBLE_OK;
}

static void copy_bodies(tumble_world *world, size_t copies, u64 id_count) {
    body_table *table = &world->bodies;
    dynamics *own = &world->dynamics;
    size_t each = table->count, shapes = table->collider_count;
    for (size_t i = each; i < each * copies; i++) {
        table->bodies[i] = table->bodies[i - each];
        table->bodies[i].id += id_count, table->bodies[i].world++;
        table->motions[i] = table->motions[i - each], own->bodies[i] = own->bodies[i - each];
        world->materials.uses[table->bodies[i].material].dynamic_bodies +=
            table->bodies[i].motion == TUMBLE_MOTION_DYNAMIC;
    }
    for (size_t i = shapes; i < shapes * copies; i++)
        table->colliders[i] = table->colliders[i - shapes], table->colliders[i].body += (u32)each;
    table->count *= copies, table->collider_count *= copies;
    own->dynamic_count *= copies, own->removed_bodies *= copies;
    attractors_note_change(world);
}

static void copy_joints(tumble_world *world, size_t copies, u32 bodies_each) {
    dynamics *own = &world->dynamics;
    for (size_t each = own->joint_count, i = each; i < each * copies; i++) {
        joint_record *joint = own->joints + i;
        *joint = own->joints[i - each];
        joint->id += own->next_joint_id;
        joint->leader += joint->leader == TUMBLE_NO_JOINT ? 0 : own->next_joint_id;
        for (u32 side = 0; side < 2; side++)
            joint->bodies[side] += joint->bodies[side] == NO_BODY ? 0 : bodies_each;
    }
    own->joint_count *= copies, own->next_joint_id *= world->world_count;
    dynamics_chain_joints(world);
}

static tumble_status copy_all(tumble_world *world, copied_rows *rows) {
    u64 id_count = world->next_id;
    u32 bodies_each = (u32)world->bodies.count, copies = rows->worlds.end - rows->worlds.first;
    TRY(fetch_rows(world, rows));
    TRY(check_contents(world, rows));
    TRY(make_room(world, copies));
    TRY(move_rows(world, rows, id_count));
    TRY(append_rows(world, rows, id_count));
    move_mechanisms(world, rows->worlds.first, id_count);
    copy_bodies(world, copies, id_count);
    copy_joints(world, copies, bodies_each);
    world->next_id = id_count * world->world_count;
    return TUMBLE_OK;
}

tumble_status tumble_copy_first_world(tumble_world *world) {
    REQUIRE(world, "the world is NULL");
    REQUIRE(world->clock.steps == 0, "the first world can only be copied before the first step");
    TRY(world_refresh(world, DERIVED_REMOVALS | (world->granular.solver.gone_grains ? DERIVED_MEMBERS : 0)));
    TRY(dynamics_fetch_bodies(world));
    TRY(dynamics_fetch_joints(world));
    copied_rows rows = {.worlds = slice_worlds(world)};
    tumble_status status = copy_all(world, &rows);
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        free(rows.columns[column]);
    while (world->bodies.names.count > world->bodies.count)
        name_list_drop_last(&world->bodies.names);
    while (world->dynamics.joint_names.count > world->dynamics.joint_count)
        name_list_drop_last(&world->dynamics.joint_names);
    return status;
}
