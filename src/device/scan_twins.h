// The parameters of the scan's kernels, and their twins. Level 0 is `values`; the levels of totals lie one after
// another in `totals`.
#pragma once

#include "device/kernel.h"

enum { SCAN_CHUNK = 64, WARP_SCAN_ROUNDS = 16, WARP_SCAN_CHUNK = WARP_SCAN_ROUNDS * WARP };
#define SCAN_VALUES 0xffffffffU

#define SCAN_PARAMETERS OUT(u32, values), OUT(u32, totals), VALUE(u32, level), VALUE(u32, count), VALUE(u32, next_level)

WARP_TWIN(scan_total_by_warp, SCAN_PARAMETERS)
WARP_TWIN(scan_spread_by_warp, SCAN_PARAMETERS)
