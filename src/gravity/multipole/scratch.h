// The buffers of an evaluation, named as kernels name them, and the launches that depend on the order.
#pragma once

#include "device/sort.h"
#include "gravity/multipole/multipole.h"
#include "gravity/multipole/twins.h"

typedef struct multipole_scratch {
    EACH(HELD, TREE_PARAMETERS, RESULT_PARAMETERS)
    u32_buffer marks, lists;
    real4_buffer moments, fields;
} multipole_scratch;

typedef struct expansions {
    u32 order;
    tumble_status (*queue_rise)(device *device, const multipole_scratch *held, u32 level, u32 room);
    tumble_status (*queue_far_field)(device *device, const multipole_scratch *held, const tree *own);
} expansions;

extern const expansions EXPANSIONS_5, EXPANSIONS_6;

struct multipole_gravity {
    const expansions *expansions;
    tree *host_trees; // by world
    multipole_scratch scratch;
    u64_buffer keys, work;
    sort_space sort;
    scan_space scan;
    u32_buffer is_crowded, tallies, wanted_bits;
    u64 first_cut;
};

static inline u32 warp_items(u32 cells) {
    return DIVIDE_UP(cells, WARP_BLOCK / WARP) * WARP_BLOCK;
}
