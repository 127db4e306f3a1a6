// Bodies as the rigid solver holds them. A body's axes are its principal ones, from its centre of mass, with the middle
// moment about y. One more body than the world has, the last, stands for the ground.
#pragma once

#include "lcp/bodies.h"
#include "rigid/rotation.h"

// The address spaces in which sub-steps find bodies and joints. A kernel file that holds them nearer sets these first.
#if !defined(BODY_SPACE)
#define BODY_SPACE GLOBAL
#define JOINT_SPACE GLOBAL
#endif

enum {
    BODY_IS_DYNAMIC = 1,
    BODY_IS_DRIVEN = 2,
    BODY_IS_LOPSIDED = 4, // its moments differ
    BODY_IS_JOINTED = 8,
    BODY_HAS_BELT = 16,
    BODY_IS_PRESCRIBED = 32,
    BODY_IS_ADRIFT = 64, // its world has no wall, no joint to the ground and no prescribed motion
};

typedef struct rigid_body {
    vec3 moments;
    double mass;
    vec3 force, torque, surface_velocity;
    double reach; // of its shapes from its centre, and at least its radius of gyration
    u32 world, traits;
    u32 first_exempt, exempt_count;      // the bodies that joints keep it from touching
    vec3 imposed_velocity, imposed_spin; // see prescribed.h
} rigid_body;

typedef struct rigid_state {
    vec3 position;
    quaternion orientation;
    vec3 velocity, spin;
    double stillness; // rises while it is nearly at rest, and it may sleep from 1; a wall's is 1 or 0
    u32 is_asleep, is_absent;
} rigid_state;

// Of its contacts.
typedef struct rigid_load {
    vec3 force, torque, impulse, angular_impulse;
} rigid_load;

// What the world does to a body in this step.
typedef struct outside_pull {
    vec3 acceleration;
    double velocity_kept, spin_kept;
    vec3 torque;
} outside_pull;

// All that a contact needs of a body in a sub-step, in one cache line.
typedef struct stride {
    real4 velocity; // then the inverse mass, which is zero for a wall or a sleeper
    real4 spin;     // then the inverse moment, if it is not lopsided
    real4 shift;    // since the step began; then the least speed of an impact that rebounds
    real4 turn;     // the sum of spin times sub-step; then 1 if it is lopsided
} stride;

// Angular momentum is over the middle moment, which keeps it in range.
typedef struct attitude {
    real4 start;           // the orientation when the step began
    real4 inverse_moments; // zero for a wall or a sleeper
    real4 momentum;
    real4 free_spin; // that follows from the momentum
} attitude;

BUFFER_ELEMENT(rigid_body)
BUFFER_ELEMENT(rigid_state)
BUFFER_ELEMENT(rigid_load)
BUFFER_ELEMENT(outside_pull)
BUFFER_OF_REALS(stride, 16)
BUFFER_OF_REALS(attitude, 16)

// Whether its contacts add up its load. Any other body's is told more cheaply by its change of momentum.
PORTABLE bool gathers_load(u32 traits) {
    return !(traits & BODY_IS_DYNAMIC) || traits & (BODY_IS_JOINTED | BODY_IS_PRESCRIBED);
}

PORTABLE bool is_finite_state(rigid_state state) {
    return vec3_is_finite(state.position) && vec3_is_finite(state.velocity) && vec3_is_finite(state.spin) &&
           isfinite(state.orientation.w);
}

// Shapes' boxes are floats, and one that overflowed would spoil the tree for the worlds beside it.
PORTABLE bool is_beyond_boxes(rigid_state state) {
    return vec3_reach(state.position) > 1e37;
}

PORTABLE vec3 vec3_times(vec3 a, vec3 b) {
    return vec3_of(a.x * b.x, a.y * b.y, a.z * b.z);
}

PORTABLE vec3 angular_momentum_of(vec3 moments, quaternion orientation, vec3 spin) {
    return quaternion_turn(orientation, vec3_times(moments, quaternion_turn_back(orientation, spin)));
}

PORTABLE vec3 spin_from_momentum(vec3 moments, quaternion orientation, vec3 momentum) {
    return angular_momentum_of(vec3_of(1 / moments.x, 1 / moments.y, 1 / moments.z), orientation, momentum);
}

PORTABLE vec3 acceleration_of_body(GLOBAL const rigid_body *body, vec3 pull) {
    if (!(body->traits & BODY_IS_DYNAMIC))
        return vec3_of(0, 0, 0);
    return vec3_add_scaled(pull, body->force, 1 / body->mass);
}

PORTABLE mobility mobility_of(real inverse_mass, real3 inverse_moments, real4 orientation) {
    turned_axes axes = rotation_axes(orientation);
    real3 x = sum_along(axes, real3_times(inverse_moments, real3_of(axes.x.x, axes.y.x, axes.z.x)));
    real3 y = sum_along(axes, real3_times(inverse_moments, real3_of(axes.x.y, axes.y.y, axes.z.y)));
    real3 z = sum_along(axes, real3_times(inverse_moments, real3_of(axes.x.z, axes.y.z, axes.z.z)));
    mobility body = {real4_of(real3_of(x.x, y.y, z.z), inverse_mass),
                     real4_of(real3_of(x.y, x.z, y.z), inverse_mass > 0 ? 1 : 0)};
    return body;
}
