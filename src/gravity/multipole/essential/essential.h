// Multipole gravity on the bodies of one tree, from those of several: a locally essential tree, after Salmon (1991).
// The caller gives all the trees one frame, and carries their excerpts; see kinds.h. There is one world.
#pragma once

#include "gravity/multipole/essential/kinds.h"
#include "gravity/multipole/multipole.h"

// One run of the excerpts for every tree, or from every tree.
typedef struct excerpt_pile {
    buffer *buffer;
    size_t element_bytes;
    u32 *starts; // by tree, and one more
} excerpt_pile;

typedef struct essential_tree essential_tree;

// Makes it, if it is NULL. The multipole method must have been prepared with a census of a share.
tumble_status essential_prepare(essential_tree **place, multipole_gravity *multipole, const gravity_roster *roster,
                                u32 own_tree, u32 tree_count);
void essential_destroy(essential_tree *essential); // NULL is allowed

// Begins an evaluation, once the roster has the frame.
tumble_status essential_queue_own_tree(essential_tree *essential, const gravity_bodies *bodies);

// For each kind in turn: write, and then for each of its runs fill in the starts of the pile that is to come, make room
// for that and pass the one to the other. Writing waits for the device.
tumble_status essential_write(essential_tree *essential, excerpt_kind kind);
excerpt_pile *essential_pile_out(essential_tree *essential, excerpt_run run);
excerpt_pile *essential_pile_in(essential_tree *essential, excerpt_run run);
tumble_status essential_make_room(essential_tree *essential, excerpt_run run);

static inline u32 excerpt_run_count(excerpt_kind kind) {
    return kind == EXCERPT_SOURCES ? RUNS : 1;
}

// Once the sources have come.
tumble_status essential_queue_sums(essential_tree *essential, gravity_results results);
tumble_status essential_count_work(const essential_tree *essential, u64 *work); // as multipole_count_work
