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

// Modulo 2^64. OpenCL 1.2 promises only 32-bit atomics; carries between the halves come out the same in any order.
PORTABLE void atomic_add_u64(GLOBAL u64 *word, u64 value) {
#if defined(TUMBLE_OPENCL_C)
    GLOBAL u32 *halves = (GLOBAL u32 *)word;
    u32 low = (u32)value, before = atomic_add(halves, low);
    atomic_add(halves + 1, (u32)(value >> 32) + (before + low < before));
#elif defined(__CUDACC__)
    atomicAdd((unsigned long long *)word, value);
#else
    __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
#endif
}
