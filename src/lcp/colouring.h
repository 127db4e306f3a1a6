// Colouring the edges of a graph so that no two of one colour share a node. An edge that finds no colour free at both
// its nodes is left to the overflow. The result depends on the priorities and the kind of device alone.
#pragma once

#include "device/kernel.h"

#define COLOURING_NONE 0xffffffffU // in place of a node
#define URGENT_EDGE ((u64)1 << 63) // the top bit of a priority: coloured before the rest

enum {
    COLOURS = 32,
    OVERFLOW_COLOUR = COLOURS,
    BATCHES = COLOURS + 1,
    UNCOLOURED = BATCHES,
    // A node with more edges than the first gives colours to only the second, so that it does not add a nearly empty
    // batch for each.
    CROWDED_DEGREE = 24,
    CROWDED_COLOURS = 12,
};

// The colours that a node never gives out, a bit each.
PORTABLE u32 colours_barred(u32 degree) {
    return degree > CROWDED_DEGREE ? ~0U << CROWDED_COLOURS : 0;
}

#if defined(KERNEL_HOST)

// Start from zero.
typedef struct colouring {
    u32_buffer taken; // by node; the caller fills in the colours barred
    u32_buffer bids, waiting;
    u32 node_count;
} colouring;

typedef struct edges {
    u32_buffer nodes;      // two each
    u64_buffer priorities; // different for any two edges of a node
    u32_buffer colours;    // UNCOLOURED to begin with
    u32 count;
    u32_buffer counts;           // if not null, the number of edges is on the device, in word `count` of this
    u32 barred, barred_to_pairs; // colours that no edge takes, and those that no edge with two nodes does
} edges;

tumble_status colouring_reserve(device *device, colouring *colouring, u32 node_count);
tumble_status colour_edges(device *device, const colouring *colouring, edges edges);

// For a stage that cannot wait: one round, from 0, with bids that start at zero. These do not depend on the edges'
// order.
tumble_status colouring_queue_round(device *device, const colouring *colouring, edges edges, u32 items, u32 round);

#endif
