#include "team/dealing.h"

#include "core/memory.h"

#include <string.h>

static const char *const WHAT = "messages between ranks";

// For each rank's stretch. More make the stretches more even.
enum { SAMPLES_A_RANK = 64 };

tumble_status team_count(team *team, u64 own, headcount *count) {
    *count = (headcount){0, team ? 0 : own};
    if (!team)
        return TUMBLE_OK;
    u64 *all;
    TRY(ALLOCATE(all, team->ranks, WHAT));
    tumble_status status = team_gather(team, TOPIC_COUNTS, &own, sizeof own, all);
    for (u32 rank = 0; rank < team->ranks; rank++)
        count->before += rank < team->rank ? all[rank] : 0, count->total += all[rank];
    free(all);
    return status;
}

// An array on its way out, and the elements that each rank is to get.
typedef struct deal {
    team *team;
    char *elements;
    size_t count, element_bytes;
    traffic traffic;
} deal;

static tumble_status open_deal(team *team, const void *pointer_to_array, size_t count, size_t element_bytes,
                               deal *self) {
    *self = (deal){team, .count = count, .element_bytes = element_bytes};
    memcpy((void *)&self->elements, pointer_to_array, sizeof self->elements);
    return traffic_open(team, &self->traffic);
}

static tumble_status exchange(deal *self, char **arrivals) {
    TRY(traffic_plan_receipts(self->team, 0, &self->traffic));
    TRY(ALLOCATE(*arrivals, self->traffic.received * self->element_bytes, WHAT));
    return team_trade_arrays(self->team, &self->traffic, self->element_bytes, self->elements, *arrivals);
}

// What is left of one rank's arrivals.
typedef struct run {
    const char *next, *end;
} run;

// In a heap of runs, whose first has the least element.
static void sift_down(run *heap, size_t count, size_t place, element_order *order) {
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && order(heap[child + 1].next, heap[child].next) < 0;
        if (order(heap[place].next, heap[child].next) < 0)
            return;
        run held = heap[place];
        heap[place] = heap[child], heap[child] = held;
    }
}

static void merge_runs(const deal *self, const char *arrivals, element_order *order, run *heap, char *merged) {
    size_t count = 0, bytes = self->element_bytes;
    for (u32 rank = 0; rank < self->team->ranks; rank++) {
        tumble_stretch own = self->traffic.receipts[rank];
        if (own.bytes)
            heap[count++] = (run){arrivals + own.offset * bytes, arrivals + (own.offset + own.bytes) * bytes};
    }
    for (size_t place = count; place-- > 0;)
        sift_down(heap, count, place, order);
    for (; count; merged += bytes) {
        memcpy(merged, heap->next, bytes);
        if ((heap->next += bytes) == heap->end)
            *heap = heap[--count];
        sift_down(heap, count, 0, order);
    }
}

static tumble_status merge(const deal *self, char **arrivals, element_order *order) {
    run *heap;
    char *merged;
    TRY(ALLOCATE(heap, self->team->ranks, WHAT));
    tumble_status status = ALLOCATE(merged, self->traffic.received * self->element_bytes, WHAT);
    if (!status) {
        merge_runs(self, *arrivals, order, heap, merged);
        free(*arrivals), *arrivals = merged;
    }
    free(heap);
    return status;
}

// Carries it out, unless `status` is a failure.
static tumble_status close_deal(deal *self, tumble_status status, void *pointer_to_array, size_t *count,
                                element_order *order) {
    char *arrivals = NULL;
    if (!status)
        status = exchange(self, &arrivals);
    free(self->elements);
    if (!status && order)
        status = merge(self, &arrivals, order);
    memcpy(pointer_to_array, (void *)&arrivals, sizeof arrivals);
    *count = status ? 0 : self->traffic.received;
    traffic_release(&self->traffic);
    return status;
}

tumble_status team_spread(team *team, void *pointer_to_array, size_t *count, size_t element_bytes) {
    if (!team)
        return TUMBLE_OK;
    deal self;
    tumble_status status = open_deal(team, pointer_to_array, *count, element_bytes, &self);
    for (u64 rank = 0; rank < team->ranks && !status; rank++) {
        u64 start = *count * rank / team->ranks;
        self.traffic.sends[rank] = (tumble_stretch){start, *count * (rank + 1) / team->ranks - start};
    }
    return close_deal(&self, status, pointer_to_array, count, NULL);
}

tumble_status team_collect(team *team, u32 to, void *pointer_to_array, size_t *count, size_t element_bytes,
                           element_order *order) {
    if (!team)
        return TUMBLE_OK;
    deal self;
    tumble_status status = open_deal(team, pointer_to_array, *count, element_bytes, &self);
    for (u32 rank = 0; rank < team->ranks && !status; rank++)
        self.traffic.sends[rank].bytes = to == EVERY_RANK || to == rank ? *count : 0;
    return close_deal(&self, status, pointer_to_array, count, order);
}

// Each rank's samples start at another place, or those of arrays that interleave evenly would fall in clusters.
static tumble_status take_samples(const deal *self, element_order *order, char **samples, size_t *count) {
    team *team = self->team;
    headcount all;
    TRY(team_count(team, self->count, &all));
    size_t stride = MAX(all.total / SAMPLES_A_RANK / team->ranks, 1), bytes = self->element_bytes;
    TRY(ALLOCATE(*samples, (self->count / stride + 1) * bytes, WHAT));
    for (size_t i = stride * team->rank / team->ranks; i < self->count; i += stride)
        memcpy(*samples + (*count)++ * bytes, self->elements + i * bytes, bytes);
    return team_collect(team, EVERY_RANK, (void *)samples, count, bytes, order);
}

static tumble_status cut_at_samples(deal *self, element_order *order) {
    char *samples = NULL;
    size_t count = 0, ranks = self->team->ranks, bytes = self->element_bytes;
    tumble_status status = take_samples(self, order, &samples, &count);
    for (size_t rank = 0, start = 0, end = 0; rank < ranks && !status; rank++, start = end) {
        size_t cut = count * (rank + 1) / ranks;
        while (end < self->count && (cut == count || order(self->elements + end * bytes, samples + cut * bytes) < 0))
            end++;
        self->traffic.sends[rank] = (tumble_stretch){start, end - start};
    }
    free(samples);
    return status;
}

tumble_status team_sort(team *team, void *pointer_to_array, size_t *count, size_t element_bytes, element_order *order) {
    if (!team)
        return TUMBLE_OK;
    deal self;
    tumble_status status = open_deal(team, pointer_to_array, *count, element_bytes, &self);
    return close_deal(&self, status ? status : cut_at_samples(&self, order), pointer_to_array, count, order);
}
