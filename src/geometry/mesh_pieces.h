// The triangles near a convex figure, and which normals their edges and corners may push along.
#pragma once

#include "geometry/patches.h"

// A convex figure, as all parts of a concave one see it. Lengths are the frame's.
typedef struct visit {
    pair_frame frame;
    convex first;
    real reach, margin; // its reach is from the frame's origin
} visit;

typedef struct mesh_walk {
    vec3 low, high;
    u32 node, next, end; // the triangles that are left in the last leaf
} mesh_walk;

PORTABLE mesh_walk mesh_walk_start(GLOBAL const figure *first, placement at, real margin) {
    real3 extent = real3_from_axes(real3_abs(at.x), real3_abs(at.y), real3_abs(at.z), real3_narrow(first->half_sides));
    vec3 middle = vec3_add(at.position, real3_widen(real3_from_axes(at.x, at.y, at.z, real3_narrow(first->middle))));
    vec3 reach = real3_widen(real3_add(real3_min(extent, real3_all((real)first->reach)), real3_all(margin)));
    mesh_walk walk = {vec3_sub(middle, reach), vec3_add(middle, reach), 0, 0, 0};
    return walk;
}

// Moves on to the next triangle whose leaf is near, which is then `next - 1`.
PORTABLE bool mesh_walk_on(mesh_walk *walk, const figure_data *data, GLOBAL const figure *mesh) {
    while (walk->next == walk->end && walk->node < mesh->node_count) {
        GLOBAL const tree_node *node = data->nodes + mesh->first_node + walk->node;
        bool is_near = node->low.x <= walk->high.x && node->low.y <= walk->high.y && node->low.z <= walk->high.z &&
                       node->high.x >= walk->low.x && node->high.y >= walk->low.y && node->high.z >= walk->low.z;
        walk->node = is_near ? walk->node + 1 : node->skip;
        walk->next = node->first;
        walk->end = node->first + (is_near ? node->count : 0);
    }
    return walk->next++ < walk->end;
}

// A convex part of a concave figure.
typedef struct piece {
    convex shape;
    bool needs_search; // or else only its face can be touched
    u32 triangle;
    bool is_flipped; // its second and third corners are swapped, so that its front is towards the figure
} piece;

// Gives whether the triangle may be within the margin. A search is needed near an edge that juts out, or if the figure
// reaches well behind the triangle's plane, which it may do without touching it.
PORTABLE bool piece_of_triangle(const figure_data *data, GLOBAL const figure *mesh, const visit *guest, u32 number,
                                piece *made) {
    triangle corners = data->triangles[mesh->first_triangle + number];
    vec3 normal = vec3_cross(vec3_sub(corners.b, corners.a), vec3_sub(corners.c, corners.a));
    normal = vec3_scale(normal, 1 / vec3_length(normal));
    double height = vec3_dot(normal, vec3_sub(guest->frame.origin, corners.a));
    convex *shape = &made->shape;
    made->triangle = number;
    made->is_flipped = height < 0;
    convex_become_plane(shape, &guest->frame, vec3_scale(normal, height < 0 ? -1 : 1), fabs(height));
    real gap = -convex_reach_along(&guest->first, real3_negated(shape->size)) - shape->offset;
    if (gap > guest->margin)
        return false;
    shape->kind = CONVEX_TRIANGLE;
    shape->x = frame_point(&guest->frame, corners.a);
    shape->y = frame_point(&guest->frame, made->is_flipped ? corners.c : corners.b);
    shape->z = frame_point(&guest->frame, made->is_flipped ? corners.b : corners.c);
    shape->extent = real3_max(real3_abs(shape->x), real3_max(real3_abs(shape->y), real3_abs(shape->z)));
    u32 juts = data->figure_links[mesh->first_link + link_place(3 * number, LINK_JUTS)] >> (made->is_flipped ? 3 : 0);
    real near = guest->reach + guest->margin;
    made->needs_search = false;
    shape->is_seamless = true;
    UNROLL
    for (u32 i = 0; i < 3; i++) {
        segment edge = segment_between(triangle_corner(shape, i), triangle_corner(shape, (i + 1) % 3));
        real outside = real3_dot(real3_cross(shape->size, edge.direction), edge.middle);
        real3 offset = segment_offset(edge, real3_all(0));
        if (outside > near)
            return false;
        if ((juts >> (made->is_flipped ? 2 - i : i) & 1) && real3_dot(offset, offset) < near * near)
            made->needs_search = true, shape->is_seamless = false;
        made->needs_search |= gap < -SHALLOW && outside > -guest->reach;
    }
    return true;
}

#define SEAM_SLOPE ((real)0.0015) // a neighbour that rises by less towards the figure is level
#define EDGE_SLOPE ((real)0.01)   // an edge that falls by less is touched as an edge, and not at its end

enum { MOST_AT_A_CORNER = 256 };

PORTABLE vec3 mesh_corner(const figure_data *data, GLOBAL const figure *mesh, u32 corner) {
    GLOBAL const triangle *own = data->triangles + mesh->first_triangle + corner / 3;
    return corner % 3 == 0 ? own->a : corner % 3 == 1 ? own->b : own->c;
}

// Whether no triangle in the ring of an edge or a corner rises along the normal. `along` is the edge's direction, or
// zero.
PORTABLE bool is_summit(const figure_data *data, GLOBAL const figure *mesh, u32 start, u32 ring, real3 along,
                        real3 normal) {
    vec3 place = mesh_corner(data, mesh, start);
    u32 corner = start;
    for (u32 i = 0; i < (ring == LINK_EDGES ? MOST_AT_AN_EDGE : MOST_AT_A_CORNER); i++) {
        corner = data->figure_links[mesh->first_link + link_place(corner, ring)];
        if (corner == start)
            break;
        for (u32 far = next_corner(next_corner(corner)), left = ring == LINK_EDGES ? 1 : 2; left > 0; left--) {
            real3 wing = real3_without(real3_narrow(vec3_sub(mesh_corner(data, mesh, far), place)), along);
            if (real3_dot(wing, normal) > SEAM_SLOPE * real3_length(wing))
                return false;
            far = next_corner(corner);
        }
    }
    return true;
}

enum { TOUCHES_FACE, TOUCHES_SUMMIT, TOUCHES_SEAM };

// What a normal that the search found stands on. At a seam the surface goes on, so only the face's normal is real.
SHARED_CODE u32 triangle_part_touched(const figure_data *data, GLOBAL const figure *mesh, const piece *own,
                                      real3 normal) {
    u32 neighbour, top = triangle_top(&own->shape, normal, &neighbour);
    real3 along = real3_unit(real3_sub(triangle_corner(&own->shape, neighbour), triangle_corner(&own->shape, top)));
    bool is_edge = real_abs(real3_dot(along, normal)) < EDGE_SLOPE;
    along = is_edge ? along : real3_all(0);
    normal = real3_without(normal, along);
    real3 tilt = real3_without(normal, own->shape.size);
    if (real3_dot(tilt, tilt) < 16 * SEAM_SLOPE * SEAM_SLOPE)
        return TOUCHES_FACE;
    top = 3 * own->triangle + (own->is_flipped ? (3 - top) % 3 : top);
    neighbour = 3 * own->triangle + (own->is_flipped ? (3 - neighbour) % 3 : neighbour);
    u32 start = is_edge && next_corner(top) != neighbour ? neighbour : top;
    return is_summit(data, mesh, start, is_edge ? LINK_EDGES : LINK_CORNERS, along, normal) ? TOUCHES_SUMMIT
                                                                                            : TOUCHES_SEAM;
}
