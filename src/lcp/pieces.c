#include "lcp/pieces.kernels.h"
#include "lcp/solver.h"

tumble_status lcp_find_pieces(tumble_lcp *lcp) {
    device *device = lcp->device;
    const held_problem *held = &lcp->given;
    pieces *pieces = &lcp->pieces;
    sorter *sorter = &lcp->sorter;
    u32 count = lcp->item_count, body_bits = bits_for(held->body_count + 1);
    TRY(sorter_reserve(device, sorter, count));
    TRY(MAKE_ROOM(device, pieces->items, count, "the pairs of bodies"));
    TRY(launch_lcp_key_items(device, count EACH(FROM_HELD, PROBLEM_PARAMETERS), body_bits, sorter->keys,
                             pieces->items));
    TRY(device_sort(device, &sorter->space, sorter->keys, pieces->items, count, 2 * body_bits));
    TRY(launch_lcp_mark_pieces(device, count, sorter->keys, count, sorter->marks));
    TRY(scan_and_total(device, &sorter->scan, sorter->marks, count, &pieces->count));

    TRY(MAKE_ROOM(device, pieces->starts, pieces->count + 1, "the pairs of bodies"));
    TRY(MAKE_ROOM(device, pieces->ends, 2 * pieces->count, "the pairs of bodies"));
    TRY(MAKE_ROOM(device, pieces->nodes, 2 * pieces->count, "the pairs of bodies"));
    TRY(buffer_zero(lcp->verdict.buffer, 0, 1));
    TRY(launch_lcp_list_pieces(device, count + 1, sorter->keys, pieces->items, sorter->marks, count, body_bits,
                               lcp->mobilities, held->friction_index, held->row_count, pieces->starts, pieces->ends,
                               pieces->nodes, lcp->verdict));
    u32 has_lagged_rows = 0;
    if (held->friction_index.buffer)
        TRY(buffer_read(lcp->verdict.buffer, 0, 1, &has_lagged_rows));
    pieces->has_lagged_rows = has_lagged_rows;
    meetings_def everywhere = {.bodies = pieces->ends,
                               .body_count = held->body_count,
                               .piece_count = pieces->count,
                               .batch_count = 1,
                               .layout = TUMBLE_LCP_COMPACT};
    return meetings_arrange(device, &lcp->on_bodies, sorter, &everywhere);
}
