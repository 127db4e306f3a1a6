// Sums for listed targets, for AVX2 and AVX-512.
#pragma once

#define NUM_IS_LANES
#include "gravity/listed_sum.h"

TWIN(gravity_sum_listed_simd, LISTED_PARAMETERS) {
    listed_job job = {EACH(LISTED, LISTED_PARAMETERS)};
    sum_listed(&job, item);
}
