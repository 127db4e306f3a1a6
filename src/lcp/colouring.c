#include "lcp/colouring.kernels.h"

enum { ROUNDS_PER_LOOK = 8 };

tumble_status colouring_reserve(device *device, colouring *colouring, u32 node_count) {
    colouring->node_count = node_count;
    TRY(MAKE_ROOM(device, colouring->taken, node_count, "colouring"));
    TRY(MAKE_ROOM(device, colouring->bids, 2 * (size_t)node_count, "colouring"));
    return RESERVE(device, colouring->waiting, 1, "colouring");
}

tumble_status colour_edges(device *device, const colouring *colouring, edges edges) {
    if (device->info.backend == TUMBLE_BACKEND_CPU)
        return launch_colouring_in_turn(device, 1, edges.nodes, edges.priorities, edges.count, edges.colours,
                                        colouring->taken);
    TRY(buffer_zero(colouring->bids.buffer, 0, 2 * (size_t)colouring->node_count));
    TRY(buffer_zero(colouring->waiting.buffer, 0, 1));
    for (u32 round = 0, waiting = 0; waiting == round;) {
        for (u32 i = 0; i < ROUNDS_PER_LOOK; i++, round++) {
            TRY(launch_colouring_bid(device, edges.count, edges.nodes, edges.priorities, colouring->taken, round,
                                     edges.colours, colouring->bids));
            TRY(launch_colouring_award(device, edges.count, edges.nodes, edges.priorities, colouring->bids, round,
                                       edges.colours, colouring->taken, colouring->waiting));
        }
        TRY(buffer_read(colouring->waiting.buffer, 0, 1, &waiting));
    }
    return TUMBLE_OK;
}
