// Rigid sets of spheres. Their members meet other spheres as lone ones do, and the clump gathers what they felt.
#pragma once

#include "grains/rows.h"

// Scaled to the volume of a unit sphere, and measured from the centre of mass.
typedef struct clump_member {
    vec3 centre;
    double radius;
} clump_member;

typedef struct clump_template {
    vec3 inertia[3], inverse_inertia[3]; // rows, per unit mass
    u32 first_member, member_count;
} clump_template;

// By row. Velocity, spin and momentum are those of half a step ago, unless it is fresh.
typedef struct clump_state {
    vec3 position;
    quaternion orientation;
    vec3 velocity, spin;
    vec3 momentum; // angular, per unit mass
    double radius;
    u32 form; // 0 in the rows of other things
    u32 is_gone;
} clump_state;

BUFFER_ELEMENT(clump_member)
BUFFER_ELEMENT(clump_template)
BUFFER_ELEMENT(clump_state)

PORTABLE vec3 times_tensor(GLOBAL const vec3 *tensor, quaternion orientation, vec3 v) {
    vec3 own = quaternion_turn_back(orientation, v);
    return quaternion_turn(orientation,
                           vec3_of(vec3_dot(tensor[0], own), vec3_dot(tensor[1], own), vec3_dot(tensor[2], own)));
}

PORTABLE vec3 momentum_of_spin(GLOBAL const clump_template *shape, double radius, quaternion orientation, vec3 spin) {
    return vec3_scale(times_tensor(shape->inertia, orientation, spin), radius * radius);
}

PORTABLE vec3 spin_of_momentum(GLOBAL const clump_template *shape, double radius, quaternion orientation,
                               vec3 momentum) {
    return vec3_scale(times_tensor(shape->inverse_inertia, orientation, momentum), 1 / (radius * radius));
}

// A clump's spheres are at member_places[member_starts[row]] onwards.
#define CLUMP_PARAMETERS                                                                                        \
    OUT(clump_state, clumps), IN(clump_template, templates), IN(clump_member, members), IN(u32, member_starts), \
        OUT(u32, member_places)
