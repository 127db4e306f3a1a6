// Making one of the library's allocations or writes fail. The tests' copy of the library is linked so that its calls
// to the C library pass through inject.c, which does nothing until a fault is planned.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum fault_kind {
    FAULT_HOST,   // memory, streams and threads
    FAULT_DEVICE, // a back end's memory
    FAULT_WRITE,  // making, writing, cutting, syncing, closing and renaming files
    FAULT_KINDS,
} fault_kind;

// Other threads' chances are counted apart, since their order among the planner's own varies.
typedef struct fault_plan {
    fault_kind kind;
    bool is_on_other_threads;
    uint64_t chance; // which fails, from 1; 0 only counts
    bool lasts;      // whether the later ones fail too
    // If set, it hears of every chance, one at a time.
    void (*observe)(fault_kind kind, bool is_on_other_threads, uint64_t chance);
} fault_plan;

void faults_begin(fault_plan wanted);
uint64_t faults_end(void); // gives the blocks that were allocated meanwhile and not freed

// Whether a fault has struck that was not yet lifted. Nothing fails afterwards.
bool faults_lift(void);
