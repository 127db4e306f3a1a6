// Frictions that differ between the worlds of a batch.
#pragma once

#include "rigid/contact_ends.h"

// An item is a lane, once tiles are filled. `scales` has a world's factors for sliding, rolling and twisting.
KERNEL(rigid_scale_frictions, LANE_PARAMETERS, IN(rigid_body, bodies), IN(real4, scales)) {
    if (item >= run_lanes[SLEEPING_RUN])
        return;
    GLOBAL real *lane = words + first_word_of(item);
    real4 scale = scales[bodies[lane_ends[lane_end_place(item, 0)]].world];
    set_word(lane, WORD_FRICTION, scale.x * word_of(lane, WORD_FRICTION));
    if (tile_features[item / TILE] & HAS_EXTRAS) {
        set_word(lane, WORD_ROLL_ARMS, scale.z * word_of(lane, WORD_ROLL_ARMS));
        set_word(lane, WORD_ROLL_ARMS + 1, scale.y * word_of(lane, WORD_ROLL_ARMS + 1));
    }
}
