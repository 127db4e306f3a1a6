// Bodies, and the table of their colliders.
#pragma once

#include "core/name_list.h"
#include "tumble/bodies.h"
#include "world/bodies.kernels.h"

enum { MOST_TRIANGLES = 1 << 28, MOST_WAYPOINTS = 1 << 28 };

typedef struct body {
    tumble_id id;
    u32 motion; // a tumble_motion, but never the automatic one
    u32 world, material;
} body;

typedef struct mesh_place {
    u32 first_triangle, first_node;
} mesh_place;

typedef struct body_table {
    // State, by body, then by collider, and what those point into.
    name_list names;
    body *bodies;
    body_motion *motions;
    double_buffer impulses;
    collider *colliders; // but for what move_colliders fills in
    triangle *triangles;
    tree_node *nodes;
    waypoint *waypoints;
    size_t count, collider_count, triangle_count, node_count, waypoint_count;
    size_t capacities[6];
    name_list mesh_digests; // so that a mesh that many bodies have is held once
    mesh_place *mesh_places;
    size_t mesh_capacity;

    body_motion_buffer device_motions;
    waypoint_buffer device_waypoints;
    double_buffer loads; // at this step
} body_table;

// The caller's structs may be shorter than ours.
static inline const tumble_shape_def *body_shape_of(const tumble_body_def *def, size_t number) {
    return (const void *)((const char *)def->shapes + number * def->shapes->size);
}

// False for a number past the table, such as the ground's.
static inline bool body_is_dynamic(const body_table *table, size_t body) {
    return body < table->count && table->bodies[body].motion == TUMBLE_MOTION_DYNAMIC;
}

// Whether it moves, appears or vanishes.
static inline bool wall_changes(const body_table *table, size_t body) {
    const body_motion *motion = table->motions + body;
    return table->bodies[body].motion == TUMBLE_MOTION_DRIVEN || isfinite(motion->active_from) ||
           isfinite(motion->active_until);
}

// bodies.c
tumble_status bodies_make_room(tumble_world *world, size_t bodies, size_t colliders, size_t triangles, size_t nodes,
                               size_t waypoints);
tumble_status bodies_find(const tumble_world *world, tumble_id id, size_t *number);
tumble_status about_body(const char *name, tumble_status status); // puts the name before a failure's message
void bodies_release(body_table *table);

// body_def.c. NULL leaves that part as it is.
tumble_status body_read_vector(const double *values, const char *name, vec3 *vector);
tumble_status body_read_prescribed(const double *values, vec3 *velocity, vec3 *spin); // NULL: all free
tumble_status body_read_pose(const double *position, const double *orientation, pose *pose);

// colliders.c
tumble_status bodies_refresh_colliders(tumble_world *world);
tumble_status bodies_refresh_motion(tumble_world *world);
tumble_status bodies_queue_step(tumble_world *world);  // after the grains'
tumble_status bodies_queue_loads(tumble_world *world); // after the grains were observed

// Its faces or triangles, by which grains' contacts with it are told apart.
static inline u32 collider_feature_count(const collider *own) {
    return own->solid.kind == SOLID_MESH ? own->triangle_count : solid_face_count(own->solid);
}
