// The part of a tree that is state.
#pragma once

#include "core/portable.h"

enum { MOST_CLASS_BITS = 4 };

// How closely a world's tree follows the direct sum.
typedef struct multipole_tuning {
    double allowance; // the error that one meeting of cells may make, as a share of the gravity there
    u32 class_bits;   // bodies are first sorted into 2^this classes by softening
    u32 unused;
} multipole_tuning;
