// Looking ahead to the middle of an interval, and changing over from one interval's pulls to the next's.
#pragma once

#include "grains/rows.h"
#include "gravity/solid_pull.h"
#include "rigid/bodies.h"

typedef struct held_timing {
    double lead, body_lead;       // how far to look ahead
    double overrun, body_overrun; // how long the old pull has acted within the new interval
} held_timing;

BUFFER_ELEMENT(held_timing)

// An item is a row. A grain's shows its stored velocity.
KERNEL(look_ahead, IN(held_timing, timing), IN(vec3, positions), OUT(vec3, velocities), IN(vec3, old_pulls), FORMS,
       OUT(vec3, ahead)) {
    if (timing->overrun != 0 && !IS_GRAIN(item))
        velocities[item] = vec3_add_scaled(velocities[item], old_pulls[item], -timing->overrun);
    ahead[item] = vec3_add_scaled(positions[item], velocities[item], timing->lead);
}

KERNEL(take_up_pulls, IN(held_timing, timing), OUT(vec3, velocities), IN(vec3, pulls), FORMS) {
    if (timing->overrun != 0 && !IS_GRAIN(item))
        velocities[item] = vec3_add_scaled(velocities[item], pulls[item], timing->overrun);
}

// An item is an attractor, and `numbers` gives its body. Walls are placed by the host.
#define ATTRACTOR_PARAMETERS IN(u32, numbers), IN(rigid_body, bodies), OUT(rigid_state, states)

PORTABLE void kick_attractor(GLOBAL const rigid_body *body, GLOBAL rigid_state *state, solid_pull pull, double time) {
    state->velocity = vec3_add_scaled(state->velocity, pull.acceleration, time);
    state->spin = vec3_add_scaled(state->spin, spin_from_momentum(body->moments, state->orientation, pull.torque),
                                  time * body->mass);
}

KERNEL(place_attractors, ATTRACTOR_PARAMETERS, OUT(solid_place, places)) {
    u32 body = numbers[item];
    if (bodies[body].traits & BODY_IS_DYNAMIC)
        places[item].pose.position = states[body].position, places[item].pose.orientation = states[body].orientation;
}

KERNEL(look_bodies_ahead, ATTRACTOR_PARAMETERS, IN(held_timing, timing), IN(solid_pull, held),
       OUT(solid_place, places)) {
    u32 body = numbers[item];
    if (!(bodies[body].traits & BODY_IS_DYNAMIC))
        return;
    if (timing->body_overrun != 0)
        kick_attractor(bodies + body, states + body, held[body], -timing->body_overrun);
    rigid_state state = states[body];
    pose ahead = {
        vec3_add_scaled(state.position, state.velocity, timing->body_lead),
        quaternion_product(quaternion_from_rotation(vec3_scale(state.spin, timing->body_lead)), state.orientation)};
    places[item].pose = ahead;
}

KERNEL(take_up_body_pulls, ATTRACTOR_PARAMETERS, IN(held_timing, timing), IN(solid_pull, pulls),
       OUT(solid_pull, held)) {
    u32 body = numbers[item];
    if (!(bodies[body].traits & BODY_IS_DYNAMIC))
        return;
    held[body] = pulls[item];
    if (timing->body_overrun != 0)
        kick_attractor(bodies + body, states + body, pulls[item], timing->body_overrun);
}
