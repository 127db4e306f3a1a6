// The sub-steps of a block step. Time is counted in ticks, the deepest level's steps, from the start of the whole step.
#pragma once

#include "gravity/frame.h"
#include "world/block_level.h"
#include "world/box_settings.h"
#include "world/outside_forces.h"

// A particle at the start of its own step. Mutual gravity and fixed fields are kept apart, so that neither hides how
// fast the other changes.
typedef struct block_start {
    vec3 position, mutual, fixed;
} block_start;

BUFFER_ELEMENT(block_start)

#define BLOCK_STATE                                                                                  \
    IN(box_settings, box), IN(step_settings, settings), OUT(vec3, positions), OUT(vec3, velocities), \
        OUT(block_start, starts), OUT(u32, levels), VALUE(u32, level_count), VALUE(u32, tick)

// An item is one of the `due` rows, or at the ends of the whole step any row.
#define DUE_PULLS                                                                                          \
    IN(u32, due), VALUE(u32, has_list), IN(vec3, accelerations), IN(vec3, mutual), VALUE(u32, has_mutual), \
        IN(u32, worlds), OUT(double, next_steps)

PORTABLE u32 ticks_of(u32 level, u32 level_count) {
    return 1U << (level_count - 1 - level);
}

// The shallowest level whose steps meet at a tick.
PORTABLE u32 level_due_at(u32 tick, u32 level_count) {
    u32 level = 0;
    while (level + 1 < level_count && tick & (ticks_of(level, level_count) - 1))
        level++;
    return level;
}

PORTABLE block_start start_at(u32 row, GLOBAL const step_settings *settings, vec3 position EACH(PARAMETER, DUE_PULLS)) {
    vec3 pull = has_mutual ? mutual[row] : vec3_of(0, 0, 0);
    block_start found = {position, pull, vec3_sub(vec3_sub(accelerations[row], pull), settings[worlds[row]].uniform)};
    return found;
}

// `populations` counts the rows on each level but the first, which is due only when all are.
KERNEL(blocks_open, BLOCK_STATE, DUE_PULLS, OUT(u32, populations)) {
    u32 row = has_list ? due[item] : item, before = tick ? levels[row] : 0;
    u32 level = MAX(level_for(next_steps[row], settings->time_step, level_count), level_due_at(tick, level_count));
    if (level != before && before)
        atomic_add_u32(&populations[before], (u32)-1);
    if (level != before)
        atomic_add_u32(&populations[level], 1);
    levels[row] = level;
    starts[row] = start_at(row, settings, positions[row] EACH(PASS, DUE_PULLS));
    velocities[row] =
        opening_kick(box, positions[row], velocities[row], accelerations[row], settings->time_step / (1U << level));
}

// From the start of each one's own step, so that its path does not depend on when others are due.
KERNEL(blocks_drift, BLOCK_STATE, OUT(u32, marks)) {
    u32 stride = ticks_of(levels[item], level_count), elapsed = ((tick - 1) & (stride - 1)) + 1;
    double per_tick = 1.0 / ticks_of(0, level_count);
    vec3 velocity = velocities[item];
    vec3 position = vec3_add_scaled(starts[item].position, velocity, elapsed * per_tick * settings->time_step);
    if (vec3_is_finite(position))
        velocity = wrap_particle(box, tick * per_tick, &position, velocity);
    else
        halt_raise(halt, HALT_NON_FINITE, 0);
    positions[item] = position;
    marks[item] = elapsed == stride;
    if (elapsed == stride)
        velocities[item] = velocity;
}

KERNEL(blocks_list_due, IN(u32, levels), IN(u32, places), OUT(u32, due), VALUE(u32, least_level)) {
    if (levels[item] >= least_level)
        due[places[item]] = item;
}

// A step may at most double, as the last is all that is known of the next.
COSTLY_KERNEL(blocks_close, 1024, BLOCK_STATE, DUE_PULLS, IN(double, softenings), IN(gravity_law, laws),
              VALUE(double, accuracy)) {
    u32 row = has_list ? due[item] : item;
    double step = settings->time_step / (1U << levels[row]);
    vec3 velocity = closing_kick(box, positions[row], velocities[row], accelerations[row], step);
    velocities[row] = velocity;
    if (!vec3_is_finite(velocity))
        halt_raise(halt, HALT_NON_FINITE, 0);

    block_start before = starts[row], after = start_at(row, settings, positions[row] EACH(PASS, DUE_PULLS));
    double softening = !has_mutual ? 0 : softening_in_force(softenings[row], laws[worlds[row]]);
    double rounding = 1e-9 * (vec3_length(accelerations[row]) + vec3_length(after.mutual)); // `fixed` is a difference
    double time = fmin(time_to_change(before.mutual, after.mutual, step, softening, 0),
                       time_to_change(before.fixed, after.fixed, step, softening, rounding));
    time =
        fmin(fmin(time, time_to_cross_softening(after.mutual, softening)), box->orbit > 0 ? 1 / box->orbit : INFINITY);
    next_steps[row] = fmin(accuracy * time, 2 * step);
}
