// Vectors, quaternions and the frames of ODE's bodies, in double whatever ODE's own precision.
#pragma once

#include <math.h>
#include <ode/ode.h>

typedef struct vector {
    double x, y, z;
} vector;

static inline vector vector_from(const dReal *values) {
    return (vector){values[0], values[1], values[2]};
}

static inline vector plus(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector minus(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector scaled(vector a, double factor) {
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline vector plus_scaled(vector a, vector b, double factor) {
    return plus(a, scaled(b, factor));
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(vector a) {
    return sqrt(dot(a, a));
}

static inline vector unit(vector a) {
    return scaled(a, 1 / length(a));
}

// The direction across `normal` that ODE picks, on which the corners of its friction pyramid depend.
static inline vector across(vector normal) {
    return unit(fabs(normal.z) > M_SQRT1_2 ? (vector){0, -normal.z, normal.y} : (vector){-normal.y, normal.x, 0});
}

typedef struct matrix {
    vector rows[3];
} matrix;

static inline matrix matrix_from(const dReal *values) {
    return (matrix){{vector_from(values), vector_from(values + 4), vector_from(values + 8)}};
}

static inline vector times(const matrix *m, vector a) {
    return (vector){dot(m->rows[0], a), dot(m->rows[1], a), dot(m->rows[2], a)};
}

static inline vector transpose_times(const matrix *m, vector a) {
    return plus_scaled(plus_scaled(scaled(m->rows[0], a.x), m->rows[1], a.y), m->rows[2], a.z);
}

static inline matrix inverse_transpose(const matrix *m) {
    vector first = cross(m->rows[1], m->rows[2]);
    double factor = 1 / dot(m->rows[0], first);
    return (matrix){{scaled(first, factor), scaled(cross(m->rows[2], m->rows[0]), factor),
                     scaled(cross(m->rows[0], m->rows[1]), factor)}};
}

typedef struct quaternion {
    double real;
    vector imaginary;
} quaternion;

static inline quaternion conjugate(quaternion q) {
    return (quaternion){q.real, scaled(q.imaginary, -1)};
}

static inline quaternion product(quaternion a, quaternion b) {
    return (quaternion){
        a.real * b.real - dot(a.imaginary, b.imaginary),
        plus_scaled(plus_scaled(cross(a.imaginary, b.imaginary), b.imaginary, a.real), a.imaginary, b.real)};
}

// Where ODE keeps a body's pose. The pointers last as long as the body.
typedef struct frame {
    const dReal *position, *rotation, *orientation;
} frame;

// NULL gives the world's own frame.
static inline frame frame_of(dBodyID id) {
    static const dVector3 origin = {0};
    static const dMatrix3 identity = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    static const dQuaternion upright = {1};
    return id ? (frame){dBodyGetPosition(id), dBodyGetRotation(id), dBodyGetQuaternion(id)}
              : (frame){origin, identity, upright};
}

static inline vector to_world(frame from, vector local) {
    matrix rotation = matrix_from(from.rotation);
    return times(&rotation, local);
}

static inline vector to_local(frame to, vector global) {
    matrix rotation = matrix_from(to.rotation);
    return transpose_times(&rotation, global);
}

static inline quaternion orientation_of(frame of) {
    return (quaternion){of.orientation[0], vector_from(of.orientation + 1)};
}

// The second's orientation as the first sees it.
static inline quaternion turn_between(frame first, frame second) {
    return product(conjugate(orientation_of(first)), orientation_of(second));
}
