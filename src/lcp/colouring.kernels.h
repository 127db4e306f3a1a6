// Greedy colouring in rounds (Jones and Plassmann, 1993): every waiting edge bids at its nodes, and one that is highest
// at both takes their first free colour. Bids are shuffled anew each round, so that an edge stuck at a crowded node
// does not hold up its other node.
#pragma once

#include "core/random.h"
#include "lcp/colouring.h"

// The number of edges is `count`, or else the word of `counts` that it names. Items stride over them.
#define EDGE_PARAMETERS                                                                                          \
    IN(u32, nodes), IN(u64, priorities), OUT(u32, colours), OUT(u32, taken), IN(u32, counts), VALUE(u32, count), \
        VALUE(u32, barred), VALUE(u32, barred_to_pairs)

// Even, so that a tie can be marked by the odd number above it, which nobody wins.
PORTABLE u32 bid_of(u64 priority, u32 round) {
    return (priority & URGENT_EDGE ? 1U << 31 : 0) | (u32)(random_mix(priority + round * 0x9e3779b97f4a7c15UL) >> 34)
                                                         << 1;
}

PORTABLE u32 colours_free(GLOBAL const u32 *taken, GLOBAL const u32 *ends, u32 barred, u32 barred_to_pairs) {
    bool has_first = ends[0] != COLOURING_NONE, has_second = ends[1] != COLOURING_NONE;
    return ~((has_first ? taken[ends[0]] : 0) | (has_second ? taken[ends[1]] : 0) | barred |
             (has_first && has_second ? barred_to_pairs : 0));
}

PORTABLE u32 take_colour(GLOBAL u32 *taken, GLOBAL const u32 *ends, u32 free_colours) {
    u32 lowest = free_colours & (0 - free_colours);
    for (u32 side = 0; side < 2; side++)
        if (ends[side] != COLOURING_NONE)
            taken[ends[side]] |= lowest;
    return count_bits(lowest - 1); // the overflow when none is free
}

// Each node has two bids, for even and odd rounds; a round clears the other.
KERNEL(colouring_bid, EDGE_PARAMETERS, VALUE(u32, items), VALUE(u32, round), OUT(u32, bids)) {
    FOR_STRIDING(edge, 0, counts ? counts[count] : count, items) {
        if (colours[edge] != UNCOLOURED)
            continue;
        if (!colours_free(taken, nodes + 2 * edge, barred, barred_to_pairs)) {
            colours[edge] = OVERFLOW_COLOUR;
            continue;
        }
        u32 bid = bid_of(priorities[edge], round);
        for (u32 end = 2 * edge; end < 2 * edge + 2; end++) {
            if (nodes[end] == COLOURING_NONE)
                continue;
            GLOBAL u32 *own = bids + 2 * nodes[end];
            if (atomic_read_u32(own + round % 2) <= bid && atomic_max_u32(own + round % 2, bid) == bid)
                atomic_max_u32(own + round % 2, bid + 1);
            own[(round + 1) % 2] = 0;
        }
    }
}

// `waiting` is raised to the number of rounds run if any edge has still no colour.
KERNEL(colouring_award, EDGE_PARAMETERS, VALUE(u32, items), VALUE(u32, round), IN(u32, bids), OUT(u32, waiting)) {
    FOR_STRIDING(edge, 0, counts ? counts[count] : count, items) {
        if (colours[edge] != UNCOLOURED)
            continue;
        GLOBAL const u32 *ends = nodes + 2 * edge;
        u32 bid = bid_of(priorities[edge], round);
        if ((ends[0] == COLOURING_NONE || bids[2 * ends[0] + round % 2] == bid) &&
            (ends[1] == COLOURING_NONE || bids[2 * ends[1] + round % 2] == bid))
            colours[edge] = take_colour(taken, ends, colours_free(taken, ends, barred, barred_to_pairs));
        else
            atomic_raise_u32(waiting, round + 1);
    }
}

// For a CPU, as one item: far less work than the rounds.
KERNEL(colouring_in_turn, EDGE_PARAMETERS) {
    for (u32 pass = 0; pass < 2; pass++)
        for (u32 edge = 0; edge < count; edge++)
            if (colours[edge] == UNCOLOURED && (pass || priorities[edge] & URGENT_EDGE))
                colours[edge] = take_colour(taken, nodes + 2 * edge,
                                            colours_free(taken, nodes + 2 * edge, barred, barred_to_pairs));
}
