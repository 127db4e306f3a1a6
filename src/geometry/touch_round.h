// Contacts with closed forms: a sphere with any solid or a plane, and a capsule with a capsule or a plane.
#pragma once

#include "geometry/segments.h"

PORTABLE manifold touch_sphere(GLOBAL const figure *first, GLOBAL const figure *second, placement at, real margin) {
    bool is_first = first->solid.kind == SOLID_SPHERE;
    vec3 x = real3_widen(at.x), y = real3_widen(at.y), z = real3_widen(at.z), centre = at.position;
    if (!is_first)
        centre = vec3_of(-vec3_dot(x, centre), -vec3_dot(y, centre), -vec3_dot(z, centre));
    double radius = is_first ? first->solid.size.x : second->solid.size.x;
    surface_point nearest = solid_nearest(is_first ? second->solid : first->solid, 0, centre);
    real3 normal = real3_narrow(nearest.normal), point = real3_scale(normal, (real)-radius);
    if (!is_first) {
        point = real3_narrow(vec3_add_scaled(centre, nearest.normal, -nearest.distance));
        point = real3_from_axes(at.x, at.y, at.z, point);
        normal = real3_negated(real3_from_axes(at.x, at.y, at.z, normal));
    }
    manifold found = manifold_empty(normal);
    manifold_add(&found, point, (real)(nearest.distance - radius), margin);
    return found;
}

PORTABLE manifold touch_capsule_plane(vec3 size, vec3 normal, placement at, real margin) {
    manifold found = manifold_empty(real3_narrow(normal));
    real gap = (real)(vec3_dot(normal, at.position) - size.x);
    real3 below = real3_scale(found.normal, (real)-size.x), end = real3_scale(at.z, (real)size.z);
    real rise = real3_dot(at.z, found.normal);
    if (rise > -CAPSULE_LYING)
        manifold_add(&found, real3_sub(below, end), gap - real3_dot(end, found.normal), margin);
    if (rise < CAPSULE_LYING)
        manifold_add(&found, real3_add(below, end), gap + real3_dot(end, found.normal), margin);
    return found;
}

PORTABLE manifold touch_capsules(vec3 size, vec3 other_size, placement at, real margin) {
    real radius = (real)size.x, radii = (real)(size.x + other_size.x);
    // Only the part of the second's axis that is level with the first matters.
    double low = fmax(-other_size.z, fmin(other_size.z, at.position.z - size.z));
    double high = fmax(-other_size.z, fmin(other_size.z, at.position.z + size.z));
    segment own = {real3_all(0), at.z, (real)size.z};
    segment other = {real3_narrow(vec3_sub(vec3_of(0, 0, (low + high) / 2), at.position)), real3_of(0, 0, 1),
                     (real)((high - low) / 2)};
    real3 nearest = segment_at(own, segment_place_nearest(own, other)), offset = segment_offset(other, nearest);
    real distance = real3_length(offset);
    real3 across = real3_cross(own.direction, other.direction);
    manifold found = manifold_empty(real3_of(1, 0, 0));
    if (distance > 64 * ROUNDING * (radii + own.half_length))
        found.normal = real3_scale(offset, 1 / distance);
    else if (real3_dot(across, across) > ROUNDING * ROUNDING)
        found.normal = real3_unit(across);
    real3 below = real3_scale(found.normal, -radius);
    real thickness = real_smaller(radius, (real)other_size.x);
    own.middle = below;
    other.middle = real3_add_scaled(other.middle, found.normal, (real)other_size.x);
    manifold_add_shared_ends(&found, own, other, radius, (real)other_size.x, thickness, margin);
    if (distance - radii < manifold_least_gap(&found) - (real)1e-4 * thickness)
        manifold_add(&found, real3_add(nearest, below), distance - radii, margin);
    return found;
}

PORTABLE manifold touch_round(const figure_data *data, GLOBAL const figure *first, GLOBAL const figure *second,
                              placement at, real margin) {
    (void)data;
    if (first->solid.kind == SOLID_SPHERE || second->solid.kind == SOLID_SPHERE)
        return touch_sphere(first, second, at, margin);
    if (second->solid.kind == SOLID_PLANE)
        return touch_capsule_plane(first->solid.size, second->solid.size, at, margin);
    return touch_capsules(first->solid.size, second->solid.size, at, margin);
}
