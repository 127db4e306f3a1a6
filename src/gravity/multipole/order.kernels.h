// Morton order to any depth. One key holds 21 bits of each axis. Where more than a leaf of bodies then share a key, as
// when one body is very far off, each further round of sorting adds 11.
//
// What the tree needs of the order is each *cut*: the number of bodies in the smallest box that holds both a body and
// the one before it.
#pragma once

#include "gravity/multipole/tree.h"

enum { FINER_BITS = 11, MOST_FINER_ROUNDS = 5 };

PORTABLE u32 first_round_bits(GLOBAL const tree *own) {
    return own->tuning.class_bits ? 20 : 21;
}

// Two zeros after each of 21 bits.
PORTABLE u64 spaced_bits(u64 bits) {
    bits = (bits | bits << 32) & 0x001f00000000ffffUL;
    bits = (bits | bits << 16) & 0x001f0000ff0000ffUL;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fUL;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3UL;
    return (bits | bits << 2) & 0x1249249249249249UL;
}

// The last `bits` binary digits before the point. Every step is exact.
PORTABLE u64 last_digits(double value, u32 bits) {
    double period = (double)(1U << bits), whole = floor(value);
    return (u32)(whole - floor(whole * (1 / period)) * period);
}

// The last `bits` of the first `depth` on each axis, interleaved.
PORTABLE u64 morton_digits(vec3 position, frame frame, u32 depth, u32 bits) {
    double cells = ldexp(1.0, (i32)depth - 1 + EXTENT_BIAS - (i32)frame.reach);
    vec3 place = vec3_scale(vec3_sub(position, frame_corner(frame)), cells);
    u64 key = spaced_bits(last_digits(place.x, bits)) << 2 | spaced_bits(last_digits(place.y, bits)) << 1 |
              spaced_bits(last_digits(place.z, bits));
    return depth == bits ? key ^ (u64)7 << (3 * bits - 3) : key; // the first digit is a sign
}

PORTABLE u64 softening_class(GLOBAL const tree *own, double softening, gravity_law law) {
    double least = own->has_common_softening ? fmin(own->least_softening, law.softening) : own->least_softening;
    double most = own->has_common_softening ? fmax(own->most_softening, law.softening) : own->most_softening;
    u32 classes = 1U << own->tuning.class_bits;
    return most > least ? MIN((u32)(classes * (softening - least) / (most - least)), classes - 1) : 0;
}

#define ORDER_INPUTS IN(tree, trees), VALUE(u32, world), IN(frame, frames), IN(vec3, positions)

COSTLY_KERNEL(multipole_key, 1024, ORDER_INPUTS, IN(double, softenings), IN(gravity_law, laws), ROSTER_ROWS,
              OUT(u64, keys), OUT(u32, order), OUT(u32, is_crowded)) {
    GLOBAL const tree *own = trees + world;
    u32 row = ROW_AT(own->span.first + item), bits = first_round_bits(own);
    u64 key = morton_digits(positions[row], frames[world], bits, bits);
    if (own->tuning.class_bits)
        key |= softening_class(own, softening_in_force(softenings[row], laws[world]), laws[world]) << 3 * bits;
    keys[item] = key, order[item] = row;
    if (item == 0)
        *is_crowded = 0;
}

// How many neighbours in one direction, of the `room` that there are, agree with a key in the bits of `mask`.
PORTABLE u32 count_agreeing(GLOBAL const u64 *key, u64 mask, i64 direction, u32 room) {
    u32 known = 0, step = 1;
    for (; step <= room - known && !((key[direction * (known + step)] ^ *key) & mask); step *= 2)
        known += step;
    while (step /= 2)
        known += step <= room - known && !((key[direction * (known + step)] ^ *key) & mask) ? step : 0;
    return known;
}

// A finer key starts with the place of the first body that shared the coarser one.
COSTLY_KERNEL(multipole_refine, 1024, ORDER_INPUTS, IN(u64, keys), IN(u32, order), VALUE(u32, round),
              OUT(u64, finer_keys), OUT(u32, is_crowded)) {
    u32 depth = first_round_bits(trees + world) + round * FINER_BITS;
    u64 first = item - count_agreeing(keys + item, ~(u64)0, -1, item);
    finer_keys[item] =
        first << 3 * FINER_BITS | morton_digits(positions[order[item]], frames[world], depth, FINER_BITS);
    if (item == 0)
        *is_crowded = 0;
}

// The bits above the highest that is set.
PORTABLE u64 bits_above(u64 bits) {
    UNROLL
    for (u32 shift = 1; shift < 64; shift *= 2)
        bits |= bits >> shift;
    return ~bits;
}

// An item is a sorted body. A later round leaves the cuts that an earlier one could tell.
COSTLY_KERNEL(multipole_cut, 1024, ORDER_INPUTS, IN(u64, keys), IN(u32, order), VALUE(u32, round), OUT(u32, scratch),
              VALUE(u64, first_cut), OUT(u32, is_crowded)) {
    GLOBAL u32 *cuts = scratch + first_cut;
    if (item == 0) {
        cuts[0] = 0xffffffffU;
        return;
    }
    u64 difference = keys[item] ^ keys[item - 1], mask = bits_above(difference);
    if (round && difference >> 3 * FINER_BITS)
        return;
    u32 before = count_agreeing(keys + item, mask, -1, item);
    u32 size = before + 1 + count_agreeing(keys + item, mask, 1, trees[world].span.count - 1 - item);
    if (difference) {
        cuts[item] = size;
        return;
    }
    // Bodies that share a key are halved by their places.
    u32 left = before & (0 - before);
    cuts[item] = left + MIN(left, size - before);
    if (size > LEAF_SIZE && !*is_crowded &&
        vec3_reach(vec3_sub(positions[order[item]], positions[order[item - 1]])) > 0)
        atomic_raise_u32(is_crowded, 1);
}
