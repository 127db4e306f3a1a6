// From candidate pairs to sorted, coloured contacts, and from solved ones to those that are kept.
#include "rigid/keep.kernels.h"
#include "rigid/meet_boxes.kernels.h"
#include "rigid/meet_concave.kernels.h"
#include "rigid/meet_convex.kernels.h"
#include "rigid/meet_round.kernels.h"
#include "rigid/order.kernels.h"
#include "rigid/sleep.kernels.h"
#include "rigid/solver.h"

// Few contacts are new in a step, so few items stride over them.
enum { MOST_COLOURING_ITEMS = 1 << 17 };

static tumble_status queue_meetings(rigid_solver *solver) {
    const held_figures *held = &solver->figures.held;
    const u32 *regions = solver->room.regions;
#define MEET(name, kind, each)                                                                                    \
    launch_rigid_meet_##name(                                                                                     \
        solver->device, (regions[(kind) + 1] - regions[kind]) / (each)EACH(FROM_HELD, FIGURE_PARAMETERS),         \
        solver->candidates, solver->shapes, solver->states, solver->surfaces, solver->chain_heads, solver->links, \
        solver->kept, solver->tags, solver->fresh, solver->colouring.taken, solver->uncoloured, solver->tally,    \
        regions[kind], solver->material_count)
    TRY(MEET(round, PAIR_ROUND, 1));
    TRY(MEET(boxes, PAIR_BOXES, 1));
    TRY(MEET(convex, PAIR_CONVEX, 1));
    return MEET(concave, PAIR_CONCAVE, MOST_PATCHES);
#undef MEET
}

static tumble_status queue_colouring(rigid_solver *solver, u32 slots) {
    device *device = solver->device;
    u32 items = rigid_items(solver, TALLY_UNCOLOURED, MIN(slots, MOST_COLOURING_ITEMS));
    edges edges = solver->edges;
    edges.counts = solver->tally, edges.count = TALLY_UNCOLOURED;
    edges.barred = ~0U << CONTACT_COLOURS, edges.barred_to_pairs = ~0U << PAIR_COLOURS;
    TRY(launch_rigid_list_edges(device, items, solver->uncoloured, solver->candidates, solver->tags, solver->shapes,
                                solver->tally, items, edges.nodes, edges.priorities, edges.colours));
    for (u32 round = 0; round < solver->room.rounds; round++)
        TRY(colouring_queue_round(device, &solver->colouring, edges, items, round));
    return launch_rigid_take_colours(device, items, solver->uncoloured, edges.colours, items, solver->tags,
                                     solver->tally);
}

static tumble_status queue_sleep(rigid_solver *solver, u32 slots) {
    device *device = solver->device;
#define ISLANDS solver->states, solver->parents, solver->stirred
    TRY(launch_rigid_part_bodies(device, solver->body_count, solver->parents, solver->stirred));
    TRY(launch_rigid_link_contacts(device, slots, solver->tags, solver->candidates, ISLANDS));
    TRY(launch_rigid_link_joints(device, solver->joint_count, solver->joint_links, solver->joint_terms,
                                 solver->joint_states, solver->step, ISLANDS));
    TRY(launch_rigid_stir_by_absence(device, rigid_items(solver, TALLY_KEPT, solver->room.lanes), solver->links,
                                     solver->labels, solver->states, solver->tally, solver->stirred));
    TRY(launch_rigid_stir_islands(device, solver->body_count, ISLANDS));
#undef ISLANDS
    return launch_rigid_find_sleepers(device, solver->body_count, solver->parents, solver->stirred, solver->sleepers);
}

tumble_status rigid_queue_finding_contacts(rigid_solver *solver) {
    device *device = solver->device;
    const sorter *sorter = &solver->sorter;
    u32 slots = solver->room.regions[PAIR_KINDS];
    TRY(launch_rigid_clear(device, solver->body_count, solver->colouring.taken, solver->colouring.bids, solver->shares,
                           solver->tally));
    TRY(queue_meetings(solver));
    TRY(queue_colouring(solver, slots));
    if (solver->may_sleep)
        TRY(queue_sleep(solver, slots));
    TRY(launch_rigid_key_contacts(device, slots, solver->tags, solver->candidates,
                                  solver->may_sleep ? solver->sleepers : (u32_buffer){0}, sorter->keys, sorter->values,
                                  solver->shares, solver->shared_bodies, solver->tally));
    TRY(device_sort(device, &sorter->space, sorter->keys, sorter->values, slots, RUN_BITS));
    TRY(launch_rigid_find_runs(device, EMPTY_RUN + 1, sorter->keys, slots, solver->run_starts));
    return launch_rigid_lay_out_runs(device, 1, solver->run_starts, solver->room.lanes,
                                     rigid_takes_any_batch(solver) ? ~0U : solver->room.batches, solver->run_lanes,
                                     solver->tally);
}

tumble_status rigid_queue_keeping_contacts(rigid_solver *solver) {
    device *device = solver->device;
    u32 items = rigid_items(solver, TALLY_CONTACTS, solver->room.lanes);
    TRY(launch_rigid_clear_chains(device, MAX(solver->shape_count, 1), solver->chain_heads, solver->tally,
                                  TALLY_CONTACTS));
    TRY(launch_rigid_keep_contacts(device, items, solver->sorter.keys, solver->sorter.values, solver->run_starts,
                                   solver->run_lanes, solver->candidates, solver->tags, solver->fresh, solver->words,
                                   solver->labels, solver->substeps / solver->step, 1 / solver->step, solver->kept,
                                   solver->kept_loads, solver->links, solver->chain_heads, solver->largest_loads));
    return launch_rigid_gather_loads(device, items, solver->links, solver->kept, solver->kept_loads, solver->labels,
                                     solver->largest_loads, solver->tally, solver->sums);
}
