// Listing pairs where every world has few shapes. In a batch of them some shape would outgrow any list in every step,
// so each step tries all the pairs that may touch. A world's leaves are in the order of its shapes' ranks.
#pragma once

#include "device/own_record.h"
#include "rigid/pair_filter.h"
#include "rigid/placing.h"

enum { FEW_SHAPES = 64 }; // a bit each

// An item is a shape.
KERNEL(rigid_place_leaves, PLACING_PARAMETERS, IN(u32, world_starts), OUT(placed_shape, shapes), OUT(box_node, nodes),
       OUT(u32, tally)) {
    const placing job = {EACH(LISTED, PLACING_PARAMETERS)};
    placed_shape placed = place_shape(&job, item);
    STORE_OWN(shapes, placed);
    box_node leaf = {box_of_placed(&job, &placed), item, placed.world};
    nodes[world_starts[placed.world] + placed.rank] = leaf;
    if (item == 0)
        open_list(tally);
}

// An item is a shape, which is named in its leaf before it is ever placed.
KERNEL(rigid_name_leaves, IN(shape_label, labels), IN(rigid_body, bodies), IN(u32, world_starts),
       OUT(box_node, nodes)) {
    u32 world = bodies[labels[item].body].world;
    box_node leaf = {{{0}, {0}}, item, world};
    nodes[world_starts[world] + labels[item].rank] = leaf;
}

// An item is a leaf. Of two that may touch, one gets the other's bit: each about half of them, and a fixed plane none.
COSTLY_KERNEL(rigid_choose_partners, 256, FILTER_PARAMETERS, IN(box_node, nodes), IN(u32, world_starts),
              OUT(u64, partners)) {
    const pair_filter filter = {EACH(LISTED, FILTER_PARAMETERS)};
    shape_label own = labels[nodes[item].shape];
    u32 first = world_starts[nodes[item].world], end = world_starts[nodes[item].world + 1];
    u64 chosen = 0;
    for (u32 leaf = first; leaf < end && !is_fixed_plane(&filter, own); leaf++) {
        shape_label other = labels[nodes[leaf].shape];
        if (((leaf + item) % 2 == (leaf < item) || is_fixed_plane(&filter, other)) && may_touch(&filter, own, other))
            chosen |= (u64)1 << (leaf - first);
    }
    partners[item] = chosen;
}

// An item is a leaf. Few boxes overlap, so all are tried before any is listed, which keeps a GPU's threads in step.
COSTLY_KERNEL(rigid_try_partners, 1024, FILTER_PARAMETERS, IN(box_node, nodes), IN(u32, world_starts),
              IN(u64, partners), LISTING_PARAMETERS) {
    const pair_filter filter = {EACH(LISTED, FILTER_PARAMETERS)};
    const pair_list list = {EACH(LISTED, LISTING_PARAMETERS)};
    box_node leaf = nodes[item];
    GLOBAL const box_node *others = nodes + world_starts[leaf.world];
    u64 overlaps = 0;
    for (u64 left = partners[item]; left; left &= left - 1)
        overlaps |= boxes_overlap(leaf.bounds, others[lowest_bit(left)].bounds) ? left & (0 - left) : 0;
    for (; overlaps; overlaps &= overlaps - 1) {
        u32 partner = others[lowest_bit(overlaps)].shape;
        if (is_fixed_plane(&filter, labels[partner]) && is_clear_of_plane(&filter, leaf.bounds, partner))
            continue;
        candidate pair = candidate_of(&filter, leaf.shape, partner);
        u32 kind = kind_of_candidate(&filter, pair);
        u32 place = atomic_take_places(tally + TALLY_PAIRS + kind, slots_of_pair(kind));
        if (has_slots(&list, kind, place, slots_of_pair(kind), halt))
            put_pair(&list, kind, place, pair);
    }
}
