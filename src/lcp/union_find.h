// Connected parts of a graph, found by all its edges at once. A node's parent is never above it, so a part's root is
// its lowest node whatever the timing. Parents are kept complemented, so that an integer maximum can lower them.
#pragma once

#include "device/atomic.h"

PORTABLE void part_reset(GLOBAL u32 *parents, u32 node) {
    parents[node] = ~node;
}

// Halves the path as it goes.
PORTABLE u32 part_root(GLOBAL u32 *parents, u32 node) {
    u32 parent = ~atomic_read_u32(parents + node);
    while (parent != node) {
        u32 grandparent = ~atomic_read_u32(parents + parent);
        if (grandparent != parent)
            atomic_max_u32(parents + node, ~grandparent);
        node = parent, parent = grandparent;
    }
    return node;
}

PORTABLE void parts_join(GLOBAL u32 *parents, u32 a, u32 b) {
    for (;;) {
        a = part_root(parents, a), b = part_root(parents, b);
        u32 high = MAX(a, b), low = MIN(a, b);
        if (a == b || atomic_swap_if_u32(parents + high, ~high, ~low) == ~high)
            return;
    }
}
