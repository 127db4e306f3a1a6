// Each world's rows and frame, for the methods that read bodies where they lie.
#pragma once

#include "gravity/bodies.h"

// Start from zero.
typedef struct gravity_roster {
    device *device;
    u32 count, target_count, world_count;
    u32 most_sources, most_bodies; // in one world
    world_span *host_spans;
    bool has_rows;
    u32_buffer rows;
    world_span_buffer spans;
    frame_buffer frames;
} gravity_roster;

tumble_status roster_prepare(gravity_roster *roster, device *device, const gravity_census *census);
void roster_release(gravity_roster *roster);

tumble_status roster_queue_frames(const gravity_roster *roster, const gravity_bodies *bodies);

// Its two halves.
tumble_status roster_queue_middles(const gravity_roster *roster, const gravity_bodies *bodies);
tumble_status roster_queue_extents(const gravity_roster *roster, const gravity_bodies *bodies);
