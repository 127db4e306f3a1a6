// Searching sorted arrays, in kernels. Each gives the first place whose value is at least `wanted`, or `count`.
#pragma once

#include "core/portable.h"

#define DEFINE_BISECT(type)                                                         \
    PORTABLE u32 bisect_##type(GLOBAL const type *values, u32 count, type wanted) { \
        u32 low = 0, high = count;                                                  \
        while (low < high) {                                                        \
            u32 middle = low + (high - low) / 2;                                    \
            if (values[middle] < wanted)                                            \
                low = middle + 1;                                                   \
            else                                                                    \
                high = middle;                                                      \
        }                                                                           \
        return low;                                                                 \
    }

DEFINE_BISECT(u32)
DEFINE_BISECT(u64)
