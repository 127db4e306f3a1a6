// Defines the `expansions` of the ORDER whose kernels the including file has.
#pragma once

#include "gravity/multipole/scratch.h"

#define LAUNCH_ORDERED(name) JOIN(launch_, ORDERED(name))
#define RUNS_ORDERED(device, name) device_runs(device, &JOIN(ORDERED(name), _kernel))

static tumble_status queue_rise(device *device, const multipole_scratch *held, u32 level, u32 room) {
    return LAUNCH_ORDERED(multipole_rise)(device, room, held->trees, held->world, level, held->positions, held->order,
                                          held->leaves, held->cores, held->locals, held->families, held->cells,
                                          held->boxes, held->marks, held->moments);
}

#define HELD_FAR(is_of_leaves)                                                               \
    EACH(FROM_HELD, TREE_PARAMETERS), held->marks, held->lists, held->moments, held->fields, \
        is_of_leaves EACH(FROM_HELD, RESULT_PARAMETERS)

static tumble_status queue_far(device *device, const multipole_scratch *held, u32 room, bool is_of_leaves) {
    if (RUNS_ORDERED(device, multipole_far_by_warp))
        return LAUNCH_ORDERED(multipole_far_by_warp)(device, room * WARP HELD_FAR(is_of_leaves));
    if (RUNS_ORDERED(device, multipole_far_simd))
        return LAUNCH_ORDERED(multipole_far_simd)(device, room HELD_FAR(is_of_leaves));
    return LAUNCH_ORDERED(multipole_far)(device, room HELD_FAR(is_of_leaves));
}

static tumble_status queue_far_field(device *device, const multipole_scratch *held, const tree *own) {
    if (own->level_count > 1) {
        TRY(queue_far(device, held, first_body_of(own) - own->first[1], false));
        TRY(LAUNCH_ORDERED(multipole_descend)(device, own->first[2] - own->first[1], held->trees, held->world,
                                              held->cells, held->parents, held->marks, held->fields));
    }
    TRY(queue_far(device, held, own->first[1], true));
    if (RUNS_ORDERED(device, multipole_stray_by_warp))
        return LAUNCH_ORDERED(multipole_stray_by_warp)(device, STRAY_WARPS * WARP HELD_FAR(true));
    return LAUNCH_ORDERED(multipole_stray)(device, own->span.count HELD_FAR(true));
}

const expansions ORDERED(EXPANSIONS) = {ORDER, queue_rise, queue_far_field};
