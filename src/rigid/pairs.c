// The broad phase.
#include "rigid/broad.kernels.h"
#include "rigid/few_shapes.kernels.h"
#include "rigid/solver.h"

#define PLACING(solver)                                                                                           \
    (solver)->device, (solver)->shape_count, (solver)->labels, (solver)->offsets, (solver)->figures.held.figures, \
        (solver)->bodies, (solver)->states, (solver)->pulls, (solver)->device_plan, (solver)->step
#define SEARCH(solver)                                                                                           \
    (solver)->device, (solver)->shape_count, (solver)->labels, (solver)->shapes, (solver)->figures.held.figures, \
        (solver)->bodies, (solver)->exemptions, (solver)->device_plan, (solver)->nodes, (solver)->world_starts
#define LISTING(solver) (solver)->regions, (solver)->candidates, (solver)->tally

static const char *const WHAT = "pairs of shapes";

tumble_status rigid_plan_pairs(rigid_solver *solver, const u32 *world_starts, u32 world_count) {
    solver->has_few_shapes = true;
    for (u32 world = 0; world < world_count; world++)
        solver->has_few_shapes &= world_starts[world + 1] - world_starts[world] <= FEW_SHAPES;
    if (!solver->has_few_shapes)
        return MAKE_ROOM(solver->device, solver->listed, solver->shape_count, WHAT);
    TRY(MAKE_ROOM(solver->device, solver->partners, solver->shape_count, WHAT));
    TRY(launch_rigid_name_leaves(solver->device, solver->shape_count, solver->labels, solver->bodies,
                                 solver->world_starts, solver->nodes));
    return launch_rigid_choose_partners(SEARCH(solver), solver->partners);
}

static tumble_status queue_branches(const rigid_solver *solver) {
    const u32 *starts = solver->plan.level_starts;
    for (u32 level = 1; level <= solver->plan.top_level; level++)
        TRY(launch_rigid_bound_level(solver->device, starts[level + 1] - starts[level], starts[level - 1],
                                     starts[level], solver->nodes));
    return TUMBLE_OK;
}

static tumble_status queue_list(void *context) {
    rigid_solver *solver = context;
    device *device = solver->device;
    const sorter *sorter = &solver->sorter;
    TRY(launch_rigid_key_shapes(device, solver->shape_count, solver->shapes, solver->figures.held.figures,
                                solver->device_plan, solver->listed, sorter->keys, sorter->values));
    TRY(device_sort(device, &sorter->space, sorter->keys, sorter->values, solver->shape_count, solver->key_bits));
    TRY(launch_rigid_fill_leaves(device, solver->shape_count, solver->listed, sorter->values, solver->nodes,
                                 solver->tally));
    TRY(queue_branches(solver));
    TRY(launch_rigid_find_pairs(SEARCH(solver), LISTING(solver)));
    return launch_rigid_close_list(device, 1, solver->tally);
}

static tumble_status queue_leaves(const rigid_solver *solver) {
    return launch_rigid_place_leaves(PLACING(solver), solver->world_starts, solver->shapes, solver->nodes,
                                     solver->tally);
}

tumble_status rigid_queue_pairs(rigid_solver *solver) {
    if (solver->has_few_shapes) {
        TRY(queue_leaves(solver));
        TRY(launch_rigid_try_partners(SEARCH(solver), solver->partners, LISTING(solver)));
        return launch_rigid_close_list(solver->device, 1, solver->tally);
    }
    TRY(launch_rigid_place_shapes(PLACING(solver), solver->listed, solver->shapes, solver->tally));
    return device_when(solver->device, solver->tally, (stage){queue_list, solver});
}

tumble_status rigid_queue_tree(rigid_solver *solver) {
    if (!solver->has_few_shapes)
        return rigid_queue_pairs(solver);
    TRY(queue_leaves(solver));
    return queue_branches(solver);
}
