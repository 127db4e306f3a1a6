// Agreements, and collective calls on host memory.
#include "team/swap.h"

#include "core/memory.h"
#include "core/sized.h"

#include <math.h>
#include <stdio.h>

static const char *const WHAT = "messages between ranks";

enum { WORD_FAILURE, WORD_TOPIC, WORD_LEAST_TOPIC, WORD_VALUE, WORDS };
enum { STATUS_BITS = 8, TOPIC_BITS = 8, KIND_BITS = 4 };

tumble_status team_open(const tumble_team *link, team *team) {
    *team = (struct team){.link.size = sizeof team->link};
    TRY(sized_read(&team->link, link, "tumble_team"));
    link = &team->link;
    REQUIRE(link->ranks >= 1 && link->ranks <= TUMBLE_MAX_RANKS, "a team has from 1 to %d ranks, not %d",
            TUMBLE_MAX_RANKS, link->ranks);
    REQUIRE(link->rank >= 0 && link->rank < link->ranks, "there is no rank %d in a team of %d", link->rank,
            link->ranks);
    REQUIRE(link->local_rank >= 0 && link->local_rank < link->local_ranks, "there is no local rank %d of %d",
            link->local_rank, link->local_ranks);
    REQUIRE(link->maximum && link->swap, "a team needs both `maximum` and `swap`");
    REQUIRE(!link->start_swap == !link->finish_swap, "a team needs both halves of a swap, or neither");
    team->rank = (u32)link->rank, team->ranks = (u32)link->ranks;
    if (!ALLOCATE(team->sends, team->ranks, WHAT) && !ALLOCATE(team->receipts, team->ranks, WHAT))
        return TUMBLE_OK;
    tumble_stretch sends[TUMBLE_MAX_RANKS], receipts[TUMBLE_MAX_RANKS]; // to tell the others, who would wait for ever
    struct team makeshift = *team;
    makeshift.sends = sends, makeshift.receipts = receipts;
    return team_settle(&makeshift, TUMBLE_NO_MEMORY);
}

void team_close(team *team) {
    free(team->sends), free(team->receipts), free(team->staged_out), free(team->staged_in);
}

static tumble_status repeat_failure(const team *team) {
    return FAIL(team->failure, "%s", team->message);
}

static tumble_status break_up(team *team, const char *why) {
    (void)snprintf(team->message, sizeof team->message, "rank %u: %s", team->rank, why);
    team->failure = TUMBLE_DEVICE_ERROR;
    return repeat_failure(team);
}

static tumble_status outcome_of_swap(team *team, bool is_done, double start) {
    team->seconds_waiting += wall_time() - start;
    return is_done ? TUMBLE_OK : FAIL(TUMBLE_DEVICE_ERROR, "data could not be passed between ranks");
}

static tumble_status swap_by(team *team, tumble_swap_callback *swap, const void *out, void *in) {
    for (u32 rank = 0; rank < team->ranks; rank++)
        team->bytes_sent += rank == team->rank ? 0 : team->sends[rank].bytes;
    double start = wall_time();
    return outcome_of_swap(team, swap(out, team->sends, in, team->receipts, team->link.context), start);
}

tumble_status team_swap(team *team, const void *out, void *in) {
    return swap_by(team, team->link.swap, out, in);
}

tumble_status team_start_swap(team *team, const void *out, void *in) {
    team->is_swapping = team->link.start_swap != NULL;
    return swap_by(team, team->is_swapping ? team->link.start_swap : team->link.swap, out, in);
}

tumble_status team_finish_trade(team *team) {
    struct landing landing = team->landing;
    team->landing.to = NULL;
    if (team->is_swapping) {
        double start = wall_time();
        team->is_swapping = false;
        TRY(outcome_of_swap(team, team->link.finish_swap(team->link.context), start));
    }
    return landing.to ? buffer_write(landing.to, landing.first, landing.count, team->staged_in) : TUMBLE_OK;
}

static tumble_status pass(team *team, u32 from, u32 to, void *data, size_t bytes) {
    bool sends = team->rank == from, receives = !sends && (to == EVERY_RANK || to == team->rank);
    for (u32 rank = 0; rank < team->ranks; rank++) {
        team->sends[rank] = (tumble_stretch){0, sends && rank != from && (to == EVERY_RANK || to == rank) ? bytes : 0};
        team->receipts[rank] = (tumble_stretch){0, receives && rank == from ? bytes : 0};
    }
    return team_swap(team, sends ? data : NULL, receives ? data : NULL);
}

static tumble_status hear_of_failure(team *team, u64 word) {
    u32 culprit = team->ranks - (u32)(word >> STATUS_BITS);
    if (culprit == team->rank && culprit)
        error_prefix("rank %u", culprit);
    if (culprit == team->rank)
        (void)snprintf(team->message, sizeof team->message, "%s", tumble_last_error());
    if (pass(team, culprit, EVERY_RANK, team->message, sizeof team->message))
        return break_up(team, "the ranks have lost touch");
    team->failure = (tumble_status)(word % (1U << STATUS_BITS));
    return repeat_failure(team);
}

static tumble_status agree(team *team, u64 topic, tumble_status status, u64 *value) {
    if (team->failure)
        return repeat_failure(team);
    if (status)
        team->landing.to = NULL;
    tumble_status of_trade = team_finish_trade(team);
    status = status ? status : of_trade;
    u64 words[WORDS] = {status ? (u64)(team->ranks - team->rank) << STATUS_BITS | status : 0, topic, INT64_MAX - topic,
                        *value};
    double start = wall_time();
    if (!team->link.maximum(words, WORDS, team->link.context))
        return break_up(team, "the ranks have lost touch");
    team->seconds_waiting += wall_time() - start;
    if (words[WORD_FAILURE])
        return hear_of_failure(team, words[WORD_FAILURE]);
    if (words[WORD_TOPIC] != INT64_MAX - words[WORD_LEAST_TOPIC])
        return break_up(team, "the ranks have fallen out of step");
    *value = words[WORD_VALUE];
    return TUMBLE_OK;
}

tumble_status team_agree(team *team, topic topic, u64 *value) {
    return agree(team, topic, TUMBLE_OK, value);
}

tumble_status team_announce(team *team, topic topic, call_kind kind, size_t element_bytes) {
    return agree(team, topic | (kind | element_bytes << KIND_BITS) << TOPIC_BITS, TUMBLE_OK, &(u64){0});
}

tumble_status team_settle(team *team, tumble_status status) {
    return agree(team, TOPIC_OUTCOME, status, &(u64){0});
}

tumble_status team_gather(team *team, topic topic, const void *own, size_t bytes, void *all) {
    TRY(team_announce(team, topic, CALL_GATHER, bytes));
    for (u32 rank = 0; rank < team->ranks; rank++) {
        team->sends[rank] = (tumble_stretch){0, bytes};
        team->receipts[rank] = (tumble_stretch){rank * bytes, bytes};
    }
    return team_swap(team, own, all);
}

tumble_status team_pass(team *team, u32 from, u32 to, void *data, size_t bytes) {
    if (!team)
        return TUMBLE_OK;
    TRY(team_announce(team, TOPIC_NEWS, CALL_PASS, bytes));
    return pass(team, from, to, data, bytes);
}

tumble_status team_broadcast(team *team, char **data, size_t *bytes) {
    u64 length = team->rank ? 0 : *bytes;
    TRY(team_agree(team, TOPIC_NEWS, &length));
    *bytes = length;
    if (team->rank)
        TRY(ALLOCATE(*data, length, WHAT));
    return team_pass(team, 0, EVERY_RANK, *data, length);
}

tumble_status team_reduce(team *team, double *values, size_t sums, size_t count) {
    double *all;
    TRY(ALLOCATE(all, count * team->ranks, WHAT));
    tumble_status status = team_gather(team, TOPIC_SUMS, values, count * sizeof *values, all);
    for (size_t i = 0; i < count && !status; i++) {
        values[i] = all[i];
        for (size_t rank = 1; rank < team->ranks; rank++)
            values[i] = i < sums ? values[i] + all[rank * count + i] : fmax(values[i], all[rank * count + i]);
    }
    free(all);
    return status;
}
