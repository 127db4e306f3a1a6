#include "team/collation.h"

#include "core/memory.h"

#include <string.h>

static const char *const WHAT = "putting the ranks' results in order";

static size_t count_below(const u64 *keys, size_t count, u64 key) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static tumble_status count_all_below(const collation *plan, const u64 *keys, double *counts) {
    for (u32 i = 0; i <= plan->takers; i++)
        counts[i] = (double)count_below(plan->keys, plan->count, keys[i]);
    return team_reduce(plan->team, counts, plan->takers + 1, plan->takers + 1);
}

// A bit at a time, each cut rises as far as leaves no more than its due below it.
static tumble_status even_out(collation *plan) {
    u64 end = plan->cuts[plan->takers], tried[MOST_TAKERS + 1];
    double counts[MOST_TAKERS + 1];
    for (u64 bit = UINT64_C(1) << (63 - __builtin_clzll(end | 1)); bit; bit /= 2) {
        for (u32 i = 0; i <= plan->takers; i++)
            tried[i] = MIN(plan->cuts[i] | bit, end);
        TRY(count_all_below(plan, tried, counts));
        for (u32 i = 1; i < plan->takers; i++)
            if ((u64)counts[i] <= (u64)counts[plan->takers] / 2 * i / plan->takers * 2)
                plan->cuts[i] = tried[i];
    }
    return TUMBLE_OK;
}

tumble_status collation_plan(team *team, const u64 *keys, size_t count, u32 takers, collation *plan) {
    takers = MIN(takers, (u32)MOST_TAKERS);
    *plan = (collation){team, keys, count, takers, .takes = true, .total = count, .taken = count};
    if (!team)
        return TUMBLE_OK;
    double counts[MOST_TAKERS + 1];
    plan->cuts[takers] = count ? keys[count - 1] + 1 : 0;
    TRY(team_agree(team, TOPIC_COUNTS, &plan->cuts[takers]));
    TRY(takers > 1 ? even_out(plan) : TUMBLE_OK);
    TRY(count_all_below(plan, plan->cuts, counts));
    plan->takes = team->rank < takers;
    plan->total = (u64)counts[takers], plan->first = (u64)counts[MIN(team->rank, takers)];
    plan->taken = plan->takes ? (u64)counts[team->rank + 1] - plan->first : 0;
    return TUMBLE_OK;
}

// Scratch that grows.
typedef struct room {
    void *data;
    size_t bytes;
} room;

static tumble_status make_room(room *room, size_t count, size_t element_bytes) {
    return memory_grow((void *)&room->data, &room->bytes, MAX(count * element_bytes, 1), 1, WHAT);
}

typedef struct dealing {
    const collation *plan;
    const record_flow *flow;
    size_t next[MOST_TAKERS], ends[MOST_TAKERS]; // of this rank's records, for each taker
    u64 offset;                                  // of the windows from their cuts
    u64 taken;
    u32 *starts;
    traffic traffic;
    room keys_out, keys_in, out, in, places;
} dealing;

static tumble_status fetch(const record_flow *flow, size_t first, size_t count, void *records) {
    if (flow->give)
        return flow->give(flow->context, first, count, records);
    memcpy(records, (const char *)flow->array + first * flow->bytes, count * flow->bytes);
    return TUMBLE_OK;
}

static tumble_status deal_alone(dealing *self) {
    const record_flow *flow = self->flow;
    for (size_t first = 0; first < self->plan->count; first += flow->window) {
        size_t count = MIN(flow->window, self->plan->count - first);
        TRY(make_room(&self->out, count, flow->bytes));
        TRY(fetch(flow, first, count, self->out.data));
        TRY(flow->take(flow->context, first, count, self->out.data));
    }
    return TUMBLE_OK;
}

// Skips the keys that no rank has.
static tumble_status move_windows(dealing *self, bool *has_more) {
    const collation *plan = self->plan;
    u64 nearness = 0;
    for (u32 i = 0; i < plan->takers; i++)
        if (self->next[i] < self->ends[i])
            nearness = MAX(nearness, INT64_MAX - (plan->keys[self->next[i]] - plan->cuts[i]));
    TRY(team_agree(plan->team, TOPIC_COUNTS, &nearness));
    *has_more = nearness > 0, self->offset = INT64_MAX - nearness;
    return TUMBLE_OK;
}

static tumble_status pack(dealing *self) {
    const collation *plan = self->plan;
    const record_flow *flow = self->flow;
    u32 *starts = self->starts, ranks = plan->team->ranks;
    for (u32 i = 0; i < ranks; i++)
        starts[i + 1] =
            starts[i] + (i < plan->takers ? (u32)count_below(plan->keys + self->next[i], self->ends[i] - self->next[i],
                                                             plan->cuts[i] + self->offset + flow->window)
                                          : 0);
    TRY(make_room(&self->keys_out, starts[ranks], sizeof(u32)));
    TRY(make_room(&self->out, starts[ranks], flow->bytes));
    u32 *keys = self->keys_out.data; // within their windows
    for (u32 i = 0; i < plan->takers; i++) {
        if (starts[i + 1] > starts[i])
            TRY(fetch(flow, self->next[i], starts[i + 1] - starts[i],
                      (char *)self->out.data + starts[i] * flow->bytes));
        for (u32 place = starts[i]; place < starts[i + 1]; place++)
            keys[place] = (u32)(plan->keys[self->next[i]++] - plan->cuts[i] - self->offset);
    }
    return TUMBLE_OK;
}

// A counting sort, into the room that the sending is done with.
static tumble_status sort_arrivals(dealing *self, size_t count) {
    const u32 *keys = self->keys_in.data;
    size_t bytes = self->flow->bytes, span = 0;
    for (size_t i = 0; i < count; i++)
        span = MAX(span, keys[i] + (size_t)1);
    TRY(make_room(&self->places, span + 1, sizeof(u32)));
    TRY(make_room(&self->out, count, bytes));
    u32 *places = memset(self->places.data, 0, (span + 1) * sizeof(u32));
    for (size_t i = 0; i < count; i++)
        places[keys[i] + 1]++;
    for (size_t key = 0; key < span; key++)
        places[key + 1] += places[key];
    for (size_t i = 0; i < count; i++)
        memcpy((char *)self->out.data + places[keys[i]]++ * bytes, (char *)self->in.data + i * bytes, bytes);
    return TUMBLE_OK;
}

static tumble_status deal_windows(dealing *self) {
    team *team = self->plan->team;
    const record_flow *flow = self->flow;
    TRY(pack(self));
    TRY(traffic_plan(team, self->starts, &self->traffic));
    size_t count = self->traffic.received;
    TRY(make_room(&self->keys_in, count, sizeof(u32)));
    TRY(make_room(&self->in, count, flow->bytes));
    TRY(team_trade_arrays(team, &self->traffic, sizeof(u32), self->keys_out.data, self->keys_in.data));
    TRY(team_trade_arrays(team, &self->traffic, flow->bytes, self->out.data, self->in.data));
    TRY(sort_arrivals(self, count));
    self->taken += count;
    return count ? flow->take(flow->context, self->taken - count, count, self->out.data) : TUMBLE_OK;
}

static tumble_status deal(dealing *self) {
    const collation *plan = self->plan;
    TRY(ALLOCATE(self->starts, plan->team->ranks + 1, WHAT));
    for (u32 i = 0; i < plan->takers; i++) {
        self->next[i] = i ? self->ends[i - 1] : 0;
        self->ends[i] = count_below(plan->keys, plan->count, plan->cuts[i + 1]);
    }
    for (;;) {
        bool has_more;
        TRY(move_windows(self, &has_more));
        if (!has_more)
            return TUMBLE_OK;
        TRY(deal_windows(self));
    }
}

tumble_status collate(const collation *plan, const record_flow *flow) {
    dealing self = {plan, flow, .taken = 0};
    tumble_status status = plan->team ? deal(&self) : deal_alone(&self);
    traffic_release(&self.traffic);
    void *arrays[] = {self.starts,   self.keys_out.data, self.keys_in.data,
                      self.out.data, self.in.data,       self.places.data};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    return status;
}

typedef struct shelf {
    char *records;
    size_t record_bytes;
} shelf;

static tumble_status shelve(void *context, u64 first, size_t count, const void *records) {
    const shelf *own = context;
    memcpy(own->records + first * own->record_bytes, records, count * own->record_bytes);
    return TUMBLE_OK;
}

tumble_status collate_into(const collation *plan, const void *array, size_t bytes, void *pointer_to_array) {
    enum { WINDOW = 1 << 16 };
    shelf own = {memory_allocate(plan->taken, bytes, WHAT), bytes};
    memcpy(pointer_to_array, (void *)&own.records, sizeof own.records);
    return own.records ? collate(plan, &(record_flow){bytes, WINDOW, array, NULL, shelve, &own}) : TUMBLE_NO_MEMORY;
}

// Each taker answers for the keys of its stretch.
typedef struct inquiry {
    u64 *stretch, *asked;
    u32 *starts, *own_ranks, *ranks;
    traffic traffic;
} inquiry;

static tumble_status list_ranks(const collation *plan, inquiry *self) {
    TRY(ALLOCATE(self->own_ranks, plan->count, WHAT));
    for (size_t i = 0; i < plan->count; i++)
        self->own_ranks[i] = plan->team->rank;
    return collate_into(plan, self->own_ranks, sizeof(u32), &self->ranks);
}

static tumble_status inquire(const collation *plan, sought sought, u64 *keys, u32 count, inquiry *self) {
    team *team = plan->team;
    const traffic *there = &self->traffic;
    TRY(collate_into(plan, plan->keys, sizeof(u64), &self->stretch));
    TRY(sought == FIND_RANKS ? list_ranks(plan, self) : TUMBLE_OK);
    TRY(ALLOCATE(self->starts, team->ranks + 1, WHAT));
    for (u32 i = 0; i <= team->ranks; i++)
        self->starts[i] = i < plan->takers ? (u32)count_below(keys, count, plan->cuts[i]) : count;
    TRY(traffic_plan(team, self->starts, &self->traffic));
    TRY(ALLOCATE(self->asked, there->received, WHAT));
    TRY(team_trade_arrays(team, there, sizeof(u64), keys, self->asked));
    for (size_t i = 0; i < there->received; i++) {
        size_t place = count_below(self->stretch, plan->taken, self->asked[i]);
        if (place == plan->taken || self->stretch[place] != self->asked[i])
            return FAIL(TUMBLE_DEVICE_ERROR, "a rank has a ghost of a grain that no rank owns");
        self->asked[i] = sought == FIND_RANKS ? self->ranks[place] : plan->first + place;
    }
    const traffic back = traffic_reversed(there);
    return team_trade_arrays(team, &back, sizeof(u64), self->asked, keys);
}

tumble_status collation_find(const collation *plan, sought sought, u64 *keys, u32 count) {
    inquiry self = {0};
    tumble_status status = inquire(plan, sought, keys, count, &self);
    traffic_release(&self.traffic);
    free(self.stretch), free(self.asked), free(self.starts), free(self.own_ranks), free(self.ranks);
    return status;
}
