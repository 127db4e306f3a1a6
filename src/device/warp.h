// Kernels whose items work together in *warps* of 32, written once for CUDA and OpenCL in a *.warp.h file:
//
//     WARP_KERNEL(name, blocks, room_type, parameters...) { ... }
//
// Each warp has a `room` of that type to itself, and on CUDA a multiprocessor is to hold that many `blocks`. Host code
// declares the kernel with WARP_TWIN, and launches whole warps. All of a warp's lanes must make each call below.
//
// A BLOCK_KERNEL is alike, but a whole block of GPU_BLOCK_SIZE items shares the room. It and EARLY_KERNEL are declared
// with GPU_TWIN.
#pragma once

#include "device/kernel.h"

#define WARP_BODY(name, room_type, ...) \
    PORTABLE void name##_warp(u32 item, LOCAL room_type *room EACH(PARAMETER, __VA_ARGS__))

#if defined(TUMBLE_OPENCL_C)
#include "device/opencl/warp.h"
#else
#include "device/cuda/warp.h"
#endif

// How many lower lanes are in the set.
PORTABLE u32 rank_in(u32 lanes) {
    return count_bits(lanes & ((1U << lane_number()) - 1));
}

PORTABLE real3 real3_from_lane(LOCAL warp_board *board, real3 v, u32 lane) {
    return real3_of(real_from_lane(board, v.x, lane), real_from_lane(board, v.y, lane),
                    real_from_lane(board, v.z, lane));
}
