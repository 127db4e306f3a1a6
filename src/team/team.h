// Collective calls among the ranks of a team, which may be processes or threads.
//
// Each call begins with an *agreement*, which is the same exchange whatever the call. So a rank that fails has only to
// join one more, wherever the others are, and all then fail with its message. Nothing that can fail lies between an
// agreement and the data that follow it.
#pragma once

#include "device/buffer.h"
#include "tumble/team.h"

// What an agreement is about, so that ranks that have fallen out of step fail and do not hang.
typedef enum topic {
    TOPIC_ORDER = 1,
    TOPIC_OUTCOME,
    TOPIC_NEWS,
    TOPIC_COUNTS,
    TOPIC_MEMBERS,
    TOPIC_GHOSTS,
    TOPIC_SOURCES,
    TOPIC_DIVISION,
    TOPIC_SUMS,
    TOPIC_LISTS,
    TOPIC_UPKEEP,
} topic;

enum { TEAM_MESSAGE_BYTES = 2048 };

typedef struct team {
    tumble_team link;
    u32 rank, ranks;
    tumble_status failure; // once there is one, every call repeats it
    char message[TEAM_MESSAGE_BYTES];
    double seconds_waiting;
    u64 bytes_sent;                   // to other ranks
    tumble_stretch *sends, *receipts; // scratch
    char *staged_out, *staged_in;
    size_t out_capacity, in_capacity;
    bool is_swapping;
    struct landing { // what is to be copied on from `staged_in`
        buffer *to;
        size_t first, count;
    } landing;
} team;

// Close it even when this fails.
tumble_status team_open(const tumble_team *link, team *team);
void team_close(team *team);

// Gives the largest of the ranks' values.
tumble_status team_agree(team *team, topic topic, u64 *value);

// Ends a piece of work that all have done. Gives the lowest rank's failure, with its message.
tumble_status team_settle(team *team, tumble_status status);

// `all` gets every rank's `bytes`, in order.
tumble_status team_gather(team *team, topic topic, const void *own, size_t bytes, void *all);

#define EVERY_RANK UINT32_MAX

// Copies one rank's `data` over another's, or over every rank's. With a NULL team it does nothing.
tumble_status team_pass(team *team, u32 from, u32 to, void *data, size_t bytes);

// Rank 0 has the data. The others get new memory, to be freed even when this fails.
tumble_status team_broadcast(team *team, char **data, size_t *bytes);

// Adds up the first `sums` values, in the order of ranks, and takes the largest of the rest.
tumble_status team_reduce(team *team, double *values, size_t sums, size_t count);

// Who sends what to whom, by rank. Its stretches are counted in elements, whatever their size. Start from zero.
typedef struct traffic {
    tumble_stretch *sends, *receipts;
    u64 sent, received; // the ends of each
} traffic;

// Rank r is to get the elements from starts[r] up to starts[r + 1]. What comes in lies in the order of ranks.
tumble_status traffic_plan(team *team, const u32 *starts, traffic *traffic);

// Every rank is to get these `count` elements. Its own come first, and then the others' in order.
tumble_status traffic_plan_for_all(team *team, u32 count, traffic *traffic);

// Open it, fill in what it `sends`, and then plan what comes in: from the rank `first`, and then the others in order.
tumble_status traffic_open(const team *team, traffic *traffic);
tumble_status traffic_plan_receipts(team *team, u32 first, traffic *traffic);

void traffic_release(traffic *traffic);

// For answers. It borrows the other's stretches.
static inline traffic traffic_reversed(const traffic *there) {
    return (traffic){there->receipts, there->sends, there->received, there->sent};
}

tumble_status team_trade_arrays(team *team, const traffic *traffic, size_t element_bytes, const void *out, void *in);

// The same between buffers. One may be NULL where nothing goes out, or in. What comes in is put after `first_in`
// elements.
tumble_status team_trade(team *team, topic topic, const traffic *traffic, size_t element_bytes, buffer *out, buffer *in,
                         size_t first_in);

// The same in two halves, with no agreement of its own: the caller makes one between team_ready_trade and
// team_start_trade, and nothing that can fail. Any later call finishes the trade first; until then the buffers must be
// left alone.
typedef struct trade {
    const traffic *traffic;
    size_t element_bytes;
    const char *from;
    char *to;
    struct landing landing;
} trade;

tumble_status team_ready_trade(team *team, const traffic *traffic, size_t element_bytes, buffer *out, buffer *in,
                               size_t first_in, trade *trade);
tumble_status team_start_trade(team *team, const trade *trade);
tumble_status team_finish_trade(team *team); // if there is one
