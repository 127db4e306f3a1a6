// Where a world's bodies are, and the powers of two that bring its lengths and masses into float's range.
#pragma once

#include "device/kernel.h"

// One world's constants.
typedef struct gravity_law {
    double G, softening;
} gravity_law;

// A world's run of a list of rows, sources first, and the power of two that brings its largest mass near 1.
typedef struct world_span {
    u32 first, count, sources;
    i32 mass_shift;
} world_span;

// From the medians of a sample, which a few far bodies do not move.
typedef struct frame {
    vec3 middle;
    double spread;
    u32 extent; // no offset, image or softening reaches 2^(extent - EXTENT_BIAS)
    u32 reach;  // likewise for offsets from frame_corner, with no margin
} frame;

BUFFER_ELEMENT(gravity_law)
BUFFER_ELEMENT(world_span)
BUFFER_ELEMENT(frame)

enum {
    EXTENT_BIAS = 1024,
    // Lengths are scaled to stay under 2^16. Float then holds 1 / r^3 down to 1e-16 of that, and at the far end still
    // has room for masses 1e22 apart.
    SCALED_EXTENT = 16,
};

#define BODY_SIZES IN(vec3, positions), IN(double, softenings), IN(gravity_law, laws)

// A list of rows, which is left out when it would be 0, 1, 2 and so on.
#define ROSTER_ROWS IN(u32, rows), VALUE(u32, has_rows)
#define ROW_AT(place) (has_rows ? rows[place] : (place))

PORTABLE double softening_in_force(double own, gravity_law law) {
    return own < 0 ? law.softening : own;
}

PORTABLE u32 extent_of(double length) {
    return (u32)(ilogb(fmin(fmax(length, 0x1p-900), 0x1p900)) + 1 + EXTENT_BIAS);
}

PORTABLE i32 length_shift(frame frame) {
    return SCALED_EXTENT + EXTENT_BIAS - (i32)frame.extent;
}

// Where a tree's largest cells meet. It is off the middle so that they do not cut a thin disc into two sheets.
PORTABLE vec3 frame_corner(frame frame) {
    return vec3_add_scaled(frame.middle, vec3_of(0.31, 0.43, 0.37), frame.spread);
}

// A scaled position as two reals, which in float hold 48 bits.
typedef struct split_position {
    real3 high, low;
} split_position;

// Doubles stay where they are, unless scaling could overflow them: a shift would round.
PORTABLE vec3 scaled_position(vec3 position, vec3 middle, double scale) {
    bool stays = REAL_IS_DOUBLE && vec3_reach(middle) * scale < 0x1p80;
    return vec3_scale(stays ? position : vec3_sub(position, middle), scale);
}

PORTABLE split_position split_of(vec3 scaled) {
    real3 high = real3_narrow(scaled);
    split_position split = {high, real3_narrow(vec3_sub(scaled, real3_widen(high)))};
    return split;
}

PORTABLE vec3 joined(split_position split) {
    return REAL_IS_DOUBLE ? real3_widen(split.high) : vec3_add(real3_widen(split.high), real3_widen(split.low));
}

// What turns a sum of scaled pulls, or depths, into an acceleration, or minus a potential.
PORTABLE double unscaled(double sum, frame frame, world_span span, gravity_law law, bool is_depth) {
    return ldexp(law.G * sum, (is_depth ? 1 : 2) * length_shift(frame) - span.mass_shift);
}

// `sum` is a scaled pull, or a depth in x. Results are accelerations, or potentials.
PORTABLE void store_result(GLOBAL double *results, u64 place, vec3 sum, frame frame, world_span span, gravity_law law,
                           bool is_depth) {
    if (is_depth)
        results[place] = 0 - unscaled(sum.x, frame, span, law, true);
    else
        vec3_store(results + 3 * place,
                   vec3_of(unscaled(sum.x, frame, span, law, false), unscaled(sum.y, frame, span, law, false),
                           unscaled(sum.z, frame, span, law, false)));
}
