// Adding bodies, and reading and setting their motion.
#include "core/memory.h"
#include "core/sized.h"
#include "geometry/shape.h"
#include "world/world.h"

enum { MOST_COLLIDERS = 1 << 24, MOST_TRIANGLES = 1 << 28, MOST_WAYPOINTS = 1 << 28 };
#define AFTER_COLLIDERS (DERIVED_COLLIDERS | DERIVED_BODY_MOTION | AFTER_CONDITIONS)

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
    world->stale |= AFTER_COLLIDERS;
    return RESERVE(world->device, table->impulses, bodies * LOAD_WORDS, "bodies");
}

static tumble_status read_vector(const double *values, const char *name, vec3 *vector) {
    REQUIRE(!values || vec3_is_finite(vec3_load(values)), "its %s must be finite", name);
    *vector = values ? vec3_load(values) : *vector;
    return TUMBLE_OK;
}

// NULL leaves that part as it is.
static tumble_status read_pose(const double *position, const double *orientation, pose *pose) {
    TRY(read_vector(position, "position", &pose->position));
    if (!orientation)
        return TUMBLE_OK;
    double length = quaternion_length(quaternion_load(orientation));
    REQUIRE(isfinite(length) && length > 0, "its orientation is zero or not finite");
    pose->orientation = quaternion_normalised(quaternion_load(orientation));
    return TUMBLE_OK;
}

// These two append to the table's arrays, whose counts the caller puts back if it fails.
static tumble_status add_collider(tumble_world *world, const tumble_shape_def *def) {
    body_table *table = &world->bodies;
    shape shape;
    TRY(shape_from_def(def, &shape));
    bool is_mesh = shape.solid.kind == SOLID_MESH, is_plane = shape.solid.kind == SOLID_PLANE;
    collider made = {.solid = shape.solid,
                     .middle = is_plane ? vec3_of(0, 0, 0) : vec3_scale(vec3_add(shape.low, shape.high), 0.5),
                     .half_sides = is_plane ? vec3_of(INFINITY, INFINITY, INFINITY)
                                            : vec3_scale(vec3_sub(shape.high, shape.low), 0.5),
                     .offset = {shape.position, shape.orientation},
                     .body = (u32)table->count,
                     .first_triangle = (u32)table->triangle_count,
                     .triangle_count = is_mesh ? shape.mesh->triangle_count : 0,
                     .first_node = (u32)table->node_count,
                     .node_count = is_mesh ? shape.mesh->node_count : 0};
    TRY(bodies_make_room(world, table->count + 1, table->collider_count + 1,
                         table->triangle_count + made.triangle_count, table->node_count + made.node_count,
                         table->waypoint_count));
    if (is_mesh) {
        memcpy(table->triangles + made.first_triangle, shape.mesh->triangles, made.triangle_count * sizeof(triangle));
        memcpy(table->nodes + made.first_node, shape.mesh->nodes, made.node_count * sizeof(tree_node));
    }
    table->colliders[table->collider_count++] = made;
    table->triangle_count += made.triangle_count;
    table->node_count += made.node_count;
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
        if (read_pose(row + 1, row + 4, &point->pose)) {
            error_prefix("row %zu of its path", i + 1);
            return TUMBLE_BAD_INPUT;
        }
    }
    return TUMBLE_OK;
}

static tumble_status add_body(tumble_world *world, const tumble_body_def *def) {
    body_table *table = &world->bodies;
    body body = {.id = world->next_id, .motion = def->motion, .world = (u32)def->world_index};
    body_motion motion = {.start_time = tumble_time(world),
                          .active_from = def->active[0],
                          .active_until = def->active[1],
                          .first_waypoint = (u32)table->waypoint_count,
                          .waypoint_count = (u32)def->path_rows};
    REQUIRE((unsigned)def->motion <= TUMBLE_MOTION_DRIVEN, "%d is not a kind of motion", def->motion);
    REQUIRE(def->shapes && def->shape_count, "it has no shape");
    REQUIRE(def->active[0] < def->active[1], "it must be active from one time until a later one, not from %g until %g",
            def->active[0], def->active[1]);
    TRY(read_pose(def->position, def->orientation, &motion.start));
    TRY(read_vector(def->velocity, "velocity", &motion.velocity));
    TRY(read_vector(def->spin, "spin", &motion.spin));
    TRY(read_vector(def->surface_velocity, "surface velocity", &motion.surface_velocity));
    for (size_t i = 0; i < def->shape_count; i++) { // the caller's structs may be shorter than ours
        TRY(add_collider(world, (const void *)((const char *)def->shapes + i * def->shapes->size)));
        if (body.motion == TUMBLE_MOTION_AUTO && table->colliders[table->collider_count - 1].solid.kind == SOLID_PLANE)
            body.motion = TUMBLE_MOTION_FIXED;
    }
    REQUIRE(body.motion >= TUMBLE_MOTION_FIXED, "this version has no dynamic bodies: make its motion fixed or driven");
    REQUIRE(body.motion == TUMBLE_MOTION_DRIVEN ||
                (!def->path_rows && vec3_reach(motion.velocity) + vec3_reach(motion.spin) == 0),
            "it is fixed, and only a driven body takes a velocity, a spin or a path");
    TRY(add_path(world, def));
    TRY(materials_find(world, def->material, &body.material));
    TRY(name_list_add(&table->names, def->name));
    table->bodies[table->count] = body;
    table->motions[table->count++] = motion;
    world->materials.uses[body.material].is_used = true;
    return TUMBLE_OK;
}

static tumble_status about(const char *name, tumble_status status) {
    if (status)
        error_prefix("body \"%s\"", name);
    return status;
}

tumble_status tumble_add_body(tumble_world *world, const tumble_body_def *def, tumble_id *id) {
    tumble_body_def whole = tumble_default_body();
    TRY(sized_read(&whole, def, "tumble_body_def"));
    TRY(world_check_one(world, whole.world_index, "a body is added to one world at a time"));
    whole.name = whole.name ? whole.name : "body";
    body_table *table = &world->bodies, before = *table;
    tumble_status status = about(whole.name, add_body(world, &whole));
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

static int compare_id(const void *id, const void *other) {
    return (*(const tumble_id *)id > ((const body *)other)->id) - (*(const tumble_id *)id < ((const body *)other)->id);
}

static tumble_status find_body(const tumble_world *world, tumble_id id, size_t *number, body_motion *now) {
    REQUIRE(world, "the world is NULL");
    const body_table *table = &world->bodies;
    const body *found = table->count ? bsearch(&id, table->bodies, table->count, sizeof *found, compare_id) : NULL;
    REQUIRE(found, "there is no rigid body with id %llu", (unsigned long long)id);
    *number = (size_t)(found - table->bodies);
    *now = motion_at(table->motions[*number], table->waypoints, tumble_time(world));
    return TUMBLE_OK;
}

tumble_status tumble_get_body(tumble_world *world, tumble_id id, tumble_body_state *state) {
    size_t number;
    body_motion now;
    double load[LOAD_WORDS], impulse[LOAD_WORDS];
    TRY(find_body(world, id, &number, &now));
    TRY(world_refresh(world, DERIVED_GRAIN_STATE));
    TRY(buffer_read(world->bodies.loads.buffer, number * LOAD_WORDS, LOAD_WORDS, load));
    TRY(buffer_read(world->bodies.impulses.buffer, number * LOAD_WORDS, LOAD_WORDS, impulse));
    tumble_body_state found = {.size = sizeof found};
    vec3_store(found.position, now.start.position);
    quaternion_store(found.orientation, now.start.orientation);
    vec3_store(found.velocity, now.velocity), vec3_store(found.spin, now.spin);
    vec3_store(found.force, vec3_load(load)), vec3_store(found.torque, vec3_load(load + 3));
    vec3_store(found.impulse, vec3_load(impulse)), vec3_store(found.angular_impulse, vec3_load(impulse + 3));
    return sized_write(state, &found, "tumble_body_state");
}

tumble_status tumble_set_body_pose(tumble_world *world, tumble_id id, const double position[3],
                                   const double orientation[4]) {
    size_t number;
    body_motion now;
    TRY(find_body(world, id, &number, &now));
    const char *name = world->bodies.names.names[number];
    REQUIRE(!now.waypoint_count, "body \"%s\" follows a path", name);
    TRY(about(name, read_pose(position, orientation, &now.start)));
    world->bodies.motions[number] = now;
    world->stale |= AFTER_COLLIDERS;
    return TUMBLE_OK;
}

tumble_status tumble_set_body_velocity(tumble_world *world, tumble_id id, const double velocity[3],
                                       const double spin[3]) {
    size_t number;
    body_motion now;
    TRY(find_body(world, id, &number, &now));
    const char *name = world->bodies.names.names[number];
    REQUIRE(!now.waypoint_count, "body \"%s\" follows a path", name);
    REQUIRE(world->bodies.bodies[number].motion == TUMBLE_MOTION_DRIVEN,
            "body \"%s\" is fixed, and only a driven body takes a velocity", name);
    bool was_turning = vec3_reach(now.spin) > 0;
    TRY(about(name, read_vector(velocity, "velocity", &now.velocity)));
    TRY(about(name, read_vector(spin, "spin", &now.spin)));
    now.start.orientation = quaternion_normalised(now.start.orientation);
    world->bodies.motions[number] = now;
    world->stale |=
        was_turning == (vec3_reach(now.spin) > 0) ? DERIVED_BODY_MOTION | AFTER_VELOCITIES : AFTER_COLLIDERS;
    return TUMBLE_OK;
}

tumble_status tumble_set_surface_velocity(tumble_world *world, tumble_id id, const double velocity[3]) {
    size_t number;
    body_motion now;
    TRY(find_body(world, id, &number, &now));
    TRY(about(world->bodies.names.names[number],
              read_vector(velocity, "surface velocity", &world->bodies.motions[number].surface_velocity)));
    world->stale |= DERIVED_BODY_MOTION | AFTER_VELOCITIES;
    return TUMBLE_OK;
}

void bodies_release(body_table *table) {
    name_list_free(&table->names);
    void *arrays[] = {table->bodies,    table->motions, table->colliders,
                      table->triangles, table->nodes,   table->waypoints};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}
