// A pass over a colour, with a contact in each lane of a vector.
#pragma once

#define NUM_IS_LANES
#include "device/prefetch.h"
#include "rigid/contact_ends.h"

// A tile's words are read in an order that the processor cannot foresee. Each vector asks for its share of the next's.
PORTABLE void fetch_share_of_next(const real *words, u32 lane, u32 features) {
    size_t count = features & HAS_TENSORS ? WORD_BELT : features & HAS_POINTS ? WORD_MASSES : WORD_PUSHES + 1;
    fetch_early(words + first_word_of(lane - lane % TILE + TILE) + lane % TILE * count, count * LANE_BYTES);
}

PORTABLE void solve_tile(const u32 *lane_ends, real *words, stride *strides, u32 first, u32 features, u32 pass,
                         real rate) {
    for (u32 lane = first; lane < first + TILE; lane += LANES) {
        const u32 *ends = lane_ends + lane_end_place(lane, 0);
        if (ends[0] == ends[TILE])
            return;
        contact_work work;
        work.lane = words + first_word_of(lane), work.features = features, work.pass = pass, work.rate = rate;
        work.first = end_load(strides, ends), work.second = end_load(strides, ends + TILE);
        fetch_share_of_next(words, lane, features);
        solve_contact(&work);
        end_store(&work.first, strides, ends), end_store(&work.second, strides, ends + TILE);
    }
}

// The usual sets of features each get code with no branches.
PORTABLE void solve_by_features(const u32 *lane_ends, real *words, stride *strides, u32 first, u32 features, u32 pass,
                                real rate) {
    UNROLL
    for (u32 usual = 0; usual < HAS_EXTRAS; usual++)
        if (features == usual)
            solve_tile(lane_ends, words, strides, first, usual, pass, rate);
}

TWIN(rigid_solve_contacts_simd, SWEEP_PARAMETERS_OF_CONTACTS) {
    u32 first = run_lanes[batch * FEATURE_SETS] + item * TILE, features = tile_features[first / TILE];
    bool is_usual = !REAL_IS_DOUBLE && features < HAS_EXTRAS;
    if (is_usual && pass == PASS_PUSH)
        solve_by_features(lane_ends, words, strides, first, features, PASS_PUSH, (real)rate);
    else if (is_usual && pass == PASS_RELAX)
        solve_by_features(lane_ends, words, strides, first, features, PASS_RELAX, (real)rate);
    else
        solve_tile(lane_ends, words, strides, first, features, pass, (real)rate);
}
