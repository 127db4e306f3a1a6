// Order along a Hilbert curve. Unlike Morton order it never jumps, so any run of consecutive bodies is compact.
#pragma once

#include "core/portable.h"

// The place of a cell among 2^bits on each axis, by Skilling's method (AIP Conf. Proc. 707, 381, 2004).
// `bits` is at most 21.
PORTABLE u64 hilbert_key(u32 x, u32 y, u32 z, u32 bits) {
    u32 cell[3] = {x, y, z};
    for (u32 level = 1U << (bits - 1); level > 1; level >>= 1) {
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            bool reflects = (cell[axis] & level) != 0;
            u32 exchanged = reflects ? 0 : (cell[0] ^ cell[axis]) & (level - 1);
            cell[axis] ^= exchanged;
            cell[0] ^= reflects ? level - 1 : exchanged;
        }
    }
    u64 key = 0;
    for (u32 bit = bits; bit-- > 0;)
        key = key << 3 | (cell[0] >> bit & 1) << 2 | (cell[1] >> bit & 1) << 1 | (cell[2] >> bit & 1);
    // The interleaved bits are the key's Gray code.
    UNROLL
    for (u32 shift = 1; shift < 64; shift *= 2)
        key ^= key >> shift;
    return key;
}
