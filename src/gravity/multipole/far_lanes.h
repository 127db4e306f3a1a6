// The far field for AVX2 and AVX-512, for the ORDER that the including file defines: a lane is a source.
#pragma once

#define NUM_IS_LANES
#include "gravity/multipole/far_sum.h"

OF_ORDER(TWIN, multipole_far_simd, FAR_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    far_job job = FAR_JOB;
    result_view to = VIEW_OF_RESULTS;
    sum_far(&view, &job, &to, item);
}
