// The tuned twins of the kernels that are the same for every order.
#pragma once

#include "gravity/multipole/walk.h"

enum {
    GPU_NEAR_CREW = 8, // items to a leaf in the portable kernel
    WARP = 32,         // items to a cell in the CUDA twins
    WARP_BLOCK = 128,
};

CUDA_TWIN(multipole_list_by_warp, WARP_BLOCK, LIST_PARAMETERS)
CUDA_TWIN(multipole_near_by_warp, WARP_BLOCK, NEAR_PARAMETERS)
CUDA_TWIN(multipole_near_depth_by_warp, WARP_BLOCK, NEAR_PARAMETERS)
SIMD_TWIN(multipole_near_simd, 16, NEAR_PARAMETERS)
