// How bodies are laid out for the pair kernels, so that float keeps about 1e-6 of every difference.
//
// Bodies are sorted along a curve and cut into tiles. Each position, shifted to its world's middle and scaled by a
// power of two, is kept as a `high` and a `low` real, and also as one `local` real measured from its tile's centre.
// Pairs from tiles well apart use the local form, at the price of plain float. Tiles that touch subtract highs and
// lows.
#pragma once

#include "device/kernel.h"
#include "gravity/law.h"

enum { TILE_SIZE = 32 };
#define NOT_PAIRED 0xffffffffU

// Tile t holds slots TILE_SIZE * t onwards. Spare slots repeat its last member, without mass.
typedef struct tile {
    u32 first, members; // a run of the sorted order
    u32 world;
    u32 is_target;
    u32 source_first, source_end; // the tiles that pull on it in the one-way kernels
    u32 paired_place;             // its number among the tiles that the two-way kernel takes, or NOT_PAIRED
} tile;

typedef struct tile_box {
    real4 centre;     // w: the largest core_squared in the tile
    real4 half_sides; // w: the least core_squared
} tile_box;

BUFFER_ELEMENT(tile)
BUFFER_OF_REALS(tile_box, 8)

// By slot. The w of `high` and `local` is the mass, and that of `low` is core_squared.
#define PACKED_BODIES IN(real4, high), IN(real4, low), IN(real4, locals), IN(tile_box, boxes), IN(tile, tiles)

PORTABLE real3 offset_between(real4 from_high, real4 from_low, real4 to_high, real4 to_low) {
    real3 offset = real3_sub(real4_xyz(to_high), real4_xyz(from_high));
    return REAL_IS_DOUBLE ? offset : real3_add(offset, real3_sub(real4_xyz(to_low), real4_xyz(from_low)));
}

// A body's position in the form of `local` for the tile with this centre. Doubles need no shift.
PORTABLE real3 seen_from(real4 centre, real4 high, real4 low) {
    if (REAL_IS_DOUBLE)
        return real4_xyz(high);
    return real3_add(real3_sub(real4_xyz(high), real4_xyz(centre)), real4_xyz(low));
}

// Pairs from two different tiles whose offset's square is no more than this are too close for the source's local form,
// or inside the spline.
PORTABLE real close_square(tile_box target, tile_box source, bool is_spline) {
    // A local position is off by up to 1e-7 of the tile's size: under 1e-6 of an eighth of it.
    real blurred = REAL_IS_DOUBLE ? LEAST_QUICK_SQUARE : real3_square_plus(real4_xyz(source.half_sides), 0) / 64;
    return is_spline ? real_larger(blurred, real_larger(target.centre.w, source.centre.w))
                     : blurred - real_larger(target.half_sides.w, source.half_sides.w);
}

PORTABLE real gap_squared(tile_box box, real3 centre, real3 half_sides) {
    real3 apart = real3_abs(real3_sub(real4_xyz(box.centre), centre));
    real3 gap = real3_sub(apart, real3_add(real4_xyz(box.half_sides), half_sides));
    return real3_square_plus(real3_max(gap, real3_all(0)), 0);
}

PORTABLE real gap_to_body_squared(tile_box box, real4 high, real4 low) {
    return gap_squared(box, real4_xyz(high), real3_abs(real4_xyz(low)));
}

PORTABLE bool tiles_are_close(tile_box target, tile_box source, bool is_spline) {
    return gap_squared(target, real4_xyz(source.centre), real4_xyz(source.half_sides)) <=
           close_square(target, source, is_spline);
}

typedef enum tile_path {
    PATH_FAR,        // local form, and one core_squared for every pair
    PATH_FAR_VARIED, // local form, and each pair's own core_squared
    PATH_CLOSE,      // highs and lows
    PATH_CAREFUL,    // highs and lows, with the spline and a body's own slot allowed for
} tile_path;

PORTABLE tile_path far_path(tile_box target, tile_box source, bool is_spline) {
    real least = real_larger(target.half_sides.w, source.half_sides.w);
    return is_spline || least == real_larger(target.centre.w, source.centre.w) ? PATH_FAR : PATH_FAR_VARIED;
}

PORTABLE tile_path choose_path(GLOBAL const tile_box *boxes, u32 target, u32 source, bool has_boxes, bool is_spline) {
    if (target == source)
        return PATH_CAREFUL;
    if (!has_boxes || tiles_are_close(boxes[target], boxes[source], is_spline))
        return is_spline ? PATH_CAREFUL : PATH_CLOSE;
    return far_path(boxes[target], boxes[source], is_spline);
}

// For PATH_FAR.
PORTABLE real shared_core_squared(tile_box target, tile_box source, bool is_spline) {
    return is_spline ? 0 : real_larger(target.centre.w, source.centre.w);
}

typedef struct tile_range {
    u32 first, end;
} tile_range;

// A target's sources are cut into `shares`, each summed apart into a row of partial sums.
PORTABLE tile_range share_of_sources(tile target, u32 share, u32 shares) {
    u32 each = DIVIDE_UP(target.source_end - target.source_first, shares);
    tile_range range = {target.source_first + share * each,
                        MIN(target.source_first + (share + 1) * each, target.source_end)};
    return range;
}

// Sums move from real to double every 512 terms, and at the end.
PORTABLE bool is_time_to_flush(u32 source, tile_range sources) {
    return (source - sources.first) % 16 == 15 || source + 1 == sources.end;
}

// Partial sums are stored by row, then component, then slot.
PORTABLE u64 partial_place(u32 row, u32 component, u32 slot, u32 slot_count) {
    return (u64)(3 * row + component) * slot_count + slot;
}

PORTABLE void store_partial(GLOBAL real *partial, u32 row, u32 slot, u32 slot_count, real3 sum) {
    partial[partial_place(row, 0, slot, slot_count)] = sum.x;
    partial[partial_place(row, 1, slot, slot_count)] = sum.y;
    partial[partial_place(row, 2, slot, slot_count)] = sum.z;
}
