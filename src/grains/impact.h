// Restitution that falls with the speed of impact. A contact's dampers are those of the constant restitution for the
// fastest that it has closed so far, so one that was made gently still damps a later blow.
#pragma once

#include "grains/law.h"

#define MOST_LOSS 4.605170185988091 // of the least restitution, 0.01

// damping_ratio_for, from the loss: minus the restitution's logarithm. The polynomial is a fit, good to 5e-5.
PORTABLE real damping_ratio_of_loss(real loss, bool may_pull) {
    if (may_pull)
        return loss * real_rsqrt((real)(PI * PI) + loss * loss);
    real tail = (real)1.5297952e-3 + loss * ((real)2.4628023e-5 + loss * (real)2.9604506e-5);
    return loss * ((real)0.31829621 + loss * ((real)6.4635624e-2 + loss * ((real)9.7147271e-3 + loss * tail)));
}

PORTABLE void damp_for_impact(pair_constants *pair, const touch *touch, springs *springs) {
    springs->impact = real_larger(springs->impact, -real3_dot(touch->velocity, touch->normal));
    if (pair->loss_exponent == 0)
        return;
    real loss = pair->loss_offset + pair->loss_exponent * REAL_FUNCTION(log)(real_larger(springs->impact, TINY_SQUARE));
    real share =
        damping_ratio_of_loss(num_clamp(loss, 0, (real)MOST_LOSS), pair->least_normal < 0) * pair->per_damping_ratio;
    pair->normal_ratio *= share, pair->tangential_ratio *= share;
}
