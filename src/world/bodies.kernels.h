// Moving walls, and adding up what grains do to them.
#pragma once

#include "grains/settings.h"
#include "world/body_motion.h"

// An item is a collider. `ahead` is 1 within a step, for the next one.
KERNEL(move_colliders, OUT(collider, colliders), IN(body_motion, motions), IN(waypoint, waypoints),
       IN(grain_settings, settings), VALUE(u32, ahead)) {
    GLOBAL collider *own = &colliders[item];
    if (collider_is_dynamic(own)) {
        own->surface_velocity = motions[own->body].surface_velocity, own->is_active = true;
        return;
    }
    double time = time_after(settings, halt_pass(halt) + ahead);
    body_motion now = motion_at(motions[own->body], waypoints, time);
    collider_place(own, pose_then(now.start, own->offset), now.start.position, now.velocity, now.spin);
    own->surface_velocity = now.surface_velocity;
    time += 1e-6 * settings->time_step.wide; // so that a whole number of steps is not missed by rounding
    own->is_active = time >= now.active_from && time < now.active_until;
}

// An item is a word of a body's load, whose copies it clears. The halves are summed apart, so nothing overflows.
KERNEL(collect_loads, OUT(u64, loads), OUT(double, results), OUT(double, impulses), IN(grain_settings, settings),
       VALUE(u32, adds_impulse)) {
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
    results[item] = load;
    if (adds_impulse)
        impulses[item] += load * settings->time_step.wide;
}
