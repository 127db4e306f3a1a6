// Stable sorting of keys, each with a value.
#pragma once

#include "device/scan.h"
#include "device/segments.h"

// Scratch, reserved ahead so that a sort can be part of a replayed stage. Start from zero.
typedef struct sort_space {
    u64_buffer spare_keys;
    u32_buffer spare_values, scratch;
    scan_space scan;
} sort_space;

// How many bits of a key tell `count` things apart.
static inline u32 bits_for(u32 count) {
    return count > 1 ? 32 - (u32)__builtin_clz(count - 1) : 0;
}

tumble_status sort_reserve(device *device, sort_space *space, u32 count);

// Keys must be below 2^key_bits.
tumble_status device_sort(device *device, const sort_space *space, u64_buffer keys, u32_buffer values, u32 count,
                          u32 key_bits);

// Sorts each segment on its own. Each key is left with its segment's number above `key_bits`, where it must fit.
tumble_status device_sort_segments(device *device, const sort_space *space, u64_buffer keys, u32_buffer values,
                                   const segments *segments, u32 key_bits);
