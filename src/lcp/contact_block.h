// How a contact's three rows move its bodies, and so each other.
#pragma once

#include "lcp/problem.h"

PORTABLE real gain_of(real own_coupling, real cfm) {
    return own_coupling > 0 ? 1 / (own_coupling + cfm) : 0;
}

// A contact's block of J M^-1 J^T.
typedef struct contact_block {
    real3 diagonal, couplings;
} contact_block;

// Its axes are taken as square to each other. Where they are not quite, sweeps still settle on the same answer.
PORTABLE contact_block block_of_end(contact_frame frame, real3 arm, mobility body, real shares) {
    real3 x = real3_cross(arm, frame.normal), y = real3_cross(arm, frame.tangent),
          z = real3_cross(arm, frame_axis(frame, 2));
    real3 turn_x = turn_by(body, x), turn_y = turn_by(body, y), turn_z = turn_by(body, z);
    real3 turning = real3_of(real3_dot(x, turn_x), real3_dot(y, turn_y), real3_dot(z, turn_z));
    contact_block block = {
        real3_scale(real3_add(turning, real3_all(body.diagonal.w)), shares),
        real3_scale(real3_of(real3_dot(y, turn_x), real3_dot(z, turn_x), real3_dot(z, turn_y)), shares)};
    return block;
}
