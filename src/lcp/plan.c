// Working out the order of a sweep, and laying the problem out in it.
#include "lcp/pack.kernels.h"
#include "lcp/plan.kernels.h"
#include "lcp/solver.h"
#include "lcp/sweep.kernels.h"

static const char *const WHAT = "the constraints' batches";

// Portable kernels have no barriers, so a GPU without the tuned kernel keeps everything in the field.
static bool solves_bundles(const device *device) {
    return device->info.backend == TUMBLE_BACKEND_CPU || device_runs(device, &lcp_sweep_bundles_gpu_kernel);
}

static tumble_status colour_pieces(tumble_lcp *lcp) {
    device *device = lcp->device;
    plan *plan = &lcp->plan;
    u32 bodies = lcp->given.body_count, count = lcp->pieces.count;
    TRY(MAKE_ROOM(device, plan->priorities, count, WHAT));
    TRY(colouring_reserve(device, &lcp->colouring, bodies));
    TRY(buffer_zero(lcp->colouring.taken.buffer, 0, bodies));
    TRY(launch_lcp_rank_pieces(device, count, lcp->pieces.nodes, lcp->on_bodies.shares, lcp->mobilities,
                               lcp->colouring.taken, plan->priorities, plan->batches));
    edges edges = {lcp->pieces.nodes, plan->priorities, plan->batches, .count = count};
    TRY(colour_edges(device, &lcp->colouring, edges));
    if (!solves_bundles(device) || lcp->pieces.has_lagged_rows)
        return TUMBLE_OK;
    return islands_bundle(device, &lcp->islands, &lcp->sorter.scan, edges, bodies, &plan->bundle_count);
}

// Leaves the pieces in the sorter's values, by run.
static tumble_status find_runs(tumble_lcp *lcp, u32 run_count, u32 *tile_count) {
    device *device = lcp->device;
    plan *plan = &lcp->plan;
    const pieces *pieces = &lcp->pieces;
    sorter *sorter = &lcp->sorter;
    TRY(MAKE_ROOM(device, plan->run_starts, run_count + 1, WHAT));
    TRY(MAKE_ROOM(device, plan->run_tiles, run_count + 1, WHAT));
    TRY(launch_lcp_key_pieces(device, pieces->count, pieces->items, pieces->starts, lcp->given.row_count, plan->batches,
                              plan->bundle_count ? lcp->islands.bundles : (u32_buffer){0}, sorter->keys,
                              sorter->values));
    TRY(device_sort(device, &sorter->space, sorter->keys, sorter->values, pieces->count,
                    RUN_SHIFT + bits_for(run_count)));
    TRY(buffer_zero(lcp->verdict.buffer, 0, 1));
    TRY(launch_lcp_measure_runs(device, run_count + 1, sorter->keys, pieces->count, plan->run_starts, plan->run_tiles,
                                lcp->verdict));
    TRY(scan_and_total(device, &sorter->scan, plan->run_tiles, run_count, tile_count));
    TRY(buffer_read(lcp->verdict.buffer, 0, 1, &plan->batch_count));
    return buffer_read(plan->run_tiles.buffer, 0, BATCHES + 1, plan->field_tiles);
}

static tumble_status make_tiles(tumble_lcp *lcp) {
    device *device = lcp->device;
    plan *plan = &lcp->plan;
    const pieces *pieces = &lcp->pieces;
    u32 run_count = (plan->bundle_count + 1) * BATCHES, tiles, words;
    TRY(find_runs(lcp, run_count, &tiles));
    plan->lane_count = tiles * TILE;
    TRY(MAKE_ROOM(device, plan->lane_pieces, plan->lane_count, WHAT));
    TRY(MAKE_ROOM(device, plan->lane_ends, 2 * (size_t)plan->lane_count, WHAT));
    TRY(MAKE_ROOM(device, plan->tile_depths, tiles, WHAT));
    TRY(MAKE_ROOM(device, plan->tile_starts, tiles + 1, WHAT));
    TRY(launch_lcp_fill_tiles(device, tiles, plan->run_starts, plan->run_tiles, run_count, lcp->sorter.values,
                              pieces->items, pieces->starts, pieces->ends, lcp->given.row_count, lcp->given.body_count,
                              plan->lane_pieces, plan->lane_ends, plan->tile_depths, plan->tile_starts));
    TRY(scan_and_total(device, &lcp->sorter.scan, plan->tile_starts, tiles, &words));
    TRY(MAKE_ROOM(device, plan->places, lcp->item_count, WHAT));
    return MAKE_ROOM(device, plan->words, (size_t)words * TILE, WHAT);
}

// Gives the number of shares that each end's mass is cut into, or null if none is cut.
static tumble_status share_bodies(tumble_lcp *lcp, const tumble_lcp_options *options, u32_buffer *shares) {
    plan *plan = &lcp->plan;
    *shares = (u32_buffer){0};
    meetings_def def = {.bodies = lcp->pieces.nodes,
                        .batches = plan->batches,
                        .body_count = lcp->given.body_count,
                        .piece_count = lcp->pieces.count,
                        .batch_count = (u32)options->batches,
                        .layout = options->reduction};
    if (options->schedule == TUMBLE_LCP_ATOMIC) {
        *shares = lcp->on_bodies.shares;
        return TUMBLE_OK;
    }
    if (options->schedule == TUMBLE_LCP_COLOURED) {
        if (plan->field_tiles[OVERFLOW_COLOUR] == plan->field_tiles[BATCHES])
            return TUMBLE_OK;
        plan->batch_count++;
        def.first_batch = OVERFLOW_COLOUR, def.batch_count = 1, def.layout = TUMBLE_LCP_COMPACT;
    }
    TRY(meetings_arrange(lcp->device, &lcp->shared, &lcp->sorter, &def));
    *shares = lcp->shared.shares;
    return TUMBLE_OK;
}

static tumble_status lay_out(tumble_lcp *lcp, const tumble_lcp_options *options) {
    device *device = lcp->device;
    plan *plan = &lcp->plan;
    const held_problem *held = &lcp->given;
    TRY(MAKE_ROOM(device, plan->batches, lcp->pieces.count, WHAT));
    if (options->schedule == TUMBLE_LCP_COLOURED)
        TRY(colour_pieces(lcp));
    else
        TRY(launch_lcp_deal_pieces(device, lcp->pieces.count,
                                   options->schedule == TUMBLE_LCP_BATCHED ? (u32)options->batches : 1, plan->batches));
    u32_buffer shares;
    TRY(make_tiles(lcp));
    TRY(share_bodies(lcp, options, &shares));
    return launch_lcp_pack(device, plan->lane_count EACH(FROM_HELD, PROBLEM_PARAMETERS), plan->tile_starts,
                           plan->tile_depths, plan->lane_ends, plan->words, plan->lane_pieces, lcp->pieces.items,
                           lcp->pieces.starts, lcp->mobilities, shares, plan->places);
}

tumble_status lcp_make_plan(tumble_lcp *lcp, const tumble_lcp_options *options) {
    plan *plan = &lcp->plan;
    const tumble_lcp_options *made = &plan->options;
    if (made->relaxation != options->relaxation || made->settling_relaxation != options->settling_relaxation)
        device_forget_replays(lcp->device);
    bool is_same = plan->is_made && made->schedule == options->schedule &&
                   (options->schedule != TUMBLE_LCP_BATCHED ||
                    (made->batches == options->batches && made->reduction == options->reduction));
    plan->options = *options;
    plan->is_reused = is_same;
    if (is_same)
        return TUMBLE_OK;
    plan->is_made = false;
    plan->bundle_count = 0;
    plan->batch_count = lcp->item_count;
    device_forget_replays(lcp->device);
    if (options->schedule != TUMBLE_LCP_SERIAL)
        TRY(lay_out(lcp, options));
    plan->is_made = true;
    return TUMBLE_OK;
}

tumble_status lcp_load_tiles(tumble_lcp *lcp, bool are_zero) {
    const plan *plan = &lcp->plan;
    if (plan->options.schedule == TUMBLE_LCP_SERIAL)
        return TUMBLE_OK;
    if (are_zero)
        return launch_lcp_clear_multipliers(lcp->device, plan->lane_count, plan->tile_starts, plan->tile_depths,
                                            plan->lane_ends, plan->words);
    return launch_lcp_load_multipliers(lcp->device, lcp->item_count, lcp->plan.places, lcp->given.row_count,
                                       lcp->multipliers, lcp->plan.words);
}

tumble_status lcp_unload_tiles(tumble_lcp *lcp) {
    if (lcp->plan.options.schedule == TUMBLE_LCP_SERIAL)
        return TUMBLE_OK;
    return launch_lcp_unload_multipliers(lcp->device, lcp->item_count, lcp->plan.places, lcp->given.row_count,
                                         lcp->plan.words, lcp->multipliers);
}
