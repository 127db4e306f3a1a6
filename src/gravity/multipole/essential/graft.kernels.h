// Copying a tree, and others' excerpts of sources, into one *stock* that the usual walks can take.
//
// Foreign leaves follow the room for its own, and foreign roots its own root. A new level holds a *crown* above all the
// roots, and then the other foreign branches. A level's end stays that of its own cells, so only those are targets.
#pragma once

#include "device/bisect.h"
#include "gravity/multipole/essential/excerpt.h"

#define STOCK_CELLS OUT(cell, new_cells), OUT(cell_box, new_boxes), OUT(family, new_families), OUT(real4, new_moments)
#define STOCK_BODIES \
    OUT(u32, new_order), OUT(u32, new_leaves), OUT(real4, new_locals), OUT(real, new_cores), OUT(vec3, new_positions)

PORTABLE u32 renumbered(GLOBAL const tree *own, GLOBAL const tree *stock, u32 number) {
    if (number >= first_body_of(own))
        return number - first_body_of(own) + first_body_of(stock);
    return number < own->first[1] ? number : number - own->first[1] + stock->first[1];
}

// An item is the room for one of its own cells.
COSTLY_KERNEL(essential_copy_cells, 1024, IN(tree, trees), IN(tree, stock), IN(cell, cells), IN(cell_box, boxes),
              IN(family, families), IN(u32, parents), IN(u32, marks), IN(real4, moments), VALUE(u32, moment_quads),
              STOCK_CELLS, OUT(u32, new_parents), OUT(u32, new_marks)) {
    if (item >= trees->ends[level_of(trees, item)])
        return;
    u32 number = renumbered(trees, stock, item);
    family children = {renumbered(trees, stock, families[item].first_child), families[item].child_count};
    new_cells[number] = cells[item], new_boxes[number] = boxes[item], new_families[number] = children;
    new_parents[number] = item == root_of(trees) ? root_of(stock) : renumbered(trees, stock, parents[item]);
    new_marks[number] = marks[item];
    for (u32 i = 0; i < moment_quads; i++)
        new_moments[(u64)number * moment_quads + i] = moments[(u64)item * moment_quads + i];
}

// An item is one of its own bodies.
KERNEL(essential_copy_bodies, TREE_PARAMETERS, STOCK_BODIES) {
    new_order[item] = order[item], new_leaves[item] = leaves[item], new_locals[item] = locals[item];
    new_positions[item] = positions[item];
    if (trees->has_cores || item == 0)
        new_cores[item] = cores[item];
}

PORTABLE u32 first_root_of(GLOBAL const tree *stock) {
    return stock->first[stock->level_count - 2];
}

// An item is a tree. Each root is left without mass until one is grafted, and the crown is too wide ever to be far.
KERNEL(essential_crown, IN(tree, trees), IN(tree, stock), IN(cell, cells), IN(u32, marks), VALUE(u32, tree_count),
       OUT(cell, new_cells), OUT(family, new_families), OUT(u32, new_parents), OUT(u32, new_marks)) {
    cell made = {cells[root_of(trees)].high, cells[root_of(trees)].low, real4_of(real3_of(1, 0, 0), 1)};
    made.low.w = 0;
    new_cells[first_root_of(stock) + 1 + item] = made;
    if (item)
        return;
    u32 crown = root_of(stock);
    family roots = {first_root_of(stock), tree_count + 1};
    made.high.w = (real)(16 << SCALED_EXTENT), made.low.w = 1;
    new_cells[crown] = made, new_families[crown] = roots, new_parents[crown] = 0xffffffffU;
    new_marks[crown] = marks[root_of(trees)], new_marks[first_body_of(stock)] = 0;
}

// Of what lies at `index` in a run, unless that is a root.
PORTABLE u32 grafted_number(GLOBAL const tree *own, GLOBAL const tree *stock, u32 run, u32 index) {
    if (run == RUN_BODIES)
        return first_body_of(stock) + own->span.count + index;
    return (run == RUN_LEAVES ? own->first[1] : root_of(stock) + 1) + index;
}

// An item is a cell of this run. A stump has no bodies, and is judged only by the error that it makes here.
COSTLY_KERNEL(essential_graft, 256, IN(tree, trees), IN(tree, stock), VALUE(u32, run), EXCERPT_LAYOUT,
              IN(real4, cell_run), IN(u32, body_run), STOCK_CELLS, STOCK_BODIES) {
    GLOBAL const u32 *firsts = starts_of_run(starts, tree_count, run);
    GLOBAL const real4 *quads = cell_run + excerpt_cell_place(item, moment_quads);
    excerpt_cell read = *(GLOBAL const excerpt_cell *)quads;
    u32 writer = bisect_u32(firsts, tree_count, item + 1) - 1;
    bool is_root = run == RUN_BRANCHES && item == firsts[writer];
    u32 number = is_root ? first_root_of(stock) + 1 + writer : grafted_number(trees, stock, run, item);
    u32 first = starts_of_run(starts, tree_count, read.children_run)[writer] + read.children.first_child;
    family children = {grafted_number(trees, stock, read.children_run, first), read.children.child_count};
    if (!children.child_count)
        read.cell.traits.x = read.cell.traits.w = 0;
    new_cells[number] = read.cell, new_boxes[number] = read.box, new_families[number] = children;
    for (u32 i = 0; i < moment_quads; i++)
        new_moments[(u64)number * moment_quads + i] = quads[EXCERPT_CELL_QUADS + i];
    for (u32 i = 0; i < children.child_count && run == RUN_LEAVES; i++) {
        excerpt_body body = *(GLOBAL const excerpt_body *)(body_run + (u64)(first + i) * EXCERPT_BODY_WORDS);
        vec3 offset =
            vec3_sub(scaled_position(body.position, stock->middle, stock->scale), joined(centre_of(read.cell)));
        u32 place = trees->span.count + first + i;
        new_order[place] = place, new_leaves[place] = number, new_positions[place] = body.position;
        new_locals[place] = real4_of(real3_narrow(offset), body.mass);
        if (stock->has_cores)
            new_cores[place] = body.core;
    }
}
