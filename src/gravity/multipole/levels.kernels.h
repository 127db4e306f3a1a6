// From cuts to cells. A body starts a cell of a level if its cut is larger than that level's most bodies.
#pragma once

#include "device/num.h"
#include "gravity/multipole/tree.h"

// Cuts are tallied by power of two, in several copies so that items seldom want the same word.
enum { TALLY_POWERS = 32, TALLY_COPIES = 8 };

#define CUTS IN(u32, scratch), VALUE(u64, first_cut)

KERNEL(multipole_tally, CUTS, OUT(u32, tallies)) {
    u32 cut = scratch[first_cut + item], power = 5;
    if (item == 0 || cut <= LEAF_SIZE)
        return;
    while (power < TALLY_POWERS - 2 && cut > 2U << power)
        power++;
    atomic_add_u32(tallies + item / 256 % TALLY_COPIES * TALLY_POWERS + power, 1);
}

// A level whose cells would not fit its room takes larger ones, so that nothing can overflow.
PORTABLE void choose_levels(GLOBAL tree *own, GLOBAL const u32 *tallies) {
    u32 cuts_above[TALLY_POWERS] = {0}, power = 5;
    for (u32 i = TALLY_POWERS - 1; i-- > power;) {
        cuts_above[i] = cuts_above[i + 1];
        UNROLL
        for (u32 copy = 0; copy < TALLY_COPIES; copy++)
            cuts_above[i] += tallies[copy * TALLY_POWERS + i];
    }
    for (u32 level = 0; level < own->level_count; level++) {
        power = MAX(power, MIN(5 + 2 * level, TALLY_POWERS - 1));
        while (cuts_above[power] >= own->first[level + 1] - own->first[level])
            power++;
        own->most_bodies[level] = 1U << power;
        own->ends[level] = own->first[level] + cuts_above[power] + 1;
    }
}

// One item.
KERNEL(multipole_begin, OUT(tree, trees), VALUE(u32, world), IN(frame, frames), IN(gravity_law, laws),
       IN(u32, tallies)) {
    GLOBAL tree *own = trees + world;
    own->middle = frames[world].middle;
    own->scale = ldexp(1.0, length_shift(frames[world]));
    // A lone body has no length to scale by, and its sum of 0 must not meet an infinite factor.
    own->pull_factor = fmin(unscaled(1, frames[world], own->span, laws[world], false), 0x1p1023);
    own->depth_factor = fmin(unscaled(1, frames[world], own->span, laws[world], true), 0x1p1023);
    own->common_softening = laws[world].softening;
    choose_levels(own, tallies);
}

#define LEVELS IN(tree, trees), VALUE(u32, world)

// An item is a sorted body, and one more.
KERNEL(multipole_mark_leaves, LEVELS, CUTS, OUT(u32, starts)) {
    starts[item] = item < trees[world].span.count && scratch[first_cut + item] > trees[world].most_bodies[0];
}

// An item is a sorted body. `starts` has been scanned.
KERNEL(multipole_list_leaves, LEVELS, IN(u32, starts), OUT(family, families)) {
    if (starts[item + 1] > starts[item])
        families[starts[item]].first_child = first_body_of(trees + world) + item;
}

// An item is the room for a leaf, and one more. The start of `scratch` gets a row of marks for each higher level.
KERNEL(multipole_mark_levels, LEVELS, IN(family, families), OUT(u32, scratch), VALUE(u64, first_cut)) {
    GLOBAL const tree *own = trees + world;
    u32 cut = item < own->ends[0] ? scratch[first_cut + families[item].first_child - first_body_of(own)] : 0;
    for (u32 level = 1; level < own->level_count; level++)
        scratch[(level - 1) * (own->first[1] + 1) + item] = cut > own->most_bodies[level];
}

// An item is a leaf, and links the cells that start with it. The marks have been scanned.
KERNEL(multipole_link, LEVELS, IN(u32, scratch), OUT(family, families), OUT(u32, parents)) {
    GLOBAL const tree *own = trees + world;
    u32 child = item;
    if (item >= own->ends[0])
        return;
    for (u32 level = 1; level < own->level_count; level++) {
        GLOBAL const u32 *row = scratch + (level - 1) * (own->first[1] + 1);
        u32 parent = own->first[level] + row[item + 1] - row[0] - 1;
        parents[child] = parent;
        if (row[item + 1] == row[item])
            return;
        families[parent].first_child = child;
        child = parent;
    }
    parents[child] = 0xffffffffU;
}

// An item is a place in the list. Rows differ, so adding sets a bit.
KERNEL(multipole_mark_wanted, IN(u32, wanted), OUT(u32, wanted_bits)) {
    atomic_add_u32(wanted_bits + wanted[item] / 32, 1U << wanted[item] % 32);
}

// An item is a sorted body. For now its position is from the first body of its leaf.
COSTLY_KERNEL(multipole_pack, 1024, LEVELS, IN(vec3, positions), IN(double, masses), IN(double, softenings),
              IN(u32, order), IN(u32, starts), IN(family, families), IN(u32, wanted_bits), VALUE(u32, has_wanted),
              OUT(u32, leaves), OUT(real4, locals), OUT(real, cores)) {
    GLOBAL const tree *own = trees + world;
    u32 row = order[item], leaf = starts[item + 1] - 1;
    vec3 anchor = positions[order[families[leaf].first_child - first_body_of(own)]];
    vec3 offset = vec3_scale(vec3_sub(positions[row], anchor), own->scale);
    locals[item] = real4_of(real3_narrow(offset), (real)ldexp(masses[row], own->span.mass_shift));
    bool is_wanted = row < own->target_count && (!has_wanted || wanted_bits[row / 32] >> row % 32 & 1);
    leaves[item] = leaf | (is_wanted ? BODY_WANTED : 0);
    if (own->has_cores || item == 0) {
        double softening = softenings[row] < 0 ? own->common_softening : softenings[row];
        double core = (own->is_spline ? SPLINE_REACH : 1) * softening * own->scale;
        cores[item] = (real)(core * core);
    }
}

// An item is the room for a cell. Its siblings and those of its ancestors hold all other mass once, and the sum of
// their pulls' sizes is a rough strength of gravity, to judge errors by.
COSTLY_KERNEL(multipole_weigh, 64, LEVELS, IN(cell_box, boxes), IN(family, families), IN(u32, parents),
              OUT(cell, cells)) {
    GLOBAL const tree *whole = trees + world;
    if (item >= whole->ends[level_of(whole, item)])
        return;
    split_position centre = centre_of(cells[item]);
    real pull = (real)0x1p-90, blur = cells[item].high.w * cells[item].high.w + cells[item].traits.y + (real)0x1p-100;
    for (u32 line = item; line != root_of(whole); line = parents[line]) {
        family siblings = families[parents[line]];
        UNROLL_BY_4
        for (u32 i = siblings.first_child; i < siblings.first_child + siblings.child_count; i++) {
            real4 high = cells[i].high, low = cells[i].low;
            split_position other = {real4_xyz(high), real4_xyz(low)};
            real square = real3_square_plus(offset_of(centre, other), blur + boxes[i].least.w);
            pull += i == line ? 0 : num_quotient(low.w, square);
        }
    }
    cells[item].traits.x = 1 / pull;
}
