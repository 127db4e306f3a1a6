// A mesh on the host: its triangles, their tree, and what it measures.
#pragma once

#include "core/error.h"
#include "geometry/triangle_tree.h"
#include "tumble/mesh.h"

struct tumble_mesh {
    triangle *triangles; // in the order of the tree's leaves; a closed mesh's are anticlockwise from outside
    tree_node *nodes;
    u32 triangle_count, node_count;
    tumble_mesh_info info;
    double inertia[3][3]; // per unit mass, about info.centre
    u64 digest;           // of the triangles
    tumble_mesh *hull;    // made on demand: see mesh_kept_hull
};

static inline vec3 triangle_centre(triangle corners) {
    return vec3_scale(vec3_add(vec3_add(corners.a, corners.b), corners.c), 1.0 / 3);
}

// As long as twice the area.
static inline vec3 triangle_area_normal(triangle corners) {
    return vec3_cross(vec3_sub(corners.b, corners.a), vec3_sub(corners.c, corners.a));
}

// Refuses an open mesh, saying how open it is.
tumble_status mesh_require_closed(const tumble_mesh *mesh);

// The mesh's hull, which it keeps and frees. Threads may share the mesh. (mesh_hull.c)
tumble_status mesh_kept_hull(const tumble_mesh *mesh, const tumble_mesh **kept);

// Makes the nodes, and reorders the triangles to suit. `origins` gets each triangle's former place. (mesh_tree.c)
tumble_status mesh_build_tree(tumble_mesh *mesh, u32 *origins);

// Whether any triangle is nearer than `reach`, and if so the nearest point on one. (mesh_query.c)
bool mesh_nearest(const tumble_mesh *mesh, vec3 point, double reach, vec3 *nearest);

// For a closed mesh. A point on the surface may fall either way.
bool mesh_contains(const tumble_mesh *mesh, vec3 point);

// Whether a ray from `point` along an axis crosses an odd number of triangles, not counting the one `ignored`.
bool mesh_ray_is_odd(const tumble_mesh *mesh, vec3 point, int axis, u32 ignored);
