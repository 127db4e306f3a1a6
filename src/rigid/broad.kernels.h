// Listing the pairs whose boxes overlap, from a tree. A list holds until a shape leaves the box that it was listed
// with, and is only ever a superset: no result depends on when it was made, or on its order.
#pragma once

#include "device/own_record.h"
#include "rigid/pair_filter.h"
#include "rigid/placing.h"
#include "space/hilbert.h"

#define LISTING_SKIN 0.1F // over a shape's thickness

KERNEL(rigid_place_shapes, PLACING_PARAMETERS, IN(box_node, listed), OUT(placed_shape, shapes), OUT(u32, tally)) {
    const placing job = {EACH(LISTED, PLACING_PARAMETERS)};
    placed_shape placed = place_shape(&job, item);
    STORE_OWN(shapes, placed);
    box needed = box_of_placed(&job, &placed), held = listed[item].bounds;
    bool is_within = true;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++)
        is_within &= held.low[axis] <= needed.low[axis] && needed.high[axis] <= held.high[axis];
    if (!is_within)
        atomic_raise_u32(tally + TALLY_NEEDS_PAIRS, 1);
}

// The grid wraps round, so that a body far away takes nothing from its fineness.
PORTABLE u32 wrapped_cell(double place, double cell, u32 bits) {
    double turns = place / cell / (double)(1U << bits);
    return isfinite(turns) ? (u32)((turns - floor(turns)) * (double)(1U << bits)) % (1U << bits) : 0;
}

COSTLY_KERNEL(rigid_key_shapes, 1024, IN(placed_shape, shapes), IN(figure, figures), IN(tree_plan, plan),
              OUT(box_node, listed), OUT(u64, keys), OUT(u32, order)) {
    GLOBAL const placed_shape *own = shapes + item;
    u32 size_class = own->traits >> SIZE_CLASS_SHIFT, bits = plan->cell_bits, world = own->world;
    vec3 place = vec3_sub(own->position, plan->origin);
    double cell = plan->least_reach * (double)(1U << 2 * size_class);
    u64 along = hilbert_key(wrapped_cell(place.x, cell, bits), wrapped_cell(place.y, cell, bits),
                            wrapped_cell(place.z, cell, bits), bits);
    keys[item] = ((u64)world << SIZE_CLASS_BITS | size_class) << 3 * bits | along;
    order[item] = item;
    float skin = own->traits & (BODY_IS_DYNAMIC | BODY_IS_DRIVEN)
                     ? LISTING_SKIN * finite_or_zero(fmin(figures[own->figure].thickness, figures[own->figure].reach))
                     : 0;
    box_node leaf = {box_moved(own->swept, place, skin), item, world};
    listed[item] = leaf;
}

KERNEL(rigid_fill_leaves, IN(box_node, listed), IN(u32, order), OUT(box_node, nodes), OUT(u32, tally)) {
    nodes[item] = listed[order[item]];
    if (item == 0)
        open_list(tally);
}

// A box that is NaN, in a world that is blowing up, must not hide those of the worlds beside it.
KERNEL(rigid_bound_level, VALUE(u32, first_child), VALUE(u32, first_node), OUT(box_node, nodes)) {
    u32 start = first_child + item * TREE_FAN;
    box_node whole = nodes[start];
    for (u32 child = start + 1; child < MIN(start + TREE_FAN, first_node); child++) {
        box part = nodes[child].bounds;
        UNROLL
        for (u32 axis = 0; axis < 3; axis++) {
            float low = whole.bounds.low[axis], high = whole.bounds.high[axis];
            whole.bounds.low[axis] = part.low[axis] < low || isnan(low) ? part.low[axis] : low;
            whole.bounds.high[axis] = part.high[axis] > high || isnan(high) ? part.high[axis] : high;
        }
    }
    nodes[first_node + item] = whole;
}

enum { PAIRS_IN_HAND = 12 }; // reserving places one at a time would queue on the count

PORTABLE void list_pairs(const pair_filter *filter, const pair_list *list, u32 shape, const u32 *others, u32 count,
                         u32 kind, halt_line halt) {
    u32 each = slots_of_pair(kind), place = atomic_add_u32(list->tally + TALLY_PAIRS + kind, count * each);
    if (!has_slots(list, kind, place, count * each, halt))
        return;
    for (u32 i = 0; i < count; i++)
        put_pair(list, kind, place + i * each, candidate_of(filter, shape, others[i]));
}

// An item is a leaf, which finds its pairs among the later leaves of its world.
COSTLY_KERNEL(rigid_find_pairs, 256, FILTER_PARAMETERS, IN(box_node, nodes), IN(u32, world_starts),
              LISTING_PARAMETERS) {
    const pair_filter filter = {EACH(LISTED, FILTER_PARAMETERS)};
    const pair_list list = {EACH(LISTED, LISTING_PARAMETERS)};
    box_node leaf = nodes[item];
    shape_label own = labels[leaf.shape];
    u32 end = world_starts[leaf.world + 1], top = plan->top_level, others[PAIRS_IN_HAND], count = 0, kind = 0;
    if (atomic_read_u32(&halt.state->needed) == MOST_PAIRS)
        return;
    tree_walk walk = {item, 0};
    for (walk = walk_past(walk, top); walk_is_before(walk, end);) {
        box_node node = nodes[plan->level_starts[walk.level] + walk.place];
        bool overlaps = boxes_overlap(leaf.bounds, node.bounds), is_leaf = walk.level == 0;
        walk = overlaps && !is_leaf ? walk_down(walk) : walk_past(walk, top);
        if (!overlaps || !is_leaf)
            continue;
        shape_label other = labels[node.shape];
        // Planes come last in the tree, so only `other` can be one that matters.
        if (!may_touch(&filter, own, other) ||
            (is_fixed_plane(&filter, other) && is_clear_of_plane(&filter, leaf.bounds, node.shape)))
            continue;
        u32 new_kind = kind_of_candidate(&filter, candidate_of(&filter, leaf.shape, node.shape));
        if (count == PAIRS_IN_HAND || (count && new_kind != kind)) {
            list_pairs(&filter, &list, leaf.shape, others, count, kind, halt);
            count = 0;
            if (atomic_read_u32(&halt.state->needed) == MOST_PAIRS)
                return;
        }
        others[count++] = node.shape, kind = new_kind;
    }
    if (count)
        list_pairs(&filter, &list, leaf.shape, others, count, kind, halt);
}

KERNEL(rigid_close_list, OUT(u32, tally)) {
    tally[TALLY_NEEDS_PAIRS] = 0;
}
