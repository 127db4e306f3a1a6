// Nodes are one more than given: edges with no node belong to that one.
#pragma once

#include "lcp/colouring.h"
#include "lcp/union_find.h"

enum { SMALL_ISLAND = 1024, BUNDLE_SIZE = 256 }; // in edges

KERNEL(islands_reset, OUT(u32, parents), OUT(u32, sizes)) {
    part_reset(parents, item);
    sizes[item] = 0;
}

KERNEL(islands_join, IN(u32, nodes), OUT(u32, parents)) {
    u32 first = nodes[2 * item], second = nodes[2 * item + 1];
    if (first != COLOURING_NONE && second != COLOURING_NONE)
        parts_join(parents, first, second);
}

// Sizes are exact only while small. An island with an overflow counts as large.
KERNEL(islands_measure, IN(u32, nodes), IN(u32, colours), VALUE(u32, node_count), OUT(u32, parents), OUT(u32, sizes),
       OUT(u32, roots)) {
    u32 root = part_root(parents, MIN(MIN(nodes[2 * item], nodes[2 * item + 1]), node_count));
    roots[item] = root;
    if (atomic_read_u32(sizes + root) <= SMALL_ISLAND)
        atomic_add_u32(sizes + root, colours[item] == OVERFLOW_COLOUR ? SMALL_ISLAND + 1 : 1);
}

KERNEL(islands_keep_small, IN(u32, sizes), OUT(u32, offsets)) {
    offsets[item] = sizes[item] <= SMALL_ISLAND ? sizes[item] : 0;
}

KERNEL(islands_number_bundles, IN(u32, sizes), IN(u32, offsets), OUT(u32, roots_then_bundles)) {
    u32 root = roots_then_bundles[item];
    roots_then_bundles[item] = sizes[root] <= SMALL_ISLAND ? 1 + offsets[root] / BUNDLE_SIZE : 0;
}
