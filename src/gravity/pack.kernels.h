// From bodies to tiles, and from partial sums back to bodies. Nothing is kept between evaluations, so forces depend on
// the positions alone and a restart needs nothing from here.
#pragma once

#include "gravity/tiles.h"
#include "space/hilbert.h"

// A world's run of the unsorted order, and the power of two that brings its largest mass near 1.
typedef struct world_span {
    u32 first, count;
    i32 mass_shift;
} world_span;

// Where a world's bodies are, from the medians of a sample, which a few far ones do not move.
typedef struct frame {
    vec3 middle;
    double spread;
    u32 extent; // no offset or softening reaches 2^(extent - EXTENT_BIAS)
    u32 unused;
} frame;

BUFFER_ELEMENT(world_span)
BUFFER_ELEMENT(frame)

enum {
    FRAME_SAMPLES = 9,
    EXTENT_BIAS = 1024,
    EXTENT_MARGIN = 6, // over the sample's extent, so that few bodies have to raise it
    // Lengths are scaled to stay under 2^16. Float then holds 1 / r^3 down to 1e-16 of that, and at the far end still
    // has room for masses 1e22 apart.
    SCALED_EXTENT = 16,
};

#define BODY_SIZES IN(vec3, positions), IN(double, softenings), IN(gravity_law, laws)

PORTABLE double softening_in_force(double own, gravity_law law) {
    return own < 0 ? law.softening : own;
}

PORTABLE u32 extent_of(double length) {
    return (u32)(ilogb(fmin(fmax(length, 0x1p-900), 0x1p900)) + 1 + EXTENT_BIAS);
}

PORTABLE i32 length_shift(frame frame) {
    return SCALED_EXTENT + EXTENT_BIAS - (i32)frame.extent;
}

PORTABLE double median_of_three(double a, double b, double c) {
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

// Tukey's ninther.
PORTABLE double rough_median(const double *values) {
    return median_of_three(median_of_three(values[0], values[3], values[6]),
                           median_of_three(values[1], values[4], values[7]),
                           median_of_three(values[2], values[5], values[8]));
}

// An item is a world.
KERNEL(gravity_frame, IN(vec3, positions), IN(gravity_law, laws), IN(u32, unsorted), IN(world_span, spans),
       OUT(frame, frames)) {
    world_span span = spans[item];
    if (span.count == 0)
        return;
    double x[FRAME_SAMPLES], y[FRAME_SAMPLES], z[FRAME_SAMPLES], distances[FRAME_SAMPLES];
    UNROLL
    for (u32 i = 0; i < FRAME_SAMPLES; i++) {
        vec3 position = positions[unsorted[span.first + (u32)((u64)span.count * (2 * i + 1) / (2 * FRAME_SAMPLES))]];
        x[i] = position.x, y[i] = position.y, z[i] = position.z;
    }
    vec3 middle = vec3_of(rough_median(x), rough_median(y), rough_median(z));
    double farthest = laws[item].softening;
    UNROLL
    for (u32 i = 0; i < FRAME_SAMPLES; i++) {
        distances[i] = vec3_reach(vec3_sub(vec3_of(x[i], y[i], z[i]), middle));
        farthest = MAX(farthest, distances[i]);
    }
    double spread = rough_median(distances);
    frame found = {middle, spread > 0 ? spread : farthest, extent_of(farthest) + EXTENT_MARGIN, 0};
    frames[item] = found;
}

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
    // Doubles stay where they are, unless scaling could overflow them: a shift would round.
    vec3 middle = frames[own.world].middle;
    bool stays = REAL_IS_DOUBLE && vec3_reach(middle) * scale < 0x1p80;
    vec3 position = vec3_scale(stays ? positions[body] : vec3_sub(positions[body], middle), scale);
    double core = core_per_softening * softening_in_force(softenings[body], laws[own.world]) * scale;
    double mass = item % TILE_SIZE < own.members ? ldexp(masses[body], spans[own.world].mass_shift) : 0;
    real3 rounded = real3_narrow(position);
    high[item] = real4_of(rounded, (real)mass);
    low[item] = real4_of(real3_narrow(vec3_sub(position, real3_widen(rounded))), (real)(core * core));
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
    i32 shift = length_shift(frames[own.world]);
    double result = ldexp(laws[own.world].G * sum, (components == 1 ? shift : 2 * shift) - spans[own.world].mass_shift);
    results[(u64)order[own.first + slot % TILE_SIZE] * components + component] = components == 1 ? 0 - result : result;
}
