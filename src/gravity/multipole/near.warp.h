// The near field with a warp to a leaf. Each lane holds a few targets, and takes one *slice* of the sources, which are
// staged in the room. A leaf with fewer bodies has more slices, so that most lanes work however full it is.
#pragma once

#include "gravity/multipole/near_sum.h"
#include "gravity/multipole/warp_walk.h"

enum { LANE_TARGETS = 4, STAGED_LEAVES = REAL_IS_DOUBLE ? 4 : 6, QUEUED_LEAVES = 2 * WARP };

typedef struct near_room {
    walk_room walk;
    real4 targets[WARP]; // w: core_squared
    real4 offsets[QUEUED_LEAVES];
    family sources[QUEUED_LEAVES];
    real4 staged[STAGED_LEAVES * WARP]; // and then the lanes' sums
    real cores[STAGED_LEAVES * WARP];
} near_room;

// Takes up to a warp of bodies from each of some queued leaves, after the first `skipped`. Says how many that is.
PORTABLE u32 stage_sources(const tree_view *view, LOCAL near_room *room, u32 first_leaf, u32 queued, u32 skipped,
                           bool is_varied, bool *has_more) {
    u32 lane = lane_number(), counts[STAGED_LEAVES], staged = 0;
    real4 bodies[STAGED_LEAVES];
    real cores[STAGED_LEAVES];
    *has_more = false;
    UNROLL
    for (u32 k = 0; k < STAGED_LEAVES; k++) {
        family sources = room->sources[min(first_leaf + k, queued - 1)];
        u32 left = first_leaf + k < queued ? max(sources.child_count, skipped) - skipped : 0;
        u32 place = sources.first_child + min(skipped + lane, sources.child_count - 1);
        counts[k] = min(left, (u32)WARP), *has_more |= left > WARP;
        bodies[k] = view->locals[place], cores[k] = is_varied ? view->cores[place] : 0;
    }
    await_warp();
    UNROLL
    for (u32 k = 0; k < STAGED_LEAVES; staged += counts[k++]) {
        if (lane >= counts[k])
            continue;
        real3 place = real3_add(real4_xyz(bodies[k]), real4_xyz(room->offsets[first_leaf + k]));
        room->staged[staged + lane] = real4_of(place, bodies[k].w);
        if (is_varied)
            room->cores[staged + lane] = cores[k];
    }
    await_warp();
    return staged;
}

PORTABLE void add_slice(LOCAL const near_room *room, const real4 *targets, u32 slice, u32 slices, u32 staged,
                        bool is_varied, bool wants_depth, real3 *totals) {
    real3 sums[LANE_TARGETS];
    UNROLL
    for (u32 i = 0; i < LANE_TARGETS; i++)
        sums[i] = real3_all(0);
    NO_UNROLL
    for (u32 place = slice; place < staged; place += slices) {
        real4 source = room->staged[place];
        real3 offsets[LANE_TARGETS];
        real laws[LANE_TARGETS];
        UNROLL
        for (u32 i = 0; i < LANE_TARGETS; i++) // all first, so that their roots are under way together
            offsets[i] = real3_sub(real4_xyz(source), real4_xyz(targets[i]));
        UNROLL
        for (u32 i = 0; i < LANE_TARGETS; i++) {
            real core = is_varied ? real_larger(targets[i].w, room->cores[place]) : targets[0].w;
            laws[i] = quick_plummer_law(real3_square_plus(offsets[i], core), wants_depth);
        }
        UNROLL
        for (u32 i = 0; i < LANE_TARGETS; i++)
            add_weighted(sums + i, offsets[i], source.w * laws[i], wants_depth);
    }
    UNROLL
    for (u32 i = 0; i < LANE_TARGETS; i++)
        totals[i] = real3_add(totals[i], sums[i]);
}

// Gives each lane the sum for the target of its own number.
PORTABLE vec3 sum_queue(const tree_view *view, LOCAL near_room *room, u32 queued, u32 target_count, bool is_varied,
                        bool wants_depth) {
    u32 lane = lane_number(), groups = DIVIDE_UP(target_count, LANE_TARGETS), slices = WARP / groups;
    u32 slice = lane < slices * groups ? lane / groups : STAGED_LEAVES * WARP;
    real4 targets[LANE_TARGETS];
    real3 totals[LANE_TARGETS];
    UNROLL
    for (u32 i = 0; i < LANE_TARGETS; i++)
        targets[i] = room->targets[(lane % groups * LANE_TARGETS + i) % WARP], totals[i] = real3_all(0);
    for (u32 first_leaf = 0, skipped = 0; first_leaf < queued;) {
        bool has_more;
        u32 staged = stage_sources(view, room, first_leaf, queued, skipped, is_varied, &has_more);
        add_slice(room, targets, slice, slices, staged, is_varied, wants_depth, totals);
        first_leaf += has_more ? 0 : STAGED_LEAVES, skipped = has_more ? skipped + WARP : 0;
    }
    await_warp();
    UNROLL
    for (u32 i = 0; i < LANE_TARGETS; i++)
        room->staged[lane * LANE_TARGETS + i] = real4_of(totals[i], 0);
    await_warp();
    real3 sum = real3_all(0);
    for (u32 i = 0; i < slices && lane < target_count; i++)
        sum = real3_add(sum, real4_xyz(room->staged[i * groups * LANE_TARGETS + lane]));
    return real3_widen(sum);
}

// Here a lane is the target at `place`.
PORTABLE real3 sum_with_care(const tree_view *view, LOCAL warp_board *board, rules rules, u32 place, u32 entry,
                             bool wants_depth) {
    GLOBAL const tree *whole = tree_of(view);
    family sources = places_in(view, rules, number_in(rules, entry));
    split_position own = split_of(scaled_body(view, place));
    real own_core = view->cores[whole->has_cores ? place : 0];
    real3 sum = real3_all(0);
    for (u32 first = sources.first_child, end = first + sources.child_count; first < end; first += WARP) {
        u32 held = min(first + lane_number(), end - 1), itself = image_in(rules, entry) ? WARP : place - first;
        split_position position =
            split_of(vec3_add(scaled_body(view, held), scaled_image(view, image_in(rules, entry))));
        real mass = view->locals[held].w, core = view->cores[whole->has_cores ? held : 0];
        _Pragma("unroll 2") for (u32 i = 0; i < min(end - first, (u32)WARP); i++) {
            split_position source = {real3_from_lane(board, position.high, i), real3_from_lane(board, position.low, i)};
            real3 apart = offset_of(own, source);
            real source_mass = real_from_lane(board, mass, i), source_core = real_from_lane(board, core, i);
            real law = pair_law(apart, real_larger(own_core, source_core), rules.is_spline, wants_depth);
            add_weighted(&sum, apart, i == itself || !(source_mass > 0) ? 0 : source_mass * law, wants_depth);
        }
    }
    return sum;
}

// Walks until the queue is nearly full, and says how many leaves it holds.
PORTABLE u32 fill_queue(const tree_view *view, GLOBAL const u32 *lists, walk *walk, LOCAL near_room *room, u32 place,
                        bool wants_depth, vec3 *careful_sum) {
    LOCAL warp_board *board = &room->walk.board;
    u32 queued = 0;
    while (is_walking(walk) && queued + WARP <= QUEUED_LEAVES) {
        meeting met = walk_round(view, lists, walk, &room->walk);
        bool is_near = met.verdict == VERDICT_NEAR, is_careful = false;
        family sources = {0, 0};
        if (is_near) {
            sources = places_in(view, walk->rules, number_in(walk->rules, met.entry));
            is_careful = needs_care(view, walk->rules, &walk->own, met.entry, met.source, met.offset, wants_depth);
        }
        u32 quick = lanes_where(board, sources.child_count && !is_careful), slot = queued + rank_in(quick);
        if (quick >> lane_number() & 1)
            room->offsets[slot] = real4_of(met.offset, 0), room->sources[slot] = sources;
        queued += count_bits(quick);
        for (u32 rest = lanes_where(board, is_careful); rest; rest &= rest - 1) {
            u32 entry = from_lane(board, met.entry, lowest_bit(rest));
            real3 sum = sum_with_care(view, board, walk->rules, place, entry, wants_depth);
            *careful_sum = vec3_add(*careful_sum, real3_widen(sum));
        }
    }
    await_warp();
    return queued;
}

PORTABLE void sum_near_by_warp(const tree_view *view, GLOBAL const u32 *marks, GLOBAL const u32 *lists,
                               const result_view *to, LOCAL near_room *room, u32 leaf, bool wants_depth) {
    GLOBAL const tree *whole = tree_of(view);
    if (leaf >= whole->ends[0] || !(marks[leaf] & MARK_WANTED))
        return;
    family bodies = places_in(view, rules_of(view), leaf);
    for (u32 first = bodies.first_child, end = first + bodies.child_count; first < end; first += WARP) {
        u32 count = min(end - first, (u32)WARP), place = first + min(lane_number(), count - 1);
        real core = whole->is_spline ? 0 : view->cores[whole->has_cores ? place : 0];
        await_warp();
        room->targets[lane_number()] = real4_of(real4_xyz(view->locals[place]), core);
        vec3 sum = vec3_of(0, 0, 0);
        for (walk walk = start_walk(view, lists, leaf, 0); is_walking(&walk);) {
            u32 queued = fill_queue(view, lists, &walk, room, place, wants_depth, &sum);
            sum = vec3_add(sum, whole->has_cores && !whole->is_spline
                                    ? sum_queue(view, room, queued, count, true, wants_depth)
                                    : sum_queue(view, room, queued, count, false, wants_depth));
        }
        if (lane_number() < count)
            deliver(view, to, place, sum, true);
    }
}

WARP_KERNEL(multipole_near_by_warp, REAL_IS_DOUBLE ? 3 : 4, near_room, NEAR_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    result_view to = VIEW_OF_RESULTS;
    sum_near_by_warp(&view, marks, lists, &to, room, item / WARP, false);
}

WARP_KERNEL(multipole_near_depth_by_warp, REAL_IS_DOUBLE ? 3 : 4, near_room, NEAR_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    result_view to = VIEW_OF_RESULTS;
    sum_near_by_warp(&view, marks, lists, &to, room, item / WARP, true);
}
