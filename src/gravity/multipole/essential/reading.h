// Going through an overview or an outline, depth first.
#pragma once

#include "gravity/multipole/essential/excerpt.h"

// Its stack, of READING_DEPTH, is kept apart so that the rest can stay in registers.
enum { READING_DEPTH = MOST_LEVELS + 1 };

typedef struct reading {
    GLOBAL const real4 *excerpt;
    family left; // of the family that is being read
    u32 depth;
} reading;

PORTABLE reading start_reading(GLOBAL const real4 *excerpts, GLOBAL const u32 *starts, u32 writer) {
    reading started = {excerpts + excerpt_cell_place(starts[writer], 0), {0, starts[writer + 1] > starts[writer]}, 0};
    return started;
}

PORTABLE bool read_cell(reading *own, const family *stack, excerpt_cell *found) {
    if (!own->left.child_count && !own->depth)
        return false;
    if (!own->left.child_count)
        own->left = stack[--own->depth];
    *found = *(GLOBAL const excerpt_cell *)(own->excerpt + excerpt_cell_place(own->left.first_child, 0));
    own->left.first_child++, own->left.child_count--;
    return true;
}

PORTABLE void read_children_next(reading *own, family *stack, family children) {
    if (own->left.child_count)
        stack[own->depth++] = own->left;
    own->left = children;
}
