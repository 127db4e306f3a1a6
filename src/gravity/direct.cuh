// The two-way kernel. Each warp of a block holds the same strip of targets in registers, a body of each tile to a lane,
// and takes its own source tiles. A source tile goes round the lanes, gathering the pull back on it.
//
// A block alone writes its two rows of partial sums, so there are no atomics and the order of every sum is fixed.
#pragma once

#include "gravity/direct_twins.h"

namespace {

constexpr u32 ALL_LANES = 0xffffffffU, WARPS = TWO_WAY_BLOCK / TILE, STRIP = STRIP_TILES(REAL_IS_DOUBLE);

// A target placed here feels and exerts exactly nothing, as 1 / r^3 underflows.
constexpr real NOWHERE = REAL_IS_DOUBLE ? 1e150 : 1e30;

struct shared_memory {
    union {
        struct {
            real4 high[STRIP * TILE], low[STRIP * TILE];
        } targets;
        real sums[WARPS][3][STRIP * TILE]; // once the targets are done with
    };
    real4 sources[WARPS][2 * TILE]; // each twice, so that going round needs no wrapping
    real source_cores[WARPS][2 * TILE];
};

__device__ __forceinline__ real inverse_cube(real square) {
#if defined(KERNEL_DOUBLE)
    // One series takes the hardware's 20-bit estimate straight to the cube.
    double estimate;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(square));
    double squared = estimate * estimate, error = fma(-square, squared, 1.0), rough = squared * estimate;
    return fma(rough * error, fma(error, 1.875, 1.5), rough);
#else
    return plummer_law(square, false);
#endif
}

__device__ __forceinline__ real3 from_next_lane(real3 v) {
    u32 next = threadIdx.x + 1;
    return real3_of(__shfl_sync(ALL_LANES, v.x, next), __shfl_sync(ALL_LANES, v.y, next),
                    __shfl_sync(ALL_LANES, v.z, next));
}

// The hot loop: every tile of the strip, bar those marked in `skipped`, against one far source tile.
template <bool IS_VARIED>
__device__ __forceinline__ real3 meet_far_tile(shared_memory &shared, real3 (&pull)[STRIP], u32 skipped, real4 centre,
                                               real core_squared) {
    u32 lane = threadIdx.x % TILE, warp = threadIdx.x / TILE;
    real4 own[STRIP];
    real own_core[STRIP];
#pragma unroll
    for (u32 k = 0; k < STRIP; k++) {
        real4 high = shared.targets.high[k * TILE + lane], low = shared.targets.low[k * TILE + lane];
        own[k] = real4_of(seen_from(centre, high, low), high.w);
        own[k].x = skipped >> k & 1 ? NOWHERE : own[k].x;
        own_core[k] = low.w;
    }
    real3 back = real3_all(0);
    real4 source = shared.sources[warp][lane];
#pragma unroll 2
    for (u32 turn = 0; turn < TILE; turn++) {
        real4 next = shared.sources[warp][lane + turn + 1];
        real source_core = IS_VARIED ? shared.source_cores[warp][lane + turn] : 0;
        real3 turn_back = real3_all(0);
#pragma unroll
        for (u32 k = 0; k < STRIP; k++) {
            real3 offset = real3_sub(real4_xyz(source), real4_xyz(own[k]));
            real law = inverse_cube(
                real3_square_plus(offset, IS_VARIED ? real_larger(own_core[k], source_core) : core_squared));
            pull[k] = real3_add_scaled(pull[k], offset, source.w * law);
            turn_back = real3_add_scaled(turn_back, offset, own[k].w * law);
        }
        back = from_next_lane(real3_sub(back, turn_back));
        source = next;
    }
    return back;
}

// One tile of the strip against a close source tile. Adds to `back`, and gives the pull on this lane's target.
__device__ __forceinline__ real3 meet_close_tile(real4 own_high, real4 own_low, const real4 *high, const real4 *low,
                                                 u32 members, bool is_itself, bool is_spline, real3 &back) {
    real3 pull = real3_all(0);
#pragma unroll 4
    for (u32 turn = 0; turn < TILE; turn++) {
        u32 j = (threadIdx.x + turn) % TILE;
        real4 source_high = high[j], source_low = low[j];
        real3 offset = offset_between(own_high, own_low, source_high, source_low);
        real law = pair_law(offset, real_larger(own_low.w, source_low.w), is_spline, false);
        law = j >= members || (is_itself && turn == 0) ? 0 : law;
        pull = real3_add_scaled(pull, offset, source_high.w * law);
        back = from_next_lane(real3_add_scaled(back, offset, -(own_high.w * law)));
    }
    return pull;
}

// The first launch starts each row, and later ones add to it.
__device__ __forceinline__ void add_to_row(real *paired, u32 row, u32 slot, u32 slot_count, real3 sum, bool starts) {
    if (!starts)
        sum = real3_add(sum, real3_of(paired[partial_place(row, 0, slot, slot_count)],
                                      paired[partial_place(row, 1, slot, slot_count)],
                                      paired[partial_place(row, 2, slot, slot_count)]));
    store_partial(paired, row, slot, slot_count, sum);
}

template <bool IS_VARIED>
__device__ __forceinline__ void meet_strips(shared_memory &shared EACH(PARAMETER, TWO_WAY_PARAMETERS)) {
    u32 lane = threadIdx.x % TILE, warp = threadIdx.x / TILE;
    u32 strips = DIVIDE_UP(tile_count, STRIP), strip = blockIdx.x % strips, row = blockIdx.x / strips;
    u32 diagonal = first_diagonal + row, end_tile = first_tile + tile_count;
    if (2 * diagonal == strips && 2 * strip >= strips)
        return; // opposite strips have met from the other side
    u32 first_target = first_tile + strip * STRIP, first_source = first_tile + (strip + diagonal) % strips * STRIP;
    u32 target_count = min(STRIP, end_tile - first_target), to_paired = tiles[first_tile].paired_place - first_tile;

#pragma unroll
    for (u32 i = threadIdx.x; i < STRIP * TILE; i += TWO_WAY_BLOCK) {
        u32 slot = first_target * TILE + min(i, target_count * TILE - 1);
        shared.targets.high[i] = high[slot];
        shared.targets.low[i] = low[slot];
    }
    __syncthreads();

    real3 pull[STRIP] = {};
    for (u32 source = first_source + warp; source < min(first_source + STRIP, end_tile); source += WARPS) {
        u32 slot = source * TILE + lane, judged = first_target + min(lane, target_count - 1);
        tile_box box = boxes[source];
        __syncwarp();
        shared.sources[warp][lane] = shared.sources[warp][lane + TILE] = locals[slot];
        if (IS_VARIED)
            shared.source_cores[warp][lane] = shared.source_cores[warp][lane + TILE] = low[slot].w;
        bool is_close = judged == source || tiles_are_close(boxes[judged], box, is_spline);
        __syncwarp();
        u32 close = __ballot_sync(ALL_LANES, is_close && lane < target_count);

        real3 back = real3_all(0);
        if (__popc(close) < target_count)
            back = meet_far_tile<IS_VARIED>(shared, pull, close | ALL_LANES << target_count, box.centre,
                                            is_spline ? 0 : box.centre.w);
        for (; close; close &= close - 1) {
            u32 k = __ffs(close) - 1;
            real3 sum = meet_close_tile(shared.targets.high[k * TILE + lane], shared.targets.low[k * TILE + lane],
                                        high + source * TILE, low + source * TILE, tiles[source].members,
                                        first_target + k == source, is_spline, back);
#pragma unroll
            for (u32 i = 0; i < STRIP; i++) // a register array cannot be indexed
                pull[i] = i == k ? real3_add(pull[i], sum) : pull[i];
        }
        // Within one strip every pair comes twice, once for each body.
        add_to_row(paired, 2 * row, slot + to_paired * TILE, paired_slot_count, diagonal ? back : real3_all(0),
                   first_diagonal == 0);
    }

    __syncthreads();
#pragma unroll
    for (u32 k = 0; k < STRIP; k++) {
        shared.sums[warp][0][k * TILE + lane] = pull[k].x;
        shared.sums[warp][1][k * TILE + lane] = pull[k].y;
        shared.sums[warp][2][k * TILE + lane] = pull[k].z;
    }
    __syncthreads();
#pragma unroll
    for (u32 i = threadIdx.x; i < STRIP * TILE; i += TWO_WAY_BLOCK) {
        real3 sum = real3_all(0);
#pragma unroll
        for (u32 other = 0; other < WARPS; other++)
            sum =
                real3_add(sum, real3_of(shared.sums[other][0][i], shared.sums[other][1][i], shared.sums[other][2][i]));
        if (i < target_count * TILE)
            add_to_row(paired, 2 * row + 1, (first_target + to_paired) * TILE + i, paired_slot_count, sum,
                       first_diagonal == 0);
    }
}

} // namespace

TWIN(gravity_two_way, __launch_bounds__(TWO_WAY_BLOCK, 3), TWO_WAY_PARAMETERS) {
    __shared__ shared_memory shared;
    meet_strips<false>(shared EACH(PASS, TWO_WAY_PARAMETERS));
}

TWIN(gravity_two_way_varied, __launch_bounds__(TWO_WAY_BLOCK, 3), TWO_WAY_PARAMETERS) {
    __shared__ shared_memory shared;
    meet_strips<true>(shared EACH(PASS, TWO_WAY_PARAMETERS));
}
