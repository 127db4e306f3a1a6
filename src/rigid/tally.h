// The counts that a step keeps on the device, by which its kernels size themselves and the host makes room.
#pragma once

#include "geometry/figure.h"

enum {
    TALLY_NEEDS_PAIRS, // a shape has left the box that it was listed with
    TALLY_PAIRS,       // one for each kind
    TALLY_UNCOLOURED = TALLY_PAIRS + PAIR_KINDS,
    TALLY_SHARED_BODIES,
    TALLY_LACKS_ROUNDS,
    TALLY_COLOURS, // in use, a bit each
    TALLY_LANES,
    TALLY_CONTACTS,
    TALLY_KEPT,
    TALLY_WORDS
};

enum { MOST_PAIRS = 1 << 28 }; // of one kind

// A concave pair takes a slot for each of its patches.
PORTABLE u32 slots_of_pair(u32 kind) {
    return kind == PAIR_CONCAVE ? MOST_PATCHES : 1;
}
