// Block time steps: each particle takes the world's step over a power of two, as short as its own motion needs.
#ifndef TUMBLE_BLOCKS_H
#define TUMBLE_BLOCKS_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TUMBLE_MAX_BLOCK_LEVELS = 30 };

typedef struct tumble_blocks_def {
    size_t size;
    int32_t levels;  // level k, from 0, steps by the world's step over 2^k; 1 turns block steps off
    double accuracy; // the fraction by which a particle's acceleration may change in its step; above 0, and at most 1
} tumble_blocks_def;

static inline tumble_blocks_def tumble_default_blocks(void) {
    tumble_blocks_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.levels = 1;
    def.accuracy = 0.05;
    return def;
}

// With more than one level, a world that has grains or dynamic bodies refuses to step.
tumble_status tumble_set_blocks(tumble_world *world, const tumble_blocks_def *def);

// How many particles of a world, or of TUMBLE_ALL_WORLDS, start the next step on each level. New particles, and those
// whose positions were set, start on the deepest.
tumble_status tumble_count_block_levels(tumble_world *world, int32_t world_index,
                                        uint64_t counts[TUMBLE_MAX_BLOCK_LEVELS]);

#ifdef __cplusplus
}
#endif
#endif
