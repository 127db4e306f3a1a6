// Mutual gravity on a device of its own, with no world round it.
#pragma once

#include "gravity/mutual.h"
#include "support/bodies.h"

// In mixed precision.
tumble_world_def multipole_def(double tolerance, double softening);

double percentile_of(double *values, size_t count, size_t percent); // sorts them

// A snapshot's particles, without their own softenings.
tumble_world *read_world(const char *path, const tumble_world_def *def);

// What is not given is zero: one world, no images, and every body wanted.
typedef struct gravity_case {
    const bodies *bodies;
    tumble_world_def def;
    const u32 *worlds, *wanted;
    const vec3 *images;
    u32 wanted_count, image_count, ghost_count;
    u32 list_room; // words, in place of what a tree would have
} gravity_case;

// By row, to free. Rows that got no result hold zero.
typedef struct gravity_found {
    vec3 *accelerations;
    double *potentials;
    double work;   // of the multipole method in the last world: pairs a body
    u32 leaf_size; // the most bodies in one of its leaves
} gravity_found;

gravity_found evaluate_case(const gravity_case *chosen);
void free_found(gravity_found *found);

// The sources of one world and their images, for exact_force_on. Rows keep their numbers.
bodies tiled_sources(const gravity_case *chosen, u32 world);
