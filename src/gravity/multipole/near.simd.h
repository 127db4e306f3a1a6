// The near field for AVX2 and AVX-512: a lane is a target.
#pragma once

#define NUM_IS_LANES
#include "gravity/multipole/near_sum.h"

TWIN(multipole_near_simd, NEAR_PARAMETERS) {
    tree_view view = VIEW_OF_TREE;
    result_view to = VIEW_OF_RESULTS;
    sum_near(&view, marks, lists, &to, item);
}
