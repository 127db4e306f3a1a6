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

multipole_scratch multipole_scratch_for(const multipole_gravity *multipole, u32 world, const gravity_bodies *bodies);

// The two halves of multipole_queue, and multipole_count_work. The last two may be given another tree.
tumble_status multipole_queue_tree(const multipole_gravity *multipole, const gravity_roster *roster, u32 world,
                                   const gravity_bodies *bodies);
tumble_status multipole_queue_sums(const multipole_gravity *multipole, device *device, const tree *layout,
                                   const multipole_scratch *held, gravity_results results);
tumble_status multipole_count_work_in(const multipole_gravity *multipole, device *device, const tree *layout,
                                      const multipole_scratch *held, u64 *work);
