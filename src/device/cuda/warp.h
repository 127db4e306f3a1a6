// device/warp.h for CUDA, whose lanes read each other's registers.
#pragma once

#define WARP_KERNEL(name, blocks, room_type, ...)                              \
    WARP_BODY(name, room_type, __VA_ARGS__);                                   \
    TWIN(name, __launch_bounds__(GPU_BLOCK_SIZE, blocks), __VA_ARGS__) {       \
        __shared__ room_type rooms[GPU_BLOCK_SIZE / WARP];                     \
        name##_warp(item, rooms + threadIdx.x / WARP EACH(PASS, __VA_ARGS__)); \
    }                                                                          \
    WARP_BODY(name, room_type, __VA_ARGS__)

#define BLOCK_KERNEL(name, blocks, room_type, ...)                       \
    WARP_BODY(name, room_type, __VA_ARGS__);                             \
    TWIN(name, __launch_bounds__(GPU_BLOCK_SIZE, blocks), __VA_ARGS__) { \
        __shared__ room_type room;                                       \
        name##_warp(item, &room EACH(PASS, __VA_ARGS__));                \
    }                                                                    \
    WARP_BODY(name, room_type, __VA_ARGS__)

// Its body starts while earlier kernels still run, and calls await_earlier_kernels itself. Until then it may read only
// what was written before the last copy or zeroing. It heeds neither halts nor the item count.
#define EARLY_KERNEL(name, block_size, ...)                                                    \
    KERNEL_BODY(name, __VA_ARGS__);                                                            \
    CUDA_ENTRY __launch_bounds__(block_size)                                                   \
        KERNEL_ENTRY(name)(u32, u32 launch, halt_state * state EACH(PARAMETER, __VA_ARGS__)) { \
        halt_line halt = {state, launch};                                                      \
        admit_next_kernel();                                                                   \
        name##_body(CUDA_INDEX, halt EACH(PASS, __VA_ARGS__));                                 \
    }                                                                                          \
    KERNEL_BODY(name, __VA_ARGS__)

// Whether a block's warps may reach the same barrier from different places in the code.
#define WARPS_GO_APART true

PORTABLE u32 block_number(void) {
    return blockIdx.x;
}

PORTABLE u32 place_in_block(void) {
    return threadIdx.x;
}

// Afterwards each item sees all that the block's others wrote.
PORTABLE void await_block(void) {
    __barrier_sync(0);
}

// What other devices exchange values through.
typedef u32 warp_board, warp_table;

#define ALL_LANES 0xffffffffU

PORTABLE u32 lane_number(void) {
    return threadIdx.x % WARP;
}

// Afterwards each lane sees what the others wrote in the room.
PORTABLE void await_warp(void) {
    __syncwarp();
}

PORTABLE u32 lanes_where(warp_board *, bool holds) {
    return __ballot_sync(ALL_LANES, holds);
}

PORTABLE u32 from_lane(warp_board *, u32 value, u32 lane) {
    return __shfl_sync(ALL_LANES, value, lane);
}

PORTABLE real real_from_lane(warp_board *, real value, u32 lane) {
    return __shfl_sync(ALL_LANES, value, lane);
}

// With the lane's own.
PORTABLE u32 sum_through_lane(warp_board *, u32 value) {
    UNROLL
    for (u32 distance = 1; distance < WARP; distance *= 2) {
        u32 lower = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_number() >= distance ? lower : 0;
    }
    return value;
}

PORTABLE u32 bits_of_all_lanes(warp_board *, u32 bits) {
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(ALL_LANES, bits);
#else
    for (u32 distance = 1; distance < WARP; distance *= 2)
        bits |= __shfl_xor_sync(ALL_LANES, bits, distance);
    return bits;
#endif
}

PORTABLE double total_of_lanes(warp_board *, double value) {
    UNROLL
    for (u32 distance = WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

PORTABLE void add_in_room(u32 *word, u32 value) {
    atomicAdd(word, value);
}

template <u32 COUNT, u32 PARTS, u32 DISTANCE = WARP / 2> PORTABLE void fold_by_halves(real *values) {
    constexpr u32 KEPT = PARTS > 1 ? COUNT / 2 : COUNT;
    bool is_upper = lane_number() & DISTANCE;
    UNROLL
    for (u32 i = 0; i < KEPT; i++) {
        real lower = values[i], upper = values[COUNT - KEPT + i];
        values[i] = (is_upper ? upper : lower) + __shfl_xor_sync(ALL_LANES, is_upper ? lower : upper, DISTANCE);
    }
    if constexpr (DISTANCE > 1)
        fold_by_halves<KEPT, PARTS / 2, DISTANCE / 2>(values);
}

// Sums each of `count` reals over the warp. They are `parts` runs, of which lane i is left with run i * parts / WARP,
// at the start.
#define FOLD_OVER_WARP(table, values, count, parts) fold_by_halves<count, parts>(values)
