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
    return rotation_turn(axes, real3_times(diagonal, rotation_turn_back(axes, v)));
}
