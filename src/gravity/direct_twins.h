// The parameters of the all-pairs kernels, and their tuned twins. A one-way kernel adds up what sources do to targets;
// the two-way twin computes each pair once, for both of its bodies.
#pragma once

#include "gravity/tiles.h"

#define ONE_WAY_PARAMETERS                                                                                \
    PACKED_BODIES, OUT(real, partial), VALUE(u32, slot_count), VALUE(u32, shares), VALUE(u32, has_boxes), \
        VALUE(u32, is_spline)

// In the CUDA twins a body placed here feels and exerts exactly nothing, as 1 / r^3 underflows.
#define NOWHERE (REAL_IS_DOUBLE ? (real)1e130 : (real)1e30)

// Targets are taken in strips, of fewer tiles in double because the strip lives in registers.
#define STRIP_TILES(is_double) ((is_double) ? 8 : 16)
enum { TWO_WAY_BLOCK = 128 };

// A block, or on the CPU an item, is one meeting of two strips (strips.h).
#define TWO_WAY_PARAMETERS                                                                                           \
    PACKED_BODIES, OUT(real, paired), VALUE(u32, paired_slot_count), VALUE(u32, first_tile), VALUE(u32, tile_count), \
        VALUE(u32, first_diagonal), VALUE(u32, is_spline)

// The plain kernel takes one Plummer softening, and masses so alike that their power of 2.5 stays in float's range.
#define PLAIN_MASS_RATIO 0x1p29
CUDA_TWIN(gravity_two_way, TWO_WAY_BLOCK, TWO_WAY_PARAMETERS)
CUDA_TWIN(gravity_two_way_varied, TWO_WAY_BLOCK, TWO_WAY_PARAMETERS)
CUDA_TWIN(gravity_two_way_spline, TWO_WAY_BLOCK, TWO_WAY_PARAMETERS)
SIMD_TWIN(gravity_two_way_simd, 1, TWO_WAY_PARAMETERS)

// For bodies too few to sort. A block is a share of the sources of a whole tile.
enum { ONE_WAY_BLOCK = 256 };
CUDA_TWIN(gravity_pull_unsorted, ONE_WAY_BLOCK, ONE_WAY_PARAMETERS)

// An item is a share of the sources of a whole tile.
SIMD_TWIN(gravity_pull_simd, 1, ONE_WAY_PARAMETERS)
SIMD_TWIN(gravity_depth_simd, 1, ONE_WAY_PARAMETERS)
