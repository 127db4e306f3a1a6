// A pass over one batch of joints, and reading them between steps.
#pragma once

#include "rigid/joint_fetch.h"
#include "rigid/joint_solve.h"

// An item is a joint of the batch that starts at `first` in `order`.
COSTLY_KERNEL(rigid_solve_joints, 64, JOINT_PARAMETERS, IN(u32, order), VALUE(u32, first)) {
    const joint_room room = {EACH(LISTED, JOINT_PARAMETERS)};
    u32 joint = order[first + item];
    joint_system system;
    if (!fetch_joint(&room, joint, &system))
        return;
    eliminate_locked_rows(&system);
    joint_work work = {.firmness = 0};
    begin_joint(&room, &system, links[joint].type, terms + joint, joint_states + joint, &work);
    if (pass == PASS_RELAX)
        rebase_ends(&room, &system, sum_of_rows(&system.all, work.impulses));
    solve_joint(&room, &system, joint_states + joint, &work);
    joint_row whole = sum_of_rows(&system.all, work.impulses);
    if (is_last_push)
        rebase_ends(&room, &system, whole);
    end_joint(&room, &system, joint_states + joint, &work, whole);
}

KERNEL(rigid_read_joints, IN(joint_link, links), IN(joint_terms, terms), IN(joint_state, joint_states),
       IN(rigid_state, states), OUT(joint_reading, readings)) {
    GLOBAL const rigid_state *first = states + (links[item].bodies[0] & ~WALL_MARK);
    GLOBAL const rigid_state *second = states + (links[item].bodies[1] & ~WALL_MARK);
    joint_pose now =
        pose_of_joint(terms + item, rotation_narrow(first->orientation), rotation_narrow(second->orientation),
                      real3_narrow(vec3_add(vec3_sub(second->position, first->position), links[item].fixed_arm)));
    joint_rows all;
    rows_of_joint(links[item].type, &now, &all);
    bool is_rod = links[item].type == JOINT_ROD;
    joint_reading reading = {{0}, {0}, 0};
    UNROLL
    for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++) {
        joint_row row = all.rows[row_of_coordinate(coordinate)];
        if (!((is_rod ? all.locked : all.driven) >> row_of_coordinate(coordinate) & 1))
            continue;
        real4 range = terms[item].ranges[coordinate];
        reading.position[coordinate] =
            (double)row.value + range.w +
            2 * PI * turns_after(&all, coordinate, joint_states[item].progress[coordinate], range);
        reading.speed[coordinate] =
            speed_of_row(row, motion_of(real3_narrow(first->velocity), real3_narrow(first->spin)),
                         motion_of(real3_narrow(second->velocity), real3_narrow(second->spin)));
    }
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++) {
        real error = all.rows[i].value - (is_rod ? terms[item].springs[0].z : 0);
        reading.separation += all.locked >> i & 1 ? error * error * real3_dot(all.rows[i].along, all.rows[i].along) : 0;
    }
    reading.separation = sqrt(reading.separation);
    readings[item] = reading;
}
