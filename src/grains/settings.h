// What the host tells the grain kernels, and what they tell it.
#pragma once

#include "device/fixed_point.h"
#include "device/kernel.h"

// A level holds radii up to this many times its least. The smaller of two spheres on different levels computes their
// contact for both, so that no list or search is long.
#define LEVEL_RATIO 2.05
enum { MOST_LEVELS = 16 };

typedef struct grid_level {
    vec3 inverse_cell;
    double radius; // the largest there is; 0 for an empty level
    u32 cells[3];  // across a periodic axis; 0 for an open one
    u32 unused;
} grid_level;

typedef struct grain_settings {
    // Between these a grain needs neither wrapping nor removing.
    vec3 low, high;
    vec3 origin, period; // 0 on an axis that is not periodic
    vec3 inverse_period;
    vec3 per_quantum; // see `coordinate`
    vec3 slabs_per_length;
    either quantum[3];

    either time_step, elapsed; // the coming step, and the last: 0 at the start
    either leeway;             // how far anything may move before the lists are stale: half of the skin
    either margin;             // how far apart two grains may be and still hold on
    double epoch_time, first_step, listed_time; // the step is counted from the epoch
    double shear_speed, shear_start, shear_start_time;
    double orbit;                                   // Hill's frame, if above 0
    double per_acceleration, per_force, per_torque; // to fixed point
    double per_mass;

    u32 model, material_count, history_words;
    u32 has_cohesion;
    u32 stride;     // between the two sides of the double buffers
    u32 list_width; // slots for each sphere
    u32 is_batch, has_row_pulls, is_damped, group_count;
    u32 flow_plane_count, collider_count;
    u32 stops_on_wrap, stops_on_removal;
    u32 level_count, bucket_count;
    u32 steps_in_lanes;           // whether the step is the SIMD twin
    u32 pairs_per_world;          // 0 where worlds share their table of pairs
    u32 row_stride, layer_stride; // in buckets, for the step with no lists
    double least_radius;
    grid_level levels[MOST_LEVELS];
} grain_settings;

typedef struct grain_status {
    u32 moved[2]; // by side: if not 0, the bits of the largest displacement past the leeway
    u32 near_wall_count, wall_entry_count;
    u32 longest_list, ledger_length; // set when they overflow
    u32 coincident_row;              // plus one
    u32 contact_count;
    u32 gone_grains, gone_spheres;
    u32 level_radii[MOST_LEVELS]; // as bits
} grain_status;

// A mass is summed in digits of 32 bits, the highest first, so that grains of any size count exactly.
enum { MASS_DIGITS = 4 };

typedef struct flow_plane {
    vec3 point, normal;
    u64 count, mass[MASS_DIGITS]; // signed
    u32 world, unused;
} flow_plane;

BUFFER_ELEMENT(grain_settings)
BUFFER_ELEMENT(grain_status)
BUFFER_ELEMENT(flow_plane)

PORTABLE double time_after(GLOBAL const grain_settings *settings, u32 steps) {
    return settings->epoch_time + (settings->first_step + steps) * settings->time_step.wide;
}

// Otherwise the image above in y slides along x.
PORTABLE bool slides_along_y(GLOBAL const grain_settings *settings) {
    return settings->orbit > 0;
}

// How far the image above has slid.
PORTABLE double shear_offset_at(GLOBAL const grain_settings *settings, double time) {
    double slid = settings->shear_start + settings->shear_speed * (time - settings->shear_start_time);
    return slides_along_y(settings) ? slid - settings->period.y * floor(slid * settings->inverse_period.y)
                                    : slid - settings->period.x * floor(slid * settings->inverse_period.x);
}

PORTABLE bool is_sheared(GLOBAL const grain_settings *settings) {
    return settings->shear_speed != 0 || settings->shear_start != 0;
}

PORTABLE u32 level_of(GLOBAL const grain_settings *settings, double radius) {
    u32 level = 0;
    double top = settings->least_radius * LEVEL_RATIO;
    for (; level < MOST_LEVELS - 1 && radius > top; level++)
        top *= LEVEL_RATIO;
    return level;
}

PORTABLE u64 real_to_fixed_point(real value) {
#if defined(__CUDACC__)
    return (u64)llrint(value); // which saturates there
#elif defined(TUMBLE_OPENCL_C)
    return (u64)convert_long_sat_rte(value);
#else
    return to_fixed_point(value);
#endif
}
