#include "gravity/direct.h"

#include "device/replay.h"
#include "gravity/direct.kernels.h"
#include "gravity/frame.kernels.h"

static const char *const WHAT = "mutual gravity";

static tumble_status reserve_sort(direct_gravity *direct) {
    const gravity_plan *plan = &direct->plan;
    TRY(segments_set(direct->device, &direct->segments, plan->segment_offsets, plan->segment_count));
    TRY(RESERVE(direct->device, direct->keys, direct->segments.total, WHAT));
    TRY(RESERVE(direct->device, direct->order, direct->segments.total, WHAT));
    TRY(RESERVE(direct->device, direct->locals, (size_t)plan->tile_count * TILE_SIZE, WHAT));
    TRY(RESERVE(direct->device, direct->boxes, plan->tile_count, WHAT));
    return sort_reserve(direct->device, &direct->sort, direct->segments.total);
}

tumble_status direct_prepare(direct_gravity *direct, device *device, const gravity_census *census) {
    const gravity_plan *plan = &direct->plan;
    direct->device = device;
    device_forget_replays(device);
    gravity_release_plan(&direct->plan);
    TRY(gravity_make_plan(device, census, &direct->plan));

    size_t slots = (size_t)plan->tile_count * TILE_SIZE;
    size_t paired_reals = (size_t)plan->paired_tile_count * TILE_SIZE * 3 * 2 * plan->shape.paired_rows;
    TRY(UPLOAD(device, direct->unsorted, plan->unsorted, census->count, WHAT));
    TRY(UPLOAD(device, direct->spans, plan->spans, census->world_count, WHAT));
    TRY(UPLOAD(device, direct->tiles, plan->tiles, plan->tile_count, WHAT));
    TRY(UPLOAD(device, direct->unpaired_tiles, plan->unpaired_tiles, plan->tile_count, WHAT));
    TRY(RESERVE(device, direct->frames, census->world_count, WHAT));
    TRY(RESERVE(device, direct->high, slots, WHAT));
    TRY(RESERVE(device, direct->low, slots, WHAT));
    TRY(RESERVE(device, direct->partial, slots * 3 * plan->shape.shares, WHAT));
    TRY(RESERVE(device, direct->paired, paired_reals, WHAT));
    TRY(buffer_zero(direct->paired.buffer, 0, paired_reals)); // no block writes parts of the last rows
    return plan->shape.key_bits ? reserve_sort(direct) : TUMBLE_OK;
}

void direct_release(direct_gravity *direct) {
    gravity_release_plan(&direct->plan);
}

u64 direct_bytes(const tumble_device_info *device, tumble_precision precision, u64 count) {
    gravity_shape shape = gravity_choose_shape(device, precision, count, count);
    u64 real_bytes = precision == TUMBLE_PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    u64 reals = 3 * 4 + 1 + 3 * (shape.shares + 2 * (u64)shape.paired_rows);
    u64 order_bytes = 2 * sizeof(u64) + 5 * sizeof(u32);
    return (count + 2 * TILE_SIZE) * (reals * real_bytes + order_bytes);
}

static u32_buffer order_in_use(const direct_gravity *direct) {
    return direct->plan.shape.key_bits ? direct->order : direct->unsorted;
}

static tumble_status queue_packing(const direct_gravity *direct, const gravity_bodies *bodies) {
    device *device = direct->device;
    u32 slots = direct->plan.tile_count * TILE_SIZE, key_bits = direct->plan.shape.key_bits;
    TRY(launch_gravity_frame(device, direct->plan.world_count, bodies->positions, bodies->laws, direct->unsorted, true,
                             direct->spans, direct->frames));
    TRY(launch_gravity_survey(device, slots, bodies->positions, bodies->softenings, bodies->laws, direct->unsorted,
                              direct->tiles, direct->frames, direct->keys, direct->order, key_bits));
    if (key_bits)
        TRY(device_sort_segments(device, &direct->sort, direct->keys, direct->order, &direct->segments, 3 * key_bits));
    TRY(launch_gravity_pack(device, slots, bodies->positions, bodies->softenings, bodies->laws, bodies->masses,
                            order_in_use(direct), direct->tiles, direct->spans, direct->frames, direct->high,
                            direct->low, bodies->is_spline ? SPLINE_REACH : 1));
    return launch_gravity_localise(device, key_bits ? slots : 0, direct->high, direct->low, direct->locals,
                                   direct->boxes);
}

static u32 rows_of(const gravity_shape *shape, bool wants_depth) {
    return shape->block_shares && !wants_depth ? shape->block_shares : shape->shares;
}

static tumble_status queue_one_way(const direct_gravity *direct, tile_buffer tiles, bool is_spline, bool wants_depth) {
    const gravity_shape *shape = &direct->plan.shape;
    __typeof__(launch_gravity_pull) *launch = wants_depth ? launch_gravity_depth : launch_gravity_pull;
    u32 items_per_tile = TILE_SIZE / TARGETS_PER_ITEM, tile_count = direct->plan.tile_count;
    if (device_runs(direct->device, &gravity_pull_simd_kernel)) {
        launch = wants_depth ? launch_gravity_depth_simd : launch_gravity_pull_simd;
        items_per_tile = 1;
    } else if (shape->block_shares && !wants_depth) {
        launch = launch_gravity_pull_unsorted;
        items_per_tile = ONE_WAY_BLOCK;
    }
    u32 rows = rows_of(shape, wants_depth);
    return launch(direct->device, tile_count * items_per_tile * rows, direct->high, direct->low, direct->locals,
                  direct->boxes, tiles, direct->partial, tile_count * TILE_SIZE, rows, shape->key_bits > 0, is_spline);
}

static tumble_status queue_two_way(const direct_gravity *direct, const gravity_bodies *bodies, tile_range run) {
    __typeof__(launch_gravity_two_way) *launch =
        bodies->has_own_softenings || direct->plan.mass_ratio > PLAIN_MASS_RATIO ? launch_gravity_two_way_varied
                                                                                 : launch_gravity_two_way;
    if (bodies->is_spline)
        launch = launch_gravity_two_way_spline;
    bool is_simd = device_runs(direct->device, &gravity_two_way_simd_kernel);
    if (is_simd)
        launch = launch_gravity_two_way_simd;
    u32 tile_count = run.end - run.first, rows = direct->plan.shape.paired_rows;
    u32 strips = DIVIDE_UP(tile_count, STRIP_TILES(direct->device->precision == TUMBLE_PRECISION_DOUBLE));
    u32 diagonals = strips / 2 + 1;
    for (u32 first = 0; first < diagonals; first += rows)
        TRY(launch(direct->device, MIN(rows, diagonals - first) * strips * (is_simd ? 1 : TWO_WAY_BLOCK), direct->high,
                   direct->low, direct->locals, direct->boxes, direct->unpaired_tiles, direct->paired,
                   direct->plan.paired_tile_count * TILE_SIZE, run.first, tile_count, first, bodies->is_spline));
    return TUMBLE_OK;
}

static tumble_status queue_collection(const direct_gravity *direct, const gravity_bodies *bodies, tile_buffer tiles,
                                      u32 rows, u32 components, double_buffer results) {
    const gravity_plan *plan = &direct->plan;
    u32 slots = plan->tile_count * TILE_SIZE;
    return launch_gravity_collect(direct->device, slots * components, direct->partial, direct->paired,
                                  order_in_use(direct), tiles, direct->spans, direct->frames, bodies->laws, results,
                                  components, slots, rows, plan->paired_tile_count * TILE_SIZE,
                                  2 * plan->shape.paired_rows);
}

tumble_status direct_queue_accelerations(const direct_gravity *direct, const gravity_bodies *bodies,
                                         vec3_buffer accelerations) {
    const gravity_plan *plan = &direct->plan;
    TRY(queue_packing(direct, bodies));
    for (u32 i = 0; i < plan->paired_run_count; i++)
        TRY(queue_two_way(direct, bodies, plan->paired_runs[i]));
    if (plan->has_unpaired_work)
        TRY(queue_one_way(direct, direct->unpaired_tiles, bodies->is_spline, false));
    u32 rows = plan->has_unpaired_work ? rows_of(&plan->shape, false) : 0;
    return queue_collection(direct, bodies, direct->unpaired_tiles, rows, 3, (double_buffer){accelerations.buffer});
}

tumble_status direct_queue_potentials(const direct_gravity *direct, const gravity_bodies *bodies,
                                      double_buffer potentials) {
    TRY(queue_packing(direct, bodies));
    TRY(queue_one_way(direct, direct->tiles, bodies->is_spline, true));
    return queue_collection(direct, bodies, direct->tiles, direct->plan.shape.shares, 1, potentials);
}
