// The far field with a warp to a cell, for the ORDER that the including file defines: a lane is a source.
#pragma once

#include "gravity/multipole/stray.h"
#include "gravity/multipole/warp_walk.h"

enum { QUEUED_CELLS = 10 * WARP, LANE_TERMS = DIVIDE_UP(FIELD_TERMS, WARP) };

typedef struct far_room {
    walk_room walk;
    warp_table table;
    u32 entries[QUEUED_CELLS];
    real4 field[LANE_TERMS * WARP / 4];
} far_room;

// Walks until the queue is nearly full, and says how many it holds.
PORTABLE u32 queue_far_cells(const tree_view *view, const far_job *job, walk *walk, LOCAL far_room *room) {
    u32 queued = 0;
    bool has_strays = false;
    while (is_walking(walk) && queued + WARP <= QUEUED_CELLS) {
        meeting met = walk_round(view, job->lists, walk, &room->walk);
        u32 far = lanes_where(&room->walk.board, met.verdict == VERDICT_FAR);
        if (met.verdict == VERDICT_FAR)
            room->entries[queued + rank_in(far)] = met.entry;
        queued += count_bits(far), has_strays |= met.verdict == VERDICT_OPEN_TARGET;
    }
    if (lanes_where(&room->walk.board, has_strays) && walk->level == 0 && lane_number() == 0)
        note_strays(view, job, walk->own.number);
    await_warp();
    return queued;
}

// Each lane gets LANE_TERMS of the field added to its `total`.
PORTABLE void add_far_cells(const tree_view *view, const far_job *job, const walk *walk, LOCAL far_room *room,
                            u32 queued, real *total) {
    real sums[LANE_TERMS * WARP];
    UNROLL
    for (u32 i = 0; i < LANE_TERMS * WARP; i++)
        sums[i] = 0;
    NO_UNROLL
    for (u32 i = lane_number(); i < queued; i += WARP) {
        meeting met;
        met.entry = room->entries[i];
        met.source = cell_at(view, walk->rules, number_in(walk->rules, met.entry));
        met.offset = offset_to_source(view, walk->own.cell, met.source, image_in(walk->rules, met.entry));
        far_sources source;
        set_far_lane(&source, 0, job->moments, walk->rules, walk->own.cell, &met);
        translate(sums, ORDER, walk->own.cell.high.w, &source, walk->rules.is_spline);
    }
    await_warp();
    FOLD_OVER_WARP(&room->table, sums, LANE_TERMS * WARP, WARP);
    UNROLL
    for (u32 i = 0; i < LANE_TERMS; i++)
        total[i] += sums[i];
}

OF_ORDER(WARP_KERNEL, multipole_far_by_warp, ORDER > 5 || REAL_IS_DOUBLE ? 2 : 3, far_room, FAR_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    far_job job = FAR_JOB;
    result_view to = VIEW_OF_RESULTS;
    u32 number;
    i32 level;
    if (!find_far_target(&view, &job, item / WARP, &number, &level))
        return;
    walk walk = start_walk(&view, lists, number, level);
    real total[LANE_TERMS] = {0}, field[FIELD_ROOM];
    while (is_walking(&walk))
        add_far_cells(&view, &job, &walk, room, queue_far_cells(&view, &job, &walk, room), total);
    LOCAL real *terms = (LOCAL real *)room->field;
    UNROLL
    for (u32 i = 0; i < LANE_TERMS; i++)
        terms[lane_number() * LANE_TERMS + i] = total[i];
    await_warp();
    if (level > 0) {
        if (lane_number() < FIELD_QUADS(ORDER))
            fields[field_place(walk.rules, number) + lane_number()] = room->field[lane_number()];
        return;
    }
    UNROLL
    for (u32 i = 0; i < FIELD_ROOM; i++)
        field[i] = terms[i];
    deliver_far(&view, &job, &to, walk.rules, &walk.own, field, lane_number(), WARP);
}

// A warp takes one stray at a time.
OF_ORDER(WARP_KERNEL, multipole_stray_by_warp, 1, walk_room, FAR_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    result_view to = VIEW_OF_RESULTS;
    const u32 first_body = first_body_of(tree_of(&view));
    for (u32 turn = item / WARP; turn / LEAF_SIZE < marks[first_body]; turn += STRAY_WARPS) {
        family bodies = families[marks[first_body + 1 + turn / LEAF_SIZE]];
        for (u32 i = turn % LEAF_SIZE; i < bodies.child_count; i += LEAF_SIZE) {
            vec3 sum = vec3_of(0, 0, 0);
            for (walk walk = start_walk(&view, lists, bodies.first_child + i, BODY_LEVEL); is_walking(&walk);) {
                meeting met = walk_round(&view, lists, &walk, room);
                if (met.verdict == VERDICT_FAR || met.verdict == VERDICT_NEAR)
                    sum = vec3_add(sum, meet_stray(&view, moments, &walk, &met, wants_depth));
            }
            sum.x = total_of_lanes(&room->board, sum.x), sum.y = total_of_lanes(&room->board, sum.y);
            sum.z = total_of_lanes(&room->board, sum.z);
            if (lane_number() == 0)
                deliver(&view, &to, bodies.first_child + i - first_body, sum, true);
        }
    }
}
