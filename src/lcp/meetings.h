// Adding up what pieces do to bodies, in a fixed order and with no atomics. Each end of a piece has a slot to write to.
// The ends that are on one body in one batch are a *meeting*.
#pragma once

#include "device/sorter.h"
#include "lcp/bodies.h"
#include "lcp/colouring.h"
#include "tumble/lcp.h"

typedef struct meetings_def {
    u32_buffer bodies;  // two for each piece; an end at or past `body_count` is left out
    u32_buffer batches; // one for each piece; null: all in batch 0
    u32 body_count, piece_count;
    u32 first_batch, batch_count; // pieces in other batches are left out
    tumble_lcp_reduction layout;
} meetings_def;

typedef struct meetings_summary {
    u32 first_meetings[BATCHES + 1], first_places[BATCHES + 1]; // of each batch
    u32 largest, largest_padded;                                // numbers of ends
} meetings_summary;

// Start from zero.
typedef struct meetings {
    u32_buffer slot_of_end; // for an end that is not left out
    u32_buffer shares;      // for each end, the size of its meeting; 0 for one left out
    motion_buffer slots;
    u32_buffer numbers, starts, bodies, report;
    meetings_summary summary;
    u32 padded_start, body_stride, rank_stride;
} meetings;

tumble_status meetings_arrange(device *device, meetings *meetings, sorter *sorter, const meetings_def *def);

// Adds the slots of a batch, counted from `first_batch`, to `totals`, and spoils them.
tumble_status meetings_add_up(device *device, const meetings *meetings, u32 batch, motion_buffer totals);
