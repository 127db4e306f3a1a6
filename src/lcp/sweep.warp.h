// The coloured sweeps, tuned for GPUs.
#pragma once

#include "device/warp.h"
#include "lcp/contact_block.h"
#include "lcp/relax.h"
#include "lcp/sweep_twins.h"

// A colour takes a few microseconds, most of them waiting for memory. So all that sweeps never change is fetched at
// once, on CUDA while the colour before still runs, and what follows from the rest is worked out again, so that more
// stays in the cache.
EARLY_KERNEL(lcp_sweep_contacts_gpu, CONTACT_THREADS, BATCH_PARAMETERS, VALUE(u32, lane_count), VALUE(u32, is_plain)) {
    if (item >= lane_count)
        return;
    u32 lane = first_tile * TILE + item, depth = depth_of_contacts(tile_depths[lane / TILE]);
    u32 ends[] = {lane_ends[lane_end_place(lane, 0)], lane_ends[lane_end_place(lane, 1)]};
    GLOBAL real *contact = words + lane_first_word(tile_starts, lane);
    mobility masses[] = {mobilities[ends[0]], mobilities[ends[1]]};
    contact_terms terms = terms_of_contact(contact, is_plain);
    contact_frame frame = {terms.normal, terms.tangent, terms.first_arm, terms.second_arm};
    contact_block own = block_of_end(frame, frame.first_arm, masses[0], 1),
                  other = block_of_end(frame, frame.second_arm, masses[1], 1);
    real3 diagonal = real3_add(own.diagonal, other.diagonal);
    terms.gains =
        real3_of(gain_of(diagonal.x, terms.cfm.x), gain_of(diagonal.y, terms.cfm.y), gain_of(diagonal.z, terms.cfm.z));
    terms.couplings = real3_add(own.couplings, other.couplings);
    await_earlier_kernels();
    mover first = mover_of(masses[0], motions[ends[0]], 1), second = mover_of(masses[1], motions[ends[1]], 1);
    relax_contact(contact, terms, (real)relaxation, &first, &second);
    NO_UNROLL
    while (--depth) {
        contact += CONTACT_WORDS * TILE;
        relax_contact(contact, terms_of_contact(contact, is_plain), (real)relaxation, &first, &second);
    }
    mover_put(&first, motions + ends[0]), mover_put(&second, motions + ends[1]);
}

typedef struct colour_starts {
    u32 lanes[BATCHES];
} colour_starts;

// All the sweeps of a bundle in one block, with a barrier between colours in place of a launch.
BLOCK_KERNEL(lcp_sweep_bundles_gpu, 1, colour_starts, BUNDLE_PARAMETERS) {
    LOCAL u32 *first_lanes = room->lanes;
    u32 place = place_in_block();
    if (place < BATCHES)
        first_lanes[place] = run_tiles[(block_number() + 1) * BATCHES + place] * TILE;
    await_block();
    for (u32 sweep = 0; sweep < sweeps; sweep++)
        for (u32 colour = 0; first_lanes[colour] < first_lanes[COLOURS]; colour++) {
            for (u32 lane = first_lanes[colour] + place; lane < first_lanes[colour + 1]; lane += BUNDLE_THREADS)
                RELAX_ALONE(lane);
            await_block();
        }
}
