// Joints that are geared to others. Each gearing acts on up to four bodies, so one thread takes in turn all those that
// are linked by their bodies: a *train*.
#pragma once

#include "rigid/joint_fetch.h"

typedef struct gearing {
    joint_end ends[4];
    mobility masses[4];
    motion pushes[4]; // of a unit impulse
    real error, speed;
} gearing;

// The joint's first coordinate, with its locked rows holding, times `factor`.
PORTABLE void add_geared_joint(const joint_room *room, u32 joint, real factor, u32 first_place, gearing *gear) {
    joint_system system;
    joint_row row = angular_row(real3_all(0), 0);
    if (fetch_joint(room, joint, &system)) {
        real impulses[JOINT_ROWS] = {0, 0, 0, 0, 0, factor};
        eliminate_locked_rows(&system);
        restore_impulses(&system, impulses);
        row = sum_of_rows(&system.all, impulses);
    }
    real4 progress = room->joint_states[joint].progress[0], range = room->terms[joint].ranges[0];
    progress = real4_of(
        real3_of(system.all.rows[row_of_coordinate(0)].value, turns_after(&system.all, 0, progress, range), 0), 0);
    gear->error += factor * coordinate_at(progress, range);
    gear->speed += speed_of_row(row, motion_of_end(system.ends[0]), motion_of_end(system.ends[1]));
    for (u32 side = 0; side < 2; side++) {
        gear->ends[first_place + side] = system.ends[side], gear->masses[first_place + side] = system.masses[side];
        gear->pushes[first_place + side] = push_of_row(row, side);
    }
}

PORTABLE void solve_gearing(const joint_room *room, u32 follower) {
    u32 leader = room->links[follower].leader;
    real multiplier = room->terms[follower].anchors[0].w, h = (real)room->substep, yield = 0;
    gearing gear;
    gear.error = -room->terms[follower].anchors[1].w, gear.speed = 0;
    for (u32 place = 0; place < 4; place += 2)
        add_geared_joint(room, place ? leader : follower, place ? -multiplier : 1, place, &gear);
    for (u32 i = 0; i < 16; i++)
        if (gear.ends[i / 4].stride == gear.ends[i % 4].stride)
            yield += motion_dot(gear.pushes[i / 4], response_to(gear.masses[i % 4], gear.pushes[i % 4]));
    if (!(yield > 0))
        return;
    softness soft = softness_if(room->pass == PASS_PUSH, JOINT_SOFTNESS);
    real before = room->joint_states[follower].row_forces[0].w * h, impulse = before, change = before;
    if (room->pass != PASS_WARM) {
        change = -soft.firmness * (gear.speed + soft.rate / h * gear.error) / yield - soft.leak * impulse;
        impulse += change;
    }
    room->joint_states[follower].row_forces[0].w = impulse / h;
    for (u32 i = 0; i < 4; i++) {
        joint_end end = gear.ends[i];
        push_body(end, gear.masses[i], motion_of_end(end), motion_add_scaled(motion_zero(), gear.pushes[i], change));
        if (room->is_last_push || room->pass == PASS_RELAX)
            rebase_body(room, end, gear.masses[i],
                        motion_add_scaled(motion_zero(), gear.pushes[i], room->is_last_push ? impulse : before));
    }
    if (room->pass == PASS_RELAX) {
        room->joint_states[follower].efforts.x += impulse / (h * (real)room->substeps);
        room->joint_states[leader].efforts.x -= multiplier * impulse / (h * (real)room->substeps);
    }
}

// An item is a train.
COSTLY_KERNEL(rigid_solve_gears, 16, JOINT_PARAMETERS, IN(u32, followers), IN(u32, train_starts)) {
    const joint_room room = {EACH(LISTED, JOINT_PARAMETERS)};
    for (u32 place = train_starts[item]; place < train_starts[item + 1]; place++)
        solve_gearing(&room, followers[place]);
}
