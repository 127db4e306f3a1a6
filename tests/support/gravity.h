// Mutual gravity on a device of its own, with no world round it.
#pragma once

#include "gravity/mutual.h"
#include "support/bodies.h"

// What is not given is zero: one world, no images, and every body wanted.
typedef struct gravity_case {
    const bodies *bodies;
    tumble_world_def def;
    const u32 *worlds, *wanted;
    const vec3 *images;
    u32 wanted_count, image_count, ghost_count;
} gravity_case;

// By row, to free. Rows that got no result hold zero.
typedef struct gravity_found {
    vec3 *accelerations;
    double *potentials;
} gravity_found;

gravity_found evaluate_case(const gravity_case *chosen);
void free_found(gravity_found *found);

// The sources of one world and their images, for exact_force_on. Rows keep their numbers.
bodies tiled_sources(const gravity_case *chosen, u32 world);
