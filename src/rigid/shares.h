// Contacts that found no colour. Each has a share of its bodies' masses to itself (Tonge and others, 2012), and the
// shares' changes of motion are then joined.
#pragma once

#include "device/fixed_point.h"
#include "lcp/mover.h"
#include "rigid/bodies.h"

// Changes of velocity are summed in parts of a body's reach in a sub-step, and those of spin in parts of a radian.
#define PARTS_OF_A_MOTION (REAL_IS_DOUBLE ? 0x1p52 : 0x1p44)

PORTABLE void offer_share(mover part, BODY_SPACE const stride *whole, u32 shares, double reach, double rate,
                          GLOBAL u64 *sums) {
    double scale = PARTS_OF_A_MOTION / (rate * shares);
    add_fixed_point(sums, real3_widen(real3_sub(part.velocity, real4_xyz(whole->velocity))), scale / reach);
    add_fixed_point(sums + 3, real3_widen(real3_sub(part.spin, real4_xyz(whole->spin))), scale);
}

PORTABLE void join_shares(BODY_SPACE stride *whole, double reach, double rate, GLOBAL u64 *sums) {
    real3 velocity = real3_narrow(take_fixed_point(sums, PARTS_OF_A_MOTION / (rate * reach)));
    real3 spin = real3_narrow(take_fixed_point(sums + 3, PARTS_OF_A_MOTION / rate));
    whole->velocity = real4_of(real3_add(real4_xyz(whole->velocity), velocity), whole->velocity.w);
    whole->spin = real4_of(real3_add(real4_xyz(whole->spin), spin), whole->spin.w);
}
