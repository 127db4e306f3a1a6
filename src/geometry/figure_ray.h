// Where a ray first meets a figure, in the figure's axes.
#pragma once

#include "geometry/figure.h"

typedef struct ray_hit {
    vec3 normal;     // towards the side that the ray came from
    double distance; // INFINITY: none
} ray_hit;

// The stretch of a line that lies within a convex solid, with the outward normal at each end. Empty if it leaves
// before it enters.
typedef struct ray_span {
    ray_hit enters, leaves;
} ray_span;

PORTABLE ray_hit ray_hit_of(vec3 normal, double distance) {
    ray_hit hit = {normal, distance};
    return hit;
}

PORTABLE ray_hit ray_miss(void) {
    return ray_hit_of(vec3_of(0, 0, 0), INFINITY);
}

PORTABLE ray_span span_everywhere(void) {
    ray_span span = {ray_hit_of(vec3_of(0, 0, 0), -INFINITY), ray_miss()};
    return span;
}

PORTABLE ray_span span_nowhere(void) {
    ray_span span = {ray_miss(), ray_hit_of(vec3_of(0, 0, 0), -INFINITY)};
    return span;
}

// Keeps the part that lies behind a plane.
PORTABLE ray_span span_behind(ray_span span, vec3 normal, double offset, vec3 origin, vec3 direction) {
    double height = vec3_dot(normal, origin) - offset, climb = vec3_dot(normal, direction);
    if (climb == 0)
        return height > 0 ? span_nowhere() : span;
    if (climb < 0 && -height / climb > span.enters.distance)
        span.enters = ray_hit_of(normal, -height / climb);
    if (climb > 0 && -height / climb < span.leaves.distance)
        span.leaves = ray_hit_of(normal, -height / climb);
    return span;
}

PORTABLE ray_span span_in_slab(ray_span span, vec3 normal, double extent, vec3 origin, vec3 direction) {
    return span_behind(span_behind(span, normal, extent, origin, direction), vec3_scale(normal, -1), extent, origin,
                       direction);
}

PORTABLE ray_span span_in_sphere(double radius, vec3 origin, vec3 direction) {
    double along = -vec3_dot(origin, direction);
    vec3 nearest = vec3_add_scaled(origin, direction, along);
    double square = radius * radius - vec3_dot(nearest, nearest);
    if (square < 0)
        return span_nowhere();
    double extent = sqrt(square);
    ray_span span = {ray_hit_of(vec3_scale(vec3_add_scaled(nearest, direction, -extent), 1 / radius), along - extent),
                     ray_hit_of(vec3_scale(vec3_add_scaled(nearest, direction, extent), 1 / radius), along + extent)};
    return span;
}

PORTABLE ray_hit cone_side_hit(double widening, vec3 origin, vec3 direction, double distance) {
    vec3 point = vec3_add_scaled(origin, direction, distance);
    vec3 out = surface_point_from_offset(vec3_of(point.x, point.y, 0), vec3_of(1, 0, 0)).normal;
    return ray_hit_of(vec3_scale(vec3_of(out.x, out.y, -widening), 1 / sqrt(1 + widening * widening)), distance);
}

// Within the side of a cone or cylinder, drawn out past its ends.
PORTABLE ray_span span_in_cone_side(vec3 size, vec3 origin, vec3 direction) {
    double widening = (size.y - size.x) / (2 * size.z), growth = widening * direction.z;
    double radius = (size.x + size.y) / 2 + widening * origin.z;
    double a = direction.x * direction.x + direction.y * direction.y - growth * growth;
    double b = origin.x * direction.x + origin.y * direction.y - radius * growth;
    double c = origin.x * origin.x + origin.y * origin.y - radius * radius, square = b * b - a * c;
    if (a == 0 && b == 0)
        return c > 0 ? span_nowhere() : span_everywhere();
    if (square < 0 && a > 0)
        return span_nowhere();
    // This form of the roots loses nothing to cancellation.
    double q = -(b + copysign(sqrt(fmax(square, 0.0)), b));
    double one = a == 0 ? copysign((double)INFINITY, q) : q / a, other = q == 0 ? 0 : c / q;
    double enters = fmin(one, other), leaves = fmax(one, other);
    // A steep line passes through the cone and its mirror image beyond the tip.
    if (a < 0) {
        double earlier = enters;
        enters = growth > 0 ? leaves : -INFINITY;
        leaves = growth > 0 ? INFINITY : earlier;
    }
    ray_span span = {cone_side_hit(widening, origin, direction, enters),
                     cone_side_hit(widening, origin, direction, leaves)};
    return span;
}

// Of two parts of one convex solid.
PORTABLE ray_span span_joined(ray_span one, ray_span other) {
    if (other.enters.distance > other.leaves.distance)
        return one;
    if (one.enters.distance > one.leaves.distance)
        return other;
    one.enters = other.enters.distance < one.enters.distance ? other.enters : one.enters;
    one.leaves = other.leaves.distance > one.leaves.distance ? other.leaves : one.leaves;
    return one;
}

PORTABLE ray_span span_in_hull(const figure_data *data, GLOBAL const figure *hull, vec3 origin, vec3 direction) {
    ray_span span = span_everywhere();
    for (u32 face = 0; face < hull->face_count && span.enters.distance <= span.leaves.distance; face++) {
        real4 plane = data->hull_points[hull->first_point + hull->vertex_count + face];
        span = span_behind(span, real3_widen(real4_xyz(plane)), plane.w * hull->reach, vec3_sub(origin, hull->centre),
                           direction);
    }
    return span;
}

PORTABLE ray_span span_in_solid(solid form, vec3 origin, vec3 direction) {
    vec3 size = form.size;
    ray_span span = span_everywhere();
    if (form.kind == SOLID_PLANE)
        return span_behind(span, size, 0, origin, direction);
    if (form.kind == SOLID_SPHERE)
        return span_in_sphere(size.x, origin, direction);
    if (form.kind == SOLID_BOX)
        span = span_in_slab(span_in_slab(span, vec3_of(1, 0, 0), size.x, origin, direction), vec3_of(0, 1, 0), size.y,
                            origin, direction);
    else
        span = span_in_cone_side(size, origin, direction);
    if (!form.is_open)
        span = span_in_slab(span, vec3_of(0, 0, 1), size.z, origin, direction);
    for (u32 end = 0; end < 2 && form.kind == SOLID_CAPSULE; end++)
        span = span_joined(span,
                           span_in_sphere(size.x, vec3_add(origin, vec3_of(0, 0, end ? size.z : -size.z)), direction));
    return span;
}

PORTABLE bool ray_meets_node(GLOBAL const tree_node *node, vec3 origin, vec3 inverse, double range) {
    vec3 low = vec3_sub(node->low, origin), high = vec3_sub(node->high, origin);
    double enters = 0, leaves = range;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++) {
        double step = axis == 0 ? inverse.x : axis == 1 ? inverse.y : inverse.z;
        double one = (axis == 0 ? low.x : axis == 1 ? low.y : low.z) * step;
        double other = (axis == 0 ? high.x : axis == 1 ? high.y : high.z) * step;
        // A ray that runs along a side makes a NaN, which these comparisons pass over.
        double sooner = step < 0 ? other : one, later = step < 0 ? one : other;
        enters = sooner > enters ? sooner : enters;
        leaves = later < leaves ? later : leaves;
    }
    return enters <= leaves * (1 + 1e-12);
}

// Either side is hit. Edges are widened by rounding, so that no ray slips between two triangles.
PORTABLE ray_hit ray_on_triangle(triangle corners, vec3 origin, vec3 direction) {
    vec3 to_b = vec3_sub(corners.b, corners.a), to_c = vec3_sub(corners.c, corners.a);
    vec3 normal = vec3_cross(to_b, to_c), start = vec3_sub(origin, corners.a), across = vec3_cross(start, direction);
    double climb = vec3_dot(normal, direction);
    if (climb == 0)
        return ray_miss();
    double share_of_b = -vec3_dot(across, to_c) / climb, share_of_c = vec3_dot(across, to_b) / climb;
    double distance = -vec3_dot(normal, start) / climb, slack = 1e-9;
    if (share_of_b < -slack || share_of_c < -slack || share_of_b + share_of_c > 1 + slack || distance < 0)
        return ray_miss();
    return ray_hit_of(vec3_scale(normal, (climb < 0 ? 1 : -1) / vec3_length(normal)), distance);
}

// `tops_only` passes over whatever is met from below.
PORTABLE ray_hit ray_on_mesh(const figure_data *data, GLOBAL const figure *mesh, vec3 origin, vec3 direction,
                             double range, bool tops_only) {
    ray_hit first = ray_miss();
    vec3 inverse = vec3_of(1 / direction.x, 1 / direction.y, 1 / direction.z);
    for (u32 at = 0; at < mesh->node_count;) {
        GLOBAL const tree_node *node = data->nodes + mesh->first_node + at;
        bool is_met = ray_meets_node(node, origin, inverse, range);
        at = is_met ? at + 1 : node->skip;
        for (u32 i = 0; is_met && i < node->count; i++) {
            ray_hit hit = ray_on_triangle(data->triangles[mesh->first_triangle + node->first + i], origin, direction);
            if (hit.distance <= range && hit.distance < first.distance && !(tops_only && hit.normal.z < 0)) {
                first = hit;
                range = hit.distance;
            }
        }
    }
    return first;
}

// The height field's surface straight above a point, with the normal facing down; a miss if the point is not buried.
PORTABLE ray_hit ground_above(const figure_data *data, GLOBAL const figure *ground, vec3 point) {
    return ray_on_mesh(data, ground, point, vec3_of(0, 0, 1), INFINITY, false);
}

// The first crossing of the surface from the free side (either side of a shell) within `range`. A ray that starts
// within a solid does not hit that solid. `direction` is a unit vector.
PORTABLE ray_hit figure_cast_ray(const figure_data *data, GLOBAL const figure *target, vec3 origin, vec3 direction,
                                 double range) {
    solid form = target->solid;
    if (form.kind == SOLID_MESH && form.mesh_use != MESH_CONVEX) {
        bool is_ground = form.mesh_use == MESH_GROUND;
        double depth = is_ground ? ground_above(data, target, origin).distance : 0;
        return depth > 0 && isfinite(depth) ? ray_miss()
                                            : ray_on_mesh(data, target, origin, direction, range, is_ground);
    }
    // Starting level with the figure keeps the digits of a ray that comes from afar.
    double skipped = form.kind == SOLID_PLANE ? 0 : vec3_dot(vec3_sub(target->centre, origin), direction);
    vec3 start = vec3_add_scaled(origin, direction, skipped);
    ray_span span =
        form.kind == SOLID_MESH ? span_in_hull(data, target, start, direction) : span_in_solid(form, start, direction);
    bool takes_entry = span.enters.distance + skipped >= 0, takes_exit = span.leaves.distance + skipped >= 0;
    if (form.is_open) {
        takes_entry &= fabs(start.z + span.enters.distance * direction.z) <= form.size.z;
        takes_exit &= !takes_entry && fabs(start.z + span.leaves.distance * direction.z) <= form.size.z;
    } else {
        takes_exit &= form.is_inside && !takes_entry;
        takes_entry &= !form.is_inside;
    }
    ray_hit hit = takes_entry ? span.enters : ray_hit_of(vec3_scale(span.leaves.normal, -1), span.leaves.distance);
    hit.distance += skipped;
    bool is_hit = span.enters.distance <= span.leaves.distance && (takes_entry || takes_exit);
    return is_hit && hit.distance <= range && isfinite(hit.distance) ? hit : ray_miss();
}
