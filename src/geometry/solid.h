// Shapes with closed forms, in their own axes, and the nearest points on them. For host code and kernels.
#pragma once

#include "core/vector.h"

// As tumble_shape_kind, whose later kinds are all meshes here.
enum { SOLID_SPHERE, SOLID_BOX, SOLID_CAPSULE, SOLID_CYLINDER, SOLID_CONE, SOLID_PLANE, SOLID_MESH };
enum { MESH_SHELL, MESH_CONVEX, MESH_GROUND };

typedef struct solid {
    // A box: half of each side. A plane: its unit normal. The round kinds: the radius at the bottom, the radius at the
    // top, and half the length.
    vec3 size;
    u32 kind, is_inside, is_open, mesh_use;
} solid;

typedef struct surface_point {
    vec3 normal;     // a unit vector from the surface to the free side
    double distance; // negative within the material
} surface_point;

PORTABLE surface_point surface_point_of(vec3 normal, double distance) {
    surface_point point = {normal, distance};
    return point;
}

PORTABLE surface_point surface_point_reversed(surface_point point) {
    return surface_point_of(vec3_scale(point.normal, -1), -point.distance);
}

// Seen from `offset` away. `fallback` is the normal where that has no direction.
PORTABLE surface_point surface_point_from_offset(vec3 offset, vec3 fallback) {
    double length = vec3_length(offset);
    return surface_point_of(length > 1e-150 ? vec3_scale(offset, 1 / length) : fallback, length);
}

// A container has several, so that a grain in a corner touches each.
PORTABLE u32 solid_face_count(solid shape) {
    if (!shape.is_inside || shape.is_open)
        return 1;
    if (shape.kind == SOLID_CYLINDER || shape.kind == SOLID_CONE)
        return shape.size.x > 0 && shape.size.y > 0 ? 3 : 2;
    return shape.kind == SOLID_BOX ? 6 : 1;
}

PORTABLE surface_point capsule_nearest(vec3 size, vec3 point) {
    vec3 from_axis = vec3_of(point.x, point.y, point.z - fmax(-size.z, fmin(size.z, point.z)));
    surface_point nearest = surface_point_from_offset(from_axis, vec3_of(1, 0, 0));
    return surface_point_of(nearest.normal, nearest.distance - size.x);
}

// The planes -x, +x, -y, +y, -z and +z, facing out.
PORTABLE surface_point box_face(vec3 corner, u32 face, vec3 point) {
    double side = face % 2 ? 1 : -1;
    if (face < 2)
        return surface_point_of(vec3_of(side, 0, 0), side * point.x - corner.x);
    if (face < 4)
        return surface_point_of(vec3_of(0, side, 0), side * point.y - corner.y);
    return surface_point_of(vec3_of(0, 0, side), side * point.z - corner.z);
}

PORTABLE surface_point box_nearest(vec3 corner, vec3 point) {
    vec3 beyond = vec3_of(fabs(point.x) - corner.x, fabs(point.y) - corner.y, fabs(point.z) - corner.z);
    u32 face = beyond.x >= fmax(beyond.y, beyond.z) ? (point.x < 0 ? 0 : 1)
               : beyond.y >= beyond.z               ? (point.y < 0 ? 2 : 3)
                                                    : (point.z < 0 ? 4 : 5);
    surface_point plane = box_face(corner, face, point);
    if (plane.distance <= 0)
        return plane;
    vec3 offset = vec3_of(copysign(fmax(beyond.x, 0.0), point.x), copysign(fmax(beyond.y, 0.0), point.y),
                          copysign(fmax(beyond.z, 0.0), point.z));
    return surface_point_from_offset(offset, plane.normal);
}

// Cones and cylinders are solved in the half-plane through the axis, where a point is (distance from the axis, 0, z).

PORTABLE surface_point cone_side_line(vec3 size, vec3 point) {
    vec3 normal = vec3_of(2 * size.z, 0, size.x - size.y);
    normal = vec3_scale(normal, 1 / vec3_length(normal));
    return surface_point_of(normal, vec3_dot(normal, vec3_sub(point, vec3_of(size.x, 0, -size.z))));
}

PORTABLE surface_point cone_end_line(vec3 size, bool is_top, vec3 point) {
    return box_face(size, is_top ? 5 : 4, point);
}

// From either side of the slanted wall, or from its rim.
PORTABLE surface_point cone_shell_nearest(vec3 size, vec3 point) {
    surface_point line = cone_side_line(size, point);
    double foot_z = point.z - line.distance * line.normal.z;
    if (fabs(foot_z) <= size.z)
        return line.distance < 0 ? surface_point_reversed(line) : line;
    vec3 rim = foot_z > 0 ? vec3_of(size.y, 0, size.z) : vec3_of(size.x, 0, -size.z);
    return surface_point_from_offset(vec3_sub(point, rim), line.normal);
}

PORTABLE surface_point cone_solid_nearest(vec3 size, vec3 point) {
    surface_point side = cone_side_line(size, point), end = cone_end_line(size, point.z > 0, point);
    if (side.distance <= 0 && end.distance <= 0)
        return side.distance > end.distance ? side : end;
    if (end.distance > 0 && point.x <= (point.z > 0 ? size.y : size.x))
        return end;
    return cone_shell_nearest(size, point);
}

// A container's faces are its side, then its bottom and top where they are more than a point.
PORTABLE surface_point cone_nearest(solid shape, u32 face, vec3 point) {
    surface_point from_axis = surface_point_from_offset(vec3_of(point.x, point.y, 0), vec3_of(1, 0, 0)), nearest;
    vec3 flat = vec3_of(from_axis.distance, 0, point.z);
    if (shape.is_open)
        nearest = cone_shell_nearest(shape.size, flat);
    else if (!shape.is_inside)
        nearest = cone_solid_nearest(shape.size, flat);
    else if (face == 0)
        nearest = cone_side_line(shape.size, flat);
    else
        nearest = cone_end_line(shape.size, face == 2 || shape.size.x == 0, flat);
    vec3 normal = vec3_add_scaled(vec3_of(0, 0, nearest.normal.z), from_axis.normal, nearest.normal.x);
    return surface_point_of(normal, nearest.distance);
}

// For every kind but a mesh. A container's faces reach on past their edges, which a point within it cannot tell.
PORTABLE surface_point solid_nearest(solid shape, u32 face, vec3 local_point) {
    surface_point nearest;
    if (shape.kind == SOLID_PLANE)
        nearest = surface_point_of(shape.size, vec3_dot(shape.size, local_point));
    else if (shape.kind == SOLID_BOX)
        nearest = shape.is_inside ? box_face(shape.size, face, local_point) : box_nearest(shape.size, local_point);
    else if (shape.kind == SOLID_CYLINDER || shape.kind == SOLID_CONE)
        nearest = cone_nearest(shape, face, local_point);
    else
        nearest = capsule_nearest(shape.size, local_point);
    return shape.is_inside && !shape.is_open ? surface_point_reversed(nearest) : nearest;
}
