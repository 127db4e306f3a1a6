// A body in registers while its constraints are solved; with NUM_IS_LANES, a body for each lane.
#pragma once

#include "device/num.h"
#include "lcp/bodies.h"

#if defined(NUM_IS_LANES)
#include "device/cpu/gather_lanes.h"
#endif

typedef struct mover {
    num3 velocity, spin;
    num3 diagonal, across; // as in `mobility`
    num inverse_mass, moves;
} mover;

PORTABLE num3 mover_turn(const mover *body, num3 torque) {
    num3 x = {body->diagonal.x, body->across.x, body->across.y}, y = {body->across.x, body->diagonal.y, body->across.z},
         z = {body->across.y, body->across.z, body->diagonal.z};
    num3 turn = {num3_dot(x, torque), num3_dot(y, torque), num3_dot(z, torque)};
    return turn;
}

PORTABLE void mover_push(mover *body, num3 force, num3 torque, num factor) {
    body->velocity = num3_add_scaled(body->velocity, force, body->inverse_mass * factor);
    body->spin = num3_add_scaled(body->spin, mover_turn(body, torque), factor);
}

PORTABLE num3 mover_velocity_at(const mover *body, num3 arm) {
    return num3_add(body->velocity, num3_cross(body->spin, arm));
}

#if defined(NUM_IS_LANES)

PORTABLE mover mover_load(const mobility *mobilities, const motion *motions, const u32 *bodies) {
    lanes4 diagonal = lanes4_gather_shifted(&mobilities->diagonal, 8, bodies, 0);
    lanes4 across = lanes4_gather_shifted(&mobilities->across, 8, bodies, 0);
    return (mover){lanes4_gather_shifted(&motions->linear, 8, bodies, 0).xyz,
                   lanes4_gather_shifted(&motions->angular, 8, bodies, 0).xyz,
                   diagonal.xyz,
                   across.xyz,
                   diagonal.w,
                   across.w};
}

// Into records of `record_bytes` that begin with a velocity and a spin. Bodies that cannot move are shared between
// threads, and are never written.
PORTABLE void store_moving_lanes(void *records, size_t record_bytes, const u32 *bodies, lanes moves,
                                 const lane_quads *velocities, const lane_quads *spins) {
    u32 moving = lanes_below(lanes_all(0), moves);
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++)
        if (moving >> lane & 1) {
            char *record = (char *)records + bodies[lane] * record_bytes;
            quad velocity = quad_of_lane(velocities, lane), spin = quad_of_lane(spins, lane);
            memcpy(record, &velocity, sizeof velocity);
            memcpy(record + sizeof velocity, &spin, sizeof spin);
        }
}

PORTABLE void mover_store(const mover *body, motion *motions, const u32 *bodies) {
    lane_quads linear = lanes4_split(body->velocity, lanes_all(0)), angular = lanes4_split(body->spin, lanes_all(0));
    store_moving_lanes(motions, sizeof *motions, bodies, body->moves, &linear, &angular);
}

#else

// One of `shares` equal parts of the body.
PORTABLE mover mover_of(mobility body, motion now, real shares) {
    mover part = {real4_xyz(now.linear),
                  real4_xyz(now.angular),
                  real3_scale(real4_xyz(body.diagonal), shares),
                  real3_scale(real4_xyz(body.across), shares),
                  body.diagonal.w * shares,
                  body.across.w};
    return part;
}

// What the part's change since `before` does to the whole body.
PORTABLE motion mover_change(const mover *part, motion before, real shares) {
    return motion_of(real3_scale(real3_sub(part->velocity, real4_xyz(before.linear)), 1 / shares),
                     real3_scale(real3_sub(part->spin, real4_xyz(before.angular)), 1 / shares));
}

PORTABLE mover mover_load(GLOBAL const mobility *mobilities, GLOBAL const motion *motions, GLOBAL const u32 *body) {
    return mover_of(mobilities[*body], motions[*body], 1);
}

PORTABLE void mover_put(const mover *body, GLOBAL motion *own) {
    if (body->moves > 0)
        *own = motion_of(body->velocity, body->spin);
}

PORTABLE void mover_store(const mover *body, GLOBAL motion *motions, GLOBAL const u32 *place) {
    mover_put(body, motions + *place);
}

#endif
