// Grouping items by their pair of bodies.
#pragma once

#include "lcp/colouring.h"
#include "lcp/problem.h"

enum { PIECE_CUT = 32 }; // a pair with more items is cut about this often

KERNEL(lcp_key_items, PROBLEM_PARAMETERS, VALUE(u32, body_bits), OUT(u64, keys), OUT(u32, items)) {
    const problem given = GIVEN_PROBLEM;
    body_pair bodies = item_bodies(&given, item);
    keys[item] = (u64)MIN(bodies.first, bodies.second) << body_bits | MAX(bodies.first, bodies.second);
    items[item] = item;
}

PORTABLE bool starts_piece(GLOBAL const u64 *keys, u32 count, u32 place) {
    if (place == 0 || place == count || keys[place - 1] != keys[place])
        return true;
    return place % PIECE_CUT == 0 && place + PIECE_CUT / 2 < count &&
           keys[place - PIECE_CUT / 2] == keys[place + PIECE_CUT / 2];
}

KERNEL(lcp_mark_pieces, IN(u64, keys), VALUE(u32, count), OUT(u32, marks)) {
    marks[item] = starts_piece(keys, count, item);
}

// One item more than the problem has.
KERNEL(lcp_list_pieces, IN(u64, keys), IN(u32, items), IN(u32, numbers), VALUE(u32, count), VALUE(u32, body_bits),
       IN(mobility, mobilities), IN(u32, friction_index), VALUE(u32, row_count), OUT(u32, starts), OUT(u32, ends),
       OUT(u32, nodes), OUT(u32, has_lagged_rows)) {
    if (!starts_piece(keys, count, item))
        return;
    u32 piece = numbers[item];
    starts[piece] = item;
    if (item == count)
        return;
    for (u32 side = 0; side < 2; side++) {
        u32 body = (u32)(side ? keys[item] & (((u64)1 << body_bits) - 1) : keys[item] >> body_bits);
        ends[2 * piece + side] = body;
        nodes[2 * piece + side] = can_move(mobilities + body) ? body : COLOURING_NONE;
    }
    u32 leader = LCP_NONE;
    for (u32 place = item; friction_index && items[place] < row_count;) {
        u32 row = items[place];
        if (!follows_leader(friction_index[row], row, &leader) && friction_index[row] != LCP_NONE)
            atomic_raise_u32(has_lagged_rows, 1);
        if (starts_piece(keys, count, ++place))
            break;
    }
}
