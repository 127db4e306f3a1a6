// A tree of boxes with no pointers. Its leaves are the shapes by world, by size class and along a Hilbert curve; each
// node above bounds the next TREE_FAN of the level below. It is walked from left to right with no stack.
#pragma once

#include "rigid/shapes.h"

enum { TREE_FAN_BITS = 2, TREE_FAN = 1 << TREE_FAN_BITS, MOST_TREE_LEVELS = 16 };

// Boxes are measured from `origin`, which is near the bodies.
typedef struct tree_plan {
    vec3 origin;
    double least_reach;
    u32 level_starts[MOST_TREE_LEVELS];
    u32 top_level;
    u32 cell_bits;
} tree_plan;

BUFFER_ELEMENT(tree_plan)

typedef struct tree_walk {
    u32 place, level;
} tree_walk;

PORTABLE bool walk_is_before(tree_walk walk, u32 end_leaf) {
    return walk.place << (TREE_FAN_BITS * walk.level) < end_leaf;
}

PORTABLE tree_walk walk_down(tree_walk walk) {
    tree_walk child = {walk.place * TREE_FAN, walk.level - 1};
    return child;
}

// The largest node that starts where this one does.
PORTABLE tree_walk walk_up(tree_walk walk, u32 top_level) {
    while (walk.place % TREE_FAN == 0 && walk.level < top_level)
        walk.place /= TREE_FAN, walk.level++;
    return walk;
}

PORTABLE tree_walk walk_past(tree_walk walk, u32 top_level) {
    walk.place++;
    return walk_up(walk, top_level);
}
