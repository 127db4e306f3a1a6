#pragma once

#include "device/kernel.h"

enum {
    TOTAL_MASS = 0,
    TOTAL_MOMENT = 1,
    TOTAL_MOMENTUM = 4,
    TOTAL_ANGULAR_MOMENTUM = 7,
    TOTAL_KINETIC = 10,
    TOTAL_POTENTIAL = 11,
    TOTAL_SUMS = 12, // the rest are maxima
    TOTAL_SPEED = 12,
    TOTAL_ACCELERATION = 13,
    TOTAL_COLUMNS = 14,
};

// An item is a place in the order by world.
KERNEL(total_terms, IN(u32, order), IN(vec3, positions), IN(vec3, velocities), IN(vec3, accelerations),
       IN(double, masses), IN(double, potentials), IN(double, mutual_potentials), OUT(double, rows)) {
    u32 body = order[item];
    double mass = masses[body];
    vec3 momentum = vec3_scale(velocities[body], mass);
    GLOBAL double *row = rows + (u64)item * TOTAL_COLUMNS;
    row[TOTAL_MASS] = mass;
    vec3_store(row + TOTAL_MOMENT, vec3_scale(positions[body], mass));
    vec3_store(row + TOTAL_MOMENTUM, momentum);
    vec3_store(row + TOTAL_ANGULAR_MOMENTUM, vec3_cross(positions[body], momentum));
    row[TOTAL_KINETIC] = vec3_dot(velocities[body], momentum) / 2;
    row[TOTAL_POTENTIAL] = mass * (potentials[body] - mutual_potentials[body] / 2); // a pair's energy counts once
    row[TOTAL_SPEED] = vec3_length(velocities[body]);
    row[TOTAL_ACCELERATION] = vec3_length(accelerations[body]);
}
