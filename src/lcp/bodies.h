// Bodies as a constraint solver sees them.
#pragma once

#include "device/kernel.h"

// A velocity and a spin, or a force and a torque. The fourth reals are padding.
typedef struct motion {
    real4 linear, angular;
} motion;

typedef struct mobility {
    real4 diagonal; // of the inverse inertia, then the inverse mass
    real4 across;   // its xy, xz and yz, then 1 if the body can move at all and 0 if not
} mobility;

BUFFER_OF_REALS(motion, 8)
BUFFER_OF_REALS(mobility, 8)

PORTABLE motion motion_of(real3 linear, real3 angular) {
    motion both = {real4_of(linear, 0), real4_of(angular, 0)};
    return both;
}

PORTABLE motion motion_zero(void) {
    return motion_of(real3_all(0), real3_all(0));
}

PORTABLE motion motion_add_scaled(motion a, motion b, real factor) {
    return motion_of(real3_add_scaled(real4_xyz(a.linear), real4_xyz(b.linear), factor),
                     real3_add_scaled(real4_xyz(a.angular), real4_xyz(b.angular), factor));
}

PORTABLE real motion_dot(motion a, motion b) {
    return real3_dot(real4_xyz(a.linear), real4_xyz(b.linear)) + real3_dot(real4_xyz(a.angular), real4_xyz(b.angular));
}

PORTABLE bool is_finite_motion(motion both) {
    return real3_is_finite(real4_xyz(both.linear)) && real3_is_finite(real4_xyz(both.angular));
}

PORTABLE bool can_move(GLOBAL const mobility *body) {
    return body->across.w > 0;
}

// The change of spin that a torque makes.
PORTABLE real3 turn_by(mobility body, real3 torque) {
    real4 diagonal = body.diagonal, across = body.across;
    return real3_of(real3_dot(real3_of(diagonal.x, across.x, across.y), torque),
                    real3_dot(real3_of(across.x, diagonal.y, across.z), torque),
                    real3_dot(real3_of(across.y, across.z, diagonal.z), torque));
}

// The change of velocity and spin that a push makes.
PORTABLE motion response_to(mobility body, motion push) {
    return motion_of(real3_scale(real4_xyz(push.linear), body.diagonal.w), turn_by(body, real4_xyz(push.angular)));
}
