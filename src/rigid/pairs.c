// The broad phase.
#include "rigid/broad.kernels.h"
#include "rigid/solver.h"

static tumble_status queue_tree(rigid_solver *solver) {
    device *device = solver->device;
    const sorter *sorter = &solver->sorter;
    const u32 *starts = solver->plan.level_starts;
    TRY(launch_rigid_key_shapes(device, solver->shape_count, solver->shapes, solver->figures.held.figures,
                                solver->device_plan, solver->listed, sorter->keys, sorter->values));
    bool sorts = solver->plan.cell_bits;
    if (sorts)
        TRY(device_sort(device, &sorter->space, sorter->keys, sorter->values, solver->shape_count, solver->key_bits));
    TRY(launch_rigid_fill_leaves(device, solver->shape_count, solver->listed,
                                 sorts ? sorter->values : solver->leaf_order, solver->nodes, solver->tally));
    for (u32 level = 1; level <= solver->plan.top_level; level++)
        TRY(launch_rigid_bound_level(device, starts[level + 1] - starts[level], starts[level - 1], starts[level],
                                     solver->nodes));
    return TUMBLE_OK;
}

static tumble_status queue_list(void *context) {
    rigid_solver *solver = context;
    TRY(queue_tree(solver));
    TRY(launch_rigid_find_pairs(solver->device, solver->shape_count, solver->labels, solver->shapes,
                                solver->figures.held.figures, solver->bodies, solver->exemptions, solver->device_plan,
                                solver->nodes, solver->world_starts, solver->regions, solver->candidates,
                                solver->tally));
    return launch_rigid_close_list(solver->device, 1, solver->tally);
}

tumble_status rigid_queue_pairs(rigid_solver *solver) {
    TRY(launch_rigid_place_shapes(solver->device, solver->shape_count, solver->labels, solver->offsets,
                                  solver->figures.held.figures, solver->bodies, solver->states, solver->pulls,
                                  solver->device_plan, solver->listed, solver->step, solver->shapes, solver->tally));
    return device_when(solver->device, solver->tally, (stage){queue_list, solver});
}
