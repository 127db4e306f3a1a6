// A constraint solver's state, and the stages of a solve.
#pragma once

#include "device/replay.h"
#include "lcp/colouring.h"
#include "lcp/islands.h"
#include "lcp/meetings.h"
#include "lcp/problem.h"
#include "lcp/tiles.h"
#include "tumble/lcp.h"

typedef struct held_problem {
    EACH(HELD, PROBLEM_PARAMETERS)
} held_problem;

// A piece is the items of one pair of bodies, or part of them if they are very many. One thread solves it.
typedef struct pieces {
    u32 count;
    bool has_lagged_rows; // whose leaders are not at hand in a sweep
    u32_buffer items;     // by piece
    u32_buffer starts;    // among those; one more than there are pieces
    u32_buffer ends;      // each piece's two bodies, the lower first
    u32_buffer nodes;     // the same, with COLOURING_NONE for those that cannot move
} pieces;

// The order of a sweep.
typedef struct plan {
    bool is_made, is_reused;
    tumble_lcp_options options; // that it was made for
    u32_buffer batches;         // by piece
    u32 batch_count;
    u32 bundle_count, lane_count;
    u32 field_tiles[BATCHES + 1]; // where each batch starts, among the tiles that are in no bundle
    u32_buffer run_starts, run_tiles;
    u64_buffer priorities;
    u32_buffer lane_pieces, lane_ends, tile_starts, tile_depths;
    u64_buffer places; // of each item in `words`
    real_buffer words;
} plan;

struct tumble_lcp {
    device *device;
    bool has_problem;
    u32 item_count, multiplier_count;
    held_problem room, given; // every buffer, and those that this problem has
    real_buffer inverse_masses, inverse_inertias;
    mobility_buffer mobilities;

    pieces pieces;
    meetings on_bodies; // of every piece, for adding up forces
    meetings shared;    // of the pieces in shared batches
    colouring colouring;
    islands islands;
    plan plan;
    double relaxation; // of the sweeps being queued
    replay replays[2]; // without and with settling

    bool has_solution;
    u32 solved_rows, solved_items;
    real_buffer multipliers, forces, velocities;
    motion_buffer motions, pushes;

    sorter sorter;
    u32_buffer verdict; // a few words for the host to read
};

enum { VERDICT_ROOM = 4 };

tumble_status lcp_find_pieces(tumble_lcp *lcp);
tumble_status lcp_make_plan(tumble_lcp *lcp, const tumble_lcp_options *options);

// Between `multipliers` and the tiles.
tumble_status lcp_load_tiles(tumble_lcp *lcp, bool are_zero);
tumble_status lcp_unload_tiles(tumble_lcp *lcp);

tumble_status lcp_sweep(tumble_lcp *lcp, u32 sweeps, bool is_settling);
