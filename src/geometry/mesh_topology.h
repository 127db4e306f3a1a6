// How a mesh's triangles join: shared vertices, open edges, and patches that can be wound alike.
#pragma once

#include "geometry/mesh.h"

typedef struct mesh_face {
    u32 corners[3];  // each the first of the definition's vertices at its place
    u32 patch;       // a face that stands for all those joined to it by edges that just two share
    bool is_flipped; // it is wound against that face
} mesh_face;

typedef struct mesh_topology {
    mesh_face *faces; // without repeats or faces that name a vertex twice
    u32 face_count, vertex_count;
    u64 open_edges;
} mesh_topology;

// For a checked definition. Free `faces` even when this fails.
tumble_status mesh_find_topology(const tumble_mesh_def *def, mesh_topology *topology);
