// How the two-way kernels share out their work. Tiles are taken in strips, and each strip meets the half of the others
// that follow it, counting round. Meetings at one distance make a diagonal, which has two rows of sums to itself.
#pragma once

#include "gravity/direct_twins.h"

#define STRIP ((u32)STRIP_TILES(REAL_IS_DOUBLE))

typedef struct meeting {
    tile_range targets, sources;
    u32 first_row;
    u32 to_paired_slot; // added to a slot, modulo 2^32
    bool is_one_strip;
    bool is_repeat;   // opposite strips have met from the other side
    bool starts_rows; // the first launch starts each row, and later ones add to it
} meeting;

PORTABLE tile_range strip_from(u32 first, u32 end_tile) {
    tile_range range = {first, MIN(first + STRIP, end_tile)};
    return range;
}

PORTABLE meeting meeting_of(u32 number, const tile *tiles, u32 first_tile, u32 tile_count, u32 first_diagonal) {
    u32 strips = DIVIDE_UP(tile_count, STRIP), strip = number % strips, diagonal = first_diagonal + number / strips;
    meeting found = {strip_from(first_tile + strip * STRIP, first_tile + tile_count),
                     strip_from(first_tile + (strip + diagonal) % strips * STRIP, first_tile + tile_count),
                     2 * (number / strips),
                     (tiles[first_tile].paired_place - first_tile) * TILE_SIZE,
                     diagonal == 0,
                     2 * diagonal == strips && 2 * strip >= strips,
                     first_diagonal == 0};
    return found;
}

enum { SOURCE_ROW, TARGET_ROW };

PORTABLE void add_to_row(real *paired, u32 slot_count, meeting meeting, u32 side, u32 slot, real3 sum) {
    u32 row = meeting.first_row + side, place = slot + meeting.to_paired_slot;
    if (!meeting.starts_rows)
        sum = real3_add(sum, real3_of(paired[partial_place(row, 0, place, slot_count)],
                                      paired[partial_place(row, 1, place, slot_count)],
                                      paired[partial_place(row, 2, place, slot_count)]));
    store_partial(paired, row, place, slot_count, sum);
}
