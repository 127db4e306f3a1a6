// From bodies to tiles, and from partial sums back to bodies. Nothing is kept between evaluations, so forces depend on
// the positions alone and a restart needs nothing from here.
#pragma once

#include "gravity/frame.h"
#include "gravity/tiles.h"
#include "space/hilbert.h"

// Squeezes all of space into a cube, with half of its side for the bodies within `spread` of the middle.
PORTABLE u64 curve_key(vec3 offset, double spread, u32 bits) {
    double reach = vec3_reach(offset), half_cells = (double)(1U << (bits - 1));
    double factor = reach > 0 && reach < INFINITY ? half_cells * (1 - 0x1p-30) / (reach + spread) : 0;
    vec3 cell = factor > 0 && factor < INFINITY ? vec3_scale(offset, factor) : vec3_of(0, 0, 0);
    return hilbert_key((u32)(cell.x + half_cells), (u32)(cell.y + half_cells), (u32)(cell.z + half_cells), bits);
}

// An item is a slot. Completes the extent and, given `key_bits` for each axis, prepares the sort.
COSTLY_KERNEL(gravity_survey, 1024, BODY_SIZES, IN(u32, unsorted), IN(tile, tiles), OUT(frame, frames), OUT(u64, keys),
              OUT(u32, order), VALUE(u32, key_bits)) {
    tile own = tiles[item / TILE_SIZE];
    if (item % TILE_SIZE >= own.members)
        return;
    u32 place = own.first + item % TILE_SIZE, body = unsorted[place];
    GLOBAL frame *world = &frames[own.world];
    vec3 offset = vec3_sub(positions[body], world->middle);
    u32 extent = extent_of(fmax(vec3_reach(offset), softening_in_force(softenings[body], laws[own.world])));
    if (extent > world->extent)
        atomic_max_u32(&world->extent, extent);
    if (key_bits) {
        keys[place] = curve_key(offset, world->spread, key_bits);
        order[place] = body;
    }
}

// An item is a slot.
KERNEL(gravity_pack, BODY_SIZES, IN(double, masses), IN(u32, order), IN(tile, tiles), IN(world_span, spans),
       IN(frame, frames), OUT(real4, high), OUT(real4, low), VALUE(double, core_per_softening)) {
    tile own = tiles[item / TILE_SIZE];
    u32 body = order[own.first + MIN(item % TILE_SIZE, own.members - 1)];
    double scale = ldexp(1.0, length_shift(frames[own.world]));
    split_position position = split_of(scaled_position(positions[body], frames[own.world].middle, scale));
    double core = core_per_softening * softening_in_force(softenings[body], laws[own.world]) * scale;
    double mass = item % TILE_SIZE < own.members ? ldexp(masses[body], spans[own.world].mass_shift) : 0;
    high[item] = real4_of(position.high, (real)mass);
    low[item] = real4_of(position.low, (real)(core * core));
}

// An item is a slot. Each finds its tile's box for itself, which is quicker on a GPU than a second launch.
COSTLY_KERNEL(gravity_localise, 512, IN(real4, high), IN(real4, low), OUT(real4, locals), OUT(tile_box, boxes)) {
    u32 first = item / TILE_SIZE * TILE_SIZE;
    real3 least = real4_xyz(high[first]), most = least;
    UNROLL
    for (u32 i = 1; i < TILE_SIZE; i++) {
        least = real3_min(least, real4_xyz(high[first + i]));
        most = real3_max(most, real4_xyz(high[first + i]));
    }
    real3 centre = real3_scale(real3_add(least, most), (real)0.5);
    locals[item] = real4_of(seen_from(real4_of(centre, 0), high[item], low[item]), high[item].w);
    if (item != first)
        return;
    real3 largest_low = real3_all(0);
    real least_core = low[first].w, largest_core = least_core;
    UNROLL
    for (u32 i = 0; i < TILE_SIZE; i++) {
        largest_low = real3_max(largest_low, real3_abs(real4_xyz(low[first + i])));
        least_core = MIN(least_core, low[first + i].w);
        largest_core = MAX(largest_core, low[first + i].w);
    }
    real3 half_sides = real3_add(real3_max(real3_sub(most, centre), real3_sub(centre, least)), largest_low);
    tile_box box = {real4_of(centre, largest_core), real4_of(half_sides, least_core)};
    boxes[item / TILE_SIZE] = box;
}

PORTABLE double sum_rows(GLOBAL const real *partial, u32 rows, u32 component, u32 slot, u32 slot_count) {
    double sum = 0;
    UNROLL_BY_16
    for (u32 row = 0; row < rows; row++)
        sum += partial[partial_place(row, component, slot, slot_count)];
    return sum;
}

// An item is a component of a slot: three of an acceleration, or one of a potential. Rows are added in a fixed order.
KERNEL(gravity_collect, IN(real, partial), IN(real, paired), IN(u32, order), IN(tile, tiles), IN(world_span, spans),
       IN(frame, frames), IN(gravity_law, laws), OUT(double, results), VALUE(u32, components), VALUE(u32, slot_count),
       VALUE(u32, rows), VALUE(u32, paired_slot_count), VALUE(u32, paired_rows)) {
    u32 slot = item % slot_count, component = item / slot_count;
    tile own = tiles[slot / TILE_SIZE];
    if (slot % TILE_SIZE >= own.members || !own.is_target)
        return;
    double sum = sum_rows(partial, rows, component, slot, slot_count);
    if (own.paired_place != NOT_PAIRED)
        sum += sum_rows(paired, paired_rows, component, own.paired_place * TILE_SIZE + slot % TILE_SIZE,
                        paired_slot_count);
    double result = unscaled(sum, frames[own.world], spans[own.world], laws[own.world], components == 1);
    results[(u64)order[own.first + slot % TILE_SIZE] * components + component] = components == 1 ? 0 - result : result;
}
