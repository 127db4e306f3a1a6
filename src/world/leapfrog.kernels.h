// Kick, drift, kick, for particles. Grains only get their gravity from here.
#pragma once

#include "grains/rows.h"
#include "world/box_settings.h"
#include "world/outside_forces.h"

KERNEL(kick_and_drift, OUT(vec3, positions), OUT(vec3, velocities), IN(vec3, accelerations),
       IN(step_settings, settings), FORMS, IN(box_settings, box)) {
    if (IS_GRAIN(item))
        return;
    double step = settings[0].time_step;
    vec3 velocity = opening_kick(box, positions[item], velocities[item], accelerations[item], step);
    vec3 position = vec3_add_scaled(positions[item], velocity, step);
    if (vec3_is_finite(position))
        velocity = wrap_particle(box, halt_pass(halt) + 1, &position, velocity);
    else if (halt_at_non_finite(halt))
        position = positions[item];
    velocities[item] = velocity;
    positions[item] = position;
}

// One kernel serves with and without the kick, so that a restart gets the very bits that the step would have.
KERNEL(accelerate, IN(vec3, positions), OUT(vec3, velocities), IN(vec3, mutual), OUT(vec3, accelerations),
       OUTSIDE_FORCES, FORMS, VALUE(u32, has_mutual), VALUE(u32, kicks), IN(box_settings, box)) {
    kicks = kicks && !IS_GRAIN(item);
    step_settings own = settings[worlds[item]];
    vec3 outside = fields_at(fields, field_count, worlds[item], own.uniform, positions[item]).acceleration;
    vec3 acceleration = has_mutual ? vec3_add(mutual[item], outside) : outside;
    vec3 velocity = closing_kick(box, positions[item], velocities[item], acceleration, own.time_step);
    accelerations[item] = acceleration;
    if (kicks)
        velocities[item] = velocity;
    if (!vec3_is_finite(kicks ? velocity : acceleration))
        halt_at_non_finite(halt);
}

KERNEL(add_outside_potential, IN(vec3, positions), IN(double, mutual), OUT(double, potentials), OUTSIDE_FORCES,
       IN(box_settings, box)) {
    vec3 uniform = settings[worlds[item]].uniform;
    potentials[item] = mutual[item] + fields_at(fields, field_count, worlds[item], uniform, positions[item]).potential;
    if (box->orbit > 0)
        potentials[item] += hill_potential(box->orbit, positions[item]);
}
