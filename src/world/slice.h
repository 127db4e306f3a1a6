// A world that is one rank's *slice* of a batch.
//
// It has the settings of every world, but the contents of only a stretch of them, under the ids that they have in the
// whole. It steps as any batch does, with no word to the other ranks. Its worlds have as many bodies, shapes and joints
// as each other.
#pragma once

#include "team/dealing.h"
#include "tumble/world.h"

typedef struct world_range {
    u32 first, end;
} world_range;

world_range slice_of_rank(u32 world_count, u32 rank, u32 ranks);
world_range slice_worlds(const tumble_world *world); // all, if it is no slice

// Of things that every world has as many of: how many lie in earlier slices, and in all.
headcount slice_headcount(const tumble_world *world, u64 own);

// The ranks that hold the members between them, as parts or as slices; or NULL.
team *world_team(const tumble_world *world);
