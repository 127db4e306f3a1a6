// The subset of C that C11, CUDA and OpenCL C 1.2 share. Headers that kernels include start from here.
#pragma once

#if defined(TUMBLE_OPENCL_C)
typedef int i32;
typedef uint u32;
typedef long i64;
typedef ulong u64;
#define PORTABLE static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define RESTRICT restrict
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_4 _Pragma("unroll 4")
#define UNROLL_BY_16 _Pragma("unroll 16")
#define NO_UNROLL _Pragma("unroll 1")
#else
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
#define GLOBAL
#define LOCAL
#define RESTRICT __restrict__
#if defined(__CUDACC__)
#define PORTABLE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_4 _Pragma("unroll 4")
#define UNROLL_BY_16 _Pragma("unroll 16")
#define NO_UNROLL _Pragma("unroll 1")
#else
// A sanitizer's checks in every copy would take minutes to compile.
#if defined(__SANITIZE_ADDRESS__)
#define PORTABLE static inline __attribute__((unused))
#define UNROLL
#else
#define PORTABLE static inline __attribute__((always_inline, unused))
#define UNROLL _Pragma("GCC unroll 16")
#endif
#define UNROLL_BY_4
#define UNROLL_BY_16
#define NO_UNROLL
#endif
#endif

enum { GPU_BLOCK_SIZE = 128, WARP = 32 }; // items

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(count, size) (((count) + (size)-1) / (size))

// The place of the lowest bit that is set; there must be one.
PORTABLE u32 lowest_bit(u64 word) {
#if defined(TUMBLE_OPENCL_C)
    return 63 - (u32)clz(word & (0 - word));
#elif defined(__CUDACC__)
    return (u32)__ffsll((long long)word) - 1;
#else
    return (u32)__builtin_ctzll(word);
#endif
}

PORTABLE u32 count_bits(u32 word) {
#if defined(TUMBLE_OPENCL_C)
    return popcount(word);
#elif defined(__CUDACC__)
    return (u32)__popc(word);
#else
    return (u32)__builtin_popcount(word);
#endif
}
