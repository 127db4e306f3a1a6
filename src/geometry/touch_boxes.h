// A box with a box or a plane, by separating axes.
#pragma once

#include "geometry/box_face.h"
#include "geometry/segments.h"

// As shares of the smaller thickness: by how much an axis must beat one that is preferred to it, and how nearly level
// two faces must be for one box to slide on to the other.
#define BOX_TOLERANCE ((real)0.002)
#define BOX_LEVEL ((real)0.01)

typedef struct box_pair {
    posed_box first, second;       // each in the axes of the other
    real3 first_gaps, second_gaps; // along each one's own axes
    real thickness, margin;
} box_pair;

typedef struct box_axis {
    real3 normal; // in the second's axes, towards the first
    real gap;
    u32 own, other; // which axis of the first and of the second it comes from; 3 for none
} box_axis;

PORTABLE real3 gaps_along_axes(const posed_box *box, real3 extent) {
    real3 shadow = real3_from_axes(real3_abs(box->x), real3_abs(box->y), real3_abs(box->z), box->extent);
    return real3_sub(real3_sub(real3_abs(box->centre), extent), shadow);
}

PORTABLE real3 box_axis_at(const posed_box *box, u32 axis) {
    return axis == 0 ? box->x : axis == 1 ? box->y : box->z;
}

// The second's faces are preferred.
PORTABLE box_axis best_face_axis(const box_pair *pair) {
    box_axis best = {real3_all(0), largest_of(pair->second_gaps), 3, place_of_largest(pair->second_gaps)};
    best.normal = axis_from_z(real3_of(0, 0, 1), best.other);
    if (largest_of(pair->first_gaps) > best.gap + BOX_TOLERANCE * pair->thickness) {
        best.gap = largest_of(pair->first_gaps);
        best.own = place_of_largest(pair->first_gaps);
        best.other = 3;
        best.normal = box_axis_at(&pair->first, best.own);
    }
    best.normal = real3_scale(best.normal, real_sign(real3_dot(best.normal, pair->first.centre)));
    return best;
}

// Whether they have parallel faces that are level with each other, and meet only at the edge of those. A contact there
// would trip a box that slides over a floor of others.
PORTABLE bool boxes_only_graze(const box_pair *pair, real3 normal) {
    real3 parallel = real3_max(real3_abs(pair->first.x), real3_max(real3_abs(pair->first.y), real3_abs(pair->first.z)));
    bool grazes = false;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++)
        grazes |= real_abs(axis_to_z(pair->second_gaps, axis).z) <= BOX_LEVEL * pair->thickness &&
                  axis_to_z(parallel, axis).z > (real)0.9999 && real_abs(axis_to_z(normal, axis).z) < (real)0.1;
    return grazes;
}

PORTABLE box_axis best_edge_axis(const box_pair *pair) {
    box_axis best = {real3_all(0), -REAL_LARGEST, 0, 0};
    UNROLL
    for (u32 other = 0; other < 3; other++) {
        real3 centre = axis_to_z(pair->first.centre, other), extent = axis_to_z(pair->second.extent, other);
        UNROLL
        for (u32 own = 0; own < 3; own++) {
            real3 edge = axis_to_z(box_axis_at(&pair->first, own), other);
            real3 own_half = axis_to_z(pair->first.extent, own),
                  rise = axis_to_z(box_axis_at(&pair->second, other), own);
            real sine_squared = edge.x * edge.x + edge.y * edge.y;
            real gap = real_abs(centre.y * edge.x - centre.x * edge.y) - extent.x * real_abs(edge.y) -
                       extent.y * real_abs(edge.x) - own_half.x * real_abs(rise.y) - own_half.y * real_abs(rise.x);
            // Signed squares are compared, which saves eight roots.
            real square = gap * real_abs(gap) / real_larger(sine_squared, (real)1e-6);
            if (sine_squared > (real)1e-6 && square > best.gap) {
                best.gap = square;
                best.own = own;
                best.other = other;
            }
        }
    }
    best.gap = real_sign(best.gap) * real_sqrt(real_abs(best.gap));
    best.normal =
        real3_unit(real3_cross(box_axis_at(&pair->first, best.own), axis_from_z(real3_of(0, 0, 1), best.other)));
    best.normal = real3_scale(best.normal, real_sign(real3_dot(best.normal, pair->first.centre)));
    return best;
}

PORTABLE manifold touch_box_face(const box_pair *pair, box_axis axis) {
    bool is_firsts = axis.own < 3;
    u32 up = is_firsts ? axis.own : axis.other;
    posed_box visitor = is_firsts ? pair->second : pair->first;
    real3 extent = axis_to_z(is_firsts ? pair->first.extent : pair->second.extent, up);
    real3 flip = real3_of(1, 1, real_sign(axis_to_z(visitor.centre, up).z));
    visitor.centre = real3_times(axis_to_z(visitor.centre, up), flip);
    visitor.centre.z -= extent.z;
    visitor.x = real3_times(axis_to_z(visitor.x, up), flip);
    visitor.y = real3_times(axis_to_z(visitor.y, up), flip);
    visitor.z = real3_times(axis_to_z(visitor.z, up), flip);
    rectangle face = box_face_against(&visitor, real3_of(visitor.x.z, visitor.y.z, visitor.z.z));
    manifold found = face_over_rectangle(face, extent, BOX_TOLERANCE * pair->thickness, pair->margin);
    found.normal = axis.normal;
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++) {
        real3 point = real4_xyz(found.points[i]);
        point.z = flip.z * (is_firsts ? extent.z : point.z + extent.z);
        point = axis_from_z(point, up);
        point = is_firsts ? real3_from_axes(pair->first.x, pair->first.y, pair->first.z, point)
                          : real3_sub(point, pair->first.centre);
        found.points[i] = real4_of(point, found.points[i].w);
    }
    return found;
}

// In the box's own axes: the middle of its edge along `axis` that is farthest in a direction.
PORTABLE real3 box_edge_towards(real3 extent, u32 axis, real3 direction) {
    return real3_of(axis == 0 ? 0 : extent.x * real_sign(direction.x),
                    axis == 1 ? 0 : extent.y * real_sign(direction.y),
                    axis == 2 ? 0 : extent.z * real_sign(direction.z));
}

// Gives whether the edges cross, seen along the axis.
PORTABLE bool touch_box_edges(const box_pair *pair, box_axis axis, manifold *found) {
    const posed_box *first = &pair->first;
    real3 down = real3_in_axes(first->x, first->y, first->z, real3_negated(axis.normal));
    segment own = {real3_from_axes(first->x, first->y, first->z, box_edge_towards(first->extent, axis.own, down)),
                   box_axis_at(first, axis.own), axis_to_z(first->extent, axis.own).z};
    segment other = {real3_sub(box_edge_towards(pair->second.extent, axis.other, axis.normal), first->centre),
                     axis_from_z(real3_of(0, 0, 1), axis.other), axis_to_z(pair->second.extent, axis.other).z};
    real3 point = segment_at(own, segment_place_nearest(own, other));
    *found = manifold_empty(axis.normal);
    manifold_add(found, point, axis.gap, pair->margin);
    return real3_length(real3_without(segment_offset(other, point), axis.normal)) <= BOX_TOLERANCE * pair->thickness;
}

// A corner of either box: the point of the first that is nearest to the second there, and the way to it.
PORTABLE real3 corner_offset(const box_pair *pair, u32 corner, real3 *point) {
    bool is_firsts = corner < 8;
    posed_box box = is_firsts ? pair->first : pair->second;
    real3 extent = is_firsts ? pair->second.extent : pair->first.extent;
    real3 own = real3_of(corner & 1 ? box.extent.x : -box.extent.x, corner & 2 ? box.extent.y : -box.extent.y,
                         corner & 4 ? box.extent.z : -box.extent.z);
    real3 place = real3_add(box.centre, real3_from_axes(box.x, box.y, box.z, own));
    real3 nearest = real3_max(real3_negated(extent), real3_min(extent, place)), offset = real3_sub(place, nearest);
    *point = is_firsts ? own : nearest;
    return is_firsts ? real3_in_axes(box.x, box.y, box.z, offset) : real3_negated(offset);
}

// Boxes that are apart, with no face or crossed edges between them, are nearest at a corner; or at two, if edges are
// parallel. The work is in the first's axes.
PORTABLE manifold touch_box_corners(const box_pair *pair, real3 fallback) {
    const posed_box *first = &pair->first;
    real3 nearest = real3_all(0), offset = nearest, partner = nearest, point;
    real least = REAL_LARGEST, tolerance = BOX_TOLERANCE * pair->thickness, widest = 10 * tolerance, partner_gap = -1;
    for (u32 corner = 0; corner < 16; corner++) {
        real3 apart = corner_offset(pair, corner, &point);
        if (real3_dot(apart, apart) < least) {
            least = real3_dot(apart, apart);
            nearest = point;
            offset = apart;
        }
    }
    real gap = real_sqrt(least);
    manifold found = manifold_empty(fallback);
    if (gap > pair->margin)
        return found;
    if (gap > tolerance / 8)
        found.normal = real3_unit(real3_from_axes(first->x, first->y, first->z, offset));
    for (u32 corner = 0; corner < 16; corner++) {
        real3 apart = corner_offset(pair, corner, &point), change = real3_sub(apart, offset);
        if (real3_dot(change, change) < tolerance * tolerance && real3_length(real3_sub(point, nearest)) > widest) {
            widest = real3_length(real3_sub(point, nearest));
            partner = point;
            partner_gap = real3_length(apart);
        }
    }
    manifold_add(&found, real3_from_axes(first->x, first->y, first->z, nearest), gap, pair->margin);
    if (partner_gap >= 0)
        manifold_add(&found, real3_from_axes(first->x, first->y, first->z, partner), partner_gap, pair->margin);
    return found;
}

PORTABLE manifold touch_box_plane(const posed_box *box, vec3 normal, vec3 position, real margin) {
    manifold found = manifold_empty(real3_narrow(normal));
    rectangle face = box_face_against(box, real3_in_axes(box->x, box->y, box->z, found.normal));
    real height = (real)vec3_dot(normal, position);
    UNROLL
    for (u32 i = 0; i < 4; i++)
        manifold_add(&found, rectangle_corner(face, i), height + real3_dot(rectangle_corner(face, i), found.normal),
                     margin);
    return found;
}

PORTABLE manifold touch_boxes(const figure_data *data, GLOBAL const figure *first, GLOBAL const figure *second,
                              placement at, real margin) {
    (void)data;
    real3 zero = real3_all(0);
    box_pair pair = {{zero, at.x, at.y, at.z, real3_narrow(first->solid.size)},
                     {zero, real3_of(at.x.x, at.y.x, at.z.x), real3_of(at.x.y, at.y.y, at.z.y),
                      real3_of(at.x.z, at.y.z, at.z.z), zero},
                     zero,
                     zero,
                     real_smaller((real)first->thickness, (real)second->thickness),
                     margin};
    if (second->solid.kind == SOLID_PLANE)
        return touch_box_plane(&pair.first, second->solid.size, at.position, margin);
    real3 centre = box_trimmed(second->solid.size, at.position, first->reach + margin, &pair.second.extent);
    pair.first.centre = real3_negated(centre);
    pair.second.centre = real3_in_axes(at.x, at.y, at.z, centre);
    pair.second_gaps = gaps_along_axes(&pair.first, pair.second.extent);
    pair.first_gaps = gaps_along_axes(&pair.second, pair.first.extent);
    real face_gap = largest_of(real3_max(pair.first_gaps, pair.second_gaps));
    manifold found = manifold_empty(at.z);
    if (face_gap > margin)
        return found;
    box_axis face = best_face_axis(&pair);
    if (boxes_only_graze(&pair, face.normal))
        return found;
    box_axis edge = best_edge_axis(&pair);
    real gap = real_larger(face_gap, edge.gap), tolerance = BOX_TOLERANCE * pair.thickness;
    if (gap > margin)
        return found;
    // Edges that cross on nearly parallel faces are among the face's points.
    if (edge.gap <= face_gap + tolerance || real3_dot(edge.normal, face.normal) > (real)0.999) {
        found = touch_box_face(&pair, face);
        if (manifold_least_gap(&found) <= gap + 2 * tolerance ||
            (found.count > 0 && gap <= 0 && edge.gap <= face_gap + tolerance / 8))
            return found;
    }
    if (edge.gap > face.gap - tolerance && (touch_box_edges(&pair, edge, &found) || gap <= 0))
        return found;
    return touch_box_corners(&pair, face.normal);
}
