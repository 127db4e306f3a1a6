// Direct sums for any list of targets, with images. They read bodies where they lie, and so need almost no memory.
#pragma once

#include "gravity/roster.h"

// Scratch only. Start from zero.
typedef struct listed_gravity {
    u32 shares, targets_per_launch;
    vec3_buffer partial, own_partial; // the first may be borrowed
} listed_gravity;

// Accelerations or potentials, by row or by place in the list of wanted rows.
typedef struct gravity_results {
    double_buffer values;
    bool are_potentials, are_by_row;
} gravity_results;

// `idle` may be NULL. It is other scratch, which is used if it is large enough.
tumble_status listed_prepare(listed_gravity *listed, const gravity_roster *roster, u32 most_targets, buffer *idle);
u64 listed_bytes(const tumble_device_info *device, u32 most_sources, u64 targets);

// The roster's frames must have been queued.
tumble_status listed_queue(const listed_gravity *listed, const gravity_roster *roster, const gravity_bodies *bodies,
                           gravity_results results);
