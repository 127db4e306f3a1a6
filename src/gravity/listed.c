#include "gravity/listed.h"

#include "gravity/listed.kernels.h"

enum {
    LEAST_SHARE = 128, // sources
    MOST_CPU_SHARES = 16,
    MOST_GPU_SHARES = 512,
    MOST_PARTIAL_SUMS = 1 << 19,
};

static u32 shares_for(const tumble_device_info *device, u32 sources) {
    return MAX(MIN(sources / LEAST_SHARE, device->is_gpu ? MOST_GPU_SHARES : MOST_CPU_SHARES), 1);
}

u64 listed_bytes(const tumble_device_info *device, u32 most_sources, u64 targets) {
    return MIN(shares_for(device, most_sources) * targets, MOST_PARTIAL_SUMS) * sizeof(vec3);
}

tumble_status listed_prepare(listed_gravity *listed, const gravity_roster *roster, u32 most_targets, buffer *idle) {
    listed->shares = shares_for(&roster->device->info, roster->most_sources);
    listed->targets_per_launch = MIN(MOST_PARTIAL_SUMS / listed->shares, MAX(most_targets, 1));
    size_t sums = (size_t)listed->shares * listed->targets_per_launch;
    bool borrows = idle && idle->capacity * idle->element_bytes >= sums * sizeof(vec3);
    TRY(RESERVE(roster->device, listed->own_partial, borrows ? 0 : sums, "mutual gravity"));
    listed->partial.buffer = borrows ? idle : listed->own_partial.buffer;
    return TUMBLE_OK;
}

tumble_status listed_queue(const listed_gravity *listed, const gravity_roster *roster, const gravity_bodies *bodies,
                           gravity_results results) {
    device *device = roster->device;
    bool is_simd = device_runs(device, &gravity_sum_listed_simd_kernel), has_wanted = bodies->wanted.buffer;
    u32 total = has_wanted ? bodies->wanted_count : roster->target_count;
    for (u32 first = 0; first < total; first += listed->targets_per_launch) {
        u32 count = MIN(listed->targets_per_launch, total - first);
        u32 groups = DIVIDE_UP(count, is_simd ? LISTED_SIMD_GROUP : LISTED_PORTABLE_GROUP);
        TRY((is_simd ? launch_gravity_sum_listed_simd : launch_gravity_sum_listed)(
            device, groups * listed->shares, bodies->positions, bodies->softenings, bodies->laws, bodies->masses,
            bodies->worlds, roster->rows, roster->has_rows, roster->spans, roster->frames, bodies->images,
            bodies->image_count, bodies->wanted, has_wanted, first, count, listed->shares, bodies->is_spline,
            results.are_potentials, listed->partial));
        TRY(launch_gravity_collect_listed(device, count, listed->partial, listed->shares, bodies->wanted, has_wanted,
                                          first, count, bodies->worlds, roster->spans, roster->frames, bodies->laws,
                                          results.are_potentials, results.are_by_row, results.values));
    }
    return TUMBLE_OK;
}
