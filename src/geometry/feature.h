// The face, side or tip that a convex figure shows in a direction.
#pragma once

#include "geometry/box_face.h"
#include "geometry/convex.h"

enum { DISC_CORNERS = 8 };

typedef struct feature {
    u32 count;    // of corners: a face has three or more, anticlockwise from outside
    real3 normal; // a face's, outwards
    real offset;
    rectangle shape;  // a box's face; a disc's centre and two radii; a side's middle and half; a tip
    u32 first_corner; // among a hull's links
    bool is_disc;
    // The most level edge at the farthest point, and the radius of the surface about it. A rim has none.
    segment edge;
    real edge_radius;
    bool has_edge;
} feature;

PORTABLE segment segment_between(real3 from, real3 to) {
    real3 along = real3_sub(to, from);
    real length = real3_length(along);
    segment made = {real3_add_scaled(from, along, (real)0.5), real3_scale(along, 1 / length), length / 2};
    return made;
}

PORTABLE void feature_of_box(const convex *own, real3 out, feature *made) {
    posed_box box = {own->origin, own->x, own->y, own->z, own->size};
    rectangle face = box_face_against(&box, convex_turned_back(own, real3_negated(out)));
    made->count = 4;
    made->normal = real3_unit(real3_cross(face.along, face.across));
    if (real3_dot(made->normal, out) < 0) {
        made->normal = real3_negated(made->normal);
        face.along = real3_negated(face.along);
    }
    made->offset = real3_dot(made->normal, face.centre);
    made->shape = face;
    real along = real3_dot(face.along, out), across = real3_dot(face.across, out);
    bool is_along =
        along * along * real3_dot(face.across, face.across) <= across * across * real3_dot(face.along, face.along);
    real3 middle =
        real3_add_scaled(face.centre, is_along ? face.across : face.along, real_sign(is_along ? across : along));
    real3 reach = is_along ? face.along : face.across;
    made->edge = segment_between(real3_sub(middle, reach), real3_add(middle, reach));
}

// Of the two faces at the most level edge, the one that looks more nearly along `out`.
PORTABLE void feature_of_hull(const convex *own, real3 out, feature *made) {
    real3 way = convex_turned_back(own, out);
    u32 vertex = hull_farthest(own, way), neighbour = vertex, face = 0;
    real3 top = hull_vertex(own, vertex);
    real least = REAL_LARGEST;
    for (u32 link = own->links[vertex]; link < own->links[vertex + 1]; link += 2) {
        real3 edge = real3_sub(hull_vertex(own, own->links[link]), top);
        real slope = real3_dot(edge, way) * real3_dot(edge, way) / real3_dot(edge, edge);
        if (slope < least)
            least = slope, neighbour = own->links[link], face = own->links[link + 1];
    }
    for (u32 link = own->links[neighbour]; link < own->links[neighbour + 1]; link += 2)
        if (own->links[link] == vertex &&
            real3_dot(hull_normal(own, own->links[link + 1]), way) > real3_dot(hull_normal(own, face), way))
            face = own->links[link + 1];
    made->first_corner = own->links[own->vertex_count + face];
    made->count = own->links[own->vertex_count + face + 1] - made->first_corner;
    made->normal = convex_turned(own, hull_normal(own, face));
    made->offset = own->points[own->vertex_count + face].w * own->size.x + real3_dot(made->normal, own->origin);
    made->edge = segment_between(convex_placed(own, top), convex_placed(own, hull_vertex(own, neighbour)));
}

PORTABLE void feature_of_cone(const convex *own, real3 out, feature *made) {
    real3 way = convex_turned_back(own, out), size = own->size, radial = radial_of(way, ROUNDING);
    real end_radius = way.z > 0 ? size.y : size.x, side = real_sign(way.z);
    if (end_radius > 0 && !own->is_open && real_abs(way.z) > real3_dot(cone_side_normal(size, radial), way)) {
        // A level end keeps its corners on its own axes; a tilted one has the first at its lowest point.
        radial = radial_of(way, (real)1e-3 / end_radius + 4 * ROUNDING);
        made->count = DISC_CORNERS;
        made->is_disc = true;
        made->has_edge = false;
        made->normal = real3_scale(own->z, side);
        made->shape.centre = real3_add_scaled(own->origin, made->normal, size.z);
        made->shape.along = real3_scale(convex_turned(own, radial), end_radius);
        made->shape.across = real3_cross(made->normal, made->shape.along);
        made->offset = real3_dot(made->normal, made->shape.centre);
        return;
    }
    radial = convex_turned(own, radial);
    made->count = 2;
    made->shape.centre = real3_add_scaled(own->origin, radial, (size.x + size.y) / 2);
    made->shape.along = real3_add_scaled(real3_scale(own->z, size.z), radial, (size.y - size.x) / 2);
    if (size.x == size.y)
        made->edge_radius = size.x;
    else
        made->edge = segment_between(real3_sub(made->shape.centre, made->shape.along),
                                     real3_add(made->shape.centre, made->shape.along));
}

PORTABLE void feature_of_capsule(const convex *own, real3 out, feature *made) {
    real rise = real3_dot(own->z, out);
    made->has_edge = own->size.z > 0 && real_abs(rise) < CAPSULE_LYING;
    made->count = made->has_edge ? 2 : 1;
    made->shape.centre = real3_add_scaled(own->origin, out, own->radius);
    made->edge_radius = own->radius;
    if (made->has_edge)
        made->shape.along = real3_scale(own->z, own->size.z);
    else
        made->shape.centre = real3_add_scaled(made->shape.centre, own->z, real_sign(rise) * own->size.z);
}

PORTABLE real3 triangle_corner(const convex *own, u32 corner) {
    return corner == 0 ? own->x : corner == 1 ? own->y : own->z;
}

// Which corner is farthest along `out`, and which other one is most level with it.
PORTABLE u32 triangle_top(const convex *own, real3 out, u32 *neighbour) {
    u32 top = place_of_largest(convex_turned_back(own, out));
    real3 next = real3_unit(real3_sub(triangle_corner(own, (top + 1) % 3), triangle_corner(own, top)));
    real3 last = real3_unit(real3_sub(triangle_corner(own, (top + 2) % 3), triangle_corner(own, top)));
    *neighbour = (top + (real3_dot(next, out) >= real3_dot(last, out) ? 1 : 2)) % 3;
    return top;
}

// `out` is a unit vector. A plane has no corners, and a triangle shows only its front.
SHARED_CODE feature feature_of(const convex *own, real3 out) {
    real3 zero = real3_all(0);
    feature made = {0, own->size, own->offset, {zero, zero, zero}, 0, false, {own->origin, own->z, own->size.z},
                    0, true};
    if (own->kind == SOLID_BOX) {
        feature_of_box(own, out, &made);
    } else if (own->kind == SOLID_MESH) {
        feature_of_hull(own, out, &made);
    } else if (own->kind == SOLID_CYLINDER || own->kind == SOLID_CONE) {
        feature_of_cone(own, out, &made);
    } else if (own->kind == CONVEX_TRIANGLE) {
        u32 neighbour, top = triangle_top(own, out, &neighbour);
        made.count = 3;
        made.edge = segment_between(triangle_corner(own, top), triangle_corner(own, neighbour));
    } else if (own->kind != SOLID_PLANE) {
        feature_of_capsule(own, out, &made);
    }
    return made;
}

// The cosine of so many eighths of a turn.
PORTABLE real cosine_of_eighths(u32 eighths) {
    real size = eighths & 1 ? (real)0.70710678118654752 : eighths & 2 ? (real)0 : (real)1;
    return (eighths + 2) & 4 ? -size : size;
}

PORTABLE real3 feature_corner(const convex *own, const feature *shown, u32 corner) {
    if (own->kind == SOLID_MESH)
        return convex_placed(own, hull_vertex(own, own->links[shown->first_corner + corner]));
    if (own->kind == CONVEX_TRIANGLE)
        return triangle_corner(own, corner);
    if (!shown->is_disc)
        return rectangle_corner(shown->shape, corner);
    return real3_add_scaled(real3_add_scaled(shown->shape.centre, shown->shape.along, cosine_of_eighths(corner)),
                            shown->shape.across, cosine_of_eighths(corner + 6));
}

PORTABLE void clip_to_disc(const feature *disc, real3 view, real3 start, real3 step, real slack, real *from, real *to) {
    real inverse = -1 / real3_dot(view, disc->normal), radius = real3_length(disc->shape.along) + slack;
    start = real3_sub(start, disc->shape.centre);
    start = real3_add_scaled(start, view, real3_dot(start, disc->normal) * inverse);
    step = real3_add_scaled(step, view, real3_dot(step, disc->normal) * inverse);
    real length_squared = real_larger(real3_dot(step, step), (real)1e-12),
         middle = -real3_dot(start, step) / length_squared;
    real3 nearest = real3_add_scaled(start, step, middle);
    real square = (radius * radius - real3_dot(nearest, nearest)) / length_squared;
    real reach = square >= 0 ? real_sqrt(square) : -1;
    *from = real_larger(*from, middle - reach);
    *to = real_smaller(*to, middle + reach);
}

// Narrows from..to to where start + t step lies over a face that is grown by `slack`, seen against `view`.
SHARED_CODE void clip_to_face(const convex *own, const feature *face, real3 view, real3 start, real3 step, real slack,
                              real *from, real *to) {
    if (face->is_disc) {
        clip_to_disc(face, view, start, step, slack, from, to);
        return;
    }
    real3 last = feature_corner(own, face, face->count > 0 ? face->count - 1 : 0);
    for (u32 i = 0; i < face->count && *from <= *to; i++) {
        real3 corner = feature_corner(own, face, i), in = real3_cross(view, real3_sub(corner, last));
        real within = real3_dot(in, real3_sub(start, corner)) + slack * largest_of(real3_abs(in)),
             rate = real3_dot(in, step);
        if (within < 0 && within + rate < 0)
            *to = -1;
        else if (within < 0)
            *from = real_larger(*from, -within / rate);
        else if (within + rate < 0)
            *to = real_smaller(*to, -within / rate);
        last = corner;
    }
}
