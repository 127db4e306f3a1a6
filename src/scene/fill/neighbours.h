// For each sphere, those of other grains that are near it. Blocks of grains keep lists of their own, so that threads
// can build them in one pass.
#pragma once

#include "scene/fill/ball_grid.h"

enum { BLOCK_GRAINS = 256 };

typedef struct neighbour_block {
    u32 *entries; // for each sphere in turn: how many neighbours it has, and then which
    size_t capacity;
} neighbour_block;

// Start from {0}. It can be built again and again, for the same number of grains.
typedef struct neighbours {
    ball_grid grid;
    neighbour_block *blocks;
    size_t block_count;
} neighbours;

// Lists the pairs that would touch if their radii were multiplied by `swell`. A grain has `each` spheres.
tumble_status neighbours_build(neighbours *lists, const ball *balls, size_t grain_count, size_t each, double swell,
                               const periods *space);
void neighbours_free(neighbours *lists);
