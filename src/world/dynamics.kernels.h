// What the world does to rigid bodies, and what it adds up of them.
#pragma once

#include "gravity/solid_pull.h"
#include "rigid/contact.h"
#include "rigid/tally.h"
#include "world/body_motion.h"
#include "world/outside_forces.h"
#include "world/totals.h"

// By world: what damping leaves of a body's motion in a step.
typedef struct kept_shares {
    double velocity, spin;
} kept_shares;

BUFFER_ELEMENT(kept_shares)

#define BODY_FORCES                                                                                        \
    IN(rigid_body, bodies), IN(rigid_state, states), IN(step_settings, settings), IN(fixed_field, fields), \
        VALUE(u32, field_count)

// Fields are taken part of the way through the step, at the place that makes its sub-steps a leapfrog's drift, kick and
// drift; so an orbit keeps its energy.
KERNEL(pull_bodies, BODY_FORCES, IN(kept_shares, dampings), VALUE(u32, substeps), IN(solid_pull, held),
       VALUE(u32, has_held), OUT(outside_pull, pulls)) {
    u32 world = bodies[item].world;
    double lead = settings[world].time_step * (substeps - 1) / (2 * substeps);
    vec3 place = vec3_add_scaled(states[item].position, states[item].velocity, lead);
    outside_pull pull = {fields_at(fields, field_count, world, settings[world].uniform, place).acceleration,
                         dampings[world].velocity, dampings[world].spin, vec3_of(0, 0, 0)};
    if (has_held) {
        pull.acceleration = vec3_add(pull.acceleration, held[item].acceleration);
        pull.torque = vec3_scale(held[item].torque, bodies[item].mass);
    }
    pulls[item] = pull;
}

// A path's velocity is its mean over the step, so that a corner within the step is not overshot.
PORTABLE rigid_state wall_state(body_motion motion, GLOBAL const waypoint *waypoints, double time, double step) {
    body_motion now = motion_at(motion, waypoints, time);
    if (motion.waypoint_count) {
        pose next = motion_at(motion, waypoints, time + step).start;
        now.velocity = vec3_scale(vec3_sub(next.position, now.start.position), 1 / step);
        quaternion turn = quaternion_product(next.orientation, quaternion_inverse(now.start.orientation));
        now.spin = vec3_scale(quaternion_to_rotation(turn), vec3_reach(turn.axis) > 1e-15 ? 1 / step : 0);
    }
    time += 1e-6 * step; // so that a whole number of steps is not missed by rounding
    bool is_still = vec3_reach(now.velocity) + vec3_reach(now.spin) + vec3_reach(now.surface_velocity) == 0 &&
                    time - step >= now.active_from;
    rigid_state state = {now.start.position,
                         now.start.orientation,
                         now.velocity,
                         now.spin,
                         is_still ? 1.0 : 0.0,
                         0,
                         time < now.active_from || time >= now.active_until};
    return state;
}

enum { CLOCK_EPOCH, CLOCK_STEPS, CLOCK_STEP, CLOCK_WORDS };

KERNEL(place_walls, IN(u32, walls), IN(body_motion, motions), IN(waypoint, waypoints), IN(double, clock),
       OUT(rigid_state, states)) {
    double time = clock[CLOCK_EPOCH] + (clock[CLOCK_STEPS] + halt_pass(halt)) * clock[CLOCK_STEP];
    states[walls[item]] = wall_state(motions[item], waypoints, time, clock[CLOCK_STEP]);
}

KERNEL(wake_bodies, IN(rigid_body, bodies), OUT(rigid_state, states)) {
    if (bodies[item].traits & BODY_IS_DYNAMIC)
        states[item].stillness = 0, states[item].is_asleep = false;
}

// An item is a place among the dynamic bodies in their order by world.
KERNEL(body_terms, IN(u32, order), BODY_FORCES, OUT(double, rows)) {
    GLOBAL const rigid_body *body = bodies + order[item];
    rigid_state state = states[order[item]];
    field_value field = fields_at(fields, field_count, body->world, settings[body->world].uniform, state.position);
    vec3 momentum = vec3_scale(state.velocity, body->mass),
         own = angular_momentum_of(body->moments, state.orientation, state.spin);
    GLOBAL double *row = rows + (u64)item * TOTAL_COLUMNS;
    row[TOTAL_MASS] = body->mass;
    vec3_store(row + TOTAL_MOMENT, vec3_scale(state.position, body->mass));
    vec3_store(row + TOTAL_MOMENTUM, momentum);
    vec3_store(row + TOTAL_ANGULAR_MOMENTUM, vec3_add(vec3_cross(state.position, momentum), own));
    row[TOTAL_KINETIC] = vec3_dot(state.velocity, momentum) / 2, row[TOTAL_ROTATIONAL] = vec3_dot(state.spin, own) / 2;
    row[TOTAL_POTENTIAL] = body->mass * field.potential;
    row[TOTAL_CONTACTS] = row[TOTAL_OVERLAP] = row[TOTAL_OVERLAP_RATIO] = 0;
    row[TOTAL_SPEED] = vec3_length(state.velocity), row[TOTAL_ACCELERATION] = vec3_length(field.acceleration);
}

// By world. The last two are floats.
enum { CONTACT_TOTAL_COUNT, CONTACT_TOTAL_OVERLAP, CONTACT_TOTAL_RATIO, CONTACT_TOTAL_WORDS };

// An item is a kept contact.
KERNEL(body_contact_terms, IN(kept_link, links), IN(contact, kept), IN(motion, loads), IN(shape_label, labels),
       IN(figure, figures), IN(rigid_body, bodies), IN(u32, tally), OUT(u32, totals)) {
    if (item >= tally[TALLY_KEPT] || !links[item].tag)
        return;
    shape_label first = labels[links[item].shapes[0]], second = labels[links[item].shapes[1]];
    real overlap = -deepest_gap(kept + item, tag_points(links[item].tag));
    if (overlap <= 0 && !(real3_dot(real4_xyz(loads[item].linear), real4_xyz(kept[item].normal)) > 0))
        return;
    GLOBAL u32 *own = totals + CONTACT_TOTAL_WORDS * bodies[first.body].world;
    double thickness = fmin(figures[first.figure].thickness, figures[second.figure].thickness);
    atomic_add_u32(own + CONTACT_TOTAL_COUNT, 1);
    atomic_raise_u32(own + CONTACT_TOTAL_OVERLAP, overlap > 0 ? bits_of_float((float)overlap) : 0);
    atomic_raise_u32(own + CONTACT_TOTAL_RATIO, overlap > 0 ? bits_of_float((float)(overlap / thickness)) : 0);
}
