// Choosing the cells and each rank's stretch of them. Every rank works this out alike, from the same samples.
#include "core/compare.h"
#include "core/memory.h"
#include "space/shear.h"
#include "world/part/part.h"
#include "world/part/part.kernels.h"
#include "world/world.h"

#include <float.h>

static const char *const WHAT = "dividing the world";

enum { SAMPLES_A_RANK = 256, LEAST_TIMED_MEMBERS = 2048, MOST_CELLS = 1 << 20 };

// Over the largest diameter. It must be more than half of the thickest skin. More makes more ghosts, and less chooses
// them more often.
static const double ALLOWANCE = 0.6;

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
        is_measured &= efforts[rank].seconds >= LEAST_SECONDS && efforts[rank].members >= LEAST_TIMED_MEMBERS;
    if (!status && (is_measured || part->shares[0] == 0))
        share_by(part, efforts, is_measured);
    part->busy_seconds = is_measured ? 0 : part->busy_seconds;
    free(efforts);
    return status;
}

static double allowance_of(const tumble_world *world) {
    return ALLOWANCE * 2 * world->granular.extremes.largest_radius;
}

double part_reach(const tumble_world *world) {
    const granular *grains = &world->granular;
    return grains->has_grains ? grains->extremes.largest_diameter / 2 + grains->solver.host_settings.margin.wide +
                                    2.001 * allowance_of(world)
                              : 0;
}

// Across sliding faces, what is near a place changes with time, so the axis that they slide along is not divided.
static bool slides_along(const granular *grains, int axis) {
    return grains->has_grains && (domain_slide_speed(&grains->domain) != 0 || grains->shear_start != 0) &&
           axis == domain_slide_axis(&grains->domain);
}

static division lay_out(const tumble_world *world, const vec3 *samples, size_t count, u32 ranks) {
    const tumble_domain_def *domain = &world->granular.domain;
    double radius = world->granular.extremes.largest_diameter / 2, low[3], widths[3], per_length[3];
    division grid = {
        .allowance = allowance_of(world), .reach = part_reach(world), .clump_reach = radius, .ranks = ranks};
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
        grid.cells[axis] = cell > 0 && !slides_along(&world->granular, axis)
                               ? (u32)fmin(fmax(floor(widths[axis] / cell), 1), MOST_CELLS)
                               : 1;
        per_length[axis] = grid.cells[axis] > 1 ? grid.cells[axis] / widths[axis] : 0;
        grid.stretches[axis] = (u32)(((u64)1 << (STRETCH_BITS + bits_for(grid.cells[axis]))) / grid.cells[axis]);
        grid.bits = MAX(grid.bits, MAX(bits_for(grid.cells[axis]), 1));
    }
    grid.origin = vec3_load(low), grid.per_length = vec3_load(per_length);
    return grid;
}

static void cut(part *part, u64 *keys, size_t count) {
    qsort(keys, count, sizeof *keys, compare_u64);
    double before = 0;
    for (u32 rank = 0; rank < part->team->ranks; rank++) {
        size_t place = (size_t)((before += part->shares[rank]) * (double)count);
        part->cuts[rank] = place < count ? keys[place] : UINT64_MAX;
    }
}

// One member in `stride` is sampled, first for its place and then for its key.
typedef struct survey {
    tumble_world *world;
    courier *courier;
    u32 stride, count;
    traffic traffic;
    void *samples; // of all ranks
} survey;

static tumble_status share_samples(survey *self, size_t element_bytes) {
    courier *own = self->courier;
    size_t words = self->traffic.received * element_bytes / sizeof(u32);
    TRY(MAKE_ROOM(self->world->device, own->words, words, WHAT));
    TRY(team_trade(self->world->part->team, TOPIC_DIVISION, &self->traffic, element_bytes, own->samples.buffer,
                   own->words.buffer, 0));
    return buffer_read(own->words.buffer, 0, words, self->samples);
}

static tumble_status sample_places(survey *self) {
    tumble_world *world = self->world;
    team *team = world->part->team;
    double whole = world->particles.owned;
    TRY(team_reduce(team, &whole, 1, 1));
    self->stride = (u32)fmax(whole / SAMPLES_A_RANK / team->ranks, 1);
    self->count = world->particles.owned / self->stride;
    TRY(MAKE_ROOM(world->device, self->courier->samples, self->count, WHAT));
    TRY(granular_queue_positions(world));
    TRY(launch_part_sample(world->device, self->count, world->particles.position, self->stride,
                           self->courier->samples));
    TRY(traffic_plan_for_all(team, self->count, &self->traffic));
    if (!(self->samples = memory_allocate(self->traffic.received, sizeof(vec3), WHAT)))
        return TUMBLE_NO_MEMORY;
    return share_samples(self, sizeof(vec3));
}

// Evenly from its sorted keys, which gives far more even shares than as many drawn at random.
static tumble_status sample_keys(survey *self) {
    const division *grid = &self->world->part->division;
    const particles *table = &self->world->particles;
    device *device = self->world->device;
    courier *own = self->courier;
    TRY(UPLOAD(device, own->division, grid, 1, WHAT));
    TRY(sorter_reserve(device, &own->sorter, table->owned));
    TRY(launch_part_key_rows(device, table->owned, own->division, table->position, own->sorter.keys));
    TRY(device_sort(device, &own->sorter.space, own->sorter.keys, own->sorter.values, table->owned, 3 * grid->bits));
    TRY(launch_part_sample_keys(device, self->count, own->sorter.keys, self->stride,
                                (u64_buffer){own->samples.buffer}));
    return share_samples(self, sizeof(u64));
}

static tumble_status divide(survey *self) {
    part *part = self->world->part;
    TRY(sample_places(self));
    part->division = lay_out(self->world, self->samples, self->traffic.received, part->team->ranks);
    TRY(sample_keys(self));
    cut(part, self->samples, self->traffic.received);
    return TUMBLE_OK;
}

tumble_status part_divide(tumble_world *world) {
    survey survey = {world, &world->part->courier, .count = 0};
    tumble_status status = divide(&survey);
    traffic_release(&survey.traffic);
    free(survey.samples);
    return status;
}
