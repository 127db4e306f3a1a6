// Whether a reader needs the children of a cell.
#pragma once

#include "gravity/multipole/essential/reading.h"
#include "gravity/multipole/meeting.h"

enum { OVERVIEW_PARTS = 32 }; // no stump of an overview has more than one in so many of the bodies, bar a leaf

// Of a reader's cell from a point at `offset`, along each axis. It errs low, as the box was rounded.
PORTABLE real3 gap_to_box(excerpt_cell there, real3 offset) {
    real3 gap = real3_max(real3_add(offset, real4_xyz(there.box.least)),
                          real3_scale(real3_add(offset, real4_xyz(there.box.most)), -1));
    real rounding = there.cell.high.w * (real)(REAL_IS_DOUBLE ? 0x1p-48 : 0x1p-19);
    return real3_max(real3_sub(gap, real3_all(rounding)), real3_all(0));
}

// How many of a cell's bodies would fit in a ball, if they were spread evenly.
PORTABLE real bodies_within(cell crowd, real radius) {
    real ratio = radius < crowd.high.w ? radius / crowd.high.w : 1;
    return crowd.traits.w * ratio * ratio * ratio;
}

// A box that took in much of the reader's would ask for all of that. A leaf is split where it would have strays.
PORTABLE bool outline_is_too_coarse(const tree_view *view, reading overview, cell own, bool is_leaf, u32 image) {
    real radius = is_leaf ? own.high.w / 2 : own.high.w;
    family stack[READING_DEPTH];
    for (excerpt_cell there; read_cell(&overview, stack, &there);) {
        real3 gap = gap_to_box(there, offset_to_source(view, own, there.cell, image));
        if (!(there.cell.low.w > 0 && there.cell.traits.w > CROWD &&
              real3_square_plus(gap, 0) < own.high.w * own.high.w))
            continue;
        if (bodies_within(there.cell, radius) > CROWD)
            return true;
        read_children_next(&overview, stack, there.children);
    }
    return false;
}

// The widest leaf that a walk would bring this far down, rather than let its bodies stray.
PORTABLE real widest_opener(const tree_view *view, u32 number) {
    for (u32 line = number; line != 0xffffffffU; line = view->parents[line])
        if (view->cells[line].traits.w > CROWD)
            return 2 * view->cells[line].high.w;
    return REAL_LARGEST;
}

// Accuracy asks only that a stump be far from each of the reader's bodies. So that it is also met in few meetings, it
// must be far from any of its leaves, and from cells of a size near its own.
PORTABLE bool source_is_too_near(const tree_view *view, reading outline, cell own, real widest, u32 image) {
    rules rules = rules_of(view);
    family stack[READING_DEPTH];
    for (excerpt_cell there; read_cell(&outline, stack, &there);) {
        cell target = there.cell;
        target.high.w = real_larger(own.high.w / 2, real_smaller(there.box.most.w, widest)), target.low.w = 0;
        if (is_far_enough(rules, target, own, gap_to_box(there, offset_to_source(view, own, there.cell, image))))
            continue;
        if (!there.children.child_count)
            return true;
        read_children_next(&outline, stack, there.children);
    }
    return false;
}

// `heard` is the reader's previous excerpt. Images come in opposite pairs, so it does not matter whose they are.
PORTABLE bool needs_children(const tree_view *view, u32 kind, reading heard, u32 number) {
    GLOBAL const tree *whole = tree_of(view);
    cell own = view->cells[number];
    bool is_leaf = number < whole->first[1];
    if (kind == EXCERPT_OVERVIEW)
        return !is_leaf && own.traits.w * OVERVIEW_PARTS > (real)whole->span.count;
    if (kind == EXCERPT_SOURCES && !(own.low.w > 0))
        return false;
    real widest = widest_opener(view, number);
    for (u32 image = 0; image <= whole->image_count; image++)
        if (kind == EXCERPT_OUTLINE ? outline_is_too_coarse(view, heard, own, is_leaf, image)
                                    : source_is_too_near(view, heard, own, widest, image))
            return true;
    return false;
}
