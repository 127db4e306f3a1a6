// The portable kernels that walk the tree and are the same for every order.
#pragma once

#include "gravity/multipole/near_sum.h"

// An item is the room for a branch of this level.
COSTLY_KERNEL(multipole_list, 16, LIST_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    GLOBAL const tree *whole = tree_of(&view);
    u32 number = whole->first[level] + item, in_hand[LIST_IN_HAND], start = 0, length;
    if (number >= whole->ends[level] || !(marks[number] & MARK_WANTED))
        return;
    do {
        pending stack[WALK_DEPTH];
        walk walk = start_walk(&view, lists, number, (i32)level);
        length = 0;
        for (meeting met; walk_to(&view, lists, &walk, stack, VERDICT_BIT(VERDICT_OPEN_TARGET), &met); length++) {
            if (start)
                lists[start + length] = met.entry;
            else
                in_hand[length % LIST_IN_HAND] = met.entry;
        }
        start = start ? 0 : reserve_list(whole, lists, number, level, length);
    } while (start && length > LIST_IN_HAND);
    for (u32 i = 0; start && i < length; i++)
        lists[start + i] = in_hand[i];
}

// An item is a member of a crew, and takes a share of the opening.
COSTLY_KERNEL(multipole_list_part, 16, LIST_PART_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    u32 number = tree_of(&view)->first[level] + item / LIST_CREW, length = 0;
    if (number >= tree_of(&view)->ends[level] || !(marks[number] & MARK_WANTED) || (writes && !parts[item]))
        return;
    pending stack[WALK_DEPTH];
    walk walk = start_walk(&view, lists, number, (i32)level);
    u32 each = DIVIDE_UP(walk.opening.length, LIST_CREW), start = writes ? parts[item] : 0;
    walk.place = MIN(item % LIST_CREW * each, walk.opening.length);
    walk.opening.length = MIN(walk.place + each, walk.opening.length);
    for (meeting met; walk_to(&view, lists, &walk, stack, VERDICT_BIT(VERDICT_OPEN_TARGET), &met); length++)
        if (writes)
            lists[start + length] = met.entry;
    parts[item] = length;
}

// An item is the room for a branch of this level.
KERNEL(multipole_place_parts, IN(tree, trees), VALUE(u32, world), IN(u32, marks), VALUE(u32, level), OUT(u32, lists),
       OUT(u32, parts)) {
    u32 number = trees[world].first[level] + item, length = 0;
    GLOBAL u32 *own = parts + item * LIST_CREW;
    if (number >= trees[world].ends[level] || !(marks[number] & MARK_WANTED))
        return;
    for (u32 i = 0; i < LIST_CREW; i++)
        length += own[i];
    u32 start = reserve_list(trees + world, lists, number, level, length);
    for (u32 i = 0; i < LIST_CREW; i++) {
        length = own[i];
        own[i] = length ? start : 0;
        start += start ? length : 0;
    }
}

COSTLY_KERNEL(multipole_near, 16, NEAR_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    result_view to = VIEW_OF_RESULTS;
    sum_near(&view, marks, lists, &to, item);
}

// An item is a leaf. Adds up what its wanted bodies cost, each as an equal part of it, in pairs.
COSTLY_KERNEL(multipole_count_work, 16, TREE_PARAMETERS, IN(u32, marks), IN(u32, lists), VALUE(u32, far_cost),
              OUT(u64, work)) {
    tree_view view = VIEW_OF_TREE;
    if (item >= tree_of(&view)->ends[0] || !(marks[item] & MARK_WANTED))
        return;
    pending stack[WALK_DEPTH];
    walk walk = start_walk(&view, lists, item, 0);
    family bodies = places_in(&view, walk.rules, item);
    u64 cost = 0, wanted = 0;
    for (meeting met; walk_to(&view, lists, &walk, stack, VERDICT_BIT(VERDICT_NEAR) | VERDICT_BIT(VERDICT_FAR), &met);)
        cost += met.verdict == VERDICT_FAR ? far_cost : (u64)met.source.traits.w * bodies.child_count;
    for (u32 i = 0; i < bodies.child_count; i++)
        wanted += leaves[bodies.first_child + i] >> 31;
    atomic_add_u64(work, cost * wanted / bodies.child_count);
}
