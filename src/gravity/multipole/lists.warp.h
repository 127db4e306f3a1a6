// The branches' lists, with a warp to a branch.
#pragma once

#include "gravity/multipole/terms.h"
#include "gravity/multipole/warp_walk.h"

typedef struct list_room {
    walk_room walk;
    u32 in_hand[LIST_IN_HAND];
} list_room;

WARP_KERNEL(multipole_list_by_warp, 6, list_room, LIST_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    GLOBAL const tree *whole = tree_of(&view);
    u32 number = whole->first[level] + item / WARP, start = 0, length;
    if (number >= whole->ends[level] || !(marks[number] & MARK_WANTED))
        return;
    do {
        length = 0;
        for (walk walk = start_walk(&view, lists, number, (i32)level); is_walking(&walk);) {
            meeting met = walk_round(&view, lists, &walk, &room->walk);
            u32 passed = lanes_where(&room->walk.board, met.verdict == VERDICT_OPEN_TARGET);
            if (met.verdict == VERDICT_OPEN_TARGET && start)
                lists[start + length + rank_in(passed)] = met.entry;
            else if (met.verdict == VERDICT_OPEN_TARGET)
                room->in_hand[(length + rank_in(passed)) % LIST_IN_HAND] = met.entry;
            length += count_bits(passed);
        }
        await_warp();
        start = from_lane(&room->walk.board,
                          start || lane_number() ? 0 : reserve_list(whole, lists, number, level, length), 0);
    } while (start && length > LIST_IN_HAND);
    for (u32 i = lane_number(); start && i < length; i += WARP)
        lists[start + i] = room->in_hand[i];
}

// As multipole_list_part, with a warp for each member of the crew. The words of `parts` that the level leaves spare are
// shared out to hold each part's length and entries, so that only one too long for its share is walked again.
WARP_KERNEL(multipole_list_part_by_warp, 1, walk_room, LIST_PART_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    GLOBAL const tree *whole = tree_of(&view);
    u32 part = item / WARP, number = whole->first[level] + part / LIST_CREW, length = 0;
    if (number >= whole->ends[level] || !(marks[number] & MARK_WANTED))
        return;
    u32 part_count = (whole->ends[level] - whole->first[level]) * LIST_CREW, start = writes ? parts[part] : 0;
    u32 share = (root_of(whole) + 1 - whole->first[1]) * 4 * FIELD_QUADS(whole->order) / part_count - 1;
    GLOBAL u32 *held = parts + part_count + part * share;
    if (writes && !start)
        return;
    if (writes && share && held[0] < share) {
        for (u32 i = lane_number(); i < held[0]; i += WARP)
            lists[start + i] = held[1 + i];
        return;
    }
    for (walk walk = start_walk(&view, lists, number, (i32)level); is_walking(&walk);) {
        meeting met = crew_round(&view, lists, &walk, room, part % LIST_CREW, LIST_CREW);
        u32 passed = lanes_where(&room->board, met.verdict == VERDICT_OPEN_TARGET), place = length + rank_in(passed);
        if (met.verdict == VERDICT_OPEN_TARGET && writes)
            lists[start + place] = met.entry;
        else if (met.verdict == VERDICT_OPEN_TARGET && place + 1 < share)
            held[1 + place] = met.entry;
        length += count_bits(passed);
    }
    if (writes || lane_number())
        return;
    parts[part] = length;
    if (share)
        held[0] = length;
}
