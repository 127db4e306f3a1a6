// Giving fresh contacts their colours, and sorting them into runs.
#pragma once

#include "device/bisect.h"
#include "rigid/tally.h"
#include "rigid/tiles.h"

// An item is a body.
KERNEL(rigid_clear, OUT(u32, taken), OUT(u32, bids), OUT(u32, shares), OUT(u32, tally)) {
    taken[item] = bids[2 * item] = bids[2 * item + 1] = shares[item] = 0;
    if (item == 0)
        tally[TALLY_UNCOLOURED] = tally[TALLY_SHARED_BODIES] = tally[TALLY_LACKS_ROUNDS] = 0;
}

KERNEL(rigid_list_edges, IN(u32, uncoloured), IN(candidate, candidates), IN(u32, tags), IN(placed_shape, shapes),
       IN(u32, tally), VALUE(u32, items), OUT(u32, nodes), OUT(u64, priorities), OUT(u32, colours)) {
    FOR_STRIDING(edge, 0, tally[TALLY_UNCOLOURED], items) {
        candidate pair = candidates[uncoloured[edge]];
        nodes[2 * edge] = node_of(pair.bodies[0]), nodes[2 * edge + 1] = node_of(pair.bodies[1]);
        priorities[edge] = (u64)shapes[pair.shapes[0]].rank << 32 | shapes[pair.shapes[1]].rank << 3 |
                           tag_patch(tags[uncoloured[edge]]);
        colours[edge] = UNCOLOURED;
    }
}

KERNEL(rigid_take_colours, IN(u32, uncoloured), IN(u32, colours), VALUE(u32, items), OUT(u32, tags), OUT(u32, tally)) {
    FOR_STRIDING(edge, 0, tally[TALLY_UNCOLOURED], items) {
        tags[uncoloured[edge]] += colours[edge] - COLOURS;
        if (colours[edge] == UNCOLOURED && !atomic_read_u32(tally + TALLY_LACKS_ROUNDS)) {
            atomic_max_u32(tally + TALLY_LACKS_ROUNDS, 1);
            halt_raise(halt, HALT_OVERFLOW, 0);
        }
    }
}

// An item is a slot. `sleepers` is null where nothing may sleep.
KERNEL(rigid_key_contacts, IN(u32, tags), IN(candidate, candidates), IN(u32, sleepers), OUT(u64, keys), OUT(u32, slots),
       OUT(u32, shares), OUT(u32, shared_bodies), OUT(u32, tally)) {
    u32 tag = tags[item], run = tag ? tag_colour(tag) * FEATURE_SETS + tag_features(tag) : EMPTY_RUN;
    if (tag && sleepers && sleepers[MIN(candidates[item].bodies[0], candidates[item].bodies[1])]) {
        run = SLEEPING_RUN;
    } else if (tag && tag_colour(tag) == OVERFLOW_COLOUR) {
        run = SHARED_BATCH * FEATURE_SETS + (tag_features(tag) | HAS_TENSORS);
        for (u32 side = 0; side < 2; side++) {
            u32 body = candidates[item].bodies[side];
            if (!(body & WALL_MARK) && atomic_add_u32(shares + body, 1) == 0)
                shared_bodies[atomic_add_u32(tally + TALLY_SHARED_BODIES, 1)] = body;
        }
    }
    keys[item] = run, slots[item] = item;
}

// An item is a run, up to the empty one.
KERNEL(rigid_find_runs, IN(u64, keys), VALUE(u32, slot_count), OUT(u32, run_starts)) {
    run_starts[item] = bisect_u64(keys, slot_count, item);
}

// One item. It halts the step if the host has not made room for it, or queued all its batches.
KERNEL(rigid_lay_out_runs, IN(u32, run_starts), VALUE(u32, lane_room), VALUE(u32, batches_queued), OUT(u32, run_lanes),
       OUT(u32, tally)) {
    u32 lanes = 0, batches = 0;
    UNROLL_BY_16
    for (u32 run = 0; run < SLEEPING_RUN; run++) {
        u32 count = run_starts[run + 1] - run_starts[run];
        run_lanes[run] = lanes;
        lanes += DIVIDE_UP(count, TILE) * TILE;
        batches |= count ? 1U << run / FEATURE_SETS : 0;
    }
    run_lanes[SLEEPING_RUN] = lanes;
    tally[TALLY_COLOURS] = batches, tally[TALLY_CONTACTS] = run_starts[EMPTY_RUN];
    tally[TALLY_LANES] = MAX(lanes, run_starts[EMPTY_RUN]);
    if (tally[TALLY_LANES] > lane_room || batches & ~batches_queued)
        halt_raise(halt, HALT_OVERFLOW, 0);
}
