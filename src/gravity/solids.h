// Mutual gravity of solids: bodies that attract by their shapes. It costs solids times all that is in their world.
#pragma once

#include "device/buffer.h"
#include "gravity/solid_parts.h"
#include "gravity/solids.kernels.h"

// Start from zero.
typedef struct solid_gravity {
    device *device;
    solid_entry *host_solids;
    u32 *host_slices;
    u32 solid_count, slice_count, width, slices_per_launch, strands;
    EACH(HELD, MODEL_PARAMETERS)
    solid_world_buffer worlds;
    solid_entry_buffer solids;
    u32_buffer slices;
    solid_pair_buffer pairs;
    solid_pull_buffer partial;
    solid_place_buffer places; // for the caller to fill
    solid_pull_buffer pulls;   // the results, by solid
} solid_gravity;

// Host arrays. The solids lie by world, and need no slices yet. `point_offsets` says where each world's points start.
typedef struct solid_census {
    const solid_library *library;
    const solid_entry *solids;
    const u32 *point_offsets;
    size_t point_offset_stride;
    u32 solid_count, world_count;
    bool meets_only_points; // as another works out what solids do to each other
} solid_census;

// On the device. `order` lists the points by world.
typedef struct solid_points {
    vec3_buffer positions;
    double_buffer masses;
    u32_buffer order;
} solid_points;

tumble_status solids_take_models(solid_gravity *own, device *device, const solid_library *library);

// To be called whenever solids or points come or go.
tumble_status solids_prepare(solid_gravity *own, const solid_census *census);
void solids_release(solid_gravity *own);

// Device memory for one world, but for its faces.
u64 solids_bytes(u64 solids, u64 points);

// Only queues work. It fills `pulls`, and adds to the points' results: accelerations, or with one component potentials.
tumble_status solids_queue(const solid_gravity *own, const solid_points *points, double_buffer results, u32 components);
