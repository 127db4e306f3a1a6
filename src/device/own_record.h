// Storing the record that belongs to a kernel's item. A CUDA thread that stores a long one by itself sends the cache a
// part of a line with each instruction; so a warp lines up all its records in the block's memory, and sends whole
// lines.
#pragma once

#include "device/kernel.h"

#if defined(__CUDACC__)

enum { MOST_RECORD_WORDS = 16 };

PORTABLE u64 *stage_of_warp(void) {
    __shared__ u64 stages[GPU_BLOCK_SIZE / WARP][WARP * (MOST_RECORD_WORDS + 1)];
    return stages[threadIdx.x / WARP];
}

// Records are staged an odd number of words apart, which spreads them over the banks.
template <typename record> PORTABLE void store_own(record *records, u32 item, const record &value, bool is_wanted) {
    constexpr u32 WORDS = sizeof(record) / sizeof(u64), PITCH = WORDS | 1;
    static_assert(sizeof(record) % sizeof(u64) == 0 && WORDS <= MOST_RECORD_WORDS);
    if (__activemask() != ~0U) {
        if (is_wanted)
            records[item] = value;
        return;
    }
    const u32 wanted = __ballot_sync(~0U, is_wanted), lane = threadIdx.x % WARP;
    if (!wanted)
        return;
    u64 *stage = stage_of_warp(), *line = reinterpret_cast<u64 *>(records + (item - lane)), words[WORDS];
    memcpy(words, &value, sizeof value);
    __syncwarp();
    UNROLL
    for (u32 word = 0; word < WORDS; word++)
        stage[lane * PITCH + word] = words[word];
    __syncwarp();
    UNROLL
    for (u32 turn = 0; turn < WORDS; turn++) {
        u32 place = turn * WARP + lane, owner = place / WORDS;
        if (wanted >> owner & 1)
            line[place] = stage[place + owner * (PITCH - WORDS)];
    }
}

#define STORE_OWN_IF(is_wanted, records, value) store_own(records, item, value, is_wanted)

#else

#define STORE_OWN_IF(is_wanted, records, value) ((is_wanted) ? (void)((records)[item] = (value)) : (void)0)

#endif

#define STORE_OWN(records, value) STORE_OWN_IF(true, records, value)
