// The coloured sweeps, with a piece in each lane of a vector.
#pragma once

#define NUM_IS_LANES
#include "lcp/relax.h"
#include "lcp/sweep_twins.h"

TWIN(lcp_sweep_colour_simd, BATCH_PARAMETERS) {
    for (u32 lane = 0; lane < TILE; lane += LANES)
        RELAX_ALONE((first_tile + item) * TILE + lane);
}

TWIN(lcp_sweep_bundles_simd, BUNDLE_PARAMETERS) {
    u32 first = bundle_first_lane(run_tiles, item + 1), end = bundle_first_lane(run_tiles, item + 2);
    for (u32 sweep = 0; sweep < sweeps; sweep++)
        for (u32 lane = first; lane < end; lane += LANES)
            RELAX_ALONE(lane);
}
