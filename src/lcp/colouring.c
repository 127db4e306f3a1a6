#include "lcp/colouring.kernels.h"

enum { ROUNDS_PER_LOOK = 8 };

tumble_status colouring_reserve(device *device, colouring *colouring, u32 node_count) {
    colouring->node_count = node_count;
    TRY(MAKE_ROOM(device, colouring->taken, node_count, "colouring"));
    TRY(MAKE_ROOM(device, colouring->bids, 2 * (size_t)node_count, "colouring"));
    return RESERVE(device, colouring->waiting, 1, "colouring");
}

#define EDGE_ARGUMENTS                                                                                       \
    edges.nodes, edges.priorities, edges.colours, colouring->taken, edges.counts, edges.count, edges.barred, \
        edges.barred_to_pairs

tumble_status colouring_queue_round(device *device, const colouring *colouring, edges edges, u32 items, u32 round) {
    TRY(launch_colouring_bid(device, items, EDGE_ARGUMENTS, items, round, colouring->bids));
    return launch_colouring_award(device, items, EDGE_ARGUMENTS, items, round, colouring->bids, colouring->waiting);
}

tumble_status colour_edges(device *device, const colouring *colouring, edges edges) {
    if (device->info.backend == TUMBLE_BACKEND_CPU)
        return launch_colouring_in_turn(device, 1, EDGE_ARGUMENTS);
    TRY(buffer_zero(colouring->bids.buffer, 0, 2 * (size_t)colouring->node_count));
    TRY(buffer_zero(colouring->waiting.buffer, 0, 1));
    for (u32 round = 0, waiting = 0; waiting == round;) {
        for (u32 i = 0; i < ROUNDS_PER_LOOK; i++)
            TRY(colouring_queue_round(device, colouring, edges, edges.count, round++));
        TRY(buffer_read(colouring->waiting.buffer, 0, 1, &waiting));
    }
    return TUMBLE_OK;
}
