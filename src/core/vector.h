// Vectors of three doubles, for host code and kernels. An array of them is laid out as the public API's x, y, z.
#pragma once

#include "core/portable.h"

#define PI 3.14159265358979323846

typedef struct vec3 {
    double x, y, z;
} vec3;

PORTABLE vec3 vec3_of(double x, double y, double z) {
    vec3 v = {x, y, z};
    return v;
}

PORTABLE vec3 vec3_load(GLOBAL const double *xyz) {
    return vec3_of(xyz[0], xyz[1], xyz[2]);
}

PORTABLE void vec3_store(GLOBAL double *xyz, vec3 v) {
    xyz[0] = v.x;
    xyz[1] = v.y;
    xyz[2] = v.z;
}

PORTABLE double vec3_component(vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

PORTABLE vec3 vec3_add(vec3 a, vec3 b) {
    return vec3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

PORTABLE vec3 vec3_sub(vec3 a, vec3 b) {
    return vec3_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

PORTABLE vec3 vec3_scale(vec3 v, double factor) {
    return vec3_of(v.x * factor, v.y * factor, v.z * factor);
}

PORTABLE vec3 vec3_add_scaled(vec3 a, vec3 b, double factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

PORTABLE double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

PORTABLE vec3 vec3_cross(vec3 a, vec3 b) {
    return vec3_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

PORTABLE double vec3_length(vec3 v) {
    return sqrt(vec3_dot(v, v));
}

// The largest component in size.
PORTABLE double vec3_reach(vec3 v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

PORTABLE bool vec3_is_finite(vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}
