// A tree of boxes with four children to a node, over things in Morton order.
#pragma once

#include "picture/stage.h"

enum { WAYS = 4, LEAF_THINGS = 4 };

// Past the first count of levels, ranges are simply halved, which bounds the depth whatever the positions.
enum { SPATIAL_LEVELS = 16, MOST_BRANCH_LEVELS = SPATIAL_LEVELS + 14 };

// A link is a node's number, or this mark with a leaf's first place and its count less one.
#define LEAF_MARK 0x80000000U

typedef struct __attribute__((aligned(16))) branch {
    float faces[6][WAYS]; // the children's lowest x, y and z, and then their highest
    u32 links[WAYS];
    u32 first, end, unused[2];
} branch;

// A thing on the stage. A shape has minus the radius that bounds it.
typedef struct __attribute__((aligned(16))) ball {
    real3 centre;
    float radius;
} ball;

BUFFER_ELEMENT(branch)
BUFFER_ELEMENT(ball)

PORTABLE u32 leaf_link(u32 first, u32 count) {
    return LEAF_MARK | (first * LEAF_THINGS + count - 1);
}

PORTABLE u32 leaf_first(u32 link) {
    return (link & ~LEAF_MARK) / LEAF_THINGS;
}

PORTABLE u32 leaf_end(u32 link) {
    return leaf_first(link) + link % LEAF_THINGS + 1;
}
