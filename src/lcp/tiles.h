// How sweeps hold a problem. The pieces of one batch of one bundle are a *run*, which is cut into *tiles* of TILE
// lanes, a piece to a lane. A tile holds as many rows, and then as many contacts, as its longest piece, and each of
// their words is TILE reals side by side. So neighbouring GPU threads, or a vector's lanes, read neighbouring memory.
// What a piece does not use is zero, which changes nothing.
#pragma once

#include "lcp/bodies.h"
#include "lcp/words.h"

// A gain is one over the diagonal, or zero for a row that is skipped.
enum {
    ROW_MULTIPLIER,
    ROW_GAIN,
    ROW_RHS,
    ROW_CFM,
    ROW_LO,
    ROW_HI,
    ROW_FOLLOWS,
    ROW_JACOBIAN,
    ROW_WORDS = ROW_JACOBIAN + 12
};

enum {
    CONTACT_MULTIPLIERS = 0,
    CONTACT_GAINS = 3,
    CONTACT_RHS = 6,
    CONTACT_CFM = 9,
    CONTACT_COUPLINGS = 12, // of its rows 0 and 1, 0 and 2, 1 and 2
    CONTACT_NORMAL = 15,
    CONTACT_TANGENT = 18,
    CONTACT_ARMS = 21,
    CONTACT_FRICTIONS = 27,
    CONTACT_GRIPS = 29,
    CONTACT_WORDS = 31
};

// A tile's start is in words. Its depths are its rows, and above them its contacts. `lane_ends` has a tile's first
// bodies and then its second; an empty lane has the world for both.
#define TILE_PARAMETERS IN(u32, tile_starts), IN(u32, tile_depths), IN(u32, lane_ends), OUT(real, words)

enum { DEPTH_BITS = 16 };

PORTABLE u32 depth_of_rows(u32 depths) {
    return depths % (1U << DEPTH_BITS);
}

PORTABLE u32 depth_of_contacts(u32 depths) {
    return depths >> DEPTH_BITS;
}

PORTABLE u64 lane_first_word(GLOBAL const u32 *tile_starts, u32 lane) {
    return (u64)tile_starts[lane / TILE] * TILE + lane % TILE;
}
