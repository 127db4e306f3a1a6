// Restitution that depends on the speed of impact, as grains and bodies both mix it.
#pragma once

#include "tumble/materials.h"

// The restitution is multiplied by (speed / reference_speed)^exponent.
typedef struct speed_law {
    double reference_speed, exponent;
} speed_law;

// That of the geometric mean of the two restitutions.
static inline speed_law mixed_speed_law(const tumble_material_def *a, const tumble_material_def *b) {
    double sum = a->restitution_exponent + b->restitution_exponent, logarithm = 0;
    for (int side = 0; side < 2; side++) {
        const tumble_material_def *own = side ? b : a;
        logarithm += own->restitution_exponent != 0 ? own->restitution_exponent / sum * log(own->restitution_speed) : 0;
    }
    return (speed_law){exp(logarithm), sum / 2};
}
