// How a set of bodies is cut into tiles and launches. It follows from the counts and the kind of device alone, never
// from a clock or a thread count, so the order of every sum repeats.
#pragma once

#include "gravity/bodies.h"
#include "gravity/pack.kernels.h"

// What a world of a given size is run with.
typedef struct gravity_shape {
    u32 sorts_from;   // sources
    u32 key_bits;     // on each axis; 0 when sorting would cost more than it saves
    u32 shares;       // of a target's sources, in the one-way kernels
    u32 block_shares; // the same for the CUDA twin of unsorted bodies, and no more; 0 when it is not used
    u32 paired_rows;  // diagonals in one launch of the two-way kernel; 0 when it is not used
} gravity_shape;

typedef struct gravity_plan {
    gravity_shape shape;
    u32 *unsorted;                       // bodies by world, then role
    u32 *segment_offsets, segment_count; // runs of `unsorted` with one world and role
    world_span *spans;
    tile *tiles, *unpaired_tiles; // the second leaves out the sources that the two-way kernel covers
    u32 world_count, tile_count;
    double mass_ratio; // the widest between two sources of one world
    bool has_unpaired_work;
    tile_range *paired_runs;
    u32 paired_run_count, paired_tile_count;
} gravity_plan;

gravity_shape gravity_choose_shape(const tumble_device_info *device, tumble_precision precision, u64 sources,
                                   u64 targets);

// Release the plan even when this fails.
tumble_status gravity_make_plan(const device *device, const gravity_census *census, gravity_plan *plan);
void gravity_release_plan(gravity_plan *plan);
