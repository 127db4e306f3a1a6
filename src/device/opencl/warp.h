// device/warp.h for OpenCL 1.2, where a warp is a work-group, and its lanes exchange values through its local memory.
// device/cuda/warp.h says what each function does.
#pragma once

#define GROUP_ENTRY(name, size, ...)                                                    \
    __attribute__((reqd_work_group_size(size, 1, 1))) __kernel void KERNEL_ENTRY(name)( \
        u32 item_count, u32 launch, GLOBAL halt_state * state EACH(PARAMETER, __VA_ARGS__))

#define GROUP_KERNEL(name, size, room_type, ...)                               \
    WARP_BODY(name, room_type, __VA_ARGS__);                                   \
    GROUP_ENTRY(name, size, __VA_ARGS__) {                                     \
        LOCAL room_type room;                                                  \
        halt_line halt = {state, launch};                                      \
        if (halt_allows(halt))                                                 \
            name##_warp((u32)get_global_id(0), &room EACH(PASS, __VA_ARGS__)); \
    }                                                                          \
    WARP_BODY(name, room_type, __VA_ARGS__)

#define WARP_KERNEL(name, blocks, ...) GROUP_KERNEL(name, WARP, __VA_ARGS__)
#define BLOCK_KERNEL(name, blocks, ...) GROUP_KERNEL(name, GPU_BLOCK_SIZE, __VA_ARGS__)

#define EARLY_KERNEL(name, block_size, ...)                               \
    KERNEL_BODY(name, __VA_ARGS__);                                       \
    GROUP_ENTRY(name, block_size, __VA_ARGS__) {                          \
        halt_line halt = {state, launch};                                 \
        name##_body((u32)get_global_id(0), halt EACH(PASS, __VA_ARGS__)); \
    }                                                                     \
    KERNEL_BODY(name, __VA_ARGS__)

#define WARPS_GO_APART false

PORTABLE u32 block_number(void) {
    return (u32)get_group_id(0);
}

PORTABLE u32 place_in_block(void) {
    return (u32)get_local_id(0);
}

PORTABLE void await_block(void) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

typedef union warp_board {
    uchar bytes[WARP];
    u32 words[WARP + WARP / 4];
    uint4 quads[WARP / 4 + WARP / 16];
    real reals[WARP];
    double doubles[WARP];
} warp_board;

// Rows are an odd number of quads, which spreads them over the banks.
typedef union warp_table {
    real reals[WARP][WARP + 4];
    real4 quads[WARP][WARP / 4 + 1];
} warp_table;

PORTABLE u32 lane_number(void) {
    return (u32)get_local_id(0);
}

PORTABLE void await_warp(void) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

PORTABLE u32 bits_in_quads(LOCAL warp_board *board, u32 count) {
    uint4 bits = 0;
    await_warp();
    UNROLL
    for (u32 i = 0; i < count; i++)
        bits |= board->quads[i];
    await_warp();
    return bits.x | bits.y | bits.z | bits.w;
}

// Each lane's bit goes in a byte of its own, where that byte lies in the result.
PORTABLE u32 lanes_where(LOCAL warp_board *board, bool holds) {
    board->bytes[lane_number() % 8 * 4 + lane_number() / 8] = (uchar)((u32)holds << lane_number() % 8);
    return bits_in_quads(board, 2);
}

PORTABLE u32 bits_of_all_lanes(LOCAL warp_board *board, u32 bits) {
    board->words[lane_number()] = bits;
    return bits_in_quads(board, WARP / 4);
}

PORTABLE u32 from_lane(LOCAL warp_board *board, u32 value, u32 lane) {
    board->words[lane_number()] = value;
    await_warp();
    value = board->words[lane % WARP];
    await_warp();
    return value;
}

PORTABLE real real_from_lane(LOCAL warp_board *board, real value, u32 lane) {
    board->reals[lane_number()] = value;
    await_warp();
    value = board->reals[lane % WARP];
    await_warp();
    return value;
}

// Of the first `count`.
PORTABLE u32 sum_in_quad(uint4 quad, i32 count) {
    return (count > 0 ? quad.x : 0) + (count > 1 ? quad.y : 0) + (count > 2 ? quad.z : 0) + (count > 3 ? quad.w : 0);
}

// Within each four lanes, and then over those fours' totals.
PORTABLE u32 sum_through_lane(LOCAL warp_board *board, u32 value) {
    i32 four = (i32)lane_number() / 4, place = (i32)lane_number() % 4;
    board->words[lane_number()] = value;
    await_warp();
    value = sum_in_quad(board->quads[four], place + 1);
    if (place == 3)
        board->words[WARP + four] = value;
    await_warp();
    value += sum_in_quad(board->quads[WARP / 4], four) + sum_in_quad(board->quads[WARP / 4 + 1], four - 4);
    await_warp();
    return value;
}

PORTABLE double total_of_lanes(LOCAL warp_board *board, double value) {
    double total = 0;
    board->doubles[lane_number()] = value;
    await_warp();
    for (u32 lane = 0; lane < WARP; lane++)
        total += board->doubles[lane];
    await_warp();
    return total;
}

PORTABLE void add_in_room(LOCAL u32 *word, u32 value) {
    atomic_add(word, value);
}

PORTABLE real total_of_row(LOCAL warp_table *table, u32 row) {
    real total = 0;
    await_warp();
    UNROLL
    for (u32 i = 0; i < WARP / 4; i++) {
        real4 quad = table->quads[row][i];
        total += (quad.x + quad.y) + (quad.z + quad.w);
    }
    await_warp();
    return total;
}

// A macro, so that the loops' bounds are constants and the values stay in registers.
#define FOLD_OVER_WARP(table, values, count, parts)                                             \
    UNROLL                                                                                      \
    for (u32 place = 0; place < (count) / (parts); place++) {                                   \
        UNROLL                                                                                  \
        for (u32 part = 0; part < (parts); part++)                                              \
            (table)->reals[part][lane_number()] = (values)[part * ((count) / (parts)) + place]; \
        (values)[place] = total_of_row(table, lane_number() * (parts) / WARP);                  \
    }
