// What the kernel that fills tiles shares with its twin.
#pragma once

#include "rigid/tally.h"
#include "rigid/tiles.h"

// Points this much further off than the nearest, over the patch's width, have no say in where friction acts.
#define LIFTED_SLOPE ((real)0.02F)

#define PREPARE_PARAMETERS                                                                                            \
    IN(u64, keys), IN(u32, slots), IN(u32, run_starts), IN(u32, run_lanes), IN(candidate, candidates), IN(u32, tags), \
        IN(contact, fresh), IN(surface, surfaces), IN(rigid_body, bodies), IN(stride, strides),                       \
        IN(mobility, mobilities), IN(u32, shares), VALUE(u32, ground), VALUE(double, substep),                        \
        VALUE(u32, has_rebounds), OUT(u32, tile_features), OUT(u32, lane_ends), OUT(real, words)
