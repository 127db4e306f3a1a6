// A least-significant-digit radix sort without barriers: an item counts, and later places, one chunk of keys.
#pragma once

#include "device/kernel.h"

// A GPU thread has room for few tallies.
enum { CPU_DIGIT_BITS = 8, OTHER_DIGIT_BITS = 4 };
#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__)
enum { SORT_DIGITS = 1 << OTHER_DIGIT_BITS };
#else
enum { SORT_DIGITS = 1 << CPU_DIGIT_BITS };
#endif

#define SORT_PASS VALUE(u32, count), VALUE(u32, chunk), VALUE(u32, shift)

COSTLY_KERNEL(sort_count, 1, IN(u64, keys), OUT(u32, tallies), SORT_PASS) {
    u32 tally[SORT_DIGITS] = {0}, chunks = DIVIDE_UP(count, chunk);
    for (u32 i = item * chunk; i < MIN(count, (item + 1) * chunk); i++)
        tally[(keys[i] >> shift) % SORT_DIGITS]++;
    for (u32 digit = 0; digit < SORT_DIGITS; digit++)
        tallies[digit * chunks + item] = tally[digit];
}

COSTLY_KERNEL(sort_place, 1, IN(u64, keys), IN(u32, values), IN(u32, starts), OUT(u64, placed_keys),
              OUT(u32, placed_values), SORT_PASS) {
    u32 next[SORT_DIGITS], chunks = DIVIDE_UP(count, chunk);
    for (u32 digit = 0; digit < SORT_DIGITS; digit++)
        next[digit] = starts[digit * chunks + item];
    for (u32 i = item * chunk; i < MIN(count, (item + 1) * chunk); i++) {
        u32 place = next[(keys[i] >> shift) % SORT_DIGITS]++;
        placed_keys[place] = keys[i];
        placed_values[place] = values[i];
    }
}

KERNEL(sort_label_segments, OUT(u64, keys), IN(u32, offsets), VALUE(u32, segment_count), VALUE(u32, key_bits)) {
    u32 low = 0, high = segment_count;
    while (high - low > 1) {
        u32 middle = (low + high) / 2;
        if (offsets[middle] <= item)
            low = middle;
        else
            high = middle;
    }
    keys[item] |= (u64)low << key_bits;
}
