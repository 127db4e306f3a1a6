// The portable kernels for the ORDER that the including file defines.
#pragma once

#include "gravity/multipole/bounds.h"
#include "gravity/multipole/stray.h"

// An item is the room for a cell of this level.
OF_ORDER(COSTLY_KERNEL, multipole_rise, 64, BOUND_PARAMETERS, OUT(real4, moments)) {
    bound_job job = {EACH(LISTED, BOUND_PARAMETERS)};
    u32 number = trees[world].first[level] + item;
    if (number == 0)
        marks[first_body_of(trees + world)] = 0;
    if (number >= trees[world].ends[level])
        return;
    family children = count_children(&job, number);
    u32 first = children.first_child - (level ? 0 : first_body_of(trees + world)), end = first + children.child_count;
    cell own = level ? bound_branch(&job, number, first, end) : bound_leaf(&job, number, first, end);
    real sums[MOMENT_ROOM] = {0}, per_unit = 1 / unit_of(own);
    NO_UNROLL
    for (u32 i = first; i < end && level == 0; i++)
        add_body_to_moments(sums, real3_scale(real4_xyz(locals[i]), per_unit), locals[i].w);
    NO_UNROLL
    for (u32 i = first; i < end && level > 0; i++) {
        real child[MOMENT_ROOM] = {cells[i].low.w};
        load_quads(child + FIRST_STORED_MOMENT, moments + (u64)i * MOMENT_QUADS(ORDER), MOMENT_QUADS(ORDER));
        add_child_to_moments(sums, child, real3_scale(offset_of(centre_of(own), centre_of(cells[i])), per_unit),
                             cells[i].high.w * per_unit);
    }
    store_quads(moments + (u64)number * MOMENT_QUADS(ORDER), sums + FIRST_STORED_MOMENT, MOMENT_QUADS(ORDER));
}

// An item is the room for a branch, or for a leaf.
OF_ORDER(COSTLY_KERNEL, multipole_far, 16, FAR_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    far_job job = FAR_JOB;
    result_view to = VIEW_OF_RESULTS;
    sum_far(&view, &job, &to, item);
}

// An item is the room for a branch just above the leaves, and takes in the fields of all its ancestors.
OF_ORDER(COSTLY_KERNEL, multipole_descend, 64, IN(tree, trees), VALUE(u32, world), IN(cell, cells), IN(u32, parents),
         IN(u32, marks), OUT(real4, fields)) {
    u32 first = trees[world].first[1], number = first + item;
    if (number >= trees[world].ends[1] || !(marks[number] & MARK_WANTED))
        return;
    real field[FIELD_ROOM];
    load_quads(field, fields + (u64)item * FIELD_QUADS(ORDER), FIELD_QUADS(ORDER));
    NO_UNROLL
    for (u32 above = parents[number]; above != 0xffffffffU; above = parents[above])
        inherit_field(field, cells[number], fields + (u64)(above - first) * FIELD_QUADS(ORDER), cells[above]);
    store_quads(fields + (u64)item * FIELD_QUADS(ORDER), field, FIELD_QUADS(ORDER));
}

// An item is a sorted body, which meets what its leaf was opened for.
OF_ORDER(COSTLY_KERNEL, multipole_stray, 256, FAR_PARAMETERS) {
    if (!(leaves[item] & BODY_WANTED) || !(marks[leaves[item] & ~BODY_WANTED] & MARK_STRAYS))
        return;
    tree_view view = VIEW_OF_TREE;
    result_view to = VIEW_OF_RESULTS;
    pending stack[WALK_DEPTH];
    walk walk = start_walk(&view, lists, first_body_of(tree_of(&view)) + item, BODY_LEVEL);
    vec3 sum = vec3_of(0, 0, 0);
    for (meeting met; walk_to(&view, lists, &walk, stack, VERDICT_BIT(VERDICT_FAR) | VERDICT_BIT(VERDICT_NEAR), &met);)
        sum = vec3_add(sum, meet_stray(&view, moments, &walk, &met, wants_depth));
    deliver(&view, &to, item, sum, true);
}
