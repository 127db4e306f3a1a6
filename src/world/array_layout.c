// Which rows each quantity's array has, and where they are in the tables.
#include "core/memory.h"
#include "world/world.h"

static const char *const WHAT = "the rows of arrays";

static const quantity_info QUANTITIES[] = {
    [TUMBLE_POSITIONS] = {"positions", ROWS_MEMBERS, 3, true},
    [TUMBLE_VELOCITIES] = {"velocities", ROWS_MEMBERS, 3, true},
    [TUMBLE_SPINS] = {"spins", ROWS_MEMBERS, 3, true},
    [TUMBLE_MASSES] = {"masses", ROWS_MEMBERS, 1, true},
    [TUMBLE_BODY_POSITIONS] = {"body_positions", ROWS_BODIES, 3, true},
    [TUMBLE_BODY_ORIENTATIONS] = {"body_orientations", ROWS_BODIES, 4, true},
    [TUMBLE_BODY_VELOCITIES] = {"body_velocities", ROWS_BODIES, 3, true},
    [TUMBLE_BODY_SPINS] = {"body_spins", ROWS_BODIES, 3, true},
    [TUMBLE_BODY_MASSES] = {"body_masses", ROWS_BODIES, 1, true},
    [TUMBLE_BODY_FORCES] = {"body_forces", ROWS_BODIES, 3, true},
    [TUMBLE_BODY_TORQUES] = {"body_torques", ROWS_BODIES, 3, true},
    [TUMBLE_CONTACT_FORCES] = {"contact_forces", ROWS_BODIES, 3, false},
    [TUMBLE_CONTACT_TORQUES] = {"contact_torques", ROWS_BODIES, 3, false},
    [TUMBLE_JOINT_POSITIONS] = {"joint_positions", ROWS_COORDINATES, 1, false},
    [TUMBLE_JOINT_SPEEDS] = {"joint_speeds", ROWS_COORDINATES, 1, false},
    [TUMBLE_JOINT_EFFORTS] = {"joint_efforts", ROWS_COORDINATES, 1, false},
    [TUMBLE_MOTOR_TARGETS] = {"motor_targets", ROWS_COORDINATES, 1, true},
    [TUMBLE_UNIFORM_GRAVITY] = {"uniform_gravity", ROWS_WORLDS, 3, true},
    [TUMBLE_FRICTION_SCALES] = {"friction_scales", ROWS_WORLDS, 3, true},
    [TUMBLE_BLOW_UPS] = {"blow_ups", ROWS_WORLDS, 1, false},
};

static u32 coordinates_of(u32 joint_type) {
    return joint_type == JOINT_FIXED ? 0 : joint_type == JOINT_UNIVERSAL || joint_type == JOINT_WHEEL ? 2 : 1;
}

static size_t places_of(const tumble_world *world, row_kind kind) {
    return kind == ROWS_MEMBERS  ? world->particles.owned
           : kind == ROWS_BODIES ? world->bodies.count
                                 : COORDINATES * world->dynamics.joint_count;
}

// Gives each place in the tables its world, or the number of worlds if it has no row.
static tumble_status label_places(const tumble_world *world, row_kind kind, u32 *labels) {
    const body_table *table = &world->bodies;
    if (kind == ROWS_MEMBERS)
        return buffer_read(world->particles.world.buffer, 0, world->particles.owned, labels);
    for (size_t i = 0; i < places_of(world, kind); i++) {
        const joint_record *joint = kind == ROWS_COORDINATES ? world->dynamics.joints + i / COORDINATES : NULL;
        bool has_row = joint ? i % COORDINATES < coordinates_of(joint->type) : body_is_dynamic(table, i);
        labels[i] = !has_row ? world->world_count : joint ? world_of_joint(world, joint) : table->bodies[i].world;
    }
    return TUMBLE_OK;
}

static tumble_status order_rows(tumble_world *world, row_kind kind, u32 *scratch) {
    static const char *const nouns[] = {"particles and grains", "dynamic bodies", "joint coordinates"};
    array_rows *rows = &world->batch.rows[kind];
    u32 places = (u32)places_of(world, kind), *labels = scratch, *order = labels + places, *offsets = order + places;
    TRY(label_places(world, kind, labels));
    segments_from_labels(labels, places, world->world_count + 1, order, offsets);
    for (u32 i = 1; i < world->world_count; i++)
        REQUIRE(offsets[i + 1] - offsets[i] == offsets[1],
                "world 0 has %u %s and world %u has %u, so they make no array: go by their ids", offsets[1],
                nouns[kind], i, offsets[i + 1] - offsets[i]);
    rows->each = offsets[1];
    TRY(UPLOAD(world->device, rows->room, order, offsets[world->world_count], WHAT));
    rows->order = rows->room;
    return TUMBLE_OK;
}

static tumble_status send_origins(tumble_world *world) {
    pose *origins;
    TRY(ALLOCATE(origins, world->bodies.count, WHAT));
    for (size_t i = 0; i < world->bodies.count; i++)
        origins[i] = pose_within(world->dynamics.bodies[i].principal, (pose){.orientation = quaternion_identity()});
    tumble_status status = UPLOAD(world->device, world->batch.origins, origins, world->bodies.count, WHAT);
    free(origins);
    return status;
}

static tumble_status refresh_rows(tumble_world *world, row_kind kind) {
    array_rows *rows = &world->batch.rows[kind];
    if (kind == ROWS_MEMBERS && world->granular.solver.gone_grains)
        TRY(world_refresh(world, DERIVED_MEMBERS));
    if (kind == ROWS_BODIES || kind == ROWS_COORDINATES)
        TRY(world_refresh(world, DERIVED_MOTORS));
    if (kind == ROWS_WORLDS || (kind == ROWS_MEMBERS && world->world_count == 1)) {
        rows->each = kind == ROWS_WORLDS ? 1 : world->particles.owned;
        return TUMBLE_OK;
    }
    const particles *table = &world->particles;
    if (rows->is_known &&
        (kind != ROWS_MEMBERS || (rows->last_id == table->last_id && rows->each * world->world_count == table->owned)))
        return TUMBLE_OK;
    rows->last_id = table->last_id, rows->is_known = false;
    u32 *scratch;
    TRY(ALLOCATE(scratch, 2 * places_of(world, kind) + world->world_count + 2, WHAT));
    tumble_status status = order_rows(world, kind, scratch);
    free(scratch);
    if (!status && kind == ROWS_BODIES)
        status = send_origins(world);
    rows->is_known = !status;
    return status;
}

tumble_status array_find_quantity(tumble_world *world, tumble_quantity quantity, const quantity_info **info) {
    REQUIRE(world, "the world is NULL");
    REQUIRE((unsigned)quantity < COUNT_OF(QUANTITIES) && QUANTITIES[quantity].name, "%d is not a quantity", quantity);
    *info = &QUANTITIES[quantity];
    return refresh_rows(world, (*info)->kind);
}

tumble_status tumble_get_array_shape(tumble_world *world, tumble_quantity quantity, uint64_t shape[3]) {
    const quantity_info *info;
    TRY(array_find_quantity(world, quantity, &info));
    REQUIRE(shape, "the place for the shape is NULL");
    shape[0] = world->world_count, shape[1] = world->batch.rows[info->kind].each, shape[2] = info->width;
    return TUMBLE_OK;
}

tumble_status tumble_get_array_ids(tumble_world *world, tumble_quantity quantity, int32_t world_index, uint64_t *ids) {
    const quantity_info *info;
    TRY(array_find_quantity(world, quantity, &info));
    TRY(world_check_one(world, world_index, "ids are given for one world at a time"));
    const array_rows *rows = &world->batch.rows[info->kind];
    REQUIRE(info->kind != ROWS_WORLDS, "%s has a row for each world, and those have no ids", info->name);
    REQUIRE(ids || !rows->each, "the place for the ids is NULL");
    if (!rows->order.buffer)
        return tumble_get_ids(world, tumble_range(0, rows->each), ids);
    if (info->kind == ROWS_MEMBERS)
        TRY(world_refresh(world, DERIVED_IDS));
    u32 *places;
    TRY(ALLOCATE(places, rows->each, WHAT));
    tumble_status status = buffer_read(rows->order.buffer, (size_t)world_index * rows->each, rows->each, places);
    for (u32 i = 0; i < rows->each && !status; i++)
        ids[i] = info->kind == ROWS_MEMBERS  ? world->ids[places[i]]
                 : info->kind == ROWS_BODIES ? world->bodies.bodies[places[i]].id
                                             : world->dynamics.joints[places[i] / COORDINATES].id;
    free(places);
    return status;
}
