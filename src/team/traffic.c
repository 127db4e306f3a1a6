// Passing arrays and the contents of buffers between ranks.
#include "core/memory.h"
#include "team/swap.h"

static const char *const WHAT = "messages between ranks";

tumble_status traffic_open(const team *team, traffic *traffic) {
    if (!traffic->sends)
        TRY(ALLOCATE(traffic->sends, team->ranks, WHAT));
    return traffic->receipts ? TUMBLE_OK : ALLOCATE(traffic->receipts, team->ranks, WHAT);
}

tumble_status traffic_plan_receipts(team *team, u32 first, traffic *traffic) {
    TRY(team_announce(team, TOPIC_COUNTS, CALL_PLAN, 0));
    for (size_t rank = 0; rank < team->ranks; rank++)
        team->sends[rank] = team->receipts[rank] =
            (tumble_stretch){rank * sizeof(tumble_stretch), sizeof(tumble_stretch)};
    TRY(team_swap(team, traffic->sends, traffic->receipts));
    traffic->receipts[first].offset = 0;
    traffic->received = traffic->receipts[first].bytes;
    for (u32 rank = 0; rank < team->ranks; rank++)
        if (rank != first)
            traffic->receipts[rank].offset = traffic->received, traffic->received += traffic->receipts[rank].bytes;
    return TUMBLE_OK;
}

tumble_status traffic_plan(team *team, const u32 *starts, traffic *traffic) {
    TRY(traffic_open(team, traffic));
    for (u32 rank = 0; rank < team->ranks; rank++)
        traffic->sends[rank] = (tumble_stretch){starts[rank], starts[rank + 1] - starts[rank]};
    traffic->sent = starts[team->ranks];
    return traffic_plan_receipts(team, 0, traffic);
}

tumble_status traffic_plan_for_all(team *team, u32 count, traffic *traffic) {
    TRY(traffic_open(team, traffic));
    for (u32 rank = 0; rank < team->ranks; rank++)
        traffic->sends[rank] = (tumble_stretch){0, count};
    traffic->sent = count;
    return traffic_plan_receipts(team, team->rank, traffic);
}

void traffic_release(traffic *traffic) {
    free(traffic->sends), free(traffic->receipts);
    *traffic = (struct traffic){0};
}

// NULL where it has to go through the host.
static char *address_for(const team *team, const buffer *buffer) {
    if (buffer->memory.host)
        return buffer->memory.host;
    bool is_cuda = buffer->device->info.backend == TUMBLE_BACKEND_CUDA;
    return is_cuda && team->link.swaps_cuda_memory ? buffer->memory.handle : NULL;
}

static tumble_status ready_out(team *team, buffer *out, size_t bytes, const char **address) {
    if ((*address = address_for(team, out)))
        return device_finish(out->device);
    size_t count = DIVIDE_UP(bytes, out->element_bytes);
    TRY(GROW(team->staged_out, team->out_capacity, count * out->element_bytes, WHAT));
    *address = team->staged_out;
    return buffer_read(out, 0, count, team->staged_out);
}

static tumble_status ready_in(team *team, buffer *in, size_t offset, size_t bytes, char **address) {
    if (offset + bytes > in->capacity * in->element_bytes)
        return FAIL(TUMBLE_DEVICE_ERROR, "no room was made for %zu bytes from other ranks", bytes);
    if ((*address = address_for(team, in))) {
        *address += offset;
        return device_finish(in->device);
    }
    TRY(GROW(team->staged_in, team->in_capacity, bytes, WHAT));
    *address = team->staged_in;
    return TUMBLE_OK;
}

static tumble_stretch in_bytes(tumble_stretch elements, size_t element_bytes) {
    return (tumble_stretch){elements.offset * element_bytes, elements.bytes * element_bytes};
}

static void aim(team *team, const traffic *traffic, size_t element_bytes) {
    for (u32 rank = 0; rank < team->ranks; rank++) {
        team->sends[rank] = in_bytes(traffic->sends[rank], element_bytes);
        team->receipts[rank] = in_bytes(traffic->receipts[rank], element_bytes);
    }
}

tumble_status team_trade_arrays(team *team, const traffic *traffic, size_t element_bytes, const void *out, void *in) {
    TRY(team_announce(team, TOPIC_MEMBERS, CALL_TRADE, element_bytes));
    aim(team, traffic, element_bytes);
    return team_swap(team, out, in);
}

tumble_status team_ready_trade(team *team, const traffic *traffic, size_t element_bytes, buffer *out, buffer *in,
                               size_t first_in, trade *trade) {
    size_t offset = first_in * element_bytes, bytes = traffic->received * element_bytes;
    *trade = (struct trade){traffic, .element_bytes = element_bytes};
    TRY(team_finish_trade(team));
    if (traffic->sent)
        TRY(ready_out(team, out, traffic->sent * element_bytes, &trade->from));
    if (bytes)
        TRY(ready_in(team, in, offset, bytes, &trade->to));
    if (bytes && trade->to == team->staged_in)
        trade->landing = (struct landing){in, offset / in->element_bytes, bytes / in->element_bytes};
    return TUMBLE_OK;
}

tumble_status team_start_trade(team *team, const trade *trade) {
    aim(team, trade->traffic, trade->element_bytes);
    team->landing = trade->landing;
    return team_start_swap(team, trade->from, trade->to);
}

tumble_status team_trade(team *team, topic topic, const traffic *traffic, size_t element_bytes, buffer *out, buffer *in,
                         size_t first_in) {
    trade trade;
    TRY(team_ready_trade(team, traffic, element_bytes, out, in, first_in, &trade));
    TRY(team_announce(team, topic, CALL_TRADE, element_bytes));
    TRY(team_start_trade(team, &trade));
    return team_finish_trade(team);
}
