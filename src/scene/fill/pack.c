// Random and dense packings: scatter the grains, largest first, push them apart, and make room if they jam.
#include "core/memory.h"
#include "scene/fill/pile.h"

enum { STAGE_STEPS = 20, MOST_STEPS = 3000 };

// Grains within this factor of each other in radius are scattered together.
static const double stage_ratio = 3;

// A grain that overlaps by this many radii after a stall is trapped, not just squeezed.
static const float trapped_overlap = 0.15F;

typedef struct ranked {
    double radius;
    u32 place;
} ranked;

static int larger_first(const void *one, const void *other) {
    const ranked *a = one, *b = other;
    if (a->radius != b->radius)
        return a->radius > b->radius ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

// In this order each size takes a run of the even sequence of points, so solid volume is spread evenly too.
static tumble_status make_grains(pile *heap, size_t count) {
    ranked *order;
    TRY(ALLOCATE(heap->grains, count, "a fill's grains"));
    TRY(ALLOCATE(order, count, "a fill's grains"));
    for (u32 i = 0; i < count; i++)
        order[i] = (ranked){sizes_radius(&heap->spread, i), i};
    qsort(order, count, sizeof *order, larger_first);
    for (heap->count = 0; heap->count < count; heap->count++)
        heap->grains[heap->count] = (grain){.radius = order[heap->count].radius, .place = order[heap->count].place};
    free(order);
    return TUMBLE_OK;
}

// Small grains go in once the large ones are about right, so that none has to work its way out of a large one.
static tumble_status scatter_by_stages(pile *heap) {
    for (size_t first = 0, end = 0; first < heap->count; first = end) {
        bool is_clear;
        if (first > 0)
            TRY(pile_relax(heap, first, STAGE_STEPS, &is_clear));
        while (end < heap->count && heap->grains[end].radius * stage_ratio >= heap->grains[first].radius)
            end++;
        TRY(pile_scatter(heap, first, end, 0, first));
        TRY(pile_sort_by_cell(heap, end));
    }
    return TUMBLE_OK;
}

typedef struct jam {
    size_t overlapping;
    float worst, mean;
} jam;

static jam measure_jam(const pile *heap) {
    jam found = {0};
    double sum = 0;
    for (const grain *next = heap->grains; next < heap->grains + heap->count; next++) {
        found.overlapping += next->overlap > 0;
        found.worst = MAX(found.worst, next->overlap);
        sum += fmin(fmax(next->overlap, 0), 1);
    }
    found.mean = (float)(sum / (double)heap->count);
    return found;
}

// The worst grain goes, and others by chance, the likelier the more they overlap.
static void thin_out(pile *heap, float worst, double harshness) {
    size_t kept = 0;
    for (const grain *next = heap->grains; next < heap->grains + heap->count; next++) {
        bool stays = next->overlap <= 0 ||
                     (next->overlap < worst && random_uniform(&heap->stream) > harshness * (next->overlap + 0.02));
        if (stays)
            heap->grains[kept++] = *next;
        else if (next->overlap >= worst)
            worst = INFINITY;
    }
    heap->count = kept;
}

tumble_status pile_pack(pile *heap, size_t count, bool must_all_fit) {
    TRY(make_grains(heap, count));
    TRY(scatter_by_stages(heap));
    int retries = must_all_fit ? 12 : 2;
    double harshness = 0.5, rise = 0.015;
    for (;;) {
        bool is_clear;
        TRY(pile_relax(heap, heap->count, MOST_STEPS, &is_clear));
        if (is_clear)
            return TUMBLE_OK;
        jam found = measure_jam(heap);
        bool is_local = found.overlapping <= 100 + heap->count / 50;
        if (isfinite(heap->space.lid)) {
            double depth = heap->space.lid - heap->room.bottom;
            region_set_lid(&heap->space, heap->space.lid + depth * (rise + found.mean));
            rise *= 1.3;
            TRY(pile_scatter(heap, 0, heap->count, trapped_overlap, heap->count));
        } else if (is_local && retries-- > 0) {
            TRY(pile_scatter(heap, 0, heap->count, MIN(trapped_overlap, found.worst), heap->count));
        } else {
            thin_out(heap, found.worst, harshness);
            harshness *= 1.2;
        }
    }
}
