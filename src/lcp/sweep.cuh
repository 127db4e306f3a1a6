// All the sweeps of a bundle in one thread block, with a barrier between colours in place of a launch.
#pragma once

#include "lcp/relax.h"
#include "lcp/sweep_twins.h"

TWIN(lcp_sweep_bundles_cuda, __launch_bounds__(BUNDLE_THREADS), BUNDLE_PARAMETERS) {
    __shared__ u32 first_lanes[BATCHES];
    if (threadIdx.x < BATCHES)
        first_lanes[threadIdx.x] = run_tiles[(blockIdx.x + 1) * BATCHES + threadIdx.x] * TILE;
    __syncthreads();
    for (u32 sweep = 0; sweep < sweeps; sweep++)
        for (u32 colour = 0; first_lanes[colour] < first_lanes[COLOURS]; colour++) {
            for (u32 lane = first_lanes[colour] + threadIdx.x; lane < first_lanes[colour + 1]; lane += BUNDLE_THREADS)
                RELAX_ALONE(lane);
            __syncthreads();
        }
}
