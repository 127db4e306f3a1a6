// Lists and the near field, with a warp to a cell. In the near field a lane holds sources, and a sum for every target,
// so that all lanes work however full the leaves are.
#pragma once

#include "gravity/multipole/near_sum.h"
#include "gravity/multipole/warp_walk.h"

TWIN(multipole_list_by_warp, __launch_bounds__(WARP_BLOCK), LIST_PARAMETERS) {
    constexpr u32 IN_HAND = 512;
    __shared__ pending stacks[BLOCK_WARPS][WARP_STACK];
    __shared__ u32 hands[BLOCK_WARPS][IN_HAND];
    tree_view view = VIEW_OF_TREE;
    const tree *whole = tree_of(&view);
    u32 number = whole->first[level] + item / WARP, *in_hand = hands[threadIdx.x / WARP], start = 0, length;
    if (number >= whole->ends[level] || !(marks[number] & MARK_WANTED))
        return;
    do {
        length = 0;
        for (walk walk = start_walk(&view, lists, number, level); is_walking(walk);) {
            meeting met = walk_round(view, lists, walk, stacks[threadIdx.x / WARP]);
            u32 passed = __ballot_sync(ALL_LANES, met.verdict == VERDICT_OPEN_TARGET), place = length + rank_in(passed);
            if (met.verdict == VERDICT_OPEN_TARGET)
                (start ? lists[start + place] : in_hand[place % IN_HAND]) = met.entry;
            length += __popc(passed);
        }
        __syncwarp();
        start =
            __shfl_sync(ALL_LANES, start || lane_number() ? 0 : reserve_list(whole, lists, number, level, length), 0);
    } while (start && length > IN_HAND);
    for (u32 i = lane_number(); start && i < length; i += WARP)
        lists[start + i] = in_hand[i];
}

namespace {

constexpr u32 HELD_TARGETS = REAL_IS_DOUBLE ? 16 : 32, LANE_SOURCES = 2, QUEUED_LEAVES = 4 * WARP;

// The bodies of the queued leaves are numbered as one run.
struct near_room {
    pending stack[WARP_STACK];
    real4 targets[HELD_TARGETS]; // w: core_squared
    real4 offsets[QUEUED_LEAVES];
    u32 ends[QUEUED_LEAVES], shifts[QUEUED_LEAVES]; // from a number in the run to a sorted place
};

struct lane_source {
    real4 body;
    real core_squared;
};

// `leaf` is where the lane's last source was in the queue.
template <bool IS_VARIED>
__device__ __forceinline__ lane_source fetch_source(const tree_view &view, const near_room &room, u32 number, u32 total,
                                                    u32 &leaf) {
    if (number >= total)
        return {{0x1p20F, 0, 0, 0}, 0};
    while (room.ends[leaf] <= number)
        leaf++;
    u32 place = number + room.shifts[leaf];
    real4 body = view.locals[place];
    return {real4_of(real3_add(real4_xyz(body), real4_xyz(room.offsets[leaf])), body.w),
            IS_VARIED ? view.cores[place] : 0};
}

template <bool IS_VARIED, bool WANTS_DEPTH>
__device__ __forceinline__ void add_queue(const tree_view &view, const near_room &room, u32 total, u32 target_count,
                                          real *sums) {
    u32 leaf = 0;
    lane_source next[LANE_SOURCES], now[LANE_SOURCES];
#pragma unroll
    for (u32 k = 0; k < LANE_SOURCES; k++)
        next[k] = fetch_source<IS_VARIED>(view, room, k * WARP + lane_number(), total, leaf);
#pragma unroll 1
    for (u32 first = 0; first < total; first += LANE_SOURCES * WARP) {
#pragma unroll
        for (u32 k = 0; k < LANE_SOURCES; k++) {
            now[k] = next[k];
            next[k] =
                fetch_source<IS_VARIED>(view, room, first + (LANE_SOURCES + k) * WARP + lane_number(), total, leaf);
        }
        __syncwarp();
#pragma unroll
        for (u32 i = 0; i < HELD_TARGETS; i++) {
            if (i % 4 == 0 && i >= target_count)
                break;
            real4 own = room.targets[i];
#pragma unroll
            for (u32 k = 0; k < LANE_SOURCES; k++) {
                real3 apart = real3_sub(real4_xyz(now[k].body), real4_xyz(own));
                real square = real3_square_plus(apart, IS_VARIED ? real_larger(own.w, now[k].core_squared) : own.w);
                real weight = now[k].body.w * quick_plummer_law(square, WANTS_DEPTH);
                if (WANTS_DEPTH)
                    sums[3 * i] += weight;
                else
                    sums[3 * i] += apart.x * weight, sums[3 * i + 1] += apart.y * weight,
                        sums[3 * i + 2] += apart.z * weight;
            }
        }
    }
}

__device__ __forceinline__ real3 from_lane(real3 v, u32 lane) {
    return real3_of(__shfl_sync(ALL_LANES, v.x, lane), __shfl_sync(ALL_LANES, v.y, lane),
                    __shfl_sync(ALL_LANES, v.z, lane));
}

// Here a lane is the target at `place`.
__device__ __forceinline__ real3 sum_with_care(const tree_view &view, rules rules, u32 place, u32 entry,
                                               bool wants_depth) {
    const tree *whole = tree_of(&view);
    family sources = places_in(&view, rules, number_in(rules, entry));
    split_position own = split_of(scaled_body(&view, place));
    real own_core = view.cores[whole->has_cores ? place : 0];
    real3 sum = real3_all(0);
    for (u32 first = sources.first_child, end = first + sources.child_count; first < end; first += WARP) {
        u32 held = min(first + lane_number(), end - 1), itself = image_in(rules, entry) ? WARP : place - first;
        split_position position =
            split_of(vec3_add(scaled_body(&view, held), scaled_image(&view, image_in(rules, entry))));
        real mass = view.locals[held].w, core = view.cores[whole->has_cores ? held : 0];
#pragma unroll 2
        for (u32 i = 0; i < min(end - first, (u32)WARP); i++) {
            real3 apart = offset_of(own, {from_lane(position.high, i), from_lane(position.low, i)});
            real source_mass = __shfl_sync(ALL_LANES, mass, i);
            real law =
                pair_law(apart, real_larger(own_core, __shfl_sync(ALL_LANES, core, i)), rules.is_spline, wants_depth);
            add_weighted(&sum, apart, i == itself || !(source_mass > 0) ? 0 : source_mass * law, wants_depth);
        }
    }
    return sum;
}

// Walks until the queue is nearly full, and says how many bodies it holds.
__device__ __forceinline__ u32 fill_queue(const tree_view &view, const u32 *lists, walk &walk, near_room &room,
                                          u32 place, bool wants_depth, vec3 &careful_sum) {
    u32 queued = 0, total = 0;
    while (is_walking(walk) && queued + WARP <= QUEUED_LEAVES) {
        meeting met = walk_round(view, lists, walk, room.stack);
        bool is_near = met.verdict == VERDICT_NEAR;
        if (!__any_sync(ALL_LANES, is_near))
            continue;
        bool is_careful =
            is_near && needs_care(&view, walk.rules, &walk.own, met.entry, met.source, met.offset, wants_depth);
        family sources =
            is_near && !is_careful ? places_in(&view, walk.rules, number_in(walk.rules, met.entry)) : family{0, 0};
        u32 quick = __ballot_sync(ALL_LANES, sources.child_count), end = total + sum_through_lane(sources.child_count);
        if (sources.child_count) {
            u32 slot = queued + rank_in(quick);
            room.offsets[slot] = real4_of(met.offset, 0);
            room.ends[slot] = end, room.shifts[slot] = sources.first_child + sources.child_count - end;
        }
        queued += __popc(quick), total = __shfl_sync(ALL_LANES, end, WARP - 1);
        for (u32 rest = __ballot_sync(ALL_LANES, is_careful); rest; rest &= rest - 1) {
            u32 entry = __shfl_sync(ALL_LANES, met.entry, __ffs(rest) - 1);
            careful_sum =
                vec3_add(careful_sum, real3_widen(sum_with_care(view, walk.rules, place, entry, wants_depth)));
        }
    }
    __syncwarp();
    return total;
}

template <bool WANTS_DEPTH>
__device__ __forceinline__ void sum_near_by_warp(const tree_view &view, const u32 *marks, const u32 *lists,
                                                 const result_view &to, u32 leaf) {
    __shared__ near_room rooms[BLOCK_WARPS];
    near_room &room = rooms[threadIdx.x / WARP];
    const tree *whole = tree_of(&view);
    if (leaf >= whole->ends[0] || !(marks[leaf] & MARK_WANTED))
        return;
    family bodies = places_in(&view, rules_of(&view), leaf);
    constexpr u32 LANES_PER_TARGET = WARP / HELD_TARGETS;
    for (u32 first = bodies.first_child, end = first + bodies.child_count; first < end; first += HELD_TARGETS) {
        u32 own = lane_number() / LANES_PER_TARGET, place = min(first + own, end - 1);
        real core = whole->is_spline ? 0 : view.cores[whole->has_cores ? place : 0];
        __syncwarp();
        if (lane_number() % LANES_PER_TARGET == 0)
            room.targets[own] = real4_of(real4_xyz(view.locals[place]), core);
        vec3 sum = {};
        for (walk walk = start_walk(&view, lists, leaf, 0); is_walking(walk);) {
            u32 total = fill_queue(view, lists, walk, room, place, WANTS_DEPTH, sum);
            real sums[3 * HELD_TARGETS] = {};
            if (whole->has_cores && !whole->is_spline)
                add_queue<true, WANTS_DEPTH>(view, room, total, end - first, sums);
            else
                add_queue<false, WANTS_DEPTH>(view, room, total, end - first, sums);
            fold_over_warp<3 * HELD_TARGETS, HELD_TARGETS>(sums);
            sum = vec3_add(sum, vec3_of(sums[0], sums[1], sums[2]));
        }
        if (lane_number() % LANES_PER_TARGET == 0 && first + own < end)
            deliver(&view, &to, place, sum, true);
    }
}

} // namespace

TWIN(multipole_near_by_warp, __launch_bounds__(WARP_BLOCK, 3), NEAR_PARAMETERS) {
    sum_near_by_warp<false>(VIEW_OF_TREE, marks, lists, VIEW_OF_RESULTS, item / WARP);
}

TWIN(multipole_near_depth_by_warp, __launch_bounds__(WARP_BLOCK, 3), NEAR_PARAMETERS) {
    sum_near_by_warp<true>(VIEW_OF_TREE, marks, lists, VIEW_OF_RESULTS, item / WARP);
}
