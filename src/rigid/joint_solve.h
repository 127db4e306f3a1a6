// One pass over a joint. Only `solve_joint` and `rebase_ends` touch its bodies, and so have to wait for other joints.
#pragma once

#include "rigid/joint_drive.h"
#include "rigid/joint_system.h"

PORTABLE real4 real4_scale(real4 quad, real factor) {
    return real4_of(real3_scale(real4_xyz(quad), factor), quad.w * factor);
}

PORTABLE real real4_total(real4 quad) {
    return (quad.x + quad.y) + (quad.z + quad.w);
}

PORTABLE real rate_of(const joint_room *room) {
    return num_quotient((real)1, (real)room->substep);
}

typedef struct joint_work {
    real impulses[JOINT_ROWS];
    real at_rest[JOINT_ROWS], firmness; // the changes of the locked rows' impulses after elimination, at no speed
    drive_law laws[COORDINATES];
} joint_work;

PORTABLE bool is_driven(const joint_system *system, u32 coordinate) {
    return system->all.driven >> row_of_coordinate(coordinate) & 1;
}

PORTABLE void begin_locked_rows(const joint_room *room, const joint_system *system, real rod_length, joint_work *work) {
    bool is_pushing = room->pass == PASS_PUSH;
    softness soft = softness_if(is_pushing, JOINT_SOFTNESS);
    real errors[JOINT_ROWS], urgency = soft.firmness * soft.rate * rate_of(room);
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++)
        errors[i] = system->all.rows[i].value - (i + 1 == JOINT_ROWS ? rod_length : 0);
    reduce_speeds(system, errors);
    UNROLL
    for (u32 row = 0; row < JOINT_ROWS; row++) {
        real own = work->impulses[row];
        UNROLL
        for (u32 i = row + 1; i < JOINT_ROWS; i++)
            own += system->matrix[i][row] * work->impulses[i];
        work->at_rest[row] = is_pushing ? -urgency * errors[row] * system->gains[row] - soft.leak * own : 0;
    }
    work->firmness = soft.firmness;
}

PORTABLE void begin_coordinates(const joint_room *room, const joint_system *system,
                                JOINT_SPACE const joint_terms *terms, JOINT_SPACE joint_state *state,
                                joint_work *work) {
    real h = (real)room->substep;
    UNROLL
    for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++) {
        if (!is_driven(system, coordinate))
            continue;
        u32 row = row_of_coordinate(coordinate);
        real4 start = state->progress[coordinate], range = terms->ranges[coordinate];
        real4 now = start;
        now.x = system->all.rows[row].value, now.y = turns_after(&system->all, coordinate, start, range);
        if (room->pass == PASS_PUSH)
            state->progress[coordinate] = start = now;
        else
            state->progress[coordinate].z += start.w * h;
        drive_scales scales = {system->matrix[row][row], system->gains[row], h, rate_of(room)};
        work->laws[coordinate] = law_of_drive(scales, terms, coordinate, start, coordinate_at(now, range),
                                              room->pass == PASS_PUSH, real4_scale(state->drives[coordinate], h));
    }
}

// A servo's mark is to reach its target by the step's end. Without one, the mark stays with the joint.
PORTABLE void aim_marks(JOINT_SPACE joint_state *state, JOINT_SPACE const joint_terms *terms, real step) {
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

// The locked rows must have been eliminated.
PORTABLE void begin_joint(const joint_room *room, const joint_system *system, u32 type,
                          JOINT_SPACE const joint_terms *terms, JOINT_SPACE joint_state *state, joint_work *work) {
    real h = (real)room->substep;
    real4 low = state->row_forces[0], high = state->row_forces[1];
    const real forces[] = {low.x, low.y, low.z, high.x, high.y, high.z};
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++)
        work->impulses[i] = forces[i] * h;
    UNROLL
    for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++)
        if (is_driven(system, coordinate))
            work->impulses[row_of_coordinate(coordinate)] = real4_total(state->drives[coordinate]) * h;
    if (room->pass == PASS_WARM) {
        state->efforts = state->force = state->torque = real4_of(real3_all(0), 0);
        aim_marks(state, terms, h * (real)room->substeps);
    } else {
        begin_locked_rows(room, system, type == JOINT_ROD ? terms->springs[0].z : 0, work);
        begin_coordinates(room, system, terms, state, work);
    }
}

PORTABLE void find_changes(const joint_room *room, const joint_system *system, JOINT_SPACE joint_state *state,
                           const joint_work *work, const motion *ends, real *changes) {
    real h = (real)room->substep, speeds[JOINT_ROWS];
    speeds_of_rows(&system->all, ends[0], ends[1], speeds);
    reduce_speeds(system, speeds);
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++)
        changes[i] = is_eliminated(system, i) ? work->at_rest[i] - work->firmness * system->gains[i] * speeds[i] : 0;
    UNROLL
    for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++) {
        if (!is_driven(system, coordinate))
            continue;
        u32 row = row_of_coordinate(coordinate);
        real speed = speeds[row] + (coordinate ? system->matrix[row + 1][row] * changes[row + 1] : 0);
        real4 before = real4_scale(state->drives[coordinate], h);
        real4 after = solve_drive(work->laws + coordinate, system->matrix[row][row], system->gains[row], speed, before);
        state->drives[coordinate] = real4_scale(after, rate_of(room));
        changes[row] = real4_total(after) - real4_total(before);
    }
    restore_impulses(system, changes);
}

PORTABLE void solve_joint(const joint_room *room, const joint_system *system, JOINT_SPACE joint_state *state,
                          joint_work *work) {
    const motion ends[] = {motion_of_end(system->ends[0]), motion_of_end(system->ends[1])};
    real changes[JOINT_ROWS];
    if (room->pass != PASS_WARM)
        find_changes(room, system, state, work, ends, changes);
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++)
        if (room->pass == PASS_WARM)
            changes[i] = work->impulses[i];
        else
            work->impulses[i] += changes[i];
    joint_row change = sum_of_rows(&system->all, changes);
    UNROLL
    for (u32 side = 0; side < 2; side++)
        push_body(system->ends[side], system->masses[side], ends[side], push_of_row(change, side));
}

// `whole` is the sum of its rows' impulses; see rebase_body.
PORTABLE void rebase_ends(const joint_room *room, const joint_system *system, joint_row whole) {
    UNROLL
    for (u32 side = 0; side < 2; side++)
        rebase_body(room, system->ends[side], system->masses[side], push_of_row(whole, side));
}

PORTABLE void add_to_means(JOINT_SPACE joint_state *state, const joint_rows *all, joint_row whole, real share,
                           real rate) {
    real3 torque = real3_sub(whole.second, real3_cross(all->arms[1], whole.along));
    state->force = real4_of(real3_add_scaled(real4_xyz(state->force), whole.along, share * rate), 0);
    state->torque = real4_of(real3_add_scaled(real4_xyz(state->torque), torque, share * rate), 0);
    state->efforts.x += share * real4_total(state->drives[0]), state->efforts.z += share * state->drives[0].y;
    if (all->driven >> row_of_coordinate(1) & 1)
        state->efforts.y += share * real4_total(state->drives[1]), state->efforts.w += share * state->drives[1].y;
}

PORTABLE void end_joint(const joint_room *room, const joint_system *system, JOINT_SPACE joint_state *state,
                        const joint_work *work, joint_row whole) {
    real rate = rate_of(room);
    const real *impulses = work->impulses;
    state->row_forces[0] =
        real4_of(real3_scale(real3_of(impulses[0], impulses[1], impulses[2]), rate), state->row_forces[0].w);
    state->row_forces[1] = real4_of(real3_scale(real3_of(impulses[3], impulses[4], impulses[5]), rate), 0);
    if (room->pass == PASS_RELAX)
        add_to_means(state, &system->all, whole, num_quotient((real)1, (real)room->substeps), rate);
}
