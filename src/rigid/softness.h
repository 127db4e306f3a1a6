// Constraints are soft (Catto, 2011 and 2024): each acts as a spring and damper whose frequency is a fixed fraction of
// the sub-step's, so no constant here has a unit. A sub-step pushes errors out, moves the bodies, and then *relaxes*:
// it solves again with no regard for errors, which takes back the speed that pushing gave.
#pragma once

#include "device/real.h"

// The last two are for contacts alone, in a world with restitution.
typedef enum pass { PASS_WARM, PASS_PUSH, PASS_RELAX, PASS_LAST_RELAX, PASS_REBOUND } pass;

// An update is -firmness x gain x (speed + rate x error / sub-step) - leak x impulse.
typedef struct softness {
    real rate, firmness, leak;
} softness;

// `angle` is the spring's, in radians a sub-step.
PORTABLE softness softness_of(real angle, real damping_ratio) {
    real damper = 2 * damping_ratio + angle, leak = 1 / (1 + angle * damper);
    softness soft = {angle / damper, 1 - leak, leak};
    return soft;
}

PORTABLE softness softness_if(bool is_pushing, softness soft) {
    softness rigid = {0, 1, 0};
    return is_pushing ? soft : rigid;
}

#define CONTACT_SOFTNESS softness_of((real)(PI / 4), 10)
#define JOINT_SOFTNESS softness_of((real)(PI / 2), 2)
