// The point nearest the origin on a simplex of differences between two figures' points.
#pragma once

#include "geometry/figure.h"

typedef struct simplex_corner {
    real3 difference, on_first;
} simplex_corner;

typedef struct simplex {
    simplex_corner a, b, c; // the first `count` of them
    u32 count;
    simplex_corner nearest;
    real square; // of its distance
} simplex;

// Keeps the edge if it is nearer than `best`.
PORTABLE void simplex_try_edge(simplex *best, simplex_corner newest, simplex_corner other) {
    real3 edge = real3_sub(other.difference, newest.difference);
    real length_squared = real3_dot(edge, edge), along = -real3_dot(newest.difference, edge);
    if (!(along > 0))
        return;
    real inverse = 1 / length_squared, share = real_smaller(along * inverse, (real)1);
    real3 nearest = real3_add_scaled(newest.difference, edge, share);
    // A second projection makes its direction good even when it is far shorter than the edge.
    if (share < 1)
        nearest = real3_add_scaled(nearest, edge, -real3_dot(nearest, edge) * inverse);
    if (!(real3_dot(nearest, nearest) < best->square))
        return;
    best->b = other;
    best->count = 2;
    best->square = real3_dot(nearest, nearest);
    best->nearest.difference = nearest;
    best->nearest.on_first = real3_add_scaled(newest.on_first, real3_sub(other.on_first, newest.on_first), share);
}

// The same for a triangle that the origin lies over. Gives whether the origin is on the same side as `opposite`.
PORTABLE bool simplex_try_face(simplex *best, simplex_corner newest, simplex_corner b, simplex_corner c,
                               real3 opposite) {
    real3 to_b = real3_sub(b.difference, newest.difference), to_c = real3_sub(c.difference, newest.difference);
    real3 normal = real3_cross(to_b, to_c), across = real3_cross(newest.difference, normal);
    real whole = real3_dot(normal, normal), height = real3_dot(normal, newest.difference);
    real share_of_b = real3_dot(across, to_c), share_of_c = -real3_dot(across, to_b);
    bool has_area = whole > 16 * ROUNDING * ROUNDING * real3_dot(to_b, to_b) * real3_dot(to_c, to_c);
    if (has_area && share_of_b >= 0 && share_of_c >= 0 && share_of_b + share_of_c <= whole) {
        // A face is never farther than its own edges, whatever rounding says.
        real inverse = 1 / whole, square = height * height * inverse * (real)0.999;
        if (square < best->square) {
            best->b = b, best->c = c;
            best->count = 3;
            best->square = square;
            best->nearest.difference = real3_scale(normal, height * inverse);
            best->nearest.on_first = real3_add_scaled(
                real3_add_scaled(newest.on_first, real3_sub(b.on_first, newest.on_first), share_of_b * inverse),
                real3_sub(c.on_first, newest.on_first), share_of_c * inverse);
        }
    }
    return height * real3_dot(normal, real3_sub(opposite, newest.difference)) < 0;
}

// Adds a corner, and keeps only those that the nearest point needs. Gives whether the origin seems to be enclosed.
PORTABLE bool simplex_add(simplex *own, simplex_corner newest) {
    simplex_corner a = own->a, b = own->b, c = own->c;
    u32 count = own->count;
    bool encloses = count == 3;
    own->a = own->nearest = newest;
    own->count = 1;
    own->square = real3_dot(newest.difference, newest.difference);
    for (u32 i = 0; i < count; i++) {
        simplex_try_edge(own, newest, a);
        if (count == 3 || i + 1 < count)
            encloses &= simplex_try_face(own, newest, a, b, c.difference);
        simplex_corner moved = a;
        a = b, b = c, c = moved;
    }
    return encloses;
}
