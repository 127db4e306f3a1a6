// How one group of one world is damped.
#pragma once

#include "device/kernel.h"

typedef struct cohort_damping {
    double factor, spin_factor; // on velocities and spins, each step
    u32 spares_rigid_motion;
    u32 heaviest; // member; if even it has no mass, members weigh alike
    // Its rigid motion: the velocity at `centre`, and the spin.
    vec3 centre, velocity, spin;
} cohort_damping;

BUFFER_ELEMENT(cohort_damping)

PORTABLE vec3 damped_velocity(cohort_damping own, vec3 position, vec3 velocity) {
    vec3 spared = vec3_of(0, 0, 0);
    if (own.spares_rigid_motion)
        spared = vec3_add(own.velocity, vec3_cross(own.spin, vec3_sub(position, own.centre)));
    return vec3_add_scaled(spared, vec3_sub(velocity, spared), own.factor);
}

PORTABLE vec3 damped_spin(cohort_damping own, vec3 spin) {
    vec3 spared = own.spares_rigid_motion ? own.spin : vec3_of(0, 0, 0);
    return vec3_add_scaled(spared, vec3_sub(spin, spared), own.spin_factor);
}
