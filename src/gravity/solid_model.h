// How a rigid body's mass is spread, for its gravity. A model has unit mass, and its centre is at the origin.
#pragma once

#include "geometry/collider.h"
#include "gravity/solid_fields.h"

typedef struct solid_ellipsoid {
    struct pose pose;
    vec3 semi_axes;
    double mass; // negative where it takes back what another part adds
} solid_ellipsoid;

enum { GRID_SIDE = 3, GRID_POINTS = GRID_SIDE * GRID_SIDE * GRID_SIDE };

typedef struct solid_model {
    double reach; // of all its mass
    u32 first_face, face_count, first_ellipsoid, ellipsoid_count;
    u32 is_ball, unused;
    phasor moments[SOLID_MOMENTS]; // with the reach as the unit of length

    // Point masses that stand for it in another's field. Sixths at plus and minus each of `spokes` have its inertia.
    // Those of a grid have its moments up to the square of each coordinate, and for a box are Gauss's rule.
    vec3 spokes[3];
    vec3 grid_middle, grid_spacing;
    double grid_masses[GRID_POINTS];
} solid_model;

BUFFER_ELEMENT(solid_ellipsoid)
BUFFER_ELEMENT(solid_model)

#define MODEL_PARAMETERS IN(solid_model, models), IN(solid_face, faces), IN(solid_ellipsoid, ellipsoids)

// Beyond this many reaches the moments serve, and are good to 1e-5 of the pull.
#define FAR_REACHES 4

// A field as a point mass's plus a rest, since a distant body's torque would be lost in the rounding of their sum.
typedef struct split_field {
    field_value whole;
    vec3 rest;
} split_field;

// The least degree that leaves out under 1e-7.
PORTABLE i32 degree_needed(double reach_by_distance) {
    i32 degree = 2;
    double left_out = reach_by_distance * reach_by_distance * reach_by_distance;
    for (; degree < SOLID_DEGREE && left_out > 1e-7; degree++)
        left_out *= reach_by_distance;
    return degree;
}

// The fields of its `slice_count` slices add up to the model's. They share out the faces, and the first has all else.
PORTABLE split_field model_field(GLOBAL const solid_model *model, GLOBAL const solid_face *faces,
                                 GLOBAL const solid_ellipsoid *ellipsoids, u32 slice, u32 slice_count, vec3 place) {
    split_field found = {{vec3_of(0, 0, 0), 0}, vec3_of(0, 0, 0)};
    double reach = model->reach, distance = vec3_length(place);
    if (model->is_ball || distance > FAR_REACHES * reach) {
        if (slice)
            return found;
        found.whole = ball_field(reach, place);
        if (model->is_ball)
            return found;
        field_value rest =
            harmonic_field(model->moments, degree_needed(reach / distance), vec3_scale(place, 1 / reach));
        found.rest = vec3_scale(rest.acceleration, 1 / (reach * reach));
        found.whole.acceleration = vec3_add(found.whole.acceleration, found.rest);
        found.whole.potential += rest.potential / reach;
        return found;
    }
    for (u32 i = slice; i < model->face_count; i += slice_count)
        found.whole = field_sum(found.whole, face_field(faces + model->first_face + i, place), 1);
    for (u32 i = 0; i < model->ellipsoid_count && slice == 0; i++) {
        solid_ellipsoid own = ellipsoids[model->first_ellipsoid + i];
        field_value value = ellipsoid_field(
            own.semi_axes, quaternion_turn_back(own.pose.orientation, vec3_sub(place, own.pose.position)));
        value.acceleration = quaternion_turn(own.pose.orientation, value.acceleration);
        found.whole = field_sum(found.whole, value, own.mass);
    }
    found.rest = found.whole.acceleration;
    return found;
}

// -1, 0 or 1 along each axis.
PORTABLE vec3 grid_steps(u32 point) {
    u32 x = point % GRID_SIDE, y = point / GRID_SIDE % GRID_SIDE, z = point / (GRID_SIDE * GRID_SIDE);
    return vec3_of(x - 1.0, y - 1.0, z - 1.0);
}
