// A least-significant-digit radix sort without barriers: an item counts, and later places, one chunk of keys.
#pragma once

#include "device/sort_twins.h"

#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__)
enum { SORT_DIGITS = 1 << NARROW_DIGIT_BITS };
#else
enum { SORT_DIGITS = 1 << WIDE_DIGIT_BITS };
#endif

COSTLY_KERNEL(sort_count, 1, SORT_COUNT_PARAMETERS) {
    u32 tally[SORT_DIGITS] = {0}, chunks = DIVIDE_UP(count, chunk);
    for (u32 i = item * chunk; i < MIN(count, (item + 1) * chunk); i++)
        tally[(keys[i] >> shift) % SORT_DIGITS]++;
    for (u32 digit = 0; digit < SORT_DIGITS; digit++)
        tallies[digit * chunks + item] = tally[digit];
}

COSTLY_KERNEL(sort_place, 1, SORT_PLACE_PARAMETERS) {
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
