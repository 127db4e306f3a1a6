// An island sleeps when all its bodies have been still for long enough. Sleepers keep their contacts, so whatever
// comes within reach of one wakes its whole island in that very step.
#pragma once

#include "lcp/union_find.h"
#include "rigid/contact.h"
#include "rigid/joint_rows.h"
#include "rigid/tally.h"

KERNEL(rigid_part_bodies, OUT(u32, parents), OUT(u32, stirred)) {
    part_reset(parents, item);
    stirred[item] = 0;
}

#define ISLAND_PARAMETERS IN(rigid_state, states), OUT(u32, parents), OUT(u32, stirred)

PORTABLE void link_bodies(u32 first, u32 second, GLOBAL const rigid_state *states, GLOBAL u32 *parents,
                          GLOBAL u32 *stirred) {
    u32 mover = MIN(first, second), other = MAX(first, second) & ~WALL_MARK;
    if (!((first | second) & WALL_MARK))
        parts_join(parents, first, second);
    else if (!(mover & WALL_MARK) && states[other].stillness < 1)
        atomic_raise_u32(stirred + mover, 1);
}

KERNEL(rigid_link_contacts, IN(u32, tags), IN(candidate, candidates), ISLAND_PARAMETERS) {
    if (tags[item])
        link_bodies(candidates[item].bodies[0], candidates[item].bodies[1], states, parents, stirred);
}

// Whether it is to move at a set speed, which may be too slow to tell from rest.
PORTABLE bool is_under_way(real4 motor, real position, real step) {
    if (motor.w == MOTOR_SPEED)
        return motor.x != 0 && motor.y > 0;
    return motor.w == MOTOR_POSITION && motor.z > 0 && real_abs(motor.x - position) > motor.z * step;
}

// Geared joints sleep and wake together.
KERNEL(rigid_link_joints, IN(joint_link, joints), IN(joint_terms, terms), IN(joint_state, joint_states),
       VALUE(double, step), ISLAND_PARAMETERS) {
    joint_link own = joints[item];
    for (u32 coordinate = 0; coordinate < COORDINATES; coordinate++) {
        real position = coordinate_at(joint_states[item].progress[coordinate], terms[item].ranges[coordinate]);
        bool has_gains = terms[item].motors[coordinate].w == MOTOR_POSITION && terms[item].servos[coordinate].x > 0;
        if (!has_gains && is_under_way(terms[item].motors[coordinate], position, (real)step))
            atomic_raise_u32(stirred + MIN(own.bodies[0], own.bodies[1]), 1);
    }
    link_bodies(own.bodies[0], own.bodies[1], states, parents, stirred);
    if (own.leader != NO_JOINT)
        link_bodies(MIN(own.bodies[0], own.bodies[1]), MIN(joints[own.leader].bodies[0], joints[own.leader].bodies[1]),
                    states, parents, stirred);
}

KERNEL(rigid_stir_islands, ISLAND_PARAMETERS) {
    if (states[item].stillness < 1 || atomic_read_u32(stirred + item))
        atomic_raise_u32(stirred + part_root(parents, item), 1);
}

KERNEL(rigid_find_sleepers, OUT(u32, parents), IN(u32, stirred), OUT(u32, sleepers)) {
    sleepers[item] = !stirred[part_root(parents, item)];
}

// An item is a kept contact. One that has just ended takes away a support, as when a wall vanishes.
KERNEL(rigid_stir_by_absence, IN(kept_link, links), IN(shape_label, labels), IN(rigid_state, states), IN(u32, tally),
       OUT(u32, stirred)) {
    for (u32 side = 0; side < 2 && item < tally[TALLY_KEPT]; side++)
        if (states[labels[links[item].shapes[side]].body].is_absent)
            atomic_raise_u32(stirred + labels[links[item].shapes[!side]].body, 1);
}
