// The tree of one world.
//
// Bodies are sorted in Morton order. A level's cells are the largest boxes of that order with no more than so many
// bodies, four times as many as on the level below. So the depth follows from the count, however bodies cluster.
//
// Cells are numbered by level, leaves first, and the sorted bodies after them: a leaf's children are bodies.
#pragma once

#include "gravity/frame.h"
#include "gravity/law.h"
#include "gravity/multipole/setting.h"

enum { MOST_LEVELS = 15, BODY_LEVEL = -1, LEAF_SIZE = 32 };

// Lengths and masses are scaled as frame.h says.
typedef struct cell {
    real4 high;   // of the centre of mass; w: the radius round it that holds every body
    real4 low;    // w: the mass
    real4 traits; // x: one over the strength of gravity here; y, z: the least and most core_squared; w: bodies
} cell;

// From the cell's centre.
typedef struct cell_box {
    real4 least; // w: the mean square of the mass's distance
    real4 most;  // w: the pull of its siblings
} cell_box;

typedef struct __attribute__((aligned(8))) family {
    u32 first_child, child_count;
} family;

typedef struct tree {
    // Set by the host.
    multipole_tuning tuning;
    world_span span;
    double least_softening, most_softening; // of those that bodies have of their own
    double blur;                            // how near, in radii of leaves, two bodies may be to use their local form
    u32 has_common_softening, has_cores, is_spline, order;
    u32 target_count;             // rows
    u32 image_count, image_shift; // an entry of a list is a cell's number plus its image's, shifted
    u32 level_count;              // the last is the root alone
    u32 first[MOST_LEVELS + 1];   // each level's first cell, then the first body
    u32 list_room;                // words

    // Set at each evaluation.
    u32 ends[MOST_LEVELS + 1], most_bodies[MOST_LEVELS + 1];
    vec3 middle;
    double scale, pull_factor, depth_factor, common_softening;
} tree;

BUFFER_OF_REALS(cell, 12)
BUFFER_OF_REALS(cell_box, 8)
BUFFER_ELEMENT(family)
BUFFER_ELEMENT(tree)

// A cell's marks, and the one in the top bit of a body's leaf. After the cells' come the number of leaves that have
// strays, and those leaves.
enum { MARK_WANTED = 1, MARK_STRAYS = 2 };
#define BODY_WANTED 0x80000000U

// By sorted place: `order` gives the row, and `locals` the position from the leaf's centre, with the mass in w.
#define TREE_PARAMETERS                                                                                               \
    IN(tree, trees), VALUE(u32, world), IN(cell, cells), IN(cell_box, boxes), IN(family, families), IN(u32, parents), \
        IN(u32, order), IN(u32, leaves), IN(real4, locals), IN(real, cores), IN(vec3, positions), IN(vec3, images)

typedef struct tree_view {
    EACH(MEMBER, TREE_PARAMETERS)
} tree_view;

#define VIEW_OF_TREE \
    { EACH(LISTED, TREE_PARAMETERS) }

PORTABLE GLOBAL const tree *tree_of(const tree_view *view) {
    return view->trees + view->world;
}

PORTABLE u32 first_body_of(GLOBAL const tree *own) {
    return own->first[own->level_count];
}

PORTABLE u32 root_of(GLOBAL const tree *own) {
    return own->first[own->level_count - 1];
}

// The level that has room for this cell.
PORTABLE i32 level_of(GLOBAL const tree *own, u32 number) {
    i32 level = 0;
    while (number >= own->first[level + 1])
        level++;
    return level;
}

PORTABLE split_position centre_of(cell own) {
    split_position centre = {real4_xyz(own.high), real4_xyz(own.low)};
    return centre;
}

// Swapping the two changes its sign and no other bit.
PORTABLE real3 offset_of(split_position from, split_position to) {
    real3 offset = real3_sub(to.high, from.high);
    return REAL_IS_DOUBLE ? offset : real3_add(offset, real3_sub(to.low, from.low));
}

// The length that a cell's expansions are measured in.
PORTABLE real unit_of(cell own) {
    return real_larger(own.high.w, (real)0x1p-100);
}

PORTABLE vec3 scaled_body(const tree_view *view, u32 place) {
    return scaled_position(view->positions[view->order[place]], tree_of(view)->middle, tree_of(view)->scale);
}

PORTABLE vec3 scaled_image(const tree_view *view, u32 image) {
    return image ? vec3_scale(view->images[image - 1], tree_of(view)->scale) : vec3_of(0, 0, 0);
}

// Where results go. By place in `wanted`, that list must be in rising order.
#define RESULT_PARAMETERS \
    IN(u32, wanted), VALUE(u32, wanted_count), VALUE(u32, is_by_row), VALUE(u32, wants_depth), OUT(double, results)

typedef struct result_view {
    EACH(MEMBER, RESULT_PARAMETERS)
} result_view;

#define VIEW_OF_RESULTS \
    { EACH(LISTED, RESULT_PARAMETERS) }
