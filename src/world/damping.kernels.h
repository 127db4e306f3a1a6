#pragma once

#include "geometry/cohort_damping.h"
#include "grains/rows.h"

// Weighted sums, with positions r and velocities u taken from the cohort's heaviest member, so that no digits are lost
// far from the origin and a lone mass has exactly no extent.
enum {
    MOTION_WEIGHT = 0,
    MOTION_R = 1,
    MOTION_U = 4,
    MOTION_R_CROSS_U = 7,
    MOTION_SQUARES = 10,
    MOTION_PRODUCTS = 13,
    MOTION_COLUMNS = 16
};

// What a cohort's sums are taken from.
enum { REFERENCE_MASS = 0, REFERENCE_POSITION = 1, REFERENCE_VELOCITY = 4, REFERENCE_COLUMNS = 7 };

#define COHORT_OF IN(u32, worlds), IN(u32, groups), VALUE(u32, group_count)
#define MOTIONS IN(vec3, positions), IN(vec3, velocities)

PORTABLE vec3 squares_of(vec3 r) {
    return vec3_of(r.x * r.x, r.y * r.y, r.z * r.z);
}

PORTABLE vec3 products_of(vec3 r) {
    return vec3_of(r.y * r.z, r.z * r.x, r.x * r.y);
}

// An item is a place in the order by cohort.
KERNEL(motion_terms, MOTIONS, IN(u32, order), IN(double, masses), COHORT_OF, IN(cohort_damping, cohorts),
       OUT(double, rows)) {
    u32 body = order[item], heaviest = cohorts[worlds[body] * group_count + groups[body]].heaviest;
    double weight = masses[heaviest] > 0 ? masses[body] : 1;
    vec3 r = vec3_sub(positions[body], positions[heaviest]), u = vec3_sub(velocities[body], velocities[heaviest]);
    GLOBAL double *row = rows + (u64)item * MOTION_COLUMNS;
    row[MOTION_WEIGHT] = weight;
    vec3_store(row + MOTION_R, vec3_scale(r, weight));
    vec3_store(row + MOTION_U, vec3_scale(u, weight));
    vec3_store(row + MOTION_R_CROSS_U, vec3_scale(vec3_cross(r, u), weight));
    vec3_store(row + MOTION_SQUARES, vec3_scale(squares_of(r), weight));
    vec3_store(row + MOTION_PRODUCTS, vec3_scale(products_of(r), weight));
}

// An item is a cohort.
KERNEL(note_references, MOTIONS, IN(double, masses), IN(cohort_damping, cohorts), OUT(double, references)) {
    u32 heaviest = cohorts[item].heaviest;
    GLOBAL double *row = references + (u64)item * REFERENCE_COLUMNS;
    row[REFERENCE_MASS] = masses[heaviest];
    vec3_store(row + REFERENCE_POSITION, positions[heaviest]);
    vec3_store(row + REFERENCE_VELOCITY, velocities[heaviest]);
}

// Whether second moments that add up to 1 are, but for rounding, those of bodies on a line.
PORTABLE bool is_on_a_line(vec3 squares, vec3 products) {
    vec3 minors = vec3_sub(products_of(squares), squares_of(products));
    return minors.x + minors.y + minors.z < 1e-13;
}

// Solves inertia * spin = momentum by elimination. Bodies on a line have no inertia about it, and get no spin about it.
PORTABLE vec3 solve_spin(vec3 squares, vec3 products, vec3 momentum) {
    double sum = squares.x + squares.y + squares.z;
    if (!(sum > 0))
        return vec3_of(0, 0, 0);
    if (is_on_a_line(vec3_scale(squares, 1 / sum), vec3_scale(products, 1 / sum)))
        return vec3_scale(momentum, 1 / sum);
    double xx = sum - squares.x, y_by_x = -products.z / xx, z_by_x = -products.y / xx;
    double yy = sum - squares.y + y_by_x * products.z, yz = -products.x + y_by_x * products.y, z_by_y = yz / yy;
    double zz = sum - squares.z + z_by_x * products.y - z_by_y * yz;
    double second = momentum.y - y_by_x * momentum.x, third = momentum.z - z_by_x * momentum.x - z_by_y * second;
    double z = third / zz, y = second / yy - z_by_y * z;
    vec3 spin = vec3_of(momentum.x / xx - y_by_x * y - z_by_x * z, y, z);
    return vec3_is_finite(spin) ? spin : vec3_of(0, 0, 0);
}

// An item is a cohort.
KERNEL(find_rigid_motion, MOTIONS, IN(double, sums), OUT(cohort_damping, cohorts)) {
    GLOBAL const double *sum = sums + (u64)item * MOTION_COLUMNS;
    if (!cohorts[item].spares_rigid_motion || sum[MOTION_WEIGHT] == 0)
        return;
    double share = 1 / sum[MOTION_WEIGHT];
    vec3 r = vec3_scale(vec3_load(sum + MOTION_R), share), u = vec3_scale(vec3_load(sum + MOTION_U), share);
    vec3 squares = vec3_sub(vec3_scale(vec3_load(sum + MOTION_SQUARES), share), squares_of(r));
    vec3 products = vec3_sub(vec3_scale(vec3_load(sum + MOTION_PRODUCTS), share), products_of(r));
    vec3 momentum = vec3_sub(vec3_scale(vec3_load(sum + MOTION_R_CROSS_U), share), vec3_cross(r, u));
    u32 heaviest = cohorts[item].heaviest;
    cohorts[item].centre = vec3_add(positions[heaviest], r);
    cohorts[item].velocity = vec3_add(velocities[heaviest], u);
    cohorts[item].spin = solve_spin(squares, products, momentum);
}

// Of particles. Grains are damped by their solver.
KERNEL(damp, IN(vec3, positions), OUT(vec3, velocities), COHORT_OF, IN(cohort_damping, cohorts), FORMS) {
    cohort_damping own = cohorts[worlds[item] * group_count + groups[item]];
    if (own.factor == 1 || IS_GRAIN(item))
        return;
    vec3 velocity = damped_velocity(own, positions[item], velocities[item]);
    velocities[item] = velocity;
    if (!vec3_is_finite(velocity))
        halt_at_non_finite(halt);
}
