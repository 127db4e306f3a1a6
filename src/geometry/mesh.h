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
};

// Makes the nodes, and reorders the triangles to suit. `origins` gets each triangle's former place. (mesh_tree.c)
tumble_status mesh_build_tree(tumble_mesh *mesh, u32 *origins);

// Whether any triangle is nearer than `reach`, and if so the nearest point on one. (mesh_query.c)
bool mesh_nearest(const tumble_mesh *mesh, vec3 point, double reach, vec3 *nearest);

// For a closed mesh. A point on the surface may fall either way.
bool mesh_contains(const tumble_mesh *mesh, vec3 point);
