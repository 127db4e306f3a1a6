// Choosing the cells of each reader's excerpt, a level at a time from the root, and writing them out.
#pragma once

#include "gravity/multipole/essential/needs.h"

// A cell in one reader's excerpt. Picks lie by level, the root's first.
typedef struct pick {
    u32 number, reader, place;
    u32 first_child; // its place, or 0xffffffff in a stump
} pick;

// The largest among a cell's leaves, as the bits of floats.
typedef struct leaf_extremes {
    u32 weakness, radius;
} leaf_extremes;

BUFFER_ELEMENT(pick)
BUFFER_ELEMENT(leaf_extremes)

// Tallies count the picks of each level, and then each reader's places in each run.
PORTABLE u32 run_tally(u32 reader, u32 run) {
    return MOST_LEVELS + reader * RUNS + run;
}

PORTABLE u32 run_of_level(u32 kind, i32 level) {
    return kind != EXCERPT_SOURCES || level > 0 ? RUN_BRANCHES : level == 0 ? RUN_LEAVES : RUN_BODIES;
}

#define HEARD IN(real4, heard), IN(u32, heard_starts)

// An item is the room for a cell. As multipole_weigh does for its own tree, it adds the overviews to the strength of
// gravity there.
COSTLY_KERNEL(essential_weigh, 64, IN(tree, trees), HEARD, VALUE(u32, tree_count), IN(u32, parents), OUT(cell, cells),
              OUT(leaf_extremes, extremes)) {
    if (item >= trees->ends[level_of(trees, item)])
        return;
    cell own = cells[item];
    real pull = 1 / own.traits.x, blur = own.high.w * own.high.w + own.traits.y + (real)0x1p-100;
    family stack[READING_DEPTH];
    for (u32 writer = 0; writer < tree_count; writer++) {
        reading overview = start_reading(heard, heard_starts, writer);
        for (excerpt_cell there; read_cell(&overview, stack, &there);) {
            real square = real3_square_plus(offset_of(centre_of(own), centre_of(there.cell)), blur);
            if (there.children.child_count && there.box.least.w > square)
                read_children_next(&overview, stack, there.children);
            else
                pull += there.cell.low.w / (square + there.box.least.w);
        }
    }
    cells[item].traits.x = 1 / pull;
    for (u32 line = item; item < trees->first[1] && line != 0xffffffffU; line = parents[line]) {
        atomic_raise_u32(&extremes[line].weakness, bits_of_float((float)(1 / pull)));
        atomic_raise_u32(&extremes[line].radius, bits_of_float((float)own.high.w));
    }
}

// An item is a tree. One that wrote no overview has no bodies, and reads no more.
KERNEL(essential_pick_roots, IN(tree, trees), IN(u32, heard_starts), VALUE(u32, kind), VALUE(u32, own_tree),
       OUT(pick, picks), OUT(u32, tallies)) {
    if (kind == EXCERPT_OVERVIEW ? item == own_tree : heard_starts[item + 1] == heard_starts[item])
        return;
    pick root = {root_of(trees), item, 0, 0};
    picks[atomic_add_u32(tallies + trees->level_count - 1, 1)] = root;
    tallies[run_tally(item, RUN_BRANCHES)] = 1;
}

// An item is a pick of this level. Those beyond the room are only counted.
COSTLY_KERNEL(essential_pick, 64, TREE_PARAMETERS, HEARD, VALUE(u32, kind), VALUE(u32, level), VALUE(u32, room),
              OUT(pick, picks), OUT(u32, tallies)) {
    tree_view view = VIEW_OF_TREE;
    if (item >= tallies[level])
        return;
    u64 first = 0;
    for (u32 above = level + 1; above < trees->level_count; above++)
        first += tallies[above];
    if (first + item >= room)
        return;
    pick own = picks[first + item];
    picks[first + item].first_child = 0xffffffffU;
    if (!needs_children(&view, kind, start_reading(heard, heard_starts, own.reader), own.number))
        return;
    family children = families[own.number];
    u32 place =
        atomic_add_u32(tallies + run_tally(own.reader, run_of_level(kind, (i32)level - 1)), children.child_count);
    picks[first + item].first_child = place;
    if (level == 0)
        return;
    u64 next = first + tallies[level] + atomic_add_u32(tallies + level - 1, children.child_count);
    for (u32 i = 0; i < children.child_count && next + i < room; i++) {
        pick child = {children.first_child + i, own.reader, place + i, 0};
        picks[next + i] = child;
    }
}

PORTABLE void store_excerpt_cell(GLOBAL real4 *run, u32 index, u32 moment_quads, excerpt_cell written) {
    *(GLOBAL excerpt_cell *)(run + excerpt_cell_place(index, moment_quads)) = written;
}

PORTABLE void write_bodies(const tree_view *view, u32 kind, family bodies, u32 first, GLOBAL real4 *outline,
                           GLOBAL u32 *run) {
    rules rules = rules_of(view);
    for (u32 i = 0; i < bodies.child_count; i++) {
        u32 place = bodies.first_child - rules.first_body + i;
        if (kind == EXCERPT_OUTLINE) {
            real4 none = real4_of(real3_all(0), 0);
            excerpt_cell point = {cell_at(view, rules, bodies.first_child + i), {none, none}, {0, 0}, 0, 0};
            store_excerpt_cell(outline, first + i, 0, point);
        } else {
            excerpt_body body = {view->positions[view->order[place]], view->locals[place].w,
                                 view->cores[tree_of(view)->has_cores ? place : 0]};
            *(GLOBAL excerpt_body *)(run + (u64)(first + i) * EXCERPT_BODY_WORDS) = body;
        }
    }
}

// An item is a pick.
COSTLY_KERNEL(essential_write, 256, TREE_PARAMETERS, IN(real4, moments), IN(leaf_extremes, extremes), IN(pick, picks),
              VALUE(u32, kind), EXCERPT_LAYOUT, OUT(real4, branch_run), OUT(real4, leaf_run), OUT(u32, body_run)) {
    tree_view view = VIEW_OF_TREE;
    pick own = picks[item];
    i32 level = level_of(trees, own.number);
    u32 run = run_of_level(kind, level), children_run = run_of_level(kind, level - 1);
    u32 index = starts_of_run(starts, tree_count, run)[own.reader] + own.place;
    excerpt_cell written = {cells[own.number], boxes[own.number], {0, 0}, children_run, 0};
    if (own.first_child != 0xffffffffU)
        written.children.first_child = own.first_child, written.children.child_count = families[own.number].child_count;
    if (kind == EXCERPT_OUTLINE) {
        written.cell.traits.x = float_of_bits(extremes[own.number].weakness);
        written.box.most.w = float_of_bits(extremes[own.number].radius);
    }
    GLOBAL real4 *to = run == RUN_BRANCHES ? branch_run : leaf_run;
    store_excerpt_cell(to, index, moment_quads, written);
    for (u32 i = 0; i < moment_quads; i++)
        to[excerpt_cell_place(index, moment_quads) + EXCERPT_CELL_QUADS + i] =
            moments[(u64)own.number * moment_quads + i];
    if (level == 0 && written.children.child_count)
        write_bodies(&view, kind, families[own.number],
                     starts_of_run(starts, tree_count, children_run)[own.reader] + own.first_child, branch_run,
                     body_run);
}
