// A pass over a colour, with a contact in each lane of a vector.
#pragma once

#define NUM_IS_LANES
#include "rigid/contact_ends.h"

TWIN(rigid_solve_contacts_simd, SWEEP_PARAMETERS_OF_CONTACTS) {
    u32 first = run_lanes[batch * FEATURE_SETS] + item * TILE;
    for (u32 lane = first; lane < first + TILE; lane += LANES)
        solve_alone(tile_features, lane_ends, words, strides, lane, pass, (real)rate);
}
