// Queueing the sweeps of each schedule.
#include "lcp/atomic_sweep.kernels.h"
#include "lcp/pack.kernels.h"
#include "lcp/plain.kernels.h"
#include "lcp/solver.h"
#include "lcp/sweep.kernels.h"

#define SWEEP_ARGUMENTS \
    plan->tile_starts, plan->tile_depths, plan->lane_ends, plan->words, lcp->mobilities, lcp->motions, lcp->relaxation

static tumble_status queue_batch(tumble_lcp *lcp, u32 batch) {
    device *device = lcp->device;
    const plan *plan = &lcp->plan;
    u32 first = plan->field_tiles[batch], tiles = plan->field_tiles[batch + 1] - first;
    bool is_coloured = plan->options.schedule == TUMBLE_LCP_COLOURED;
    if (tiles == 0)
        return TUMBLE_OK;
    if (plan->options.schedule == TUMBLE_LCP_ATOMIC)
        return launch_lcp_sweep_atomic(device, tiles * TILE, SWEEP_ARGUMENTS, plan->lane_pieces, lcp->on_bodies.shares);
    bool has_only_contacts = lcp->given.row_count == 0;
    if (is_coloured && batch != OVERFLOW_COLOUR && has_only_contacts &&
        device_runs(device, &lcp_sweep_contacts_gpu_kernel))
        return launch_lcp_sweep_contacts_gpu(device, tiles * TILE, SWEEP_ARGUMENTS, first, tiles * TILE,
                                             !lcp->given.contact_cfm.buffer && !lcp->given.grips.buffer);
    if (is_coloured && batch != OVERFLOW_COLOUR)
        return device_runs(device, &lcp_sweep_colour_simd_kernel)
                   ? launch_lcp_sweep_colour_simd(device, tiles, SWEEP_ARGUMENTS, first)
                   : launch_lcp_sweep_colour(device, tiles * TILE, SWEEP_ARGUMENTS, first);
    const meetings *shared = &lcp->shared;
    TRY(launch_lcp_sweep_shared(device, tiles * TILE, SWEEP_ARGUMENTS, first, plan->lane_pieces, shared->shares,
                                shared->slot_of_end, shared->slots));
    return meetings_add_up(device, shared, is_coloured ? 0 : batch, lcp->motions);
}

static tumble_status queue_sweep(void *context) {
    tumble_lcp *lcp = context;
    const held_problem *held = &lcp->given;
    const plan *plan = &lcp->plan;
    if (plan->options.schedule == TUMBLE_LCP_SERIAL)
        return launch_lcp_sweep_serially(lcp->device, 1 EACH(FROM_HELD, PROBLEM_PARAMETERS), lcp->mobilities,
                                         lcp->motions, lcp->multipliers, lcp->item_count, lcp->relaxation);
    if (lcp->pieces.has_lagged_rows)
        TRY(launch_lcp_bound_lagged_rows(lcp->device, held->row_count EACH(FROM_HELD, PROBLEM_PARAMETERS), plan->places,
                                         plan->words));
    for (u32 batch = 0; batch < BATCHES; batch++)
        TRY(queue_batch(lcp, batch));
    return TUMBLE_OK;
}

static tumble_status sweep_bundles(tumble_lcp *lcp, u32 sweeps) {
    device *device = lcp->device;
    const plan *plan = &lcp->plan;
    u32 count = plan->bundle_count;
    if (device_runs(device, &lcp_sweep_bundles_gpu_kernel))
        return launch_lcp_sweep_bundles_gpu(device, count * BUNDLE_THREADS, SWEEP_ARGUMENTS, plan->run_tiles, sweeps);
    if (device_runs(device, &lcp_sweep_bundles_simd_kernel))
        return launch_lcp_sweep_bundles_simd(device, count, SWEEP_ARGUMENTS, plan->run_tiles, sweeps);
    return launch_lcp_sweep_bundles(device, count, SWEEP_ARGUMENTS, plan->run_tiles, sweeps);
}

tumble_status lcp_sweep(tumble_lcp *lcp, u32 sweeps, bool is_settling) {
    const plan *plan = &lcp->plan;
    if (sweeps == 0)
        return TUMBLE_OK;
    lcp->relaxation = is_settling ? plan->options.settling_relaxation : plan->options.relaxation;
    TRY(sweep_bundles(lcp, sweeps));
    if (plan->options.schedule != TUMBLE_LCP_SERIAL && plan->field_tiles[BATCHES] == 0)
        return TUMBLE_OK;
    // Recording costs more than it saves unless the plan is used again.
    replay *replay = plan->is_reused ? &lcp->replays[is_settling] : NULL;
    for (; sweeps > PASSES_PER_LOOK; sweeps -= PASSES_PER_LOOK) { // so that the queue stays short
        TRY(device_queue_passes(lcp->device, replay, (stage){queue_sweep, lcp}, PASSES_PER_LOOK));
        TRY(device_finish(lcp->device));
    }
    return device_queue_passes(lcp->device, replay, (stage){queue_sweep, lcp}, sweeps);
}
