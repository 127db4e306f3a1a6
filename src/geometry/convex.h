// Convex figures placed for one pair, and their farthest points. Axes are the second figure's, the origin is the
// first's centre, and the unit of length is the smaller thickness, so the tolerances that follow hold at any scale.
#pragma once

#include "geometry/segments.h"

enum { CONVEX_TRIANGLE = SOLID_MESH + 1, HULL_SCAN = 32 };

typedef struct convex {
    u32 kind;      // a solid's, in which a mesh is its hull; or a triangle
    real3 origin;  // of its own axes
    real3 x, y, z; // its axes, or a triangle's corners
    real3 size;    // as a solid's; a hull's scale; a triangle's normal
    real3 extent;  // half of each side of its bounds
    real radius;   // a sphere or capsule is a point or a segment, grown by this
    real offset;   // of a plane or a triangle, along its normal
    GLOBAL const real4 *points;
    GLOBAL const u32 *links;
    u32 vertex_count, face_count;
    bool is_open;     // a cylinder or cone that never shows an end
    bool is_seamless; // a triangle with no edge that juts out, whose corners so never touch
} convex;

typedef struct pair_frame {
    vec3 origin;  // in the second's axes
    real3 centre; // the same, from the first's origin
    real unit;
    double scale; // 1 / unit
} pair_frame;

PORTABLE pair_frame frame_of_pair(GLOBAL const figure *first, GLOBAL const figure *second, placement at) {
    double unit = MIN(first->thickness, second->thickness);
    real3 centre = real3_from_axes(at.x, at.y, at.z, real3_narrow(first->centre));
    pair_frame frame = {vec3_add(at.position, real3_widen(centre)), centre, (real)unit, 1 / unit};
    return frame;
}

PORTABLE real3 frame_length(const pair_frame *frame, vec3 v) {
    return real3_narrow(vec3_scale(v, frame->scale));
}

PORTABLE real3 frame_point(const pair_frame *frame, vec3 point) {
    return frame_length(frame, vec3_sub(point, frame->origin));
}

PORTABLE manifold manifold_from_frame(const pair_frame *frame, manifold found) {
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++)
        found.points[i] = real4_of(real3_add_scaled(frame->centre, real4_xyz(found.points[i]), frame->unit),
                                   found.points[i].w * frame->unit);
    return found;
}

PORTABLE convex convex_of(const figure_data *data, GLOBAL const figure *own, const pair_frame *frame) {
    u32 kind = own->solid.kind;
    convex made = {kind,
                   real3_all(0),
                   real3_of(1, 0, 0),
                   real3_of(0, 1, 0),
                   real3_of(0, 0, 1),
                   frame_length(frame, own->solid.size),
                   frame_length(frame, own->half_sides),
                   0,
                   0,
                   data->hull_points + own->first_point,
                   data->figure_links + own->first_link,
                   own->vertex_count,
                   own->face_count,
                   own->solid.is_open != 0,
                   false};
    if (kind == SOLID_MESH)
        made.size = real3_all((real)(own->reach * frame->scale));
    made.radius = kind == SOLID_SPHERE || kind == SOLID_CAPSULE ? made.size.x : 0;
    return made;
}

PORTABLE convex convex_of_first(const figure_data *data, GLOBAL const figure *first, const pair_frame *frame,
                                placement at) {
    convex made = convex_of(data, first, frame);
    made.x = at.x, made.y = at.y, made.z = at.z;
    if (made.kind != SOLID_MESH)
        made.origin = real3_scale(frame->centre, (real)-frame->scale);
    return made;
}

// The solid behind a plane that the frame's origin is `height` above.
PORTABLE void convex_become_plane(convex *made, const pair_frame *frame, vec3 normal, double height) {
    made->kind = SOLID_PLANE;
    made->size = real3_narrow(normal);
    made->offset = (real)(-height * frame->scale);
}

// `near` is how far from the frame's origin it may matter.
PORTABLE convex convex_of_second(const figure_data *data, GLOBAL const figure *second, const pair_frame *frame,
                                 double near) {
    convex made = convex_of(data, second, frame);
    made.origin = frame_point(frame, made.kind == SOLID_MESH ? second->centre : vec3_of(0, 0, 0));
    if (made.kind == SOLID_PLANE)
        convex_become_plane(&made, frame, second->solid.size, vec3_dot(second->solid.size, frame->origin));
    if (made.kind == SOLID_BOX) {
        made.origin = real3_scale(box_trimmed(second->solid.size, frame->origin, near, &made.size), (real)frame->scale);
        made.size = made.extent = real3_scale(made.size, (real)frame->scale);
    }
    return made;
}

PORTABLE real3 convex_turned(const convex *own, real3 inner) {
    return real3_from_axes(own->x, own->y, own->z, inner);
}

PORTABLE real3 convex_placed(const convex *own, real3 inner) {
    return real3_add(own->origin, convex_turned(own, inner));
}

PORTABLE real3 convex_turned_back(const convex *own, real3 direction) {
    return real3_in_axes(own->x, own->y, own->z, direction);
}

// In its own axes, as are the next three.
PORTABLE real3 hull_vertex(const convex *own, u32 vertex) {
    return real3_scale(real4_xyz(own->points[vertex]), own->size.x);
}

PORTABLE real3 hull_normal(const convex *own, u32 face) {
    return real4_xyz(own->points[own->vertex_count + face]);
}

// A large hull is sampled, and then climbed along its edges.
PORTABLE u32 hull_farthest(const convex *own, real3 way) {
    u32 best = 0, stride = DIVIDE_UP(own->vertex_count, HULL_SCAN);
    real farthest = -REAL_LARGEST;
    for (u32 i = 0; i < own->vertex_count; i += stride) {
        real reach = real3_dot(real4_xyz(own->points[i]), way);
        best = reach > farthest ? i : best;
        farthest = real_larger(farthest, reach);
    }
    for (u32 from = stride > 1 ? ~0U : best; from != best;) {
        from = best;
        for (u32 link = own->links[from]; link < own->links[from + 1]; link += 2) {
            real reach = real3_dot(real4_xyz(own->points[own->links[link]]), way);
            best = reach > farthest ? own->links[link] : best;
            farthest = real_larger(farthest, reach);
        }
    }
    return best;
}

// The unit vector that leads from the z axis most nearly along `way`; x if `way` is within `least` of the axis.
PORTABLE real3 radial_of(real3 way, real least) {
    real square = way.x * way.x + way.y * way.y;
    return square > least * least ? real3_scale(real3_of(way.x, way.y, 0), real_rsqrt(square)) : real3_of(1, 0, 0);
}

PORTABLE real3 cone_side_normal(real3 size, real3 radial) {
    return real3_unit(real3_of(2 * size.z * radial.x, 2 * size.z * radial.y, size.x - size.y));
}

// Its farthest point along a unit vector, not counting its radius, once each axis is scaled by `shrink`.
PORTABLE real3 convex_farthest(const convex *own, real3 direction, real3 shrink) {
    real3 way = convex_turned_back(own, direction), size = own->size, inner;
    if (own->kind == CONVEX_TRIANGLE)
        return way.x >= real_larger(way.y, way.z) ? own->x : way.y >= way.z ? own->y : own->z;
    way = real3_times(way, shrink);
    if (own->kind == SOLID_MESH) {
        inner = hull_vertex(own, hull_farthest(own, way));
    } else if (own->kind == SOLID_BOX) {
        inner = real3_times(size, real3_of(real_sign(way.x), real_sign(way.y), real_sign(way.z)));
    } else {
        real3 radial = radial_of(way, ROUNDING);
        bool is_top = (size.y - size.x) * real3_dot(radial, way) + 2 * size.z * way.z >= 0;
        inner = real3_scale(radial, (is_top ? size.y : size.x) - own->radius);
        inner.z = is_top ? size.z : -size.z;
    }
    return convex_placed(own, real3_times(inner, shrink));
}

SHARED_CODE real convex_reach_along(const convex *own, real3 direction) {
    return real3_dot(convex_farthest(own, direction, real3_all(1)), direction) + own->radius;
}

// Between the planes that touch each, across a normal that points to the first.
PORTABLE real gap_along(const convex *first, const convex *second, real3 normal) {
    return -convex_reach_along(first, real3_negated(normal)) - convex_reach_along(second, normal);
}

// How far rounding may move a point of either.
PORTABLE real pair_rounding(const convex *first, const convex *second) {
    real3 extent = real3_add(first->extent, second->extent);
    return ROUNDING * (extent.x + extent.y + extent.z);
}
