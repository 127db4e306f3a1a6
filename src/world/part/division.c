// Choosing the cells and each rank's stretch of them. Every rank works this out alike, from the same samples.
#include "core/compare.h"
#include "core/memory.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

#include <float.h>

static const char *const WHAT = "dividing the world";

enum { SAMPLES_A_RANK = 2048, MOST_CELLS = 1 << 20 };

// Over the largest diameter. It must be more than half of the thickest skin. More makes more ghosts, and less chooses
// them more often.
static const double ALLOWANCE = 0.35;

// A shorter time says little of a rank's speed.
static const double LEAST_SECONDS = 0.05;

typedef struct effort {
    double members, seconds, rating;
} effort;

static void share_by(part *part, const effort *efforts, bool by_time) {
    u32 ranks = part->team->ranks;
    double total = 0;
    for (u32 rank = 0; rank < ranks; rank++)
        total += by_time ? efforts[rank].members / efforts[rank].seconds : efforts[rank].rating;
    for (u32 rank = 0; rank < ranks; rank++)
        part->shares[rank] = by_time ? (part->shares[rank] + efforts[rank].members / efforts[rank].seconds / total) / 2
                                     : efforts[rank].rating / total;
}

tumble_status part_weigh_ranks(part *part, const tumble_world *world) {
    const tumble_device_info *info = &world->device->info;
    const effort own = {world->particles.owned, part->busy_seconds,
                        (double)MAX(info->compute_units, 1) * (info->is_gpu ? MAX(info->clock_mhz, 1) : 1)};
    effort *efforts;
    TRY(ALLOCATE(efforts, part->team->ranks, WHAT));
    tumble_status status = team_gather(part->team, TOPIC_DIVISION, &own, sizeof own, efforts);
    bool is_measured = !part->is_pinned;
    for (u32 rank = 0; rank < part->team->ranks; rank++)
        is_measured &= efforts[rank].seconds >= LEAST_SECONDS && efforts[rank].members >= SAMPLES_A_RANK;
    if (!status && (is_measured || part->shares[0] == 0))
        share_by(part, efforts, is_measured);
    part->busy_seconds = is_measured ? 0 : part->busy_seconds;
    free(efforts);
    return status;
}

double part_reach(const tumble_world *world) {
    double radius = world->granular.extremes.largest_radius;
    return world->granular.has_grains
               ? radius + world->granular.solver.host_settings.margin.wide + 2.001 * ALLOWANCE * 2 * radius
               : 0;
}

static division lay_out(const tumble_world *world, const vec3 *samples, size_t count, u32 ranks) {
    const tumble_domain_def *domain = &world->granular.domain;
    double radius = world->granular.extremes.largest_radius, low[3], widths[3], per_length[3];
    division grid = {.allowance = ALLOWANCE * 2 * radius, .reach = part_reach(world), .ranks = ranks};
    for (int axis = 0; axis < 3; axis++) {
        double least = INFINITY, most = -INFINITY;
        for (size_t i = 0; i < count; i++)
            least = fmin(least, vec3_component(samples[i], axis)), most = fmax(most, vec3_component(samples[i], axis));
        if ((grid.wraps[axis] = domain->periodic[axis]))
            least = domain->min[axis], most = domain->max[axis];
        low[axis] = least <= most ? least : 0, widths[axis] = fmin(fmax(most - least, 0), DBL_MAX);
    }
    double cell = fmax(2.001 * (radius + grid.reach), vec3_reach(vec3_load(widths)) / MOST_CELLS);
    for (int axis = 0; axis < 3; axis++) {
        grid.cells[axis] = cell > 0 ? (u32)fmin(fmax(floor(widths[axis] / cell), 1), MOST_CELLS) : 1;
        per_length[axis] = grid.cells[axis] > 1 ? grid.cells[axis] / widths[axis] : 0;
        grid.bits = MAX(grid.bits, MAX(bits_for(grid.cells[axis]), 1));
    }
    grid.origin = vec3_load(low), grid.per_length = vec3_load(per_length);
    return grid;
}

static tumble_status cut(part *part, const vec3 *samples, size_t count) {
    u64 *keys;
    TRY(ALLOCATE(keys, count, WHAT));
    for (size_t i = 0; i < count; i++)
        keys[i] = key_of_place(&part->division, samples[i]);
    qsort(keys, count, sizeof *keys, compare_u64);
    double before = 0;
    for (u32 rank = 0; rank < part->team->ranks; rank++) {
        size_t place = (size_t)((before += part->shares[rank]) * (double)count);
        part->cuts[rank] = place < count ? keys[place] : UINT64_MAX;
    }
    free(keys);
    return TUMBLE_OK;
}

typedef struct survey {
    traffic traffic;
    vec3 *samples;
} survey;

static tumble_status take_samples(tumble_world *world, tumble_world *from, courier *leaving, survey *survey) {
    part *part = world->part;
    double whole = from ? from->particles.owned : 0;
    TRY(team_reduce(part->team, &whole, 1, 1));
    u32 stride = (u32)fmax(whole / SAMPLES_A_RANK / part->team->ranks, 1),
        count = from ? from->particles.owned / stride : 0;
    if (from) {
        TRY(MAKE_ROOM(from->device, leaving->samples, count, WHAT));
        TRY(granular_queue_positions(from));
        TRY(launch_part_sample(from->device, count, from->particles.position, stride, leaving->samples));
    }
    TRY(traffic_plan_for_all(part->team, count, &survey->traffic));
    size_t total = survey->traffic.received;
    TRY(ALLOCATE(survey->samples, total, WHAT));
    TRY(MAKE_ROOM(world->device, part->arriving.samples, total, WHAT));
    TRY(team_trade(part->team, TOPIC_DIVISION, &survey->traffic, sizeof(vec3), leaving->samples.buffer,
                   part->arriving.samples.buffer, 0));
    return buffer_read(part->arriving.samples.buffer, 0, total, survey->samples);
}

tumble_status part_divide(tumble_world *world, tumble_world *from, courier *leaving) {
    part *part = world->part;
    survey survey = {0};
    tumble_status status = take_samples(world, from, leaving, &survey);
    if (!status) {
        part->division = lay_out(world, survey.samples, survey.traffic.received, part->team->ranks);
        status = cut(part, survey.samples, survey.traffic.received);
    }
    traffic_release(&survey.traffic);
    free(survey.samples);
    return status;
}
