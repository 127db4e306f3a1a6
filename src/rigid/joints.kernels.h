// A pass over one batch of joints, and reading them between steps.
#pragma once

#include "rigid/joint_drive.h"
#include "rigid/joint_system.h"

PORTABLE real4 real4_scale(real4 quad, real factor) {
    return real4_of(real3_scale(real4_xyz(quad), factor), quad.w * factor);
}

PORTABLE real real4_total(real4 quad) {
    return (quad.x + quad.y) + (quad.z + quad.w);
}

// Gives the changes of the locked rows' impulses after elimination, and leaves `speeds` reduced.
PORTABLE void solve_locked_rows(const joint_system *system, const joint_room *room, real rod_length,
                                const real *impulses, real *speeds, real *changes) {
    softness soft = softness_if(room->pass == PASS_PUSH, JOINT_SOFTNESS);
    real errors[JOINT_ROWS];
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++) {
        speeds[i] = speed_of_row(system->all.rows[i], system->motions[0], system->motions[1]);
        errors[i] = system->all.rows[i].value - (i + 1 == JOINT_ROWS ? rod_length : 0);
    }
    reduce_speeds(system, speeds);
    reduce_speeds(system, errors);
    UNROLL
    for (u32 row = 0; row < JOINT_ROWS; row++) {
        real own = impulses[row];
        UNROLL
        for (u32 i = row + 1; i < JOINT_ROWS; i++)
            own += system->matrix[i][row] * impulses[i];
        real speed = speeds[row] + soft.rate / (real)room->substep * errors[row];
        changes[row] = is_locked(system, row) ? -soft.firmness * speed / system->matrix[row][row] - soft.leak * own : 0;
    }
}

PORTABLE void solve_coordinates(const joint_system *system, const joint_room *room, u32 joint, real *speeds,
                                real *changes) {
    GLOBAL joint_state *state = room->joint_states + joint;
    GLOBAL const joint_terms *terms = room->terms + joint;
    real h = (real)room->substep;
    UNROLL
    for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++) {
        u32 row = row_of_coordinate(coordinate);
        if (!(system->all.driven >> row & 1))
            continue;
        real4 start = state->progress[coordinate], range = terms->ranges[coordinate];
        real4 now = start;
        now.x = system->all.rows[row].value, now.y = turns_after(&system->all, coordinate, start, range);
        if (room->pass == PASS_PUSH)
            state->progress[coordinate] = start = now;
        else
            state->progress[coordinate].z += start.w * h;
        drive_work work = {speeds[row] + (coordinate ? system->matrix[row + 1][row] * changes[row + 1] : 0),
                           system->matrix[row][row], h};
        real4 before = real4_scale(state->drives[coordinate], h);
        real4 after =
            solve_drive(&work, terms, coordinate, start, coordinate_at(now, range), room->pass == PASS_PUSH, before);
        state->drives[coordinate] = real4_scale(after, 1 / h);
        changes[row] = real4_total(after) - real4_total(before);
    }
}

// A servo's mark is to reach its target by the step's end. Without one, the mark stays with the joint.
PORTABLE void aim_marks(GLOBAL joint_state *state, GLOBAL const joint_terms *terms, real step) {
    UNROLL
    for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++) {
        real4 progress = state->progress[coordinate], motor = terms->motors[coordinate];
        if (motor.w != MOTOR_POSITION)
            progress.z = motor.x = coordinate_at(progress, terms->ranges[coordinate]);
        // Rounding may keep it a hair away for ever.
        if (real_abs(motor.x - progress.z) <= 16 * ROUNDING * real_abs(motor.x))
            progress.z = motor.x;
        progress.w = (motor.x - progress.z) / step;
        state->progress[coordinate] = progress;
    }
}

PORTABLE void add_to_means(GLOBAL joint_state *state, const joint_rows *all, joint_row whole, real share, real rate) {
    real3 torque = real3_sub(whole.second, real3_cross(all->second_arm, whole.along));
    state->force = real4_of(real3_add_scaled(real4_xyz(state->force), whole.along, share * rate), 0);
    state->torque = real4_of(real3_add_scaled(real4_xyz(state->torque), torque, share * rate), 0);
    state->efforts.x += share * real4_total(state->drives[0]),
        state->efforts.y += share * real4_total(state->drives[1]);
    state->efforts.z += share * state->drives[0].y, state->efforts.w += share * state->drives[1].y;
}

// An item is a joint of the batch that starts at `first` in `order`.
COSTLY_KERNEL(rigid_solve_joints, 64, JOINT_PARAMETERS, IN(u32, order), VALUE(u32, first)) {
    const joint_room room = {EACH(LISTED, JOINT_PARAMETERS)};
    u32 joint = order[first + item];
    joint_system system;
    if (!fetch_joint(&room, joint, &system))
        return;
    GLOBAL joint_state *state = joint_states + joint;
    real h = (real)substep, rate = 1 / h, speeds[JOINT_ROWS], changes[JOINT_ROWS];
    real4 low = state->row_forces[0], high = state->row_forces[1];
    real impulses[] = {low.x * h, low.y * h, low.z * h, high.x * h, high.y * h, high.z * h};
    UNROLL
    for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++)
        if (system.all.driven >> row_of_coordinate(coordinate) & 1)
            impulses[row_of_coordinate(coordinate)] = real4_total(state->drives[coordinate]) * h;
    if (pass == PASS_WARM) {
        state->efforts = state->force = state->torque = real4_of(real3_all(0), 0);
        aim_marks(state, terms + joint, h * (real)substeps);
    } else {
        eliminate_locked_rows(&system);
        solve_locked_rows(&system, &room, links[joint].type == JOINT_ROD ? terms[joint].springs[0].z : 0, impulses,
                          speeds, changes);
        solve_coordinates(&system, &room, joint, speeds, changes);
        restore_impulses(&system, changes);
    }
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++)
        if (pass == PASS_WARM)
            changes[i] = impulses[i];
        else
            impulses[i] += changes[i];
    state->row_forces[0] = real4_of(real3_scale(real3_of(impulses[0], impulses[1], impulses[2]), rate), low.w);
    state->row_forces[1] = real4_of(real3_scale(real3_of(impulses[3], impulses[4], impulses[5]), rate), 0);
    joint_row change = sum_of_rows(&system.all, changes), whole = sum_of_rows(&system.all, impulses);
    UNROLL
    for (u32 side = 0; side < 2; side++)
        push_body(&room, system.bodies[side], system.masses[side], push_of_row(change, side), push_of_row(whole, side));
    if (pass == PASS_RELAX)
        add_to_means(state, &system.all, whole, 1 / (real)substeps, rate);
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
