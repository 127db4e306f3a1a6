// Colouring the edges of a graph so that no two of one colour share a node. An edge that finds no colour free at both
// its nodes is left to the overflow. The result depends on the priorities and the kind of device alone.
#pragma once

#include "device/kernel.h"

#define COLOURING_NONE 0xffffffffU // in place of a node
#define URGENT_EDGE 0x80000000U    // the top bit of a priority: coloured before the rest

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

// One to one on the low 31 bits, so that bids never tie.
PORTABLE u32 shuffle_31_bits(u32 value) {
    u32 mixed = value * 0x2c1b3c6dU % URGENT_EDGE;
    mixed = (mixed ^ mixed >> 15) * 0x297a2d39U % URGENT_EDGE;
    return mixed ^ mixed >> 15;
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
    u32_buffer priorities; // different for any two edges of a node
    u32_buffer colours;    // UNCOLOURED to begin with
    u32 count;
} edges;

tumble_status colouring_reserve(device *device, colouring *colouring, u32 node_count);
tumble_status colour_edges(device *device, const colouring *colouring, edges edges);

#endif
