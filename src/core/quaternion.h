// Rotations as unit quaternions, for host code and kernels.
#pragma once

#include "core/vector.h"

typedef struct quaternion {
    double w;
    vec3 axis; // times the sine of half the angle
} quaternion;

PORTABLE quaternion quaternion_of(double w, vec3 axis) {
    quaternion q = {w, axis};
    return q;
}

PORTABLE quaternion quaternion_identity(void) {
    return quaternion_of(1, vec3_of(0, 0, 0));
}

PORTABLE quaternion quaternion_load(GLOBAL const double *wxyz) {
    return quaternion_of(wxyz[0], vec3_load(wxyz + 1));
}

PORTABLE void quaternion_store(GLOBAL double *wxyz, quaternion q) {
    wxyz[0] = q.w;
    vec3_store(wxyz + 1, q.axis);
}

PORTABLE double quaternion_length(quaternion q) {
    return sqrt(q.w * q.w + vec3_dot(q.axis, q.axis));
}

PORTABLE quaternion quaternion_normalised(quaternion q) {
    double factor = 1 / quaternion_length(q);
    return quaternion_of(q.w * factor, vec3_scale(q.axis, factor));
}

PORTABLE quaternion quaternion_inverse(quaternion q) {
    return quaternion_of(q.w, vec3_scale(q.axis, -1));
}

// Turns by `first`, and then by `second`.
PORTABLE quaternion quaternion_product(quaternion second, quaternion first) {
    vec3 mixed = vec3_add_scaled(vec3_scale(first.axis, second.w), second.axis, first.w);
    return quaternion_of(second.w * first.w - vec3_dot(second.axis, first.axis),
                         vec3_add(mixed, vec3_cross(second.axis, first.axis)));
}

PORTABLE vec3 quaternion_turn(quaternion q, vec3 v) {
    vec3 twice_across = vec3_scale(vec3_cross(q.axis, v), 2);
    return vec3_add(vec3_add_scaled(v, twice_across, q.w), vec3_cross(q.axis, twice_across));
}

PORTABLE vec3 quaternion_turn_back(quaternion q, vec3 v) {
    return quaternion_turn(quaternion_inverse(q), v);
}

// About `rotation`, by its length.
PORTABLE quaternion quaternion_from_rotation(vec3 rotation) {
    double angle = vec3_length(rotation);
    return quaternion_of(cos(angle / 2), vec3_scale(rotation, angle > 0 ? sin(angle / 2) / angle : 0));
}

// The shorter way round.
PORTABLE vec3 quaternion_to_rotation(quaternion q) {
    double sine = vec3_length(q.axis), angle = 2 * atan2(sine, fabs(q.w));
    return vec3_scale(q.axis, sine > 0 ? (q.w < 0 ? -angle : angle) / sine : 0);
}
