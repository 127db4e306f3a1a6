// The coloured sweeps, with a piece in each lane of a vector.
#pragma once

#define NUM_IS_LANES
#include "lcp/relax.h"
#include "lcp/sweep_twins.h"

enum { VECTORS = TILE / LANES };

// A vector's share of the next row or contact, which is read in an order that the processor cannot foresee.
PORTABLE void fetch_share_of_next(const real *words, size_t word_count, size_t vector) {
    enum { CACHE_LINE = 64 };
    const real *share = words + word_count * (TILE + vector * LANES);
    UNROLL
    for (size_t offset = 0; offset < word_count * LANE_BYTES; offset += CACHE_LINE)
        __builtin_prefetch((const char *)share + offset);
}

// Nearly every operation on a contact waits for the one before, so the vectors of a tile take turns, stage by stage.
PORTABLE void relax_contacts(real *words, size_t count, lanes relaxation, mover *firsts, mover *seconds) {
    lanes3 acrosses[VECTORS], shortfalls[VECTORS], changes[VECTORS];
    for (size_t i = 0; i < count; i++) {
        const real *contact = words + i * LANES;
        contact_terms terms = terms_of_contact(contact, false);
        acrosses[i] = lanes3_cross(terms.normal, terms.tangent);
        shortfalls[i] =
            contact_shortfall(terms, acrosses[i], vector_of(contact, CONTACT_MULTIPLIERS), &firsts[i], &seconds[i]);
    }
    for (size_t i = 0; i < count; i++) {
        real *contact = words + i * LANES;
        contact_terms terms = terms_of_contact(contact, false);
        changes[i] = update_contact(contact, terms, vector_of(contact, CONTACT_MULTIPLIERS), shortfalls[i],
                                    lanes3_scale(terms.gains, relaxation));
    }
    for (size_t i = 0; i < count; i++) {
        fetch_share_of_next(words, CONTACT_WORDS, i);
        push_by_contact(terms_of_contact(words + i * LANES, false), acrosses[i], changes[i], &firsts[i], &seconds[i]);
    }
}

PORTABLE void relax_tile(const u32 *tile_starts, const u32 *tile_depths, const u32 *lane_ends, real *words,
                         const mobility *mobilities, motion *motions, real relaxation, u32 tile) {
    const u32 *ends = lane_ends + lane_end_place(tile * TILE, 0);
    mover firsts[VECTORS], seconds[VECTORS];
    lanes leaders[VECTORS];
    size_t count = 0;
    for (size_t i = 0; i < VECTORS; i++) {
        firsts[i] = mover_load(mobilities, motions, ends + i * LANES);
        seconds[i] = mover_load(mobilities, motions, ends + TILE + i * LANES);
        leaders[i] = lanes_all(0);
        if (lanes_below(lanes_all(0), firsts[i].moves + seconds[i].moves))
            count = i + 1;
    }
    words += lane_first_word(tile_starts, tile * TILE);
    for (u32 row = depth_of_rows(tile_depths[tile]); row; row--, words += ROW_WORDS * TILE)
        for (size_t i = 0; i < count; i++) {
            fetch_share_of_next(words, ROW_WORDS, i);
            relax_row(words + i * LANES, lanes_all(relaxation), &firsts[i], &seconds[i], &leaders[i]);
        }
    for (u32 contact = depth_of_contacts(tile_depths[tile]); contact; contact--, words += CONTACT_WORDS * TILE)
        relax_contacts(words, count, lanes_all(relaxation), firsts, seconds);
    for (size_t i = 0; i < count; i++) {
        mover_store(&firsts[i], motions, ends + i * LANES);
        mover_store(&seconds[i], motions, ends + TILE + i * LANES);
    }
}

#define RELAX_TILE(tile) \
    relax_tile(tile_starts, tile_depths, lane_ends, words, mobilities, motions, (real)relaxation, tile)

TWIN(lcp_sweep_colour_simd, BATCH_PARAMETERS) {
    RELAX_TILE(first_tile + item);
}

TWIN(lcp_sweep_bundles_simd, BUNDLE_PARAMETERS) {
    u32 first = bundle_first_lane(run_tiles, item + 1), end = bundle_first_lane(run_tiles, item + 2);
    for (u32 sweep = 0; sweep < sweeps; sweep++)
        for (u32 lane = first; lane < end; lane += TILE)
            RELAX_TILE(lane / TILE);
}
