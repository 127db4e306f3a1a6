// A walk by a warp: each round, every lane meets one source.
#pragma once

#include "device/warp.h"
#include "gravity/multipole/twins.h"

// A stack that is nearly full is taken fewer entries at a time. One at a time can deepen it only by WALK_DEPTH.
enum { WARP_STACK = 8 * WARP + WALK_DEPTH };

typedef struct walk_room {
    warp_board board;
    pending stack[WARP_STACK];
} walk_room;

PORTABLE bool is_walking(const walk *walk) {
    return walk->depth || walk->place < walk->opening.length;
}

// Gives the lanes below `width` an entry each from the top of the stack, and says how many got one.
PORTABLE u32 deal_from_stack(walk *walk, LOCAL walk_room *room, u32 width, u32 *entry, i32 *level) {
    LOCAL warp_board *board = &room->board;
    u32 lane = lane_number();
    pending own = {0, 0, 0};
    if (lane < walk->depth)
        own = room->stack[walk->depth - 1 - lane];
    u32 count = own.end - own.next, through = sum_through_lane(board, count);
    u32 ends = bits_of_all_lanes(board, count && through < WARP ? 1U << through : 0);
    u32 giver = count_bits(ends & ((2U << lane) - 1));
    *entry = from_lane(board, own.end - through, giver) + lane;
    *level = (i32)from_lane(board, (u32)own.level, giver);
    if (through > width && through - count < width)
        room->stack[walk->depth - 1 - lane].next = own.end - (through - width);
    walk->depth -= count_bits(lanes_where(board, count && through <= width));
    return min(from_lane(board, through, WARP - 1), width);
}

// A member's share of the children, which starts at another member for each source.
PORTABLE pending share_of_children(pending children, u32 member, u32 crew) {
    u32 each = DIVIDE_UP(children.end - children.next, crew);
    children.next = min(children.next + (member + children.end) % crew * each, children.end);
    children.end = min(children.next + each, children.end);
    return children;
}

// A `crew` of warps may share a walk. Each meets the whole opening, but goes on with only its share of what that opens,
// and only the first is told of those meetings.
PORTABLE meeting crew_round(const tree_view *view, GLOBAL const u32 *lists, walk *walk, LOCAL walk_room *room,
                            u32 member, u32 crew) {
    u32 lane = lane_number(), entry = 0;
    u32 width = (u32)min(max((i32)(WARP_STACK - WALK_DEPTH - walk->depth), 1), (i32)WARP);
    i32 level = 0;
    u32 dealt = walk->depth ? deal_from_stack(walk, room, width, &entry, &level) : 0;
    u32 listed = min(width - dealt, walk->opening.length - walk->place);
    if (lane - dealt < listed)
        entry = opening_entry(view, lists, walk->opening, walk->place + lane - dealt), level = walk->opening.level;
    walk->place += listed;
    meeting met = {0};
    if (lane < dealt + listed)
        met = meet(view, walk->rules, &walk->own, walk->level, entry, level);
    pending children = {0, 0, 0};
    if (met.verdict == VERDICT_OPEN_SOURCE)
        children = children_of(view, walk->rules, &met);
    if (crew > 1 && lane >= dealt)
        children = share_of_children(children, member, crew), met.verdict = member ? VERDICT_NONE : met.verdict;
    await_warp();
    bool opens = crew > 1 ? children.next != children.end : met.verdict == VERDICT_OPEN_SOURCE;
    u32 openers = lanes_where(&room->board, opens);
    if (opens)
        room->stack[walk->depth + rank_in(openers)] = children;
    walk->depth += count_bits(openers);
    await_warp();
    return met;
}

PORTABLE meeting walk_round(const tree_view *view, GLOBAL const u32 *lists, walk *walk, LOCAL walk_room *room) {
    return crew_round(view, lists, walk, room, 0, 1);
}
