// Greedy colouring. On a GPU it goes in rounds (Jones and Plassmann, 1993): every waiting edge bids at its nodes, and
// one that is highest at both takes their first free colour. Bids are shuffled anew each round, so that an edge stuck
// at a crowded node does not hold up its other node.
#pragma once

#include "lcp/colouring.h"

PORTABLE u32 bid_of(u32 priority, u32 round) {
    return (priority & URGENT_EDGE) | shuffle_31_bits(priority + round * 0x3c6ef372U);
}

PORTABLE u32 colours_free(GLOBAL const u32 *taken, u32 first, u32 second) {
    return ~((first == COLOURING_NONE ? 0 : taken[first]) | (second == COLOURING_NONE ? 0 : taken[second]));
}

PORTABLE u32 take_colour(GLOBAL u32 *taken, u32 first, u32 second) {
    u32 free_colours = colours_free(taken, first, second), lowest = free_colours & (0 - free_colours);
    if (first != COLOURING_NONE)
        taken[first] |= lowest;
    if (second != COLOURING_NONE)
        taken[second] |= lowest;
    return count_bits(lowest - 1); // the overflow when none is free
}

// Each node has two bids, for even and odd rounds; a round clears the other.
KERNEL(colouring_bid, IN(u32, nodes), IN(u32, priorities), IN(u32, taken), VALUE(u32, round), OUT(u32, colours),
       OUT(u32, bids)) {
    if (colours[item] != UNCOLOURED)
        return;
    if (!colours_free(taken, nodes[2 * item], nodes[2 * item + 1])) {
        colours[item] = OVERFLOW_COLOUR;
        return;
    }
    for (u32 end = 2 * item; end < 2 * item + 2; end++)
        if (nodes[end] != COLOURING_NONE) {
            atomic_raise_u32(bids + 2 * nodes[end] + round % 2, bid_of(priorities[item], round));
            bids[2 * nodes[end] + (round + 1) % 2] = 0;
        }
}

// `waiting` becomes the number of rounds run if any edge has still no colour.
KERNEL(colouring_award, IN(u32, nodes), IN(u32, priorities), IN(u32, bids), VALUE(u32, round), OUT(u32, colours),
       OUT(u32, taken), OUT(u32, waiting)) {
    if (colours[item] != UNCOLOURED)
        return;
    u32 first = nodes[2 * item], second = nodes[2 * item + 1], bid = bid_of(priorities[item], round);
    if ((first == COLOURING_NONE || bids[2 * first + round % 2] == bid) &&
        (second == COLOURING_NONE || bids[2 * second + round % 2] == bid))
        colours[item] = take_colour(taken, first, second);
    else
        atomic_raise_u32(waiting, round + 1);
}

// For a CPU, as one item: far less work than the rounds.
KERNEL(colouring_in_turn, IN(u32, nodes), IN(u32, priorities), VALUE(u32, count), OUT(u32, colours), OUT(u32, taken)) {
    for (u32 pass = 0; pass < 2; pass++)
        for (u32 edge = 0; edge < count; edge++)
            if (colours[edge] == UNCOLOURED && (pass || priorities[edge] & URGENT_EDGE))
                colours[edge] = take_colour(taken, nodes[2 * edge], nodes[2 * edge + 1]);
}
