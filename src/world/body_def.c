// Checking a body's definition, and adding the body.
#include "core/memory.h"
#include "core/sized.h"
#include "geometry/shape.h"
#include "world/world.h"

#include <stdio.h>

tumble_status body_read_vector(const double *values, const char *name, vec3 *vector) {
    REQUIRE(!values || vec3_is_finite(vec3_load(values)), "its %s must be finite", name);
    *vector = values ? vec3_load(values) : *vector;
    return TUMBLE_OK;
}

tumble_status body_read_prescribed(const double *values, vec3 *velocity, vec3 *spin) {
    tumble_body_def usual = tumble_default_body();
    values = values ? values : usual.prescribed;
    for (size_t i = 0; i < COUNT_OF(usual.prescribed); i++)
        REQUIRE(!isinf(values[i]), "its prescribed motion must be finite, or NaN where it is free");
    *velocity = vec3_load(values), *spin = vec3_load(values + 3);
    return TUMBLE_OK;
}

tumble_status body_read_pose(const double *position, const double *orientation, pose *pose) {
    TRY(body_read_vector(position, "position", &pose->position));
    if (!orientation)
        return TUMBLE_OK;
    double length = quaternion_length(quaternion_load(orientation));
    REQUIRE(isfinite(length) && length > 0, "its orientation is zero or not finite");
    pose->orientation = quaternion_normalised(quaternion_load(orientation));
    return TUMBLE_OK;
}

// Whether the table has the mesh's triangles at `place`. They may have been put back since it was noted.
static bool holds_mesh(const body_table *table, mesh_place place, const tumble_mesh *mesh) {
    return (size_t)place.first_triangle + mesh->triangle_count <= table->triangle_count &&
           (size_t)place.first_node + mesh->node_count <= table->node_count &&
           // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): only the same bits will do
           memcmp(table->triangles + place.first_triangle, mesh->triangles, mesh->triangle_count * sizeof(triangle)) ==
               0 &&
           // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
           memcmp(table->nodes + place.first_node, mesh->nodes, mesh->node_count * sizeof(tree_node)) == 0;
}

// These three append to the table's arrays, whose counts the caller puts back if it fails.
static tumble_status add_mesh(tumble_world *world, const tumble_mesh *mesh, collider *made) {
    body_table *table = &world->bodies;
    char digest[17];
    (void)snprintf(digest, sizeof digest, "%llx", (unsigned long long)mesh->digest);
    u32 number = table->mesh_digests.count;
    bool is_known = name_list_find(&table->mesh_digests, digest, &number);
    if (!is_known || !holds_mesh(table, table->mesh_places[number], mesh)) {
        TRY(bodies_make_room(world, 0, 0, table->triangle_count + mesh->triangle_count,
                             table->node_count + mesh->node_count, 0));
        TRY(GROW(table->mesh_places, table->mesh_capacity, (size_t)number + 1, "meshes"));
        if (!is_known)
            TRY(name_list_add(&table->mesh_digests, digest));
        table->mesh_places[number] = (mesh_place){(u32)table->triangle_count, (u32)table->node_count};
        memcpy(table->triangles + table->triangle_count, mesh->triangles, mesh->triangle_count * sizeof(triangle));
        memcpy(table->nodes + table->node_count, mesh->nodes, mesh->node_count * sizeof(tree_node));
        table->triangle_count += mesh->triangle_count, table->node_count += mesh->node_count;
    }
    made->first_triangle = table->mesh_places[number].first_triangle, made->triangle_count = mesh->triangle_count;
    made->first_node = table->mesh_places[number].first_node, made->node_count = mesh->node_count;
    return TUMBLE_OK;
}

// `mass` gains the shape's, unless it is NULL.
static tumble_status add_collider(tumble_world *world, const tumble_shape_def *def, mass_properties *mass) {
    body_table *table = &world->bodies;
    shape shape;
    TRY(shape_from_def(def, &shape));
    if (mass) {
        mass_properties own;
        if (shape_mass(&shape, &own)) {
            error_prefix("it is dynamic, not fixed or driven");
            return TUMBLE_BAD_INPUT;
        }
        *mass = mass->mass > 0 ? mass_sum(*mass, own) : own;
    }
    bool is_mesh = shape.solid.kind == SOLID_MESH, is_plane = shape.solid.kind == SOLID_PLANE;
    collider made = {.solid = shape.solid,
                     .middle = is_plane ? vec3_of(0, 0, 0) : vec3_scale(vec3_add(shape.low, shape.high), 0.5),
                     .half_sides = is_plane ? vec3_of(INFINITY, INFINITY, INFINITY)
                                            : vec3_scale(vec3_sub(shape.high, shape.low), 0.5),
                     .offset = {shape.position, shape.orientation},
                     .body = (u32)table->count};
    TRY(bodies_make_room(world, 0, table->collider_count + 1, 0, 0, 0));
    if (is_mesh)
        TRY(add_mesh(world, shape.mesh, &made));
    table->colliders[table->collider_count++] = made;
    return TUMBLE_OK;
}

static tumble_status add_path(tumble_world *world, const tumble_body_def *def) {
    enum { ROW_WIDTH = 8 };
    body_table *table = &world->bodies;
    REQUIRE(def->path || !def->path_rows, "its path is NULL");
    TRY(bodies_make_room(world, 0, 0, 0, 0, table->waypoint_count + MIN(def->path_rows, (size_t)MOST_WAYPOINTS + 1)));
    for (size_t i = 0; i < def->path_rows; i++) {
        const double *row = def->path + i * ROW_WIDTH;
        waypoint *point = &table->waypoints[table->waypoint_count++];
        point->time = row[0];
        REQUIRE(isfinite(row[0]) && (i == 0 || row[0] > row[-ROW_WIDTH]),
                "row %zu of its path: times must be finite and rise", i + 1);
        if (body_read_pose(row + 1, row + 4, &point->pose)) {
            error_prefix("row %zu of its path", i + 1);
            return TUMBLE_BAD_INPUT;
        }
    }
    return TUMBLE_OK;
}

static tumble_motion motion_of_def(const tumble_body_def *def) {
    for (size_t i = 0; i < def->shape_count && def->motion == TUMBLE_MOTION_AUTO; i++)
        if (body_shape_of(def, i)->kind == TUMBLE_SHAPE_PLANE ||
            body_shape_of(def, i)->kind == TUMBLE_SHAPE_HEIGHTFIELD)
            return TUMBLE_MOTION_FIXED;
    return def->motion == TUMBLE_MOTION_AUTO ? TUMBLE_MOTION_DYNAMIC : def->motion;
}

// The solver works with their inverses, and one that rounds to zero would pin the body.
static tumble_status check_mass_range(const tumble_world *world, const body_record *record) {
    bool is_double = tumble_world_precision(world) == TUMBLE_PRECISION_DOUBLE;
    double most = is_double ? 1e300 : 1e35;
    const double amounts[] = {record->mass, record->moments.x, record->moments.y, record->moments.z};
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        REQUIRE(amounts[i] >= 1 / most && amounts[i] <= most, "its %s must be from %g to %g, not %g: use other units%s",
                i ? "moments of inertia" : "mass", 1 / most, most, amounts[i],
                is_double ? "" : ", or double precision");
    return TUMBLE_OK;
}

static tumble_status make_dynamic(const tumble_world *world, const tumble_body_def *def, const mass_properties *mass,
                                  u32 material, const body_motion *motion, body_record *record) {
    REQUIRE(!def->path_rows, "it is dynamic, and only a driven body takes a path");
    REQUIRE(isinf(def->active[0]) && isinf(def->active[1]), "it is dynamic, and only a wall is active for a time");
    TRY(body_take_mass(def, mass, world->materials.defs[material].density, record));
    TRY(check_mass_range(world, record));
    pose own = pose_then(motion->start, record->principal);
    record->state =
        (rigid_state){own.position, own.orientation, with_imposed(record->imposed_velocity, motion->velocity),
                      .spin = with_imposed(record->imposed_spin, motion->spin)};
    return TUMBLE_OK;
}

static tumble_status add_body(tumble_world *world, const tumble_body_def *def) {
    body_table *table = &world->bodies;
    body body = {.id = world->next_id, .world = (u32)def->world_index};
    body_motion motion = {.start_time = tumble_time(world),
                          .active_from = def->active[0],
                          .active_until = def->active[1],
                          .first_waypoint = (u32)table->waypoint_count,
                          .waypoint_count = (u32)def->path_rows};
    REQUIRE((unsigned)def->motion <= TUMBLE_MOTION_DRIVEN, "%d is not a kind of motion", def->motion);
    REQUIRE(def->shapes || !def->shape_count, "it has no shape: `shapes` is NULL");
    body.motion = motion_of_def(def);
    bool is_dynamic = body.motion == TUMBLE_MOTION_DYNAMIC;
    body_record record = wall_record();
    record.layers = def->layers, record.meets = def->meets, record.group = def->collision_group;
    mass_properties mass = {0};
    REQUIRE(def->active[0] < def->active[1], "it must be active from one time until a later one, not from %g until %g",
            def->active[0], def->active[1]);
    TRY(body_read_pose(def->position, def->orientation, &motion.start));
    TRY(body_read_vector(def->velocity, "velocity", &motion.velocity));
    TRY(body_read_vector(def->spin, "spin", &motion.spin));
    TRY(body_read_vector(def->surface_velocity, "surface velocity", &motion.surface_velocity));
    TRY(body_read_vector(def->force, "force", &record.force));
    TRY(body_read_vector(def->torque, "torque", &record.torque));
    TRY(body_read_prescribed(def->prescribed, &record.imposed_velocity, &record.imposed_spin));
    REQUIRE(is_dynamic || !body_is_prescribed(&record), "it is a wall, and only a dynamic body's motion is prescribed");
    for (size_t i = 0; i < def->shape_count; i++)
        TRY(add_collider(world, body_shape_of(def, i), is_dynamic ? &mass : NULL));
    REQUIRE(is_dynamic || vec3_reach(record.force) + vec3_reach(record.torque) == 0,
            "it is a wall, and only a dynamic body takes a force or a torque");
    REQUIRE(body.motion != TUMBLE_MOTION_FIXED ||
                (!def->path_rows && vec3_reach(motion.velocity) + vec3_reach(motion.spin) == 0),
            "it is fixed, and only a driven body takes a velocity, a spin or a path");
    TRY(add_path(world, def));
    TRY(materials_find(world, def->material, &body.material));
    if (def->attracts && !is_dynamic)
        TRY(wall_take_mass(def, world->materials.defs[body.material].density, &record));
    TRY(is_dynamic ? make_dynamic(world, def, &mass, body.material, &motion, &record) : dynamics_wake_all(world));
    TRY(bodies_make_room(world, table->count + 1, 0, 0, 0, 0));
    TRY(name_list_add(&table->names, def->name));
    world->dynamics.bodies[table->count] = record;
    world->dynamics.dynamic_count += is_dynamic;
    table->bodies[table->count] = body;
    table->motions[table->count++] = motion;
    attractors_note_change(world);
    world->materials.uses[body.material].is_used = true;
    world->materials.uses[body.material].dynamic_bodies += is_dynamic;
    return TUMBLE_OK;
}

tumble_status tumble_add_body(tumble_world *world, const tumble_body_def *def, tumble_id *id) {
    tumble_body_def whole = tumble_default_body();
    TRY(sized_read(&whole, def, "tumble_body_def"));
    TRY(world_check_one(world, whole.world_index, "a body is added to one world at a time"));
    whole.name = whole.name ? whole.name : "body";
    TRY(coupling_end_interval(world));
    body_table *table = &world->bodies, before = *table;
    tumble_status status = about_body(whole.name, add_body(world, &whole));
    if (status) {
        table->collider_count = before.collider_count, table->triangle_count = before.triangle_count;
        table->node_count = before.node_count, table->waypoint_count = before.waypoint_count;
        return status;
    }
    if (id)
        *id = world->next_id;
    world->next_id++;
    return TUMBLE_OK;
}
