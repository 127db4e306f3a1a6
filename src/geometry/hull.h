// The convex hull of points, as polygons.
#pragma once

#include "core/error.h"
#include "core/vector.h"

typedef struct hull {
    vec3 *vertices, *normals; // a normal for each face
    u32 *face_starts;         // among the corners; one more than there are faces
    u32 *corners;             // vertices, anticlockwise from outside
    u32 vertex_count, face_count;
} hull;

// Faces that lie in one plane, to a millionth of the size, are merged. Refuses a flat hull. Free it even when this
// fails.
tumble_status hull_of_points(const vec3 *points, size_t count, hull *made);
void hull_free(hull *made);
