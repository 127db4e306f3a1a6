// A pass over one batch of contacts. Items stride over its lanes.
#pragma once

#include "device/fixed_point.h"
#include "rigid/contact_ends.h"
#include "rigid/tally.h"

#define FOR_LANES_OF_BATCH(lane) \
    FOR_STRIDING(lane, run_lanes[batch * FEATURE_SETS], run_lanes[(batch + 1) * FEATURE_SETS], items)

COSTLY_KERNEL(rigid_solve_contacts, 256, SWEEP_PARAMETERS_OF_CONTACTS, VALUE(u32, items)) {
    FOR_LANES_OF_BATCH(lane)
    solve_alone(tile_features, lane_ends, words, strides, lane, pass, (real)rate);
}

// Items are tiles.
SIMD_TWIN(rigid_solve_contacts_simd, 16, SWEEP_PARAMETERS_OF_CONTACTS)

// Changes of velocity are summed in parts of a body's reach in a sub-step, and those of spin in parts of a radian.
#define PARTS_OF_A_MOTION (REAL_IS_DOUBLE ? 0x1p52 : 0x1p44)

// For the contacts that found no colour. Each has a share of its bodies' masses to itself (Tonge and others, 2012).
COSTLY_KERNEL(rigid_solve_shared, 256, SWEEP_PARAMETERS_OF_CONTACTS, VALUE(u32, items), IN(rigid_body, bodies),
              IN(u32, shares), OUT(u64, sums)) {
    FOR_LANES_OF_BATCH(lane) {
        GLOBAL const u32 *ends = lane_ends + lane_end_place(lane, 0);
        contact_work work;
        if (!begin_work(&work, tile_features, ends, words, strides, lane, pass, (real)rate))
            continue;
        solve_contact(&work);
        UNROLL
        for (u32 side = 0; side < 2; side++) {
            u32 body = ends[side * TILE];
            mover part = side ? work.second.body : work.first.body;
            if (!shares[body])
                continue;
            double scale = PARTS_OF_A_MOTION / (rate * shares[body]);
            add_fixed_point(sums + 6 * body, real3_widen(real3_sub(part.velocity, real4_xyz(strides[body].velocity))),
                            scale / bodies[body].reach);
            add_fixed_point(sums + 6 * body + 3, real3_widen(real3_sub(part.spin, real4_xyz(strides[body].spin))),
                            scale);
        }
    }
}

KERNEL(rigid_join_shares, IN(u32, shared_bodies), IN(u32, tally), IN(rigid_body, bodies), VALUE(double, rate),
       VALUE(u32, items), OUT(u64, sums), OUT(stride, strides)) {
    FOR_STRIDING(place, 0, tally[TALLY_SHARED_BODIES], items) {
        u32 body = shared_bodies[place];
        GLOBAL stride *own = strides + body;
        real3 velocity =
            real3_narrow(take_fixed_point(sums + 6 * body, PARTS_OF_A_MOTION / (rate * bodies[body].reach)));
        real3 spin = real3_narrow(take_fixed_point(sums + 6 * body + 3, PARTS_OF_A_MOTION / rate));
        own->velocity = real4_of(real3_add(real4_xyz(own->velocity), velocity), own->velocity.w);
        own->spin = real4_of(real3_add(real4_xyz(own->spin), spin), own->spin.w);
    }
}
