// Sweeping a batch of the field, whose items are lanes, or whole bundles.
#pragma once

#include "lcp/problem.h"
#include "lcp/relax.h"
#include "lcp/sweep_twins.h"

COSTLY_KERNEL(lcp_sweep_colour, 256, BATCH_PARAMETERS) {
    RELAX_ALONE(first_tile * TILE + item);
}

// For a problem with no rows.
GPU_TWIN(lcp_sweep_contacts_gpu, CONTACT_THREADS, BATCH_PARAMETERS, VALUE(u32, lane_count), VALUE(u32, is_plain))

// Items are tiles.
SIMD_TWIN(lcp_sweep_colour_simd, 32, BATCH_PARAMETERS)

COSTLY_KERNEL(lcp_sweep_bundles, 1, BUNDLE_PARAMETERS) {
    for (u32 sweep = 0; sweep < sweeps; sweep++)
        for (u32 lane = bundle_first_lane(run_tiles, item + 1); lane < bundle_first_lane(run_tiles, item + 2); lane++)
            RELAX_ALONE(lane);
}

SIMD_TWIN(lcp_sweep_bundles_simd, 1, BUNDLE_PARAMETERS)

// A block for each bundle.
GPU_TWIN(lcp_sweep_bundles_gpu, BUNDLE_THREADS, BUNDLE_PARAMETERS)

// Leaves the changes in the slots of the batch's meetings.
COSTLY_KERNEL(lcp_sweep_shared, 256, BATCH_PARAMETERS, IN(u32, lane_pieces), IN(u32, shares), IN(u32, slot_of_end),
              OUT(motion, slots)) {
    u32 lane = first_tile * TILE + item, piece = lane_pieces[lane];
    if (piece == LCP_NONE)
        return;
    u32 first = lane_ends[lane_end_place(lane, 0)], second = lane_ends[lane_end_place(lane, 1)];
    motion first_change = motions[first], second_change = motions[second];
    relax_sharing(words + lane_first_word(tile_starts, lane), tile_depths[lane / TILE], (real)relaxation,
                  mobilities[first], mobilities[second], shares + 2 * piece, &first_change, &second_change);
    if (shares[2 * piece])
        slots[slot_of_end[2 * piece]] = first_change;
    if (shares[2 * piece + 1])
        slots[slot_of_end[2 * piece + 1]] = second_change;
}
