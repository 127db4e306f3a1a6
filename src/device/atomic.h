// Integer atomics for kernels. There are no floating-point ones: their sums would depend on timing.
#pragma once

#include "core/portable.h"

// Gives the value before.
PORTABLE u32 atomic_add_u32(GLOBAL u32 *word, u32 value) {
#if defined(TUMBLE_OPENCL_C)
    return atomic_add(word, value);
#elif defined(__CUDACC__)
    return atomicAdd(word, value);
#else
    return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
#endif
}

PORTABLE void atomic_max_u32(GLOBAL u32 *word, u32 value) {
#if defined(TUMBLE_OPENCL_C)
    atomic_max(word, value);
#elif defined(__CUDACC__)
    atomicMax(word, value);
#else
    u32 seen = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
#endif
}
