// Finding the net force that rounding leaves, and sharing it out.
#pragma once

#include "grains/rows.h"
#include "rigid/bodies.h"

// Sums by world: of forces, and of masses times the sizes by which the net force is shared out.
enum { BALANCE_FORCE = 0, BALANCE_SIZE = 3, BALANCE_COLUMNS = 4 };

// Of the acceleration that the net force gives. Each value loses the same small share, so a small one keeps its digits.
PORTABLE vec3 share_of_excess(GLOBAL const double *sums, u32 world, double size) {
    GLOBAL const double *own = sums + (u64)world * BALANCE_COLUMNS;
    vec3 share = vec3_scale(vec3_load(own + BALANCE_FORCE), size / own[BALANCE_SIZE]);
    return vec3_is_finite(share) ? share : vec3_of(0, 0, 0);
}

// An item is a place in the order by world. A grain weighs what its contacts take it to, whose forces cancel exactly.
KERNEL(pull_balance_terms, IN(u32, order), IN(double, masses), FORMS, IN(vec3, pulls), OUT(double, rows)) {
    u32 row = order[item];
    double mass = IS_GRAIN(row) ? 1 / (double)(real)(1 / masses[row]) : masses[row];
    GLOBAL double *terms = rows + (u64)item * BALANCE_COLUMNS;
    vec3_store(terms + BALANCE_FORCE, vec3_scale(pulls[row], mass));
    terms[BALANCE_SIZE] = vec3_length(pulls[row]) * mass;
}

// An item is a row.
KERNEL(balance_pulls, IN(u32, worlds), IN(double, sums), OUT(vec3, pulls)) {
    pulls[item] = vec3_sub(pulls[item], share_of_excess(sums, worlds[item], vec3_length(pulls[item])));
}

#define SOLVED_BODIES IN(u32, order), IN(rigid_body, bodies), OUT(rigid_state, states)
#define HOLDS IN(u32, taken), IN(u32, shares)

// An item is a place among the dynamic bodies in their order by world, here and below. Until the step is over, its
// terms hold the velocity that it would get if nothing held it.
KERNEL(note_free_velocities, SOLVED_BODIES, IN(outside_pull, pulls), VALUE(double, step), OUT(double, rows)) {
    u32 body = order[item];
    vec3 unheld =
        vec3_add_scaled(states[body].velocity, acceleration_of_body(bodies + body, pulls[body].acceleration), step);
    vec3_store(rows + (u64)item * BALANCE_COLUMNS + BALANCE_FORCE, vec3_scale(unheld, pulls[body].velocity_kept));
}

// The solver's rounding goes as the speed, and a body that nothing held has none.
PORTABLE double rounded_speed(u32 traits, u32 contacts, vec3 velocity) {
    return traits & BODY_IS_ADRIFT && (contacts || traits & BODY_IS_JOINTED) ? vec3_length(velocity) : 0;
}

KERNEL(body_balance_terms, SOLVED_BODIES, HOLDS, VALUE(double, step), OUT(double, rows)) {
    u32 body = order[item];
    GLOBAL double *terms = rows + (u64)item * BALANCE_COLUMNS;
    vec3 velocity = states[body].velocity, gained = vec3_sub(velocity, vec3_load(terms + BALANCE_FORCE));
    vec3_store(terms + BALANCE_FORCE, vec3_scale(gained, bodies[body].mass / step));
    terms[BALANCE_SIZE] = rounded_speed(bodies[body].traits, taken[body] | shares[body], velocity) * bodies[body].mass;
}

KERNEL(balance_bodies, SOLVED_BODIES, HOLDS, VALUE(double, step), IN(double, sums)) {
    u32 body = order[item];
    vec3 velocity = states[body].velocity;
    double speed = rounded_speed(bodies[body].traits, taken[body] | shares[body], velocity);
    if (speed > 0)
        states[body].velocity = vec3_add_scaled(velocity, share_of_excess(sums, bodies[body].world, speed), -step);
}
