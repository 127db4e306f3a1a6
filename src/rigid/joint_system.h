// A joint's rows are solved as one block. Eliminating the locked ones leaves each free coordinate with the inertia
// that it really has, such as a weight's at the end of a long arm.
#pragma once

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

typedef struct joint_system {
    joint_rows all;
    u32 bodies[2];
    mobility masses[2];
    motion motions[2];
    // Below the diagonal, the multiples of locked rows that were taken from each; on it and between free rows, what is
    // left of J M^-1 J^T.
    real matrix[JOINT_ROWS][JOINT_ROWS];
} joint_system;

// Says whether either body can move.
PORTABLE bool fetch_joint(const joint_room *room, u32 joint, joint_system *system) {
    joint_link link = room->links[joint];
    real4 orientations[2];
    real3 shifts[2];
    UNROLL
    for (u32 side = 0; side < 2; side++) {
        u32 body = system->bodies[side] = link.bodies[side] & ~WALL_MARK;
        stride own = room->strides[body];
        orientations[side] = rotation_product(room->turns[body], room->attitudes[body].start);
        shifts[side] = real4_xyz(own.shift);
        system->masses[side] =
            mobility_of(own.velocity.w, real4_xyz(room->attitudes[body].inverse_moments), orientations[side]);
        system->motions[side] = motion_of(real4_xyz(own.velocity), real4_xyz(own.spin));
    }
    vec3 start = vec3_add(vec3_sub(room->states[system->bodies[1]].position, room->states[system->bodies[0]].position),
                          link.fixed_arm);
    joint_pose now = pose_of_joint(room->terms + joint, orientations[0], orientations[1],
                                   real3_add(real3_narrow(start), real3_sub(shifts[1], shifts[0])));
    rows_of_joint(link.type, &now, &system->all);
    return system->masses[0].diagonal.w + system->masses[1].diagonal.w > 0;
}

PORTABLE bool is_locked(const joint_system *system, u32 row) {
    return system->all.locked >> row & 1;
}

PORTABLE void eliminate_locked_rows(joint_system *system) {
    const joint_row *rows = system->all.rows;
    real inverse_mass = system->masses[0].diagonal.w + system->masses[1].diagonal.w;
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++) {
        real3 first = real4_xyz(response_to(system->masses[0], motion_of(real3_all(0), rows[i].first)).angular);
        real3 second = real4_xyz(response_to(system->masses[1], motion_of(real3_all(0), rows[i].second)).angular);
        UNROLL
        for (u32 j = 0; j <= i; j++)
            system->matrix[i][j] = inverse_mass * real3_dot(rows[i].along, rows[j].along) +
                                   real3_dot(first, rows[j].first) + real3_dot(second, rows[j].second);
        system->matrix[i][i] *= 1 + PIVOT_SPARE;
    }
    UNROLL
    for (u32 pivot = 0; pivot + 1 < JOINT_ROWS; pivot++) {
        if (!is_locked(system, pivot))
            continue;
        real gain = 1 / system->matrix[pivot][pivot];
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
            speeds[i] -= is_locked(system, pivot) ? system->matrix[i][pivot] * speeds[pivot] : 0;
    }
}

// From impulses along the rows after elimination to those along the rows themselves.
PORTABLE void restore_impulses(const joint_system *system, real *impulses) {
    UNROLL
    for (u32 back = 2; back <= JOINT_ROWS; back++) {
        u32 pivot = JOINT_ROWS - back;
        UNROLL
        for (u32 i = pivot + 1; i < JOINT_ROWS; i++)
            impulses[pivot] -= is_locked(system, pivot) ? system->matrix[i][pivot] * impulses[i] : 0;
    }
}

PORTABLE joint_row sum_of_rows(const joint_rows *all, const real *impulses) {
    joint_row sum = angular_row(real3_all(0), 0);
    UNROLL
    for (u32 i = 0; i < JOINT_ROWS; i++) {
        sum.along = real3_add_scaled(sum.along, all->rows[i].along, impulses[i]);
        sum.first = real3_add_scaled(sum.first, all->rows[i].first, impulses[i]);
        sum.second = real3_add_scaled(sum.second, all->rows[i].second, impulses[i]);
    }
    return sum;
}

PORTABLE motion push_of_row(joint_row row, u32 side) {
    return side ? motion_of(row.along, row.second) : motion_of(real3_scale(row.along, -1), real3_scale(row.first, -1));
}

// A joint's rows turn when the bodies move. So what it has done along the old rows is then taken out of the next warm
// start, and the same impulses along the new ones put in.
PORTABLE void push_body(const joint_room *room, u32 body, mobility mass, motion change, motion whole) {
    if (!(mass.diagonal.w > 0))
        return;
    GLOBAL stride *own = room->strides + body;
    motion gained = response_to(mass, change);
    own->velocity = real4_of(real3_add(real4_xyz(own->velocity), real4_xyz(gained.linear)), own->velocity.w);
    own->spin = real4_of(real3_add(real4_xyz(own->spin), real4_xyz(gained.angular)), own->spin.w);
    if (room->is_last_push || room->pass == PASS_RELAX) {
        motion correction = room->is_last_push ? whole : motion_add_scaled(change, whole, -1);
        room->bases[body] = motion_add_scaled(room->bases[body], response_to(mass, correction), 1);
    }
}
