// Triangles, and a tree of boxes over them that is walked without a stack. For host code and kernels.
#pragma once

#include "core/vector.h"

typedef struct triangle {
    vec3 a, b, c;
} triangle;

// Nodes are in depth-first order: from node i, go to i + 1 if its box matters and to `skip` if not, until the node
// count is reached. A leaf lists `count` triangles from `first`; other nodes have none. Indices are the mesh's own.
typedef struct tree_node {
    vec3 low, high;
    u32 skip, first, count, unused;
} tree_node;

// Zero within the box.
PORTABLE double box_gap_squared(vec3 low, vec3 high, vec3 point) {
    vec3 within =
        vec3_of(MAX(low.x, MIN(high.x, point.x)), MAX(low.y, MIN(high.y, point.y)), MAX(low.z, MIN(high.z, point.z)));
    vec3 gap = vec3_sub(point, within);
    return vec3_dot(gap, gap);
}

PORTABLE vec3 segment_nearest(vec3 from, vec3 to, vec3 point) {
    vec3 edge = vec3_sub(to, from);
    double along = vec3_dot(vec3_sub(point, from), edge), length_squared = vec3_dot(edge, edge);
    if (along <= 0)
        return from;
    return along >= length_squared ? to : vec3_add_scaled(from, edge, along / length_squared);
}

PORTABLE vec3 nearer_of(vec3 one, vec3 other, vec3 point) {
    vec3 to_one = vec3_sub(one, point), to_other = vec3_sub(other, point);
    return vec3_dot(to_one, to_one) <= vec3_dot(to_other, to_other) ? one : other;
}

PORTABLE vec3 triangle_nearest(triangle corners, vec3 point) {
    vec3 to_b = vec3_sub(corners.b, corners.a), to_c = vec3_sub(corners.c, corners.a);
    vec3 normal = vec3_cross(to_b, to_c), across = vec3_cross(normal, vec3_sub(point, corners.a));
    double whole = vec3_dot(normal, normal), share_of_b = vec3_dot(across, to_c), share_of_c = -vec3_dot(across, to_b);
    vec3 nearest = corners.a;
    if (whole > 0 && share_of_b >= 0 && share_of_c >= 0 && share_of_b + share_of_c <= whole) {
        nearest = vec3_add_scaled(vec3_add_scaled(nearest, to_b, share_of_b / whole), to_c, share_of_c / whole);
        // A sliver's shares are mostly rounding, so its edges are tried too.
        if (whole > 1e-12 * vec3_dot(to_b, to_b) * vec3_dot(to_c, to_c))
            return nearest;
    }
    nearest = nearer_of(segment_nearest(corners.a, corners.b, point), nearest, point);
    nearest = nearer_of(nearest, segment_nearest(corners.b, corners.c, point), point);
    return nearer_of(nearest, segment_nearest(corners.c, corners.a, point), point);
}
