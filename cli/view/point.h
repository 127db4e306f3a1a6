// Points and directions in space.
#pragma once

#include <math.h>

typedef struct point {
    double x, y, z;
} point;

static inline point point_at(const double *from) {
    return (point){from[0], from[1], from[2]};
}

static inline void point_store(point value, double *to) {
    to[0] = value.x, to[1] = value.y, to[2] = value.z;
}

static inline point plus(point a, double times, point b) {
    return (point){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

static inline point minus(point a, point b) {
    return plus(a, -1, b);
}

static inline point scaled(point a, double times) {
    return plus((point){0}, times, a);
}

static inline double dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_of(point a) {
    return hypot(hypot(a.x, a.y), a.z);
}

static inline point unit(point a) {
    return scaled(a, 1 / length_of(a));
}
