// The points of contact between two convex figures, once the normal is known.
#pragma once

#include "geometry/parting.h"
#include "geometry/spread.h"

// One figure's face, the feature that the other shows it, and which of them is the first's.
typedef struct face_meeting {
    convex host, visitor;
    feature face, shown;
    bool is_firsts;
} face_meeting;

// Offers the corners of the part of the visitor's feature that lies over the face.
PORTABLE void spread_over_face(spread *kept, const face_meeting *meeting, real slack, real margin) {
    const feature *face = &meeting->face, *shown = &meeting->shown;
    real facing = -real3_dot(face->normal, shown->normal);
    u32 edges = shown->count, count = edges;
    bool is_clipped = false;
    // The visitor's edges come first. If any is clipped, corners of the face may lie under the visitor.
    for (u32 i = 0; i < count; i++) {
        real from = 0, to = 1;
        real3 start, step = real3_all(0);
        if (i < edges) {
            start = feature_corner(&meeting->visitor, shown, i);
            step = real3_sub(feature_corner(&meeting->visitor, shown, i + 1 < edges ? i + 1 : 0), start);
            clip_to_face(&meeting->host, face, face->normal, start, step, slack, &from, &to);
            is_clipped |= !meeting->host.is_seamless && (from > 0 || to < 1);
            count += i + 1 == edges && edges > 2 && is_clipped && facing > (real)0.1 ? face->count : 0;
        } else {
            start = feature_corner(&meeting->host, face, i - edges);
            start = real3_add_scaled(start, face->normal, (real3_dot(start, shown->normal) - shown->offset) / facing);
            clip_to_face(&meeting->visitor, shown, shown->normal, start, step, 0, &from, &to);
        }
        u32 ends = from > to ? 0 : to < 1 && edges > 2 ? 2 : 1;
        NO_UNROLL
        for (u32 end = 0; end < ends; end++) {
            real3 point = real3_add_scaled(start, step, end ? to : from);
            real gap = real3_dot(point, face->normal) - face->offset;
            if (gap <= margin)
                spread_offer(kept, meeting->is_firsts ? real3_add_scaled(point, face->normal, -gap) : point, gap);
        }
    }
}

// From a feature's edge to the surface about it.
PORTABLE real3 edge_outwards(const convex *own, const feature *shown, real3 out) {
    return real3_scale(own->kind == SOLID_CYLINDER ? real3_unit(real3_without(out, own->z)) : out, shown->edge_radius);
}

// Where no face is between them. Level edges and sides give a truer normal than the search, and if parallel, two
// points.
SHARED_CODE manifold touch_edges(const convex *first, const convex *second, const feature *own, const feature *other,
                                 parting found, real margin) {
    manifold made = manifold_empty(found.normal);
    if (own->has_edge && other->has_edge &&
        real_abs(real3_dot(own->edge.direction, found.normal)) < SEGMENTS_PARALLEL &&
        real_abs(real3_dot(other->edge.direction, found.normal)) < SEGMENTS_PARALLEL) {
        real radii = own->edge_radius + other->edge_radius;
        real3 nearest = segment_at(own->edge, segment_place_nearest(own->edge, other->edge));
        real3 offset = segment_offset(other->edge, nearest),
              across = real3_cross(own->edge.direction, other->edge.direction);
        real3 normal = real3_unit(radii > 0 ? offset : real3_scale(across, real_sign(real3_dot(across, found.normal))));
        real gap = gap_along(first, second, normal), rounding = (real)1e-5 + pair_rounding(first, second);
        real3 own_out = edge_outwards(first, own, real3_negated(normal)),
              other_out = edge_outwards(second, other, normal);
        real3 between = real3_sub(real3_add(offset, own_out), other_out);
        if (gap >= found.gap - rounding && real3_dot(normal, found.normal) > (real)0.999 &&
            real3_length(real3_without(between, normal)) < GAP_TOLERANCE) {
            made.normal = normal;
            found.gap = gap;
            found.point = real3_add(nearest, own_out);
        }
        segment own_side = own->edge, other_side = other->edge;
        own_side.middle = real3_add(own_side.middle, edge_outwards(first, own, real3_negated(made.normal)));
        other_side.middle = real3_add(other_side.middle, edge_outwards(second, other, made.normal));
        manifold_add_shared_ends(&made, own_side, other_side, own->edge_radius, other->edge_radius, 1, margin);
    }
    if (found.gap < manifold_least_gap(&made) - GAP_TOLERANCE / 8)
        manifold_add(&made, found.point, found.gap, margin);
    return made;
}

// A face's normal stands in for the parting's if it parts them as well, or if it is nearly the same and so might soon.
PORTABLE real face_worth(const convex *visitor, const feature *face, real3 out, real gap) {
    if (face->count < 3)
        return -REAL_LARGEST;
    real own_gap = -convex_reach_along(visitor, real3_negated(face->normal)) - face->offset;
    return own_gap >= gap - GAP_TOLERANCE || real3_dot(face->normal, out) > (real)0.999 ? own_gap : -REAL_LARGEST;
}

// Points over a face are left in `kept`; if it is left empty, the points are those given. With `is_on_face`, the
// parting is just the normal of the second's face, and only points over that face count.
SHARED_CODE manifold convex_points(const convex *first, const convex *second, parting found, bool is_on_face,
                                   real margin, spread *kept) {
    feature own = feature_of(first, real3_negated(found.normal)), other = feature_of(second, found.normal);
    real own_worth = -REAL_LARGEST, other_worth = 0;
    if (!is_on_face) {
        own_worth = face_worth(second, &own, real3_negated(found.normal), found.gap);
        other_worth = face_worth(first, &other, found.normal, found.gap);
    }
    if (real_larger(own_worth, other_worth) > -REAL_LARGEST) {
        bool is_firsts = own_worth > other_worth + GAP_TOLERANCE;
        face_meeting meeting = {is_firsts ? *first : *second, is_firsts ? *second : *first, is_firsts ? own : other,
                                is_firsts ? other : own, is_firsts};
        if (!is_on_face)
            meeting.shown = feature_of(&meeting.visitor, real3_negated(meeting.face.normal));
        real rounding = second->kind == SOLID_PLANE ? 0 : pair_rounding(first, second);
        spread_start(kept, first, is_firsts ? real3_negated(own.normal) : other.normal);
        spread_over_face(kept, &meeting, GAP_TOLERANCE / 2 + rounding, margin);
        bool is_as_deep =
            spread_least_gap(kept) <= found.gap + 2 * GAP_TOLERANCE + rounding + real_abs(found.gap) / 500;
        bool is_true = (is_firsts ? own_worth : other_worth) >= found.gap - GAP_TOLERANCE;
        if (is_on_face || (is_as_deep && (is_true || spread_width(kept) > 2 * POINT_SPACING)))
            return manifold_empty(kept->normal);
    }
    kept->points[SPREAD_WAYS].w = REAL_LARGEST;
    return touch_edges(first, second, &own, &other, found, margin);
}
