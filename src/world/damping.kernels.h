#pragma once

#include "device/kernel.h"

typedef struct cohort_damping {
    double factor; // on velocities, each step
    u32 spares_rigid_motion;
    u32 has_mass; // without it, members weigh alike
    // Its rigid motion: the velocity at `centre`, and the spin.
    vec3 centre, velocity, spin;
} cohort_damping;

BUFFER_ELEMENT(cohort_damping)

// Weighted sums, with positions r and velocities u taken from the cohort's first member so that no digits are lost far
// from the origin.
enum {
    MOTION_WEIGHT = 0,
    MOTION_R = 1,
    MOTION_U = 4,
    MOTION_R_CROSS_U = 7,
    MOTION_SQUARES = 10,
    MOTION_PRODUCTS = 13,
    MOTION_COLUMNS = 16
};

#define COHORT_OF IN(u32, worlds), IN(u32, groups), VALUE(u32, group_count)
#define COHORT_MEMBERS IN(vec3, positions), IN(vec3, velocities), IN(u32, order), IN(u32, offsets)

PORTABLE vec3 squares_of(vec3 r) {
    return vec3_of(r.x * r.x, r.y * r.y, r.z * r.z);
}

PORTABLE vec3 products_of(vec3 r) {
    return vec3_of(r.y * r.z, r.z * r.x, r.x * r.y);
}

// An item is a place in the order by cohort.
KERNEL(motion_terms, COHORT_MEMBERS, IN(double, masses), COHORT_OF, IN(cohort_damping, cohorts), OUT(double, rows)) {
    u32 body = order[item], cohort = worlds[body] * group_count + groups[body], first = order[offsets[cohort]];
    double weight = cohorts[cohort].has_mass ? masses[body] : 1;
    vec3 r = vec3_sub(positions[body], positions[first]), u = vec3_sub(velocities[body], velocities[first]);
    GLOBAL double *row = rows + (u64)item * MOTION_COLUMNS;
    row[MOTION_WEIGHT] = weight;
    vec3_store(row + MOTION_R, vec3_scale(r, weight));
    vec3_store(row + MOTION_U, vec3_scale(u, weight));
    vec3_store(row + MOTION_R_CROSS_U, vec3_scale(vec3_cross(r, u), weight));
    vec3_store(row + MOTION_SQUARES, vec3_scale(squares_of(r), weight));
    vec3_store(row + MOTION_PRODUCTS, vec3_scale(products_of(r), weight));
}

// Solves inertia * spin = momentum by elimination. Bodies on a line have no inertia about it, so a trace is added.
PORTABLE vec3 solve_spin(vec3 squares, vec3 products, vec3 momentum) {
    double sum = squares.x + squares.y + squares.z, padded = sum * (1 + 1e-13);
    if (!(sum > 0))
        return vec3_of(0, 0, 0);
    double xx = padded - squares.x, y_by_x = -products.z / xx, z_by_x = -products.y / xx;
    double yy = padded - squares.y + y_by_x * products.z, yz = -products.x + y_by_x * products.y, z_by_y = yz / yy;
    double zz = padded - squares.z + z_by_x * products.y - z_by_y * yz;
    double second = momentum.y - y_by_x * momentum.x, third = momentum.z - z_by_x * momentum.x - z_by_y * second;
    double z = third / zz, y = second / yy - z_by_y * z;
    vec3 spin = vec3_of(momentum.x / xx - y_by_x * y - z_by_x * z, y, z);
    return vec3_is_finite(spin) ? spin : vec3_of(0, 0, 0);
}

// An item is a cohort.
KERNEL(find_rigid_motion, COHORT_MEMBERS, IN(double, sums), OUT(cohort_damping, cohorts)) {
    if (!cohorts[item].spares_rigid_motion || offsets[item] == offsets[item + 1])
        return;
    GLOBAL const double *sum = sums + (u64)item * MOTION_COLUMNS;
    double share = 1 / sum[MOTION_WEIGHT];
    vec3 r = vec3_scale(vec3_load(sum + MOTION_R), share), u = vec3_scale(vec3_load(sum + MOTION_U), share);
    vec3 squares = vec3_sub(vec3_scale(vec3_load(sum + MOTION_SQUARES), share), squares_of(r));
    vec3 products = vec3_sub(vec3_scale(vec3_load(sum + MOTION_PRODUCTS), share), products_of(r));
    vec3 momentum = vec3_sub(vec3_scale(vec3_load(sum + MOTION_R_CROSS_U), share), vec3_cross(r, u));
    u32 first = order[offsets[item]];
    cohorts[item].centre = vec3_add(positions[first], r);
    cohorts[item].velocity = vec3_add(velocities[first], u);
    cohorts[item].spin = solve_spin(squares, products, momentum);
}

KERNEL(damp, IN(vec3, positions), OUT(vec3, velocities), COHORT_OF, IN(cohort_damping, cohorts)) {
    cohort_damping own = cohorts[worlds[item] * group_count + groups[item]];
    vec3 spared = vec3_of(0, 0, 0);
    if (own.spares_rigid_motion)
        spared = vec3_add(own.velocity, vec3_cross(own.spin, vec3_sub(positions[item], own.centre)));
    if (own.factor != 1)
        velocities[item] = vec3_add_scaled(spared, vec3_sub(velocities[item], spared), own.factor);
}
