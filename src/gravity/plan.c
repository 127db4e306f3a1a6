#include "gravity/plan.h"

#include "core/memory.h"
#include "device/segments.h"
#include "gravity/direct_twins.h"

#include <string.h>

// In this order a world's sources lie together, and so do its targets.
typedef enum role { ROLE_SOURCE, ROLE_BOTH, ROLE_TARGET, ROLES } role;

// Fitted to an H100 and to x86 cores. Changing one changes the order of sums, and so the last bits of results.
enum {
    CPU_SORTS_FROM = 2048, // sources
    GPU_SORTS_FROM = 12288,
    ONE_WAY_TWIN_FROM = 128, // gives each of its threads a few sources
    CPU_ITEMS = 64,          // enough items, counted in tiles, to fill the device
    GPU_ITEMS = 32768,
    ONE_WAY_BLOCKS = 256,
    CPU_MEETINGS = 2048,
    GPU_MEETINGS = 16384, // in one launch: fewer idle longer at its end, and more need more memory
};

gravity_shape gravity_choose_shape(const tumble_device_info *device, tumble_precision precision, u64 sources,
                                   u64 targets) {
    gravity_shape shape = {.sorts_from = device->is_gpu ? GPU_SORTS_FROM : CPU_SORTS_FROM};
    u64 source_tiles = DIVIDE_UP(sources, TILE_SIZE), target_tiles = MAX(DIVIDE_UP(targets, TILE_SIZE), 1);
    if (sources >= shape.sorts_from)
        shape.key_bits = sources <= 1 << 17 ? 8 : 13;
    u64 wanted = DIVIDE_UP(device->is_gpu ? GPU_ITEMS : CPU_ITEMS, target_tiles);
    shape.shares = (u32)MAX(MIN(wanted, source_tiles / 2), 1);
    bool has_twins = device->backend != TUMBLE_BACKEND_OPENCL && strcmp(device->kernels, "portable") != 0;
    if (has_twins && device->is_gpu && !shape.key_bits && sources >= ONE_WAY_TWIN_FROM)
        shape.block_shares = (u32)MAX(MIN(ONE_WAY_BLOCKS / target_tiles, source_tiles / 4), 1);
    if (has_twins && shape.key_bits) {
        u64 strips = DIVIDE_UP(source_tiles, STRIP_TILES(precision == TUMBLE_PRECISION_DOUBLE));
        u64 diagonals = strips / 2 + 1,
            launches = DIVIDE_UP(diagonals * strips, device->is_gpu ? GPU_MEETINGS : CPU_MEETINGS);
        shape.paired_rows = (u32)DIVIDE_UP(diagonals, launches);
    }
    return shape;
}

// Orders the bodies; `offsets` gets where each world's roles start. Massless ghosts do nothing, and go last.
static tumble_status order_by_role(const gravity_census *census, u32 *unsorted, u32 *offsets) {
    u32 *labels, idle = census->world_count * ROLES;
    TRY(ALLOCATE(labels, census->count, "planning gravity"));
    for (u32 i = 0; i < census->count; i++) {
        bool is_source = census->masses[i] > 0, is_target = i < census->target_count;
        role role = !is_target ? ROLE_SOURCE : is_source ? ROLE_BOTH : ROLE_TARGET;
        labels[i] = is_source || is_target ? census->worlds[i] * ROLES + role : idle;
    }
    segments_from_labels(labels, census->count, idle + 1, unsorted, offsets);
    free(labels);
    return TUMBLE_OK;
}

static void weigh_world(gravity_plan *plan, const double *masses, u32 world, const u32 *starts) {
    double largest = 0, least = INFINITY;
    for (u32 i = starts[ROLE_SOURCE]; i < starts[ROLE_TARGET]; i++) {
        largest = fmax(largest, masses[plan->unsorted[i]]);
        least = fmin(least, masses[plan->unsorted[i]]);
    }
    plan->mass_ratio = fmax(plan->mass_ratio, largest / least);
    plan->spans[world] = (world_span){starts[0], starts[ROLES] - starts[0], starts[ROLE_TARGET] - starts[0],
                                      largest > 0 ? -ilogb(largest) : 0};
}

static void add_world_tiles(gravity_plan *plan, u32 world, const u32 *starts) {
    u32 first_tiles[ROLES + 1] = {plan->tile_count};
    for (role role = 0; role < ROLES; role++)
        first_tiles[role + 1] = first_tiles[role] + DIVIDE_UP(starts[role + 1] - starts[role], TILE_SIZE);
    bool is_paired = plan->shape.paired_rows && starts[ROLE_TARGET] - starts[ROLE_BOTH] >= plan->shape.sorts_from;
    if (is_paired)
        plan->paired_runs[plan->paired_run_count++] = (tile_range){first_tiles[ROLE_BOTH], first_tiles[ROLE_TARGET]};

    for (role role = 0; role < ROLES; role++) {
        if (starts[role + 1] > starts[role])
            plan->segment_offsets[++plan->segment_count] = starts[role + 1];
        for (u32 first = starts[role]; first < starts[role + 1]; first += TILE_SIZE) {
            tile made = {.first = first,
                         .members = MIN(TILE_SIZE, starts[role + 1] - first),
                         .world = world,
                         .is_target = role != ROLE_SOURCE,
                         .source_first = first_tiles[ROLE_SOURCE],
                         .source_end = first_tiles[role == ROLE_SOURCE ? ROLE_SOURCE : ROLE_TARGET],
                         .paired_place = NOT_PAIRED};
            plan->tiles[plan->tile_count] = made;
            if (is_paired && role == ROLE_BOTH) {
                made.source_end = first_tiles[ROLE_BOTH];
                made.paired_place = plan->paired_tile_count++;
            }
            plan->has_unpaired_work |= made.source_end > made.source_first;
            plan->unpaired_tiles[plan->tile_count++] = made;
        }
    }
}

static tumble_status cut_into_tiles(const device *device, const gravity_census *census, const u32 *offsets,
                                    gravity_plan *plan) {
    u64 tile_count = 0, most_sources = 0, most_targets = 0;
    for (u32 world = 0; world < census->world_count; world++) {
        const u32 *starts = offsets + world * ROLES;
        most_sources = MAX(most_sources, starts[ROLE_TARGET] - starts[ROLE_SOURCE]);
        most_targets = MAX(most_targets, starts[ROLES] - starts[ROLE_BOTH]);
        for (role role = 0; role < ROLES; role++)
            tile_count += DIVIDE_UP(starts[role + 1] - starts[role], TILE_SIZE);
    }
    plan->shape = gravity_choose_shape(&device->info, device->precision, most_sources, most_targets);
    REQUIRE(tile_count * TILE_SIZE * MAX(plan->shape.shares, ONE_WAY_BLOCK / TILE_SIZE) <= UINT32_MAX,
            "%u bodies in %u worlds are too many for mutual gravity on one device", census->count, census->world_count);
    TRY(ALLOCATE(plan->tiles, tile_count, "planning gravity"));
    TRY(ALLOCATE(plan->unpaired_tiles, tile_count, "planning gravity"));
    for (u32 world = 0; world < census->world_count; world++) {
        weigh_world(plan, census->masses, world, offsets + world * ROLES);
        add_world_tiles(plan, world, offsets + world * ROLES);
    }
    return TUMBLE_OK;
}

tumble_status gravity_make_plan(const device *device, const gravity_census *census, gravity_plan *plan) {
    *plan = (gravity_plan){.world_count = census->world_count};
    size_t label_count = (size_t)census->world_count * ROLES + 1;
    TRY(ALLOCATE(plan->unsorted, census->count, "planning gravity"));
    TRY(ALLOCATE(plan->segment_offsets, label_count, "planning gravity"));
    TRY(ALLOCATE(plan->spans, census->world_count, "planning gravity"));
    TRY(ALLOCATE(plan->paired_runs, census->world_count, "planning gravity"));
    u32 *offsets;
    TRY(ALLOCATE(offsets, label_count + 1, "planning gravity"));
    tumble_status status = order_by_role(census, plan->unsorted, offsets);
    if (!status)
        status = cut_into_tiles(device, census, offsets, plan);
    free(offsets);
    return status;
}

void gravity_release_plan(gravity_plan *plan) {
    free(plan->unsorted);
    free(plan->segment_offsets);
    free(plan->spans);
    free(plan->tiles);
    free(plan->unpaired_tiles);
    free(plan->paired_runs);
    *plan = (gravity_plan){0};
}
