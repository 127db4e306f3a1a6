// A walk by a CUDA warp: each round, every lane meets one source.
#pragma once

#include "gravity/multipole/twins.h"

namespace {

constexpr u32 ALL_LANES = 0xffffffffU, BLOCK_WARPS = WARP_BLOCK / WARP;

// A stack that is nearly full is taken fewer entries at a time. One at a time can deepen it only by WALK_DEPTH.
constexpr u32 WARP_STACK = 8 * WARP + WALK_DEPTH;

__device__ __forceinline__ u32 lane_number() {
    return threadIdx.x % WARP;
}

// How many lower lanes are in the set.
__device__ __forceinline__ u32 rank_in(u32 lanes) {
    return __popc(lanes & ((1U << lane_number()) - 1));
}

__device__ __forceinline__ u32 sum_through_lane(u32 value) {
#pragma unroll
    for (u32 distance = 1; distance < WARP; distance *= 2) {
        u32 lower = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_number() >= distance ? lower : 0;
    }
    return value;
}

__device__ __forceinline__ u32 bits_of_all_lanes(u32 bits) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(ALL_LANES, bits);
#else
    for (u32 distance = 1; distance < WARP; distance *= 2)
        bits |= __shfl_xor_sync(ALL_LANES, bits, distance);
    return bits;
#endif
}

// Sums each of COUNT values over the warp, by halves. They are PARTS runs, of which lane i is left with run
// i * PARTS / WARP, at the start.
template <u32 COUNT, u32 PARTS, u32 DISTANCE = WARP / 2, typename number>
__device__ __forceinline__ void fold_over_warp(number *values) {
    constexpr u32 KEPT = PARTS > 1 ? COUNT / 2 : COUNT;
    bool is_upper = lane_number() & DISTANCE;
#pragma unroll
    for (u32 i = 0; i < KEPT; i++) {
        number lower = values[i], upper = values[COUNT - KEPT + i];
        values[i] = (is_upper ? upper : lower) + __shfl_xor_sync(ALL_LANES, is_upper ? lower : upper, DISTANCE);
    }
    if constexpr (DISTANCE > 1)
        fold_over_warp<KEPT, PARTS / 2, DISTANCE / 2>(values);
}

__device__ __forceinline__ bool is_walking(const walk &walk) {
    return walk.depth || walk.place < walk.opening.length;
}

// Gives the lanes below `width` an entry each from the top of the stack, and says how many got one.
__device__ __forceinline__ u32 deal_from_stack(walk &walk, pending *stack, u32 width, u32 &entry, i32 &level) {
    u32 lane = lane_number();
    pending own = lane < walk.depth ? stack[walk.depth - 1 - lane] : pending{0, 0, 0};
    u32 count = own.end - own.next, through = sum_through_lane(count);
    u32 ends = bits_of_all_lanes(count && through < WARP ? 1U << through : 0);
    u32 giver = __popc(ends & ((2U << lane) - 1));
    entry = __shfl_sync(ALL_LANES, own.end - through, giver) + lane;
    level = __shfl_sync(ALL_LANES, own.level, giver);
    if (through > width && through - count < width)
        stack[walk.depth - 1 - lane].next = own.end - (through - width);
    walk.depth -= __popc(__ballot_sync(ALL_LANES, count && through <= width));
    return min(__shfl_sync(ALL_LANES, through, WARP - 1), width);
}

__device__ __forceinline__ meeting walk_round(const tree_view &view, const u32 *lists, walk &walk, pending *stack) {
    u32 lane = lane_number(), width = min(max((i32)(WARP_STACK - WALK_DEPTH - walk.depth), 1), WARP), entry = 0;
    i32 level = 0;
    u32 dealt = walk.depth ? deal_from_stack(walk, stack, width, entry, level) : 0;
    u32 listed = min(width - dealt, walk.opening.length - walk.place);
    if (lane - dealt < listed)
        entry = opening_entry(&view, lists, walk.opening, walk.place + lane - dealt), level = walk.opening.level;
    walk.place += listed;
    meeting met = {};
    if (lane < dealt + listed)
        met = meet(&view, walk.rules, &walk.own, walk.level, entry, level);
    __syncwarp();
    u32 openers = __ballot_sync(ALL_LANES, met.verdict == VERDICT_OPEN_SOURCE);
    if (met.verdict == VERDICT_OPEN_SOURCE)
        stack[walk.depth + rank_in(openers)] = children_of(&view, walk.rules, &met);
    walk.depth += __popc(openers);
    __syncwarp();
    return met;
}

} // namespace
