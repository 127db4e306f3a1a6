// Moving walls, and adding up what grains do to them.
#pragma once

#include "grains/settings.h"
#include "world/body_motion.h"

PORTABLE vec3 reach_of(quaternion orientation, vec3 half_sides) {
    vec3 reach = vec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++) {
        vec3 side = quaternion_turn(orientation, vec3_of(axis == 0 ? half_sides.x : 0, axis == 1 ? half_sides.y : 0,
                                                         axis == 2 ? half_sides.z : 0));
        reach = vec3_add(reach, vec3_of(fabs(side.x), fabs(side.y), fabs(side.z)));
    }
    return reach;
}

// An item is a collider. `ahead` is 1 within a step, for the next one.
KERNEL(move_colliders, OUT(collider, colliders), IN(body_motion, motions), IN(waypoint, waypoints),
       IN(grain_settings, settings), VALUE(u32, ahead)) {
    GLOBAL collider *own = &colliders[item];
    double time = time_after(settings, halt_pass(halt) + ahead);
    body_motion now = motion_at(motions[own->body], waypoints, time);
    pose placed = pose_then(now.start, own->offset);
    own->pose = placed;
    own->pivot = now.start.position;
    own->velocity = now.velocity, own->spin = now.spin, own->surface_velocity = now.surface_velocity;
    own->centre = vec3_add(placed.position, quaternion_turn(placed.orientation, own->middle));
    own->reach = own->solid.kind == SOLID_PLANE ? own->half_sides : reach_of(placed.orientation, own->half_sides);
    time += 1e-6 * settings->time_step.wide; // so that a whole number of steps is not missed by rounding
    own->is_active = time >= now.active_from && time < now.active_until;
}

// An item is a word of a body's load, whose copies it clears. The halves are summed apart, so nothing overflows.
KERNEL(collect_loads, OUT(u64, loads), OUT(double, results), IN(grain_settings, settings), VALUE(u32, adds_impulse)) {
    i64 high = 0;
    u64 low = 0;
    UNROLL_BY_16
    for (u32 copy = 0; copy < LOAD_COPIES; copy++) {
        u64 place = load_place(item / LOAD_WORDS, copy, item % LOAD_WORDS), word = loads[place];
        high += (i64)word >> 32, low += word & 0xffffffffU;
        loads[place] = 0;
    }
    double sum = (double)(high + (i64)(low >> 32)) * 0x1p32 + (double)(low & 0xffffffffU);
    double load = sum / (item % LOAD_WORDS < 3 ? settings->per_force : settings->per_torque);
    results[item] = adds_impulse ? results[item] + load * settings->time_step.wide : load;
}
