// The tuned twins of the kernels that are the same for every order.
#pragma once

#include "gravity/multipole/walk.h"

enum { GPU_NEAR_CREW = 8 }; // items to a leaf in the portable kernel

WARP_TWIN(multipole_list_by_warp, LIST_PARAMETERS)
WARP_TWIN(multipole_list_part_by_warp, LIST_PART_PARAMETERS)
WARP_TWIN(multipole_near_by_warp, NEAR_PARAMETERS)
WARP_TWIN(multipole_near_depth_by_warp, NEAR_PARAMETERS)
SIMD_TWIN(multipole_near_simd, 16, NEAR_PARAMETERS)
