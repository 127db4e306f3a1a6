// Rebuilding lists: history goes to the ledger, spheres are sorted now and then, and the new lists take it back.
#include "core/memory.h"
#include "device/gather.h"
#include "grains/ledger.kernels.h"
#include "grains/lists.kernels.h"
#include "grains/members.kernels.h"
#include "grains/solver.h"
#include "grains/wall_list.kernels.h"

enum { FIRST_WIDTH = 8, FIRST_NEAR_WALLS = 1024 };
static const char *const WHAT = "the grains' neighbour lists";

static u32 room_of(const buffer *buffer, u32 words) {
    return words ? (u32)MIN(buffer->capacity / words, UINT32_MAX) : UINT32_MAX;
}

static u32 stride_on_device(const grain_solver *solver) {
    return padded_words(solver->host_settings.history_words, solver->device->info.backend != TUMBLE_BACKEND_CPU);
}

static u32 slab_words_in_all(const grain_settings *settings) {
    return 3 * SLABS * slab_words(settings->collider_count);
}

static tumble_status queue_ledger(void *context) {
    grain_solver *held = context;
    if (!held->ledger_words)
        return TUMBLE_OK;
    u32 room = MIN(room_of(held->ledger_keys.buffer, 1), room_of(held->ledger_springs.buffer, held->ledger_words));
    TRY(launch_grains_count_contacts(held->device, held->count + 1 EACH(FROM_HELD, LISTS), held->starts));
    TRY(device_scan(held->device, &held->scan, held->starts, held->count + 1));
    bool is_wide = held->device->info.is_gpu && held->ledger_words >= ROLLING_WORDS;
    u32 lane_bits = is_wide && held->count < 1U << 28 ? 3 : 0;
    return launch_grains_write_ledger(held->device, held->count << lane_bits EACH(FROM_HELD, LISTS, LEDGER_PARAMETERS),
                                      held->starts, held->identities, held->history, held->status, room, lane_bits);
}

static tumble_status queue_lists(void *context) {
    grain_solver *held = context;
    device *device = held->device;
    const grain_settings *settings = &held->host_settings;
    TRY(buffer_zero(held->bucket_starts.buffer, 0, settings->bucket_count + 1));
    TRY(launch_grains_count_buckets(device, held->count HELD_SPHERES, held->bucket_starts, held->starts));
    TRY(device_scan(device, &held->scan, held->bucket_starts, settings->bucket_count + 1));
    TRY(launch_grains_fill_buckets(device, held->count HELD_SPHERES, held->bucket_starts, held->starts, held->filed));
    bool is_simd = device_runs(device, &grains_list_neighbours_simd_kernel);
    TRY((is_simd ? launch_grains_list_neighbours_simd
                 : launch_grains_list_neighbours)(device, held->count HELD_SPHERES EACH(FROM_HELD, LEDGER_PARAMETERS),
                                                  held->bucket_starts, held->filed, held->has_new_members));
    if (held->ghost_count) {
        TRY(buffer_zero(held->late_spans.buffer, 0, DIVIDE_UP(held->count, SPAN)));
        TRY(buffer_zero(held->listed_ghosts.buffer, 0, held->ghost_count));
        TRY(launch_grains_mark_ghosts(device, held->count, held->settings, held->anchors, held->lists,
                                      grains_own_count(held), held->listed_ghosts, held->late_spans));
    }
    if (!settings->collider_count)
        return TUMBLE_OK;
    u32 entry_room =
        MIN(room_of(held->wall_entries.buffer, 1), room_of(held->wall_history.buffer, stride_on_device(held)));
    TRY(launch_grains_anchor_colliders(device, settings->collider_count, held->colliders));
    TRY(launch_grains_fill_slabs(device, slab_words_in_all(settings), held->settings, held->colliders, held->slabs));
    return launch_grains_list_walls(
        device, grains_own_count(held), held->settings, held->status, held->exact, held->places, held->velocities,
        held->identities, held->anchors EACH(FROM_HELD, WALL_PARAMETERS, LEDGER_PARAMETERS), held->nodes, held->slabs,
        held->world_words, held->wall_slots, held->first_side, room_of(held->near_walls.buffer, 1), entry_room);
}

static tumble_status queue_rebuild(void *solver) {
    TRY(queue_ledger(solver));
    return queue_lists(solver);
}

static tumble_status reserve_ledger(grain_solver *solver, size_t entries) {
    TRY(MAKE_ROOM(solver->device, solver->ledger_keys, entries, WHAT));
    return MAKE_ROOM(solver->device, solver->ledger_springs, entries * solver->ledger_words, WHAT);
}

tumble_status grains_reserve_grid(grain_solver *solver) {
    device *device = solver->device;
    u32 buckets = solver->host_settings.bucket_count;
    TRY(MAKE_ROOM(device, solver->bucket_starts, buckets + 2, WHAT));
    TRY(MAKE_ROOM(device, solver->starts, solver->count + 1, WHAT));
    TRY(MAKE_ROOM(device, solver->filed, solver->count, WHAT));
    return scan_reserve(device, &solver->scan, buckets + 1);
}

static tumble_status reserve_lists(grain_solver *solver, size_t near_walls, size_t wall_entries) {
    device *device = solver->device;
    const grain_settings *settings = &solver->host_settings;
    size_t count = DIVIDE_UP(solver->count, BUNDLE) * BUNDLE, slots = count * settings->list_width;
    TRY(MAKE_ROOM(device, solver->lists, slots, WHAT));
    TRY(MAKE_ROOM(device, solver->history, slots * stride_on_device(solver) + 1, WHAT)); // SIMD reads four at a time
    TRY(MAKE_ROOM(device, solver->listed_ghosts, solver->ghost_count + 1, WHAT));
    TRY(MAKE_ROOM(device, solver->late_spans, DIVIDE_UP(count, SPAN), WHAT));
    TRY(grains_reserve_grid(solver));
    if (!settings->collider_count)
        return TUMBLE_OK;
    TRY(MAKE_ROOM(device, solver->slabs, slab_words_in_all(settings), WHAT));
    TRY(MAKE_ROOM(device, solver->wall_slots, count, WHAT));
    TRY(MAKE_ROOM(device, solver->near_walls, near_walls, WHAT));
    TRY(MAKE_ROOM(device, solver->wall_entries, wall_entries, WHAT));
    return MAKE_ROOM(device, solver->wall_history, solver->wall_entries.buffer->capacity * stride_on_device(solver),
                     WHAT);
}

// The ledger takes the words that the lists now hold.
static tumble_status open_ledger(grain_solver *solver) {
    if (solver->ledger_words != solver->host_settings.history_words)
        device_forget_replays(solver->device);
    solver->ledger_words = solver->host_settings.history_words;
    return reserve_ledger(solver, solver->ledger_keys.buffer ? solver->ledger_keys.buffer->capacity : 0);
}

// Gives the status that a halt left, and clears its complaints on the device.
static tumble_status take_status(grain_solver *solver, grain_status *status) {
    TRY(grains_read_status(solver, status));
    grain_status cleared = *status;
    cleared.longest_list = cleared.ledger_length = cleared.coincident_row = 0;
    return buffer_write(solver->status.buffer, 0, 1, &cleared);
}

static size_t with_slack(u32 needed) {
    return (size_t)needed + needed / 16;
}

tumble_status grains_drop_lists(grain_solver *solver) {
    if (solver->lists_state == LISTS_NONE)
        return TUMBLE_OK;
    TRY(open_ledger(solver));
    if (!solver->ledger_words)
        TRY(buffer_zero(solver->runs.buffer, 0, solver->count));
    for (;;) {
        outcome outcome;
        grain_status status;
        TRY(device_repeat(solver->device, NULL, (stage){queue_ledger, solver}, 1, &outcome));
        if (!outcome.reason)
            break;
        TRY(take_status(solver, &status));
        TRY(reserve_ledger(solver, with_slack(status.ledger_length)));
    }
    solver->lists_state = LISTS_NONE;
    return TUMBLE_OK;
}

tumble_status grains_reserve_sort(grain_solver *solver) {
    TRY(MAKE_ROOM(solver->device, solver->keys, solver->count, "sorting grains"));
    TRY(MAKE_ROOM(solver->device, solver->filed, solver->count, "sorting grains"));
    _Static_assert(sizeof(exact_state) >= 4 * sizeof(double), "it is the widest of what is sorted");
    TRY(gather_reserve(solver->device, solver->count * sizeof(exact_state), &solver->history));
    return sort_reserve(solver->device, &solver->sort, solver->count);
}

tumble_status grains_sort_by_keys(grain_solver *held, u32 key_bits) {
    u32 count = grains_own_count(held);
    TRY(device_sort(held->device, &held->sort, held->keys, held->filed, count, key_bits));
    buffer *single[] = {held->exact.buffer, held->identities.buffer, held->runs.buffer};
    buffer *sided[] = {held->places.buffer, held->velocities.buffer, held->spins.buffer};
    for (size_t i = 0; i < COUNT_OF(single); i++) {
        TRY(device_gather(single[i], 0, held->filed, count, &held->history));
        TRY(device_gather(sided[i], grains_now(held), held->filed, count, &held->history));
    }
    return TUMBLE_OK;
}

tumble_status grains_sort(grain_solver *held) {
    u32 level_bits = bits_for(held->host_settings.level_count);
    u32 key_bits = SORT_CELL_BITS + level_bits + bits_for(held->world_count);
    TRY(grains_reserve_sort(held));
    TRY(launch_grains_sort_keys(held->device, grains_own_count(held) HELD_SPHERES, held->keys, held->filed, level_bits,
                                (u64)1 << key_bits));
    held->skin.travel = held->skin.rebuilds = 0;
    held->lies_by_bucket = false;
    return grains_sort_by_keys(held, key_bits + 1);
}

double grains_diameter(const grain_solver *solver) {
    for (u32 level = 0; level < solver->host_settings.level_count; level++)
        if (solver->host_settings.levels[level].radius > 0)
            return 2 * solver->host_settings.levels[level].radius;
    return 1;
}

double grains_choose_skin(grain_solver *solver) {
    const grain_settings *settings = &solver->host_settings;
    double skin = skin_choose(&solver->skin) * grains_diameter(solver);
    if (!is_sheared(settings) || !settings->level_count)
        return skin;
    // A pair is listed by its nearest sliding image, so no other may come within reach before the next lists.
    double reach = 2 * settings->levels[settings->level_count - 1].radius + settings->margin.wide;
    double across = slides_along_y(settings) ? settings->period.x : settings->period.y;
    return fmin(skin, fmax(across / 2 - reach, 0) / 1.002);
}

tumble_status grains_lay_out_grid(grain_solver *solver, double skin) {
    grain_settings *settings = &solver->host_settings;
    double period[3];
    solver->has_new_settings |=
        skin / 2 != settings->leeway.wide || solver->lists_state == LISTS_NONE || is_sheared(settings);
    settings->leeway = either_of(skin / 2);
    settings->listed_time = time_after(settings, 0);
    settings->list_width = MAX(settings->list_width, FIRST_WIDTH);
    settings->bucket_count = 1U << MIN(bits_for(MAX(solver->count + solver->count / 2, 256)), 31);
    vec3_store(period, settings->period);
    for (u32 level = 0; level < settings->level_count; level++) {
        grid_level *grid = &settings->levels[level];
        double least = 1.001 * (2 * grid->radius + settings->margin.wide + skin), inverse[3];
        for (int axis = 0; axis < 3; axis++) {
            grid->cells[axis] = period[axis] > 0 ? (u32)fmin(fmax(floor(period[axis] / least), 1), 0x1p30) : 0;
            inverse[axis] = period[axis] > 0 ? grid->cells[axis] / period[axis] : 1 / least;
        }
        grid->inverse_cell = vec3_load(inverse);
    }
    return grains_send_settings(solver);
}

// After an overflow while lists were built or, before that, while the ledger was written.
static tumble_status recover(grain_solver *solver) {
    grain_status status;
    TRY(take_status(solver, &status));
    if (status.ledger_length)
        return reserve_ledger(solver, with_slack(status.ledger_length));
    solver->lists_state = LISTS_NONE;
    solver->has_coincidence = status.coincident_row > 0;
    solver->coincident_row = status.coincident_row - 1;
    REQUIRE(!solver->has_coincidence, "two grains are at the same point");
    REQUIRE(status.longest_list <= LONGEST_LIST,
            "a grain has %u neighbours, and the limit is %d: the grains lie within each other", status.longest_list,
            LONGEST_LIST);
    if (status.longest_list) {
        solver->host_settings.list_width = (u32)MIN(with_slack(status.longest_list), WIDEST_LIST);
        solver->has_new_settings = true;
    }
    TRY(reserve_lists(solver, 2 * with_slack(status.near_wall_count), 2 * with_slack(status.wall_entry_count)));
    return grains_send_settings(solver);
}

static tumble_status prepare_new_lists(grain_solver *solver) {
    if (!solver->is_sorted)
        TRY(grains_sort(solver));
    solver->is_sorted = false;
    if (solver->has_clumps)
        TRY(launch_grains_index_members(solver->device, solver->count, solver->identities, solver->spins,
                                        solver->member_starts, solver->member_places, grains_now(solver)));
    return reserve_lists(solver, FIRST_NEAR_WALLS, FIRST_NEAR_WALLS);
}

tumble_status grains_refresh_lists(grain_solver *solver) {
    if (solver->lists_state == LISTS_GOOD || solver->count == 0)
        return TUMBLE_OK;
    if (skin_wants_sort(&solver->skin))
        TRY(grains_drop_lists(solver));
    TRY(grains_lay_out_grid(solver, solver->keeps_lists ? solver->given_skin : grains_choose_skin(solver)));
    TRY(solver->lists_state == LISTS_NONE ? prepare_new_lists(solver) : open_ledger(solver));
    for (;;) {
        outcome outcome;
        if (solver->lists_state == LISTS_NONE)
            TRY(device_repeat(solver->device, NULL, (stage){queue_lists, solver}, 1, &outcome));
        else
            TRY(device_repeat(solver->device, &solver->rebuilds[solver->first_side], (stage){queue_rebuild, solver}, 1,
                              &outcome));
        if (!outcome.reason)
            break;
        TRY(recover(solver));
    }
    solver->lists_state = LISTS_GOOD, solver->lists_built++;
    solver->has_new_members = false;
    return TUMBLE_OK;
}
