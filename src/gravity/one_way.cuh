// The one-way kernel for a few thousand bodies, where the card is filled only by splitting each target's sum finely.
// A crew of eight threads holds the whole target tile, and each of a block's 32 crews takes one slot of every source
// tile. The crews' sums meet within the block.
#pragma once

#include "gravity/direct_twins.h"

namespace {

constexpr u32 CREW = ONE_WAY_BLOCK / TILE_SIZE, HELD = TILE_SIZE / CREW, ONE_WAY_WARPS = ONE_WAY_BLOCK / TILE_SIZE;

struct held_targets {
    real4 high[HELD], low[HELD];
    real3 pull[HELD];
};

// `itself` is the source's place among the held targets, if it is one of them.
template <bool IS_SPLINE>
__device__ __forceinline__ void add_source(held_targets &own, real4 high, real4 low, u32 itself) {
    high.x = high.w > 0 ? high.x : NOWHERE; // a spare slot lies on top of a body
#pragma unroll
    for (u32 k = 0; k < HELD; k++) {
        real3 offset = offset_between(own.high[k], own.low[k], high, low);
        real core_squared = real_larger(own.low[k].w, low.w);
        real law = IS_SPLINE ? pair_law(offset, core_squared, true, false)
                             : quick_plummer_law(real3_square_plus(offset, core_squared), false);
        own.pull[k] = real3_add_scaled(own.pull[k], offset, k == itself ? 0 : high.w * law);
    }
}

template <bool IS_SPLINE>
__device__ __forceinline__ void add_tiles(held_targets &own, const real4 *high, const real4 *low, u32 first, u32 end) {
#pragma unroll 4
    for (u32 source = first; source < end; source++)
        add_source<IS_SPLINE>(own, high[source * TILE_SIZE], low[source * TILE_SIZE], HELD);
}

template <bool IS_SPLINE>
__device__ __forceinline__ void add_share(held_targets &own, const real4 *high, const real4 *low, tile_range sources,
                                          u32 target) {
    u32 crew = threadIdx.x / CREW, slot = target * TILE_SIZE + crew;
    add_tiles<IS_SPLINE>(own, high + crew, low + crew, sources.first, min(target, sources.end));
    add_tiles<IS_SPLINE>(own, high + crew, low + crew, max(target + 1, sources.first), sources.end);
    if (sources.first <= target && target < sources.end)
        add_source<IS_SPLINE>(own, high[slot], low[slot], crew - threadIdx.x % CREW * HELD);
}

__device__ __forceinline__ real sum_over_crews_of_warp(real value) {
#pragma unroll
    for (u32 distance = CREW; distance < TILE_SIZE; distance *= 2)
        value += __shfl_xor_sync(0xffffffffU, value, distance);
    return value;
}

} // namespace

TWIN(gravity_pull_unsorted, __launch_bounds__(ONE_WAY_BLOCK, 2), ONE_WAY_PARAMETERS) {
    __shared__ real sums[ONE_WAY_WARPS * 3 * TILE_SIZE];
    u32 share = blockIdx.x / (slot_count / TILE_SIZE), target = blockIdx.x % (slot_count / TILE_SIZE);
    u32 first_held = threadIdx.x % CREW * HELD, warp = threadIdx.x / TILE_SIZE;
    held_targets own = {};
#pragma unroll
    for (u32 k = 0; k < HELD; k++)
        own.high[k] = high[target * TILE_SIZE + first_held + k], own.low[k] = low[target * TILE_SIZE + first_held + k];
    tile_range sources = share_of_sources(tiles[target], share, shares);
    if (is_spline)
        add_share<true>(own, high, low, sources, target);
    else
        add_share<false>(own, high, low, sources, target);

#pragma unroll
    for (u32 k = 0; k < HELD; k++) {
        real3 sum = real3_of(sum_over_crews_of_warp(own.pull[k].x), sum_over_crews_of_warp(own.pull[k].y),
                             sum_over_crews_of_warp(own.pull[k].z));
        if (threadIdx.x % TILE_SIZE < CREW)
            store_partial(sums, warp, first_held + k, TILE_SIZE, sum);
    }
    __syncthreads();
    if (warp >= 3)
        return;
    real sum = 0; // now a warp is a component
#pragma unroll
    for (u32 other = 0; other < ONE_WAY_WARPS; other++)
        sum += sums[partial_place(other, warp, threadIdx.x % TILE_SIZE, TILE_SIZE)];
    partial[partial_place(share, warp, target * TILE_SIZE + threadIdx.x % TILE_SIZE, slot_count)] = sum;
}
