// A joint's rows are solved as one block. Eliminating the locked ones leaves each free coordinate with the inertia
// that it really has, such as a weight's at the end of a long arm.
#pragma once

#include "device/num.h"
#include "rigid/joint_rows.h"
#include "rigid/shapes.h"
#include "rigid/softness.h"

#define JOINT_PARAMETERS                                                                                       \
    IN(joint_link, links), IN(joint_terms, terms), OUT(joint_state, joint_states), IN(rigid_state, states),    \
        IN(attitude, attitudes), IN(real4, turns), OUT(stride, strides), OUT(motion, bases), VALUE(u32, pass), \
        VALUE(double, substep), VALUE(u32, substeps), VALUE(u32, is_last_push)

typedef struct joint_room {
    EACH(MEMBER, JOINT_PARAMETERS)
} joint_room;

// Rounding could otherwise leave a pivot at zero or below.
#define PIVOT_SPARE (REAL_IS_DOUBLE ? (real)1e-14F : (real)1e-6F)

// Where one of a joint's bodies is held during a step.
typedef struct joint_end {
    BODY_SPACE stride *stride;
    BODY_SPACE const attitude *attitude;
    BODY_SPACE const real4 *turn;
    BODY_SPACE motion *base;
} joint_end;

// All of it follows from the bodies' poses, and none from their motion.
typedef struct joint_system {
    joint_rows all;
    joint_end ends[2];
    mobility masses[2];
    // Below the diagonal, the multiples of locked rows that were taken from each; on it and between free rows, what is
    // left of J M^-1 J^T.
    real matrix[JOINT_ROWS][JOINT_ROWS];
    real gains[JOINT_ROWS]; // one over that diagonal
} joint_system;

PORTABLE u32 body_of_link(joint_link link, u32 side) {
    return link.bodies[side] & ~WALL_MARK;
}

// From the first body's centre to the second's, when the step began.
PORTABLE real3 span_of_link(GLOBAL const rigid_state *states, joint_link link) {
    vec3 between = vec3_sub(states[body_of_link(link, 1)].position, states[body_of_link(link, 0)].position);
    return real3_narrow(vec3_add(between, link.fixed_arm));
}

// The system already has its ends. Says whether either can move.
PORTABLE bool place_joint(u32 type, JOINT_SPACE const joint_terms *terms, real3 span, joint_system *system) {
    real4 orientations[2];
    real3 shifts[2];
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        joint_end end = system->ends[side];
        orientations[side] = rotation_product(*end.turn, end.attitude->start);
        shifts[side] = real4_xyz(end.stride->shift);
        system->masses[side] =
            mobility_of(end.stride->velocity.w, real4_xyz(end.attitude->inverse_moments), orientations[side]);
    }
    joint_pose now =
        pose_of_joint(terms, orientations[0], orientations[1], real3_add(span, real3_sub(shifts[1], shifts[0])));
    rows_of_joint(type, &now, &system->all);
    return system->masses[0].diagonal.w + system->masses[1].diagonal.w > 0;
}

PORTABLE motion motion_of_end(joint_end end) {
    return motion_of(real4_xyz(end.stride->velocity), real4_xyz(end.stride->spin));
}

// An absent row is all zeros and has no gain, so it passes for a locked one, which saves asking.
PORTABLE bool is_eliminated(const joint_system *system, u32 row) {
    return row < JOINT_ROWS - COORDINATES || system->all.locked >> row & 1;
}

PORTABLE mobility mobility_sum(mobility a, mobility b) {
    mobility sum = {real4_of(real3_add(real4_xyz(a.diagonal), real4_xyz(b.diagonal)), a.diagonal.w + b.diagonal.w),
                    real4_of(real3_add(real4_xyz(a.across), real4_xyz(b.across)), 0)};
    return sum;
}

// A hinge's last three rows only turn, so they see no more of any row than the relative spin that it gives.
PORTABLE void fill_matrix(joint_system *system) {
    const joint_row *rows = system->all.rows;
    mobility both = mobility_sum(system->masses[0], system->masses[1]);
    real3 spins[JOINT_ROWS];
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++) {
        if (system->all.is_hinge && i >= 3) {
            spins[i] = turn_by(both, rows[i].second);
            UNROLL
            for (u32 j = 0; j <= i; j++)
                system->matrix[i][j] = real3_dot(rows[i].second, spins[j]);
            continue;
        }
        real3 first = turn_by(system->masses[0], rows[i].first), second = turn_by(system->masses[1], rows[i].second);
        spins[i] = real3_add(first, second);
        UNROLL
        for (u32 j = 0; j <= i; j++)
            system->matrix[i][j] = both.diagonal.w * real3_dot(rows[i].along, rows[j].along) +
                                   real3_dot(first, rows[j].first) + real3_dot(second, rows[j].second);
    }
}

PORTABLE void eliminate_locked_rows(joint_system *system) {
    fill_matrix(system);
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++)
        system->matrix[i][i] *= 1 + PIVOT_SPARE;
    UNROLL
    for (u32 pivot = 0; pivot < JOINT_ROWS; pivot++) {
        real yield = system->matrix[pivot][pivot];
        real gain = system->gains[pivot] = yield == 0 ? 0 : num_quotient((real)1, yield);
        if (!is_eliminated(system, pivot))
            continue;
        UNROLL
        for (u32 i = JOINT_ROWS - 1; i > pivot; i--) {
            real multiple = system->matrix[i][pivot] * gain;
            UNROLL
            for (u32 j = pivot + 1; j <= i; j++)
                system->matrix[i][j] -= multiple * system->matrix[j][pivot];
            system->matrix[i][pivot] = multiple;
        }
    }
}

// From speeds of the rows to those of the rows after elimination.
PORTABLE void reduce_speeds(const joint_system *system, real *speeds) {
    UNROLL
    for (u32 i = 1; i < JOINT_ROWS; i++) {
        UNROLL
        for (u32 pivot = 0; pivot < i; pivot++)
            speeds[i] -= is_eliminated(system, pivot) ? system->matrix[i][pivot] * speeds[pivot] : 0;
    }
}

// From impulses along the rows after elimination to those along the rows themselves.
PORTABLE void restore_impulses(const joint_system *system, real *impulses) {
    UNROLL
    for (u32 back = 2; back <= JOINT_ROWS; back++) {
        u32 pivot = JOINT_ROWS - back;
        UNROLL
        for (u32 i = pivot + 1; i < JOINT_ROWS; i++)
            impulses[pivot] -= is_eliminated(system, pivot) ? system->matrix[i][pivot] * impulses[i] : 0;
    }
}

PORTABLE motion push_of_row(joint_row row, u32 side) {
    return side ? motion_of(row.along, row.second) : motion_of(real3_scale(row.along, -1), real3_scale(row.first, -1));
}

PORTABLE void push_body(joint_end end, mobility mass, motion before, motion push) {
    if (!(mass.diagonal.w > 0))
        return;
    motion after = motion_add_scaled(before, response_to(mass, push), 1);
    BODY_SPACE stride *own = end.stride;
    own->velocity = real4_of(real4_xyz(after.linear), mass.diagonal.w);
    own->spin.x = after.angular.x, own->spin.y = after.angular.y, own->spin.z = after.angular.z;
}

// A joint's rows turn when the bodies move. So what it has done along the old rows is taken out of the next warm start
// after the last push, and the same impulses along the new ones are put in before relaxing.
PORTABLE void rebase_body(const joint_room *room, joint_end end, mobility mass, motion whole) {
    if (mass.diagonal.w > 0)
        *end.base = motion_add_scaled(*end.base, response_to(mass, whole), room->is_last_push ? 1 : -1);
}
