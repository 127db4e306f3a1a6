// What mutual gravity is told about the bodies.
#pragma once

#include "gravity/frame.h"
#include "tumble/world.h"

// Of the bodies of one world.
typedef struct gravity_survey {
    u64 count, sources;
    double largest_mass;
    double least_softening, most_softening; // of those that bodies have of their own
    u64 common_softenings;
} gravity_survey;

// Host arrays, by row. Bodies with mass are sources. The first `target_count` are targets; the rest are another
// device's ghosts, which only pull.
typedef struct gravity_census {
    const double *masses, *softenings;
    const u32 *worlds;
    u32 count, target_count, world_count;
    u32 image_count;
    tumble_gravity_method method;
    double tolerance;
    bool is_spline;

    // For the multipole method, the rows may be a *share* of one world, after so many of its bodies.
    const gravity_survey *whole;
    u64 bodies_before;
} gravity_census;

// On the device, by row; `laws` is by world. A negative softening stands for the world's.
typedef struct gravity_bodies {
    vec3_buffer positions;
    double_buffer masses, softenings;
    u32_buffer worlds;
    gravity_law_buffer laws;
    bool is_spline;
    bool has_own_softenings;

    // Every source also pulls from its position plus each of these shifts, of which none is zero.
    vec3_buffer images;
    u32 image_count;

    // With a buffer, only these rows get results, and the others' are left alone.
    u32_buffer wanted;
    u32 wanted_count;
} gravity_bodies;
