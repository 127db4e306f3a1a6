// The far field with a CUDA warp to a cell, for the ORDER that the including file defines: a lane is a source.
#pragma once

#include "gravity/multipole/stray.h"
#include "gravity/multipole/warp_walk.h"

namespace {

constexpr u32 QUEUED_CELLS = 10 * WARP, LANE_TERMS = DIVIDE_UP(FIELD_TERMS, WARP);

struct far_room {
    pending stack[WARP_STACK];
    u32 entries[QUEUED_CELLS];
    real4 field[LANE_TERMS * WARP / 4];
};

// Walks until the queue is nearly full, and says how many it holds.
__device__ __forceinline__ u32 queue_far_cells(const tree_view &view, const far_job &job, walk &walk, far_room &room) {
    u32 queued = 0;
    while (is_walking(walk) && queued + WARP <= QUEUED_CELLS) {
        meeting met = walk_round(view, job.lists, walk, room.stack);
        u32 far = __ballot_sync(ALL_LANES, met.verdict == VERDICT_FAR);
        if (met.verdict == VERDICT_FAR)
            room.entries[queued + rank_in(far)] = met.entry;
        queued += __popc(far);
        if (walk.level == 0 && __any_sync(ALL_LANES, met.verdict == VERDICT_OPEN_TARGET) && lane_number() == 0)
            note_strays(&view, &job, walk.own.number);
    }
    __syncwarp();
    return queued;
}

// Each lane gets LANE_TERMS of the field added to its `total`.
__device__ __forceinline__ void add_far_cells(const tree_view &view, const far_job &job, const walk &walk,
                                              const far_room &room, u32 queued, real *total) {
    real sums[LANE_TERMS * WARP] = {};
#pragma unroll 1
    for (u32 i = lane_number(); i < queued; i += WARP) {
        meeting met;
        met.entry = room.entries[i];
        met.source = cell_at(&view, walk.rules, number_in(walk.rules, met.entry));
        met.offset = offset_to_source(&view, walk.own.cell, met.source, image_in(walk.rules, met.entry));
        far_sources source;
        set_far_lane(&source, 0, job.moments, walk.rules, walk.own.cell, &met);
        translate(sums, ORDER, walk.own.cell.high.w, &source, walk.rules.is_spline);
    }
    __syncwarp();
    fold_over_warp<LANE_TERMS * WARP, WARP>(sums);
#pragma unroll
    for (u32 i = 0; i < LANE_TERMS; i++)
        total[i] += sums[i];
}

} // namespace

OF_ORDER(TWIN, multipole_far_by_warp, __launch_bounds__(WARP_BLOCK, ORDER > 5 || REAL_IS_DOUBLE ? 2 : 3),
         FAR_PARAMETERS) {
    __shared__ far_room rooms[BLOCK_WARPS];
    far_room &room = rooms[threadIdx.x / WARP];
    tree_view view = VIEW_OF_TREE;
    far_job job = FAR_JOB;
    result_view to = VIEW_OF_RESULTS;
    u32 number;
    i32 level;
    if (!find_far_target(&view, &job, item / WARP, &number, &level))
        return;
    walk walk = start_walk(&view, lists, number, level);
    real total[LANE_TERMS] = {};
    while (is_walking(walk))
        add_far_cells(view, job, walk, room, queue_far_cells(view, job, walk, room), total);
#pragma unroll
    for (u32 i = 0; i < LANE_TERMS; i++)
        reinterpret_cast<real *>(room.field)[lane_number() * LANE_TERMS + i] = total[i];
    __syncwarp();
    if (level > 0) {
        if (lane_number() < FIELD_QUADS(ORDER))
            fields[field_place(walk.rules, number) + lane_number()] = room.field[lane_number()];
        return;
    }
    real field[FIELD_ROOM];
    load_quads(field, room.field, FIELD_QUADS(ORDER));
    deliver_far(&view, &job, &to, walk.rules, &walk.own, field, lane_number(), WARP);
}

// A warp takes one stray at a time.
OF_ORDER(TWIN, multipole_stray_by_warp, __launch_bounds__(WARP_BLOCK), FAR_PARAMETERS) {
    __shared__ pending stacks[BLOCK_WARPS][WARP_STACK];
    tree_view view = VIEW_OF_TREE;
    result_view to = VIEW_OF_RESULTS;
    const u32 first_body = first_body_of(tree_of(&view)), *listed = marks + first_body + 1;
    for (u32 turn = item / WARP; turn / LEAF_SIZE < marks[first_body]; turn += STRAY_WARPS) {
        family bodies = families[listed[turn / LEAF_SIZE]];
        for (u32 i = turn % LEAF_SIZE; i < bodies.child_count; i += LEAF_SIZE) {
            vec3 sum = {};
            for (walk walk = start_walk(&view, lists, bodies.first_child + i, BODY_LEVEL); is_walking(walk);) {
                meeting met = walk_round(view, lists, walk, stacks[threadIdx.x / WARP]);
                if (met.verdict == VERDICT_FAR || met.verdict == VERDICT_NEAR)
                    sum = vec3_add(sum, meet_stray(&view, moments, &walk, &met, wants_depth));
            }
            double parts[] = {sum.x, sum.y, sum.z};
            fold_over_warp<3, 1>(parts);
            if (lane_number() == 0)
                deliver(&view, &to, bodies.first_child + i - first_body, vec3_load(parts), true);
        }
    }
}
