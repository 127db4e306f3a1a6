// Shapes as collision detection sees them, and what it finds. For host code and kernels.
#pragma once

#include "geometry/collider.h"

// In its own axes. Small, and shared by all colliders that are alike.
typedef struct figure {
    struct solid solid;      // a mesh that is taken by its hull has MESH_CONVEX
    vec3 middle, half_sides; // of its bounds; half_sides is infinite for a plane
    double reach;            // of a sphere about `middle` that holds it; infinite for a plane
    // A length that margins scale with: about the radius of the largest sphere within it. Infinite for a plane, a
    // concave mesh, a height field, a container or an open shell.
    double thickness;
    vec3 centre; // well within a convex figure
    u32 first_triangle, first_node, node_count;
    u32 first_point, vertex_count, face_count; // of a hull
    u32 first_link, unused;
} figure;

BUFFER_ELEMENT(figure)

// A hull's points are its vertices and then its faces' planes (normal, offset), from `centre` and in units of `reach`.
// Its links begin with where the run of each vertex and face starts among them, and where the last ends. A vertex's
// run is pairs of a neighbour and a face; a face's is its corners, anticlockwise from outside.
//
// A concave mesh has LINKS_PER_TRIANGLE for each triangle. Corner k of triangle t, and the edge from it to the next,
// are numbered 3 t + k. Those at one place form a ring, in which each names the next. Bit k of the last word says that
// edge k juts out as seen from the side that the winding faces, and bit 3 + k from the other.
enum { LINK_CORNERS = 0, LINK_EDGES = 3, LINK_JUTS = 6, LINKS_PER_TRIANGLE = 7, MOST_AT_AN_EDGE = 16 };

PORTABLE u32 link_place(u32 corner, u32 kind) {
    return corner / 3 * LINKS_PER_TRIANGLE + kind + corner % 3;
}

PORTABLE u32 next_corner(u32 corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

#define FIGURE_PARAMETERS \
    IN(figure, figures), IN(triangle, triangles), IN(tree_node, nodes), IN(real4, hull_points), IN(u32, figure_links)

typedef struct figure_data {
    EACH(MEMBER, FIGURE_PARAMETERS)
} figure_data;

#define GIVEN_FIGURES \
    { EACH(LISTED, FIGURE_PARAMETERS) }

// Which of touch_round, touch_boxes, touch_convex and touch_concave a pair takes.
enum { PAIR_ROUND, PAIR_BOXES, PAIR_CONVEX, PAIR_CONCAVE, PAIR_KINDS };

// One of infinite thickness is always second, and never meets another.
PORTABLE u32 pair_kind(GLOBAL const figure *first, GLOBAL const figure *second) {
    u32 one = first->solid.kind, other = second->solid.kind;
    if (other != SOLID_PLANE && isinf(second->thickness))
        return PAIR_CONCAVE;
    if (one == SOLID_MESH || other == SOLID_MESH)
        return PAIR_CONVEX;
    if (one == SOLID_SPHERE || other == SOLID_SPHERE)
        return PAIR_ROUND;
    if (other != one && other != SOLID_PLANE)
        return PAIR_CONVEX;
    return one == SOLID_CAPSULE ? PAIR_ROUND : one == SOLID_BOX ? PAIR_BOXES : PAIR_CONVEX;
}

// The first figure's pose in the second's axes. The position is double since the second may be vast: of two very
// unequal figures, make the larger second.
typedef struct placement {
    vec3 position;
    real3 x, y, z; // the first's axes
} placement;

enum { MOST_POINTS = 4, MOST_PATCHES = 6 };

// In the second's axes. The normal is a unit vector from the second to the first. A point lies on the first's surface,
// measured from the first's origin; its w is the gap along the normal, negative where they overlap. Points with a gap
// above the margin are left out.
typedef struct manifold {
    real3 normal;
    u32 count;
    real4 points[MOST_POINTS];
} manifold;

// For a long function with many callers. Copies would take a CPU's compilers minutes, while a GPU's need them to keep
// structs in registers; and with real calls, NVIDIA's OpenCL gave wrong contacts now and then.
#if defined(__CUDACC__)
#define SHARED_CODE PORTABLE
#elif defined(TUMBLE_OPENCL_C)
#define SHARED_CODE static __attribute__((SHARED_INLINING, unused)) // which the device's build options define
#else
#define SHARED_CODE static __attribute__((noinline, unused))
#endif

// Rounding, with room for a few operations.
#define ROUNDING ((real)(REAL_IS_DOUBLE ? 5e-16 : 2.5e-7))

#define real_sqrt REAL_FUNCTION(sqrt)

PORTABLE real real_clamp(real value, real low, real high) {
    return real_smaller(real_larger(value, low), high);
}

// Never zero.
PORTABLE real real_sign(real value) {
    return value < 0 ? (real)-1 : (real)1;
}

PORTABLE real real3_length(real3 v) {
    return real_sqrt(real3_dot(v, v));
}

PORTABLE real3 real3_unit(real3 v) {
    return real3_scale(v, 1 / real3_length(v));
}

PORTABLE real3 real3_negated(real3 v) {
    return real3_of(-v.x, -v.y, -v.z);
}

PORTABLE real3 real3_times(real3 a, real3 b) {
    return real3_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

PORTABLE real largest_of(real3 v) {
    return real_larger(v.x, real_larger(v.y, v.z));
}

PORTABLE u32 place_of_largest(real3 v) {
    return v.z >= real_larger(v.x, v.y) ? 2 : v.y >= v.x ? 1 : 0;
}

// The part of `v` across a unit vector.
PORTABLE real3 real3_without(real3 v, real3 unit) {
    return real3_add_scaled(v, unit, -real3_dot(v, unit));
}

// A vector whose components along three axes are `v`'s.
PORTABLE real3 real3_from_axes(real3 x, real3 y, real3 z, real3 v) {
    return real3_add_scaled(real3_add_scaled(real3_scale(x, v.x), y, v.y), z, v.z);
}

PORTABLE real3 real3_in_axes(real3 x, real3 y, real3 z, real3 v) {
    return real3_of(real3_dot(x, v), real3_dot(y, v), real3_dot(z, v));
}

PORTABLE manifold manifold_empty(real3 normal) {
    real4 none = {0, 0, 0, 0};
    manifold empty = {normal, 0, {none, none, none, none}};
    return empty;
}

// With no index that varies, so that the points can stay in registers.
PORTABLE void manifold_add(manifold *found, real3 point, real gap, real margin) {
    if (!(gap <= margin))
        return;
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++)
        if (i == found->count)
            found->points[i] = real4_of(point, gap);
    found->count = MIN(found->count + 1, (u32)MOST_POINTS);
}

PORTABLE real manifold_least_gap(const manifold *found) {
    real least = REAL_LARGEST;
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++)
        least = i < found->count ? real_smaller(least, found->points[i].w) : least;
    return least;
}

// A box, cut down to the part that a sphere about `point` may touch or be pushed out through, so that reals suffice
// however vast it is. Gives its centre, measured from the point.
PORTABLE real3 box_trimmed(vec3 half_sides, vec3 point, double radius, real3 *trimmed_half_sides) {
    double beyond_x = fabs(point.x) - half_sides.x, beyond_y = fabs(point.y) - half_sides.y,
           beyond_z = fabs(point.z) - half_sides.z;
    real3 kept = real3_all((real)(4 * radius + fabs(MAX(beyond_x, MAX(beyond_y, beyond_z)))));
    real3 low = real3_max(real3_negated(real3_narrow(vec3_add(half_sides, point))), real3_negated(kept));
    real3 high = real3_min(real3_narrow(vec3_sub(half_sides, point)), kept);
    *trimmed_half_sides = real3_scale(real3_sub(high, low), (real)0.5);
    return real3_scale(real3_add(high, low), (real)0.5);
}
