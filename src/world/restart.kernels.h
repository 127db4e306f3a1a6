// Finding the worlds that have blown up, and putting `chosen` worlds back to their start.
#pragma once

#include "device/bisect.h"
#include "grains/rows.h"
#include "gravity/solid_pull.h"
#include "rigid/contact.h"
#include "rigid/joint.h"
#include "rigid/prescribed.h"
#include "rigid/tally.h"
#include "world/body_forecast.h"

// A step that is not finite is not taken, so it is the velocity that tells. `accelerations` may be null.
KERNEL(restart_find_members, IN(vec3, positions), IN(vec3, velocities), IN(vec3, accelerations), IN(u32, worlds),
       VALUE(double, step), VALUE(double, most_speed), OUT(u32, chosen)) {
    if (!vec3_is_finite(vec3_add_scaled(positions[item], velocities[item], step)) ||
        vec3_length(velocities[item]) > most_speed || (accelerations && !vec3_is_finite(accelerations[item])))
        atomic_raise_u32(chosen + worlds[item], 1);
}

KERNEL(restart_find_bodies, IN(rigid_body, bodies), IN(rigid_state, states), VALUE(double, most_speed),
       OUT(u32, chosen)) {
    rigid_state state = states[item];
    bool is_too_fast = vec3_length(state.velocity) + bodies[item].reach * vec3_length(state.spin) > most_speed;
    if (bodies[item].traits & BODY_IS_DYNAMIC && (!is_finite_state(state) || is_beyond_boxes(state) || is_too_fast))
        atomic_raise_u32(chosen + bodies[item].world, 1);
}

// An item is a world.
KERNEL(restart_count, IN(u32, chosen), VALUE(u32, have_blown_up), OUT(u32, blow_ups)) {
    if (chosen[item])
        blow_ups[item] = have_blown_up ? blow_ups[item] + 1 : 0;
}

// An item is a row. One that the start lacks is stopped where it is. Columns that a world lacks are null.
KERNEL(restart_members, IN(u32, chosen), IN(u32, worlds), IN(u64, ids), IN(u64, start_ids), VALUE(u32, start_count),
       IN(vec3, start_positions), IN(vec3, start_velocities), IN(vec3, start_spins), IN(quaternion, start_orientations),
       IN(vec3, start_pulls), OUT(vec3, positions), OUT(vec3, velocities), OUT(vec3, spins),
       OUT(quaternion, orientations), OUT(double, next_steps), OUT(vec3, held_pulls)) {
    if (!chosen[worlds[item]])
        return;
    vec3 none = vec3_of(0, 0, 0);
    u32 place = bisect_u64(start_ids, start_count, ids[item]);
    bool is_known = place < start_count;
    if (is_known)
        positions[item] = start_positions[place];
    velocities[item] = is_known ? start_velocities[place] : none;
    if (spins)
        spins[item] = is_known && start_spins ? start_spins[place] : none;
    if (orientations && is_known && start_orientations)
        orientations[item] = start_orientations[place];
    if (next_steps)
        next_steps[item] = 0;
    if (held_pulls)
        held_pulls[item] = is_known && start_pulls ? start_pulls[place] : none;
}

// An item is a body. What a world has no use for is null.
KERNEL(restart_bodies, IN(u32, chosen), IN(rigid_body, bodies), IN(rigid_state, start_states),
       IN(rigid_load, start_loads), IN(solid_pull, start_pulls), OUT(rigid_state, states), OUT(rigid_load, loads),
       OUT(double, grain_impulses), OUT(body_forecast, forecasts), OUT(rigid_state, interval_starts),
       OUT(solid_pull, held_pulls)) {
    if (!chosen[bodies[item].world])
        return;
    vec3 none = vec3_of(0, 0, 0);
    loads[item] = start_loads[item];
    for (u32 word = 0; word < LOAD_WORDS && grain_impulses; word++)
        grain_impulses[(u64)item * LOAD_WORDS + word] = 0;
    if (!(bodies[item].traits & BODY_IS_DYNAMIC))
        return;
    rigid_state state = start_states[item];
    state.velocity = with_imposed(bodies[item].imposed_velocity, state.velocity);
    state.spin = with_imposed(bodies[item].imposed_spin, state.spin);
    state.stillness = 0, state.is_asleep = false;
    states[item] = state;
    if (forecasts) {
        body_forecast unknown = {none, none, none, none, none, none, 0, 0};
        forecasts[item] = unknown;
        interval_starts[item] = state;
    }
    if (start_pulls)
        held_pulls[item] = start_pulls[item];
}

KERNEL(restart_joints, IN(u32, chosen), IN(rigid_body, bodies), IN(joint_link, links), IN(joint_state, start_states),
       OUT(joint_state, states)) {
    if (chosen[bodies[moving_body_of(links[item])].world])
        states[item] = start_states[item];
}

// An item is a kept contact. It keeps its place, with no tag.
KERNEL(restart_contacts, IN(u32, chosen), IN(rigid_body, bodies), IN(shape_label, labels), IN(u32, tally),
       OUT(kept_link, links), OUT(u32, chain_heads)) {
    if (item < tally[TALLY_KEPT] && chosen[bodies[labels[links[item].shapes[0]].body].world])
        links[item].tag = 0, chain_heads[links[item].shapes[0]] = NO_CONTACT;
}

// An item is a row of the table.
KERNEL(restart_mark_rows, IN(u32, chosen), IN(u32, worlds), OUT(u32, marks)) {
    marks[item] = chosen[worlds[item]];
}

KERNEL(restart_wake_bodies, IN(u32, chosen), IN(rigid_body, bodies), OUT(rigid_state, states)) {
    if (bodies[item].traits & BODY_IS_DYNAMIC && chosen[bodies[item].world])
        states[item].stillness = 0, states[item].is_asleep = false;
}
