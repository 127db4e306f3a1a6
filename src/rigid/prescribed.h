// Bodies with some components of their velocity and spin imposed, in the world's axes. A free one is NaN.
#pragma once

#include "rigid/bodies.h"

PORTABLE vec3 with_imposed(vec3 imposed, vec3 own) {
    return vec3_of(isnan(imposed.x) ? own.x : imposed.x, isnan(imposed.y) ? own.y : imposed.y,
                   isnan(imposed.z) ? own.z : imposed.z);
}

PORTABLE bool imposes_any(vec3 imposed) {
    return !isnan(imposed.x) || !isnan(imposed.y) || !isnan(imposed.z);
}

// Torques act about the imposed axes alone, and may turn a lopsided body about the others too. Each axis that is held
// is eliminated from the inverse inertia, so that holding the next leaves it be.
PORTABLE vec3 spin_with_imposed(GLOBAL const rigid_body *body, quaternion orientation, vec3 spin) {
    if (!(body->traits & BODY_IS_LOPSIDED) || !imposes_any(body->imposed_spin))
        return with_imposed(body->imposed_spin, spin);
    vec3 yields[3], ratios = vec3_scale(body->moments, 1 / body->moments.y);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        yields[axis] = spin_from_momentum(ratios, orientation, vec3_of(axis == 0, axis == 1, axis == 2));
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        double wanted = vec3_component(body->imposed_spin, axis);
        if (isnan(wanted))
            continue;
        vec3 response = vec3_scale(yields[axis], 1 / vec3_component(yields[axis], axis));
        spin = vec3_add_scaled(spin, response, wanted - vec3_component(spin, axis));
        UNROLL
        for (int later = axis + 1; later < 3; later++)
            yields[later] = vec3_add_scaled(yields[later], response, -vec3_component(yields[later], axis));
    }
    return with_imposed(body->imposed_spin, spin);
}

PORTABLE rigid_state state_with_imposed(GLOBAL const rigid_body *body, rigid_state state) {
    if (body->traits & BODY_IS_PRESCRIBED) {
        state.velocity = with_imposed(body->imposed_velocity, state.velocity);
        state.spin = spin_with_imposed(body, state.orientation, state.spin);
    }
    return state;
}
