#pragma once

#include "grains/clump.h"
#include "grains/report.h"
#include "world/totals.h"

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
    row[TOTAL_ROTATIONAL] = row[TOTAL_CONTACTS] = row[TOTAL_OVERLAP] = row[TOTAL_OVERLAP_RATIO] = 0;
    row[TOTAL_SPEED] = vec3_length(velocities[body]);
    row[TOTAL_ACCELERATION] = vec3_length(accelerations[body]);
}

KERNEL(grain_terms, IN(u32, order), IN(u32, forms), IN(double, masses), IN(double, radii), IN(vec3, spins),
       IN(quaternion, orientations), IN(clump_template, templates), IN(contact_totals, contacts), OUT(double, rows)) {
    u32 body = order[item];
    if (forms[body] == FORM_PARTICLE)
        return;
    vec3 momentum = forms[body] == FORM_SPHERE ? vec3_scale(spins[body], 0.4 * radii[body] * radii[body])
                                               : momentum_of_spin(&templates[forms[body] - FORM_CLUMP], radii[body],
                                                                  orientations[body], spins[body]);
    GLOBAL double *row = rows + (u64)item * TOTAL_COLUMNS;
    vec3_store(row + TOTAL_ANGULAR_MOMENTUM,
               vec3_add_scaled(vec3_load(row + TOTAL_ANGULAR_MOMENTUM), momentum, masses[body]));
    row[TOTAL_ROTATIONAL] = masses[body] * vec3_dot(spins[body], momentum) / 2;
    row[TOTAL_CONTACTS] = contacts[body].count;
    row[TOTAL_ACCELERATION] = vec3_length(contacts[body].acceleration);
    row[TOTAL_OVERLAP] = float_of_bits(contacts[body].overlap);
    row[TOTAL_OVERLAP_RATIO] = float_of_bits(contacts[body].overlap_ratio);
}
