// A team of processes that run one scene together. Rank 0 calls tumble_run, and the others tumble_assist.
//
// The library knows a team only by a few collective functions, so it needs no MPI of its own. tumble_mpi.h makes a team
// of an MPI communicator. For several devices in one process no team is needed: see tumble_run_def.
#ifndef TUMBLE_TEAM_H
#define TUMBLE_TEAM_H

#include "device.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TUMBLE_MAX_RANKS = 4096 };

// A stretch of memory for one rank, or from it.
typedef struct tumble_stretch {
    uint64_t offset, bytes;
} tumble_stretch;

// Every rank makes the same calls in the same order. Each returns false if it failed.

// Replaces each word with the largest that any rank has there. All are below 2^63.
typedef bool tumble_maximum_callback(uint64_t *words, int32_t count, void *context);

// Gives rank r the stretch sends[r] of `out`, and puts what rank r gives into the stretch receipts[r] of `in`, for
// every r, this rank included. Stretches of `out` may overlap, and any may be empty.
typedef bool tumble_swap_callback(const void *out, const tumble_stretch *sends, void *in,
                                  const tumble_stretch *receipts, void *context);

// Waits until the swap that was started is done.
typedef bool tumble_finish_callback(void *context);

typedef struct tumble_team {
    size_t size; // sizeof(tumble_team)
    int32_t rank, ranks;
    int32_t local_rank, local_ranks; // among those on this machine, which share out its devices and cores
    bool swaps_cuda_memory;          // whether `swap` also takes addresses on CUDA devices
    tumble_maximum_callback *maximum;
    tumble_swap_callback *swap;
    void *context;
    // Optional, both or neither: a swap in two halves, so that work can overlap it. No other call comes between them,
    // and the arguments last until the second returns.
    tumble_swap_callback *start_swap;
    tumble_finish_callback *finish_swap;
} tumble_team;

// Steps a part of the world until rank 0's run has ended, and then fails if that did, with the same message.
// `device` may be NULL for the default.
tumble_status tumble_assist(const tumble_team *team, const tumble_device_def *device);

// For a rank 0 that will not call tumble_run after all: the others' tumble_assist returns TUMBLE_INTERRUPTED.
tumble_status tumble_dismiss(const tumble_team *team);

#ifdef __cplusplus
}
#endif
#endif
