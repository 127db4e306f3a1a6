// Simple cubic lattices.
#include "core/memory.h"
#include "scene/fill/pile.h"

// A shape that is a whole number of grains wide holds that number, whichever way its size was rounded.
static const double slack = 1e-9;

enum { SITES_A_TURN = 1024 }; // that each rank of a team tries

typedef struct site {
    vec3 position;
    double height;
    size_t order;
} site;

// The sites under the lid along one of the shape's axes.
typedef struct site_row {
    double start, spacing, count;
} site_row;

// The lattice is centred in the shape, and is stretched to fit a period.
static site_row lay_out_row(const region *space, int axis, double diameter) {
    double low = vec3_component(space->whole.low, axis), width = vec3_component(space->whole.high, axis) - low;
    double count = floor(width / diameter + slack), stretched = width / fmax(count, 1);
    double spacing = space->is_seamless[axis] ? stretched : fmin(stretched, diameter * (1 + slack));
    double start = low + (width - spacing * (count - 1)) / 2;
    double first = fmax(ceil((vec3_component(space->box.low, axis) - start) / spacing), 0);
    double end = fmin(floor((vec3_component(space->box.high, axis) - start) / spacing) + 1, count);
    return (site_row){start + first * spacing, spacing, fmax(end - first, 0)};
}

// Where a tilted lattice meets its own image, the sites do not match.
static bool crosses_seam(const region *space, vec3 point, double radius) {
    for (int axis = 0; axis < 3; axis++) {
        double length = space->space.length[axis], from_low = vec3_component(point, axis) - space->space.low[axis];
        if (isfinite(length) && (from_low < radius || from_low > length - radius))
            return true;
    }
    return false;
}

static bool is_clear(const region *space, vec3 point, double radius) {
    if (crosses_seam(space, point, radius))
        return false;
    touch found = touch_start(radius, radius);
    touch_vessel(&found, space, point, false);
    if (found.count == 0) {
        touch_walls(&found, space, point, false);
        touch_balls(&found, &space->obstacles, point);
    }
    return found.count == 0;
}

static size_t next_to_try(const team *team, size_t site) {
    return site + 1 + ((site + 1) % SITES_A_TURN ? 0 : (size_t)(team_ranks(team) - 1) * SITES_A_TURN);
}

static tumble_status find_sites(const pile *heap, double radius, site **sites, size_t *count, headcount *found) {
    const region *space = &heap->space;
    site_row x = lay_out_row(space, 0, 2 * radius), y = lay_out_row(space, 1, 2 * radius);
    site_row z = lay_out_row(space, 2, 2 * radius);
    double total = x.count * y.count * z.count;
    REQUIRE(total < UINT32_MAX, "the fill's lattice would have %.3g sites, which is too many; are the units alike?",
            total);
    size_t capacity = *count;
    *count = 0;
    for (size_t i = (size_t)team_rank(heap->team) * SITES_A_TURN; i < (size_t)total; i = next_to_try(heap->team, i)) {
        size_t row = i / (size_t)x.count, layer = row / (size_t)y.count;
        vec3 local = {x.start + x.spacing * (double)(i % (size_t)x.count),
                      y.start + y.spacing * (double)(row % (size_t)y.count), z.start + z.spacing * (double)layer};
        vec3 point = region_from_local(space, local);
        if (!is_clear(space, point, radius * (1 - 4 * slack)))
            continue;
        TRY(GROW(*sites, capacity, *count + 1, "a fill's lattice"));
        (*sites)[(*count)++] = (site){point, region_height(space, point), i};
    }
    return team_count(heap->team, *count, found);
}

static int lower_first(const void *one, const void *other) {
    const site *a = one, *b = other;
    if (a->height != b->height)
        return a->height < b->height ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// Each rank gets a stretch of them, and `first` the place at which it starts.
static tumble_status keep_lowest(team *team, size_t wanted, site **sites, size_t *count, u64 *first) {
    headcount kept;
    if (*count > 0)
        qsort(*sites, *count, sizeof **sites, lower_first);
    TRY(team_sort(team, (void *)sites, count, sizeof **sites, lower_first));
    TRY(team_count(team, *count, &kept));
    *count = MIN(*count, wanted - MIN(wanted, kept.before));
    if (kept.total > wanted) {
        TRY(team_sort(team, (void *)sites, count, sizeof **sites, lower_first));
        TRY(team_count(team, *count, &kept));
    }
    *first = kept.before;
    return TUMBLE_OK;
}

// A lid keeps a few grains in a large shape cheap. It rises until there are sites enough under it.
static tumble_status stack(pile *heap, size_t wanted, site **sites) {
    region *space = &heap->space;
    double radius = heap->spread.largest * heap->form.reach;
    TRY(survey_lower_lid(space, radius, 1.5 * (double)wanted * pow(2 * radius, 3), 4 * radius, &heap->room));
    size_t count = 0;
    headcount found;
    TRY(find_sites(heap, radius, sites, &count, &found));
    while (found.total < wanted && isfinite(space->lid)) {
        region_set_lid(space, space->lid + fmax(space->lid - heap->room.bottom, 2 * radius));
        TRY(find_sites(heap, radius, sites, &count, &found));
    }
    u64 first;
    TRY(keep_lowest(heap->team, wanted, sites, &count, &first));
    for (u64 i = 0; i < first && heap->form.is_clump; i++)
        (void)pile_random_orientation(heap);
    heap->count = count;
    TRY(ALLOCATE(heap->grains, heap->count, "a fill's grains"));
    for (u32 i = 0; i < heap->count; i++)
        heap->grains[i] = (grain){.position = (*sites)[i].position,
                                  .radius = sizes_radius(&heap->spread, first + i),
                                  .place = i,
                                  .orientation = pile_random_orientation(heap)};
    return TUMBLE_OK;
}

tumble_status pile_stack(pile *heap, size_t count) {
    site *sites = NULL;
    tumble_status status = stack(heap, count, &sites);
    free(sites);
    return status;
}
