// Sets of point masses for tests, and their forces by a plain long-double sum that shares no code with the library.
#pragma once

#include "core/random.h"
#include "support/backend.h"

typedef struct bodies {
    size_t count;
    vec3 *positions, *velocities;
    double *masses, *softenings; // softenings start as TUMBLE_WORLD_SOFTENING
} bodies;

bodies make_bodies(size_t count); // massless, and at rest at the origin
void free_bodies(bodies *bodies);

// A centrally concentrated cloud of mass and size near 1, with unequal masses.
bodies random_cluster(size_t count, u64 seed);

// Mutual gravity with G = 1, on the back end under test.
tumble_world_def gravity_def(tumble_precision precision, double softening);

void add_bodies(tumble_world *world, const bodies *bodies, const char *group, int32_t world_index);
tumble_world *world_of(const tumble_world_def *def, const bodies *bodies);

// New arrays, to free.
vec3 *positions_of(tumble_world *world);
vec3 *velocities_of(tumble_world *world);
vec3 *accelerations_of(tumble_world *world);

tumble_diagnostics diagnostics_of(tumble_world *world);
void assert_same_state(tumble_world *a, tumble_world *b); // bit for bit

typedef struct exact_force {
    vec3 acceleration;
    double potential;
    double pulls; // the sum of the pairs' sizes, which rounding errors go with
} exact_force;

exact_force exact_force_on(const bodies *bodies, size_t target, const tumble_gravity_def *gravity);

double median_of(double *values, size_t count); // sorts them

#define FOR_EACH_PRECISION(name) for (tumble_precision name = 0; (name) <= TUMBLE_PRECISION_DOUBLE; (name)++)
