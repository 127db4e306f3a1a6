// The parameters of the sort's kernels, and their twins.
#pragma once

#include "device/kernel.h"

// A GPU's thread has room for few tallies; a CPU's, or a warp, has room for many.
enum { NARROW_DIGIT_BITS = 4, WIDE_DIGIT_BITS = 8 };

#define SORT_PASS VALUE(u32, count), VALUE(u32, chunk), VALUE(u32, shift)
#define SORT_COUNT_PARAMETERS IN(u64, keys), OUT(u32, tallies), SORT_PASS
#define SORT_PLACE_PARAMETERS \
    IN(u64, keys), IN(u32, values), IN(u32, starts), OUT(u64, placed_keys), OUT(u32, placed_values), SORT_PASS

WARP_TWIN(sort_count_by_warp, SORT_COUNT_PARAMETERS)
WARP_TWIN(sort_place_by_warp, SORT_PLACE_PARAMETERS)
