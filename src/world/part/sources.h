// Mutual gravity in a part: its own members are the targets, and every rank's are the sources.
#pragma once

#include "gravity/bodies.h"
#include "team/team.h"
#include "tumble/world.h"

// All the ranks' masses, own ones first, for mutual gravity.
typedef struct all_sources {
    traffic traffic;
    vec3_buffer positions;
    double_buffer masses, softenings;
    u32_buffer worlds;
} all_sources;

void part_release_sources(all_sources *sources);

// These do nothing in a world that is no part.
tumble_status part_agree_on_tuning(tumble_world *world); // whether it holds
tumble_status part_take_strictest_tuning(tumble_world *world);

// These replace a part's own bodies with the whole's.

// It frees the arrays, and gives new ones.
tumble_status part_take_census(tumble_world *world, double **masses, double **softenings, u32 **worlds, u32 *count);
tumble_status part_gather_sources(tumble_world *world, gravity_bodies *bodies);
