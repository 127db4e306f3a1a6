// Mutual gravity by summing every pair. It costs sources times targets.
#pragma once

#include "device/sort.h"
#include "gravity/plan.h"

// Scratch only. Start from zero.
typedef struct direct_gravity {
    device *device;
    gravity_plan plan;
    u32_buffer unsorted, order;
    u64_buffer keys;
    segments segments;
    sort_space sort;
    world_span_buffer spans;
    frame_buffer frames;
    tile_buffer tiles, unpaired_tiles;
    tile_box_buffer boxes;
    real4_buffer high, low, locals;
    real_buffer partial, paired;
} direct_gravity;

// To be called whenever bodies come or go, or masses change.
tumble_status direct_prepare(direct_gravity *direct, device *device, const gravity_census *census);
void direct_release(direct_gravity *direct);

// These only queue work, and write the targets' results by body. A potential is per unit mass.
tumble_status direct_queue_accelerations(const direct_gravity *direct, const gravity_bodies *bodies,
                                         vec3_buffer accelerations);
tumble_status direct_queue_potentials(const direct_gravity *direct, const gravity_bodies *bodies,
                                      double_buffer potentials);

// Device memory for one world of this many bodies.
u64 direct_bytes(const tumble_device_info *device, tumble_precision precision, u64 count);
