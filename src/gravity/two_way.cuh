// The two-way kernel. Each warp of a block holds the same strip of targets in registers, a body of each tile to a lane,
// and takes its own source tiles. A source tile goes round the lanes, gathering the pull back on it.
//
// A block alone writes its two rows of partial sums, so there are no atomics and the order of every sum is fixed.
#pragma once

#include "gravity/strips.h"

namespace {

constexpr u32 ALL_LANES = 0xffffffffU, WARPS = TWO_WAY_BLOCK / TILE_SIZE;

enum pair_kind { PLAIN, VARIED, SPLINE }; // see direct_twins.h

struct shared_memory {
    union {
        struct {
            real4 high[STRIP * TILE_SIZE], low[STRIP * TILE_SIZE];
        } targets;
        real sums[WARPS][3][STRIP * TILE_SIZE]; // once the targets are done with
    };
    // Each source twice, so that going round needs no wrapping. The far loop has the local form in `high`.
    struct {
        real4 high[2 * TILE_SIZE], low[REAL_IS_DOUBLE ? 1 : 2 * TILE_SIZE];
        real cores[2 * TILE_SIZE];
    } sources[WARPS];
};

__device__ __forceinline__ real3 from_next_lane(real3 v) {
    u32 next = threadIdx.x + 1;
    return real3_of(__shfl_sync(ALL_LANES, v.x, next), __shfl_sync(ALL_LANES, v.y, next),
                    __shfl_sync(ALL_LANES, v.z, next));
}

// Saves a product for each pair: with every length times q = mass^(-1/2), the law comes out times the source's mass.
// Doubles have no local origin, so the product would round away their small differences.
template <pair_kind KIND> constexpr bool FOLDS_MASS = KIND == PLAIN && !REAL_IS_DOUBLE;

// Gives the source's position times q, and q.
__device__ __forceinline__ real4 with_mass_folded(real4 local) {
    real q = 1 / sqrt(local.w);
    return local.w > 0 ? real4_of(real3_scale(real4_xyz(local), q), q) : real4_of(real3_of(-NOWHERE, 0, 0), 1);
}

// The hot loop: every tile of the strip, bar those marked in `skipped`, against one far source tile. It is bound by
// register reads, and taking targets in groups lets more of them come from the operand cache.
template <pair_kind KIND>
__device__ __forceinline__ real3 meet_far_tile(shared_memory &shared, real3 (&pull)[STRIP], u32 skipped, real4 centre) {
    constexpr u32 GROUP = 4, TURNS_UNROLLED = FOLDS_MASS<KIND> ? 1 : 2;
    u32 lane = threadIdx.x % TILE_SIZE;
    auto &sources = shared.sources[threadIdx.x / TILE_SIZE];
    real4 own[STRIP];
    real own_core[STRIP];
#pragma unroll
    for (u32 k = 0; k < STRIP; k++) {
        real4 high = shared.targets.high[k * TILE_SIZE + lane], low = shared.targets.low[k * TILE_SIZE + lane];
        own[k] = real4_of(seen_from(centre, high, low), high.w);
        own[k].x = skipped >> k & 1 ? NOWHERE : own[k].x;
        own_core[k] = low.w;
    }
    real3 back = real3_all(0);
    real4 source = sources.high[lane];
#pragma unroll TURNS_UNROLLED
    for (u32 turn = 0; turn < TILE_SIZE; turn++) {
        real4 next = sources.high[lane + turn + 1];
        real core = KIND == PLAIN ? centre.w : KIND == VARIED ? sources.cores[lane + turn] : 0;
        core *= FOLDS_MASS<KIND> ? source.w * source.w : 1;
        real3 turn_back = real3_all(0);
#pragma unroll
        for (u32 first = 0; first < STRIP; first += GROUP) {
            real3 offsets[GROUP];
            real laws[GROUP];
#pragma unroll
            for (u32 i = 0; i < GROUP; i++)
                offsets[i] =
                    real3_add_scaled(real4_xyz(source), real4_xyz(own[first + i]), FOLDS_MASS<KIND> ? -source.w : -1);
#pragma unroll
            for (u32 i = 0; i < GROUP; i++)
                laws[i] = quick_plummer_law(
                    real3_square_plus(offsets[i], KIND == VARIED ? real_larger(own_core[first + i], core) : core),
                    false);
#pragma unroll
            for (u32 i = 0; i < GROUP; i++) {
                pull[first + i] =
                    real3_add_scaled(pull[first + i], offsets[i], FOLDS_MASS<KIND> ? laws[i] : source.w * laws[i]);
                turn_back = real3_add_scaled(turn_back, offsets[i], own[first + i].w * laws[i]);
            }
        }
        back = from_next_lane(real3_sub(back, turn_back));
        source = next;
    }
    return FOLDS_MASS<KIND> ? real3_scale(back, source.w * source.w) : back;
}

// One tile of the strip against a close source tile. Adds to `back`, and gives the pull on this lane's target.
template <pair_kind KIND>
__device__ __forceinline__ real3 meet_close_tile(shared_memory &shared, real4 own_high, real4 own_low, bool is_itself,
                                                 real3 &back) {
    auto &sources = shared.sources[threadIdx.x / TILE_SIZE];
    real3 pull = real3_all(0), tile_back = pull; // apart, or one strong pull would swallow a whole strip's weak ones
#pragma unroll 8
    for (u32 turn = 0; turn < TILE_SIZE; turn++) {
        u32 j = threadIdx.x % TILE_SIZE + turn;
        real4 source = sources.high[j];
        real4 source_low = REAL_IS_DOUBLE ? real4_of(real3_all(0), sources.cores[j]) : sources.low[j];
        real3 offset = offset_between(own_high, own_low, source, source_low);
        real core_squared = KIND == PLAIN ? own_low.w : real_larger(own_low.w, source_low.w);
        real law = KIND == SPLINE ? pair_law(offset, core_squared, true, false)
                                  : quick_plummer_law(real3_square_plus(offset, core_squared), false);
        law = is_itself && turn == 0 ? 0 : law;
        pull = real3_add_scaled(pull, offset, source.w * law);
        tile_back = from_next_lane(real3_add_scaled(tile_back, offset, own_high.w * law));
    }
    back = real3_sub(back, tile_back);
    return pull;
}

// A bit for each tile of the strip that is close to the source. Wide tiles are mostly empty, so where two boxes are
// close, each is tried again against the other tile's bodies.
__device__ __forceinline__ u32 find_close_tiles(shared_memory &shared, const tile_box *target_boxes, u32 target_count,
                                                tile_box box, real4 source_high, real4 source_low, bool is_spline) {
    u32 lane = threadIdx.x % TILE_SIZE;
    u32 close = __ballot_sync(ALL_LANES, lane < target_count && tiles_are_close(target_boxes[lane], box, is_spline));
    for (u32 doubtful = close; doubtful; doubtful &= doubtful - 1) {
        u32 k = __ffs(doubtful) - 1;
        real limit = close_square(target_boxes[k], box, is_spline);
        real4 high = shared.targets.high[k * TILE_SIZE + lane], low = shared.targets.low[k * TILE_SIZE + lane];
        if (!__any_sync(ALL_LANES, gap_to_body_squared(target_boxes[k], source_high, source_low) <= limit) ||
            !__any_sync(ALL_LANES, gap_to_body_squared(box, high, low) <= limit))
            close ^= 1U << k;
    }
    return close;
}

template <pair_kind KIND>
__device__ __forceinline__ void meet_strips(shared_memory &shared EACH(PARAMETER, TWO_WAY_PARAMETERS)) {
    u32 lane = threadIdx.x % TILE_SIZE, warp = threadIdx.x / TILE_SIZE;
    meeting meeting = meeting_of(blockIdx.x, tiles, first_tile, tile_count, first_diagonal);
    if (meeting.is_repeat)
        return;
    u32 first_target = meeting.targets.first, target_count = meeting.targets.end - first_target;

#pragma unroll
    for (u32 i = threadIdx.x; i < STRIP * TILE_SIZE; i += TWO_WAY_BLOCK) {
        u32 slot = first_target * TILE_SIZE + min(i, target_count * TILE_SIZE - 1);
        shared.targets.high[i] = high[slot];
        shared.targets.low[i] = low[slot];
    }
    __syncthreads();

    real3 pull[STRIP] = {};
    for (u32 source = meeting.sources.first + warp; source < meeting.sources.end; source += WARPS) {
        auto &sources = shared.sources[warp];
        u32 slot = source * TILE_SIZE + lane;
        tile_box box = boxes[source];
        real4 source_low = low[slot], local = locals[slot];
        u32 close =
            find_close_tiles(shared, boxes + first_target, target_count, box, high[slot], source_low, KIND == SPLINE);
        close |= meeting.is_one_strip ? 1U << (source - first_target) : 0;
        __syncwarp();
        sources.high[lane] = sources.high[lane + TILE_SIZE] = FOLDS_MASS<KIND> ? with_mass_folded(local) : local;
        sources.cores[lane] = sources.cores[lane + TILE_SIZE] = source_low.w;
        __syncwarp();

        real3 back = real3_all(0);
        if (__popc(close) < target_count)
            back = meet_far_tile<KIND>(shared, pull, close | ALL_LANES << target_count, box.centre);
        if (close) {
            real4 source_high = high[slot];
            source_high.x = lane < tiles[source].members ? source_high.x : NOWHERE;
            __syncwarp();
            sources.high[lane] = sources.high[lane + TILE_SIZE] = source_high;
            if (!REAL_IS_DOUBLE)
                sources.low[lane] = sources.low[lane + TILE_SIZE] = low[slot];
            __syncwarp();
        }
        for (; close; close &= close - 1) {
            u32 k = __ffs(close) - 1;
            real3 sum =
                meet_close_tile<KIND>(shared, shared.targets.high[k * TILE_SIZE + lane],
                                      shared.targets.low[k * TILE_SIZE + lane], first_target + k == source, back);
#pragma unroll
            for (u32 i = 0; i < STRIP; i++) // a register array cannot be indexed
                pull[i] = i == k ? real3_add(pull[i], sum) : pull[i];
        }
        // Within one strip every pair comes twice, once for each body.
        add_to_row(paired, paired_slot_count, meeting, SOURCE_ROW, slot, meeting.is_one_strip ? real3_all(0) : back);
    }

    __syncthreads();
#pragma unroll
    for (u32 k = 0; k < STRIP; k++) {
        shared.sums[warp][0][k * TILE_SIZE + lane] = pull[k].x;
        shared.sums[warp][1][k * TILE_SIZE + lane] = pull[k].y;
        shared.sums[warp][2][k * TILE_SIZE + lane] = pull[k].z;
    }
    __syncthreads();
#pragma unroll
    for (u32 i = threadIdx.x; i < STRIP * TILE_SIZE; i += TWO_WAY_BLOCK) {
        real3 sum = real3_all(0);
#pragma unroll
        for (u32 other = 0; other < WARPS; other++)
            sum =
                real3_add(sum, real3_of(shared.sums[other][0][i], shared.sums[other][1][i], shared.sums[other][2][i]));
        if (i < target_count * TILE_SIZE)
            add_to_row(paired, paired_slot_count, meeting, TARGET_ROW, first_target * TILE_SIZE + i, sum);
    }
}

} // namespace

TWIN(gravity_two_way, __launch_bounds__(TWO_WAY_BLOCK, 3), TWO_WAY_PARAMETERS) {
    __shared__ shared_memory shared;
    meet_strips<PLAIN>(shared EACH(PASS, TWO_WAY_PARAMETERS));
}

TWIN(gravity_two_way_varied, __launch_bounds__(TWO_WAY_BLOCK, 2), TWO_WAY_PARAMETERS) {
    __shared__ shared_memory shared;
    meet_strips<VARIED>(shared EACH(PASS, TWO_WAY_PARAMETERS));
}

TWIN(gravity_two_way_spline, __launch_bounds__(TWO_WAY_BLOCK, 3), TWO_WAY_PARAMETERS) {
    __shared__ shared_memory shared;
    meet_strips<SPLINE>(shared EACH(PASS, TWO_WAY_PARAMETERS));
}
