// What an essential tree holds. All of it is scratch.
#pragma once

#include "gravity/multipole/essential/essential.h"
#include "gravity/multipole/essential/write.kernels.h"
#include "gravity/multipole/scratch.h"

// The piles' starts are rows of one array.
typedef struct excerpts {
    excerpt_pile piles[RUNS];
    u32 *host_starts;
    u32_buffer starts;
} excerpts;

struct essential_tree {
    multipole_gravity *multipole;
    const gravity_roster *roster;
    u32 own_tree, tree_count;
    gravity_bodies bodies;

    excerpts out, in;
    u32 *host_tallies;
    u32_buffer tallies;
    pick_buffer picks;
    leaf_extremes_buffer extremes;

    tree stock_tree;
    multipole_scratch stock;
};

static inline u32 pile_count(const essential_tree *essential, const excerpts *either, excerpt_run run) {
    return either->piles[run].starts[essential->tree_count];
}

static inline tumble_status upload_starts(const essential_tree *essential, excerpts *either) {
    return UPLOAD(essential->roster->device, either->starts, either->host_starts,
                  (size_t)RUNS * (essential->tree_count + 1), "excerpts of trees");
}
