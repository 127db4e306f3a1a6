// Block time steps. All particles meet at whole steps, where each keeps only the length that its next step may have.
#pragma once

#include "device/replay.h"
#include "device/scan.h"
#include "tumble/blocks.h"
#include "tumble/particles.h"
#include "world/blocks.kernels.h"

typedef struct blocks {
    tumble_blocks_def def; // state

    // Scratch, within a whole step.
    u32 tick;
    u32 deepest;      // of the levels that have been used
    u32 due_count;    // of the rows whose steps end at the tick
    bool are_all_due; // in all the parts
    block_start_buffer starts;
    u32_buffer levels, marks, due, populations;
    scan_space scan;

    u64 in_all_parts[TUMBLE_MAX_BLOCK_LEVELS]; // on each level, with a part's totals
} blocks;

// blocks.c
tumble_status blocks_check_contents(const tumble_world *world);
tumble_status blocks_count_in_parts(tumble_world *world); // does nothing without block steps
tumble_status blocks_forget_steps(tumble_world *world, tumble_selection particles,
                                  const u32 *rows); // or NULL for a range

// block_step.c
tumble_status blocks_take_step(tumble_world *world, outcome *outcome);
