// How excerpts lie in memory.
#pragma once

#include "gravity/multipole/essential/kinds.h"
#include "gravity/multipole/tree.h"

// In an outline, cell.traits.x and box.most.w are the largest weakness and radius among its leaves. In sources its
// moments follow it.
typedef struct excerpt_cell {
    cell cell;
    cell_box box;
    family children; // by place in their run
    u32 children_run, unused;
} excerpt_cell;

typedef struct excerpt_body {
    vec3 position;
    real mass, core;
} excerpt_body;

// Excerpts lie by run, each in a buffer of its own, and there by tree. `starts` has a row for each run.
#define EXCERPT_LAYOUT IN(u32, starts), VALUE(u32, tree_count), VALUE(u32, moment_quads)

PORTABLE GLOBAL const u32 *starts_of_run(GLOBAL const u32 *starts, u32 tree_count, u32 run) {
    return starts + (u64)run * (tree_count + 1);
}

// In real4s, of which the last of an excerpt_cell's is half used in double.
enum { EXCERPT_CELL_QUADS = 6, EXCERPT_BODY_WORDS = sizeof(excerpt_body) / sizeof(u32) };

PORTABLE u64 excerpt_cell_place(u32 index, u32 moment_quads) {
    return (u64)index * (EXCERPT_CELL_QUADS + moment_quads);
}
