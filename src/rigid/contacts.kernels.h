// A pass over one batch of contacts. Items stride over its lanes.
#pragma once

#include "rigid/contact_ends.h"
#include "rigid/shares.h"
#include "rigid/tally.h"

#define FOR_LANES_OF_BATCH(lane) \
    FOR_STRIDING(lane, run_lanes[batch * FEATURE_SETS], run_lanes[(batch + 1) * FEATURE_SETS], items)

COSTLY_KERNEL(rigid_solve_contacts, 256, SWEEP_PARAMETERS_OF_CONTACTS, VALUE(u32, items)) {
    FOR_LANES_OF_BATCH(lane)
    solve_alone(tile_features, lane_ends, words, strides, lane, pass, (real)rate);
}

// Items are tiles.
SIMD_TWIN(rigid_solve_contacts_simd, 16, SWEEP_PARAMETERS_OF_CONTACTS)

COSTLY_KERNEL(rigid_solve_shared, 256, SWEEP_PARAMETERS_OF_CONTACTS, VALUE(u32, items), IN(rigid_body, bodies),
              IN(u32, shares), OUT(u64, sums)) {
    FOR_LANES_OF_BATCH(lane) {
        GLOBAL const u32 *ends = lane_ends + lane_end_place(lane, 0);
        contact_work work;
        if (!begin_work(&work, tile_features[lane / TILE], ends, words + first_word_of(lane), strides, pass,
                        (real)rate))
            continue;
        solve_contact(&work);
        UNROLL
        for (u32 side = 0; side < 2; side++) {
            u32 body = ends[side * TILE];
            if (shares[body])
                offer_share(side ? work.second.body : work.first.body, strides + body, shares[body], bodies[body].reach,
                            rate, sums + 6 * body);
        }
    }
}

KERNEL(rigid_join_shares, IN(u32, shared_bodies), IN(u32, tally), IN(rigid_body, bodies), VALUE(double, rate),
       VALUE(u32, items), OUT(u64, sums), OUT(stride, strides)) {
    FOR_STRIDING(place, 0, tally[TALLY_SHARED_BODIES], items) {
        u32 body = shared_bodies[place];
        join_shares(strides + body, bodies[body].reach, rate, sums + 6 * body);
    }
}
