// Integer atomics for kernels. Floating-point sums would depend on timing.
#pragma once

#include "core/portable.h"

// Those that return give the value before.
PORTABLE u32 atomic_add_u32(GLOBAL u32 *word, u32 value) {
#if defined(TUMBLE_OPENCL_C)
    return atomic_add(word, value);
#elif defined(__CUDACC__)
    return atomicAdd(word, value);
#else
    return __atomic_fetch_add(word, value, __ATOMIC_RELAXED);
#endif
}

// As atomic_add_u32, for a count that very many items add to. All that name one word must add the same.
PORTABLE u32 atomic_take_places(GLOBAL u32 *count, u32 each) {
#if defined(__CUDACC__)
    u32 lane = threadIdx.x % WARP, peers = __match_any_sync(__activemask(), (unsigned long long)count);
    u32 before = __popc(peers & ((1U << lane) - 1)), first = before ? 0 : atomicAdd(count, each * __popc(peers));
    return __shfl_sync(peers, first, __ffs(peers) - 1) + each * before;
#else
    return atomic_add_u32(count, each);
#endif
}

PORTABLE u32 atomic_max_u32(GLOBAL u32 *word, u32 value) {
#if defined(TUMBLE_OPENCL_C)
    return atomic_max(word, value);
#elif defined(__CUDACC__)
    return atomicMax(word, value);
#else
    u32 seen = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    return seen;
#endif
}

PORTABLE u32 atomic_swap_u32(GLOBAL u32 *word, u32 value) {
#if defined(TUMBLE_OPENCL_C)
    return atomic_xchg(word, value);
#elif defined(__CUDACC__)
    return atomicExch(word, value);
#else
    return __atomic_exchange_n(word, value, __ATOMIC_RELAXED);
#endif
}

// For a word that other items may be changing.
PORTABLE u32 atomic_read_u32(GLOBAL const u32 *word) {
#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__)
    return *(GLOBAL const volatile u32 *)word;
#else
    return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

// As atomic_max_u32, for a word that very many items offer a value to.
PORTABLE void atomic_raise_u32(GLOBAL u32 *word, u32 value) {
    if (atomic_read_u32(word) < value)
        atomic_max_u32(word, value);
}

// Stores `value` if the word holds `expected`, and gives the value before.
PORTABLE u32 atomic_swap_if_u32(GLOBAL u32 *word, u32 expected, u32 value) {
#if defined(TUMBLE_OPENCL_C)
    return atomic_cmpxchg(word, expected, value);
#elif defined(__CUDACC__)
    return atomicCAS(word, expected, value);
#else
    __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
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
