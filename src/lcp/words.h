// Constraints are held TILE at a time, with each of their words side by side. A *lane* is one constraint's place.
#pragma once

#include "device/num.h"

enum { TILE = 16 };

PORTABLE num word_of(GLOBAL const real *words, u32 word) {
    return *(GLOBAL const num *)(words + word * TILE);
}

PORTABLE num3 vector_of(GLOBAL const real *words, u32 word) {
    num3 v = {word_of(words, word), word_of(words, word + 1), word_of(words, word + 2)};
    return v;
}

PORTABLE void set_word(GLOBAL real *words, u32 word, num value) {
    *(GLOBAL num *)(words + word * TILE) = value;
}

PORTABLE void set_vector(GLOBAL real *words, u32 word, num3 v) {
    set_word(words, word, v.x), set_word(words, word + 1, v.y), set_word(words, word + 2, v.z);
}

// Among the lanes' bodies: a tile's first ones, and then its second.
PORTABLE u64 lane_end_place(u32 lane, u32 side) {
    return (u64)(lane / TILE) * 2 * TILE + side * TILE + lane % TILE;
}
