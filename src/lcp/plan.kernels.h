// Giving each piece a batch, and then a lane.
#pragma once

#include "core/random.h"
#include "device/bisect.h"
#include "lcp/colouring.h"
#include "lcp/problem.h"
#include "lcp/tiles.h"

// What holds a crowded body up should see its whole mass, so those pieces are first in line for its few colours.
KERNEL(lcp_rank_pieces, IN(u32, nodes), IN(u32, degrees), IN(mobility, mobilities), OUT(u32, barred),
       OUT(u64, priorities), OUT(u32, colours)) {
    bool is_urgent = false;
    for (u32 end = 2 * item; end < 2 * item + 2; end++) {
        u32 own = nodes[end], other = nodes[end ^ 1];
        if (own == COLOURING_NONE || !colours_barred(degrees[end]))
            continue;
        atomic_raise_u32(barred + own, colours_barred(degrees[end]));
        is_urgent |= other == COLOURING_NONE || mobilities[other].diagonal.w < mobilities[own].diagonal.w;
    }
    priorities[item] = item | (is_urgent ? URGENT_EDGE : 0);
    colours[item] = UNCOLOURED;
}

// At random, so that no batch follows the problem's own pattern.
KERNEL(lcp_deal_pieces, VALUE(u32, batch_count), OUT(u32, batches)) {
    batches[item] = (u32)((random_mix(item) >> 32) * batch_count >> 32);
}

PORTABLE u32 piece_depths(GLOBAL const u32 *items, GLOBAL const u32 *starts, u32 row_count, u32 piece) {
    u32 count = starts[piece + 1] - starts[piece], rows = bisect_u32(items + starts[piece], count, row_count);
    return rows | (count - rows) << DEPTH_BITS;
}

// Within a run, pieces of like length go together, which leaves little of a tile unused.
enum { LENGTH_BITS = 4, LONG_PIECE = (1 << LENGTH_BITS) - 1, RUN_SHIFT = 2 * LENGTH_BITS };

KERNEL(lcp_key_pieces, IN(u32, items), IN(u32, starts), VALUE(u32, row_count), IN(u32, batches), IN(u32, bundles),
       OUT(u64, keys), OUT(u32, pieces)) {
    u32 depths = piece_depths(items, starts, row_count, item);
    u64 run = (u64)(bundles ? bundles[item] : 0) * BATCHES + batches[item];
    keys[item] = run << RUN_SHIFT | MIN(depth_of_rows(depths), LONG_PIECE) << LENGTH_BITS |
                 MIN(depth_of_contacts(depths), LONG_PIECE);
    pieces[item] = item;
}

// One item more than there are runs.
KERNEL(lcp_measure_runs, IN(u64, keys), VALUE(u32, piece_count), OUT(u32, run_starts), OUT(u32, run_tiles),
       OUT(u32, batch_count)) {
    u32 start = bisect_u64(keys, piece_count, (u64)item << RUN_SHIFT);
    bool is_empty = start == piece_count || keys[start] >> RUN_SHIFT != item;
    u32 count = is_empty ? 0 : bisect_u64(keys + start, piece_count - start, (u64)(item + 1) << RUN_SHIFT);
    run_starts[item] = start;
    run_tiles[item] = DIVIDE_UP(count, TILE);
    if (count && item % BATCHES < COLOURS)
        atomic_raise_u32(batch_count, item % BATCHES + 1);
}

COSTLY_KERNEL(lcp_fill_tiles, 256, IN(u32, run_starts), IN(u32, run_tiles), VALUE(u32, run_count), IN(u32, pieces),
              IN(u32, items), IN(u32, starts), IN(u32, ends), VALUE(u32, row_count), VALUE(u32, world),
              OUT(u32, lane_pieces), OUT(u32, lane_ends), OUT(u32, tile_depths), OUT(u32, tile_sizes)) {
    u32 run = bisect_u32(run_tiles, run_count, item + 1) - 1, rows = 0, contacts = 0;
    u32 place = run_starts[run] + (item - run_tiles[run]) * TILE;
    for (u32 lane = item * TILE; lane < (item + 1) * TILE; lane++, place++) {
        bool is_empty = place >= run_starts[run + 1];
        u32 piece = is_empty ? LCP_NONE : pieces[place];
        u32 depths = is_empty ? 0 : piece_depths(items, starts, row_count, piece);
        lane_pieces[lane] = piece;
        lane_ends[lane_end_place(lane, 0)] = is_empty ? world : ends[2 * piece];
        lane_ends[lane_end_place(lane, 1)] = is_empty ? world : ends[2 * piece + 1];
        rows = MAX(rows, depth_of_rows(depths)), contacts = MAX(contacts, depth_of_contacts(depths));
    }
    tile_depths[item] = rows | contacts << DEPTH_BITS;
    tile_sizes[item] = rows * ROW_WORDS + contacts * CONTACT_WORDS;
}
