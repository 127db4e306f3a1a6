// The parameters that the sweeps share with their tuned twins.
#pragma once

#include "lcp/colouring.h"
#include "lcp/tiles.h"

enum { BUNDLE_THREADS = GPU_BLOCK_SIZE, CONTACT_THREADS = 64 };

#define SWEEP_PARAMETERS TILE_PARAMETERS, IN(mobility, mobilities), OUT(motion, motions), VALUE(double, relaxation)
#define BATCH_PARAMETERS SWEEP_PARAMETERS, VALUE(u32, first_tile)
#define BUNDLE_PARAMETERS SWEEP_PARAMETERS, IN(u32, run_tiles), VALUE(u32, sweeps)

// Within a kernel that has SWEEP_PARAMETERS.
#define RELAX_ALONE(lane) \
    relax_alone(tile_starts, tile_depths, lane_ends, words, mobilities, motions, (real)relaxation, lane)

// A bundle's runs lie one after another, so one thread can take its lanes in order.
PORTABLE u32 bundle_first_lane(GLOBAL const u32 *run_tiles, u32 bundle) {
    return run_tiles[bundle * BATCHES] * TILE;
}
