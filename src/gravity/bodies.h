// What mutual gravity is told about the bodies.
#pragma once

#include "gravity/frame.h"
#include "tumble/world.h"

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
