// The one user of floating-point atomics. In a file of its own, since in double OpenCL needs an extension for them.
#pragma once

#include "lcp/problem.h"
#include "lcp/relax.h"
#include "lcp/sweep_twins.h"

#if defined(KERNEL_DOUBLE)
typedef u64 real_word;
#else
typedef u32 real_word;
#endif

typedef union real_and_word {
    real value;
    real_word word;
} real_and_word;

#if defined(TUMBLE_OPENCL_C) && defined(KERNEL_DOUBLE)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define swap_word_if atom_cmpxchg
#elif defined(TUMBLE_OPENCL_C)
#define swap_word_if atomic_cmpxchg
#else
#define swap_word_if __sync_val_compare_and_swap
#endif

PORTABLE void atomic_add_real(GLOBAL real *sum, real value) {
#if defined(__CUDACC__)
    atomicAdd(sum, value);
#else
    real_and_word seen, wanted;
    do {
        seen.value = *(GLOBAL volatile real *)sum;
        wanted.value = seen.value + value;
    } while (swap_word_if((GLOBAL volatile real_word *)sum, seen.word, wanted.word) != seen.word);
#endif
}

PORTABLE void atomic_add_vector(GLOBAL real4 *sum, real4 value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && !defined(KERNEL_DOUBLE)
    atomicAdd((float4 *)sum, make_float4(value.x, value.y, value.z, 0));
#else
    atomic_add_real(&sum->x, value.x);
    atomic_add_real(&sum->y, value.y);
    atomic_add_real(&sum->z, value.z);
#endif
}

PORTABLE void atomic_add_motion(GLOBAL motion *sum, motion change) {
    atomic_add_vector(&sum->linear, change.linear);
    atomic_add_vector(&sum->angular, change.angular);
}

// A piece sees whatever changes have landed when it starts. Masses are shared as if none had.
COSTLY_KERNEL(lcp_sweep_atomic, 256, SWEEP_PARAMETERS, IN(u32, lane_pieces), IN(u32, shares)) {
    u32 piece = lane_pieces[item];
    if (piece == LCP_NONE)
        return;
    u32 first = lane_ends[lane_end_place(item, 0)], second = lane_ends[lane_end_place(item, 1)];
    motion first_change = motions[first], second_change = motions[second];
    relax_sharing(words + lane_first_word(tile_starts, item), tile_depths[item / TILE], (real)relaxation,
                  mobilities[first], mobilities[second], shares + 2 * piece, &first_change, &second_change);
    if (can_move(mobilities + first))
        atomic_add_motion(motions + first, first_change);
    if (can_move(mobilities + second))
        atomic_add_motion(motions + second, second_change);
}
