// Rotations in `real`, as quaternions whose vector part is x, y and z.
#pragma once

#include "geometry/figure.h"

PORTABLE real4 rotation_narrow(quaternion q) {
    return real4_of(real3_narrow(q.axis), (real)q.w);
}

PORTABLE quaternion rotation_widen(real4 q) {
    return quaternion_of(q.w, real3_widen(real4_xyz(q)));
}

PORTABLE real4 rotation_inverse(real4 q) {
    return real4_of(real3_scale(real4_xyz(q), -1), q.w);
}

// Turns by `first`, and then by `second`.
PORTABLE real4 rotation_product(real4 second, real4 first) {
    real3 a = real4_xyz(second), b = real4_xyz(first);
    return real4_of(real3_add_scaled(real3_add_scaled(real3_cross(a, b), b, second.w), a, first.w),
                    second.w * first.w - real3_dot(a, b));
}

PORTABLE real3 rotation_turn(real4 q, real3 v) {
    real3 twice_across = real3_scale(real3_cross(real4_xyz(q), v), 2);
    return real3_add(real3_add_scaled(v, twice_across, q.w), real3_cross(real4_xyz(q), twice_across));
}

PORTABLE real3 rotation_turn_back(real4 q, real3 v) {
    return rotation_turn(rotation_inverse(q), v);
}

// Where it takes each axis. They are the quicker way to turn more than two vectors.
typedef struct turned_axes {
    real3 x, y, z;
} turned_axes;

PORTABLE turned_axes rotation_axes(real4 q) {
    real3 twice = real3_scale(real4_xyz(q), 2), skew = real3_scale(twice, q.w);
    real xx = twice.x * q.x, yy = twice.y * q.y, zz = twice.z * q.z;
    real xy = twice.x * q.y, xz = twice.x * q.z, yz = twice.y * q.z;
    turned_axes axes = {{1 - (yy + zz), xy + skew.z, xz - skew.y},
                        {xy - skew.z, 1 - (xx + zz), yz + skew.x},
                        {xz + skew.y, yz - skew.x, 1 - (xx + yy)}};
    return axes;
}

PORTABLE real3 parts_along(turned_axes axes, real3 v) {
    return real3_of(real3_dot(axes.x, v), real3_dot(axes.y, v), real3_dot(axes.z, v));
}

PORTABLE real3 sum_along(turned_axes axes, real3 parts) {
    return real3_add_scaled(real3_add_scaled(real3_scale(axes.x, parts.x), axes.y, parts.y), axes.z, parts.z);
}

PORTABLE real4 rotation_normalised(real4 q) {
    real factor = real_rsqrt(real3_square_plus(real4_xyz(q), q.w * q.w));
    return real4_of(real3_scale(real4_xyz(q), factor), q.w * factor);
}

// About `angles`, by its length to within a part in length^4 / 200, and never by more than half a turn.
PORTABLE real4 rotation_by(real3 angles) {
    return rotation_normalised(
        real4_of(real3_scale(angles, (real)0.5F + real3_dot(angles, angles) * (1 / (real)24)), 1));
}

// A tensor that is diagonal in the turned axes, times a vector.
PORTABLE real3 tensor_times(real4 axes, real3 diagonal, real3 v) {
    turned_axes turned = rotation_axes(axes);
    return sum_along(turned, real3_times(diagonal, parts_along(turned, v)));
}
