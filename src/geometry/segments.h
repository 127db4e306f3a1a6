// Where two line segments come nearest, and where they run side by side.
#pragma once

#include "geometry/figure.h"

// The sine of the steepest slope at which a capsule lies on both ends.
#define CAPSULE_LYING ((real)0.1)
// And of the widest angle between lines that count as parallel.
#define SEGMENTS_PARALLEL ((real)0.045)

typedef struct segment {
    real3 middle, direction; // a unit vector
    real half_length;
} segment;

PORTABLE real3 segment_at(segment line, real along) {
    return real3_add_scaled(line.middle, line.direction, along);
}

PORTABLE real segment_place_of(segment line, real3 point) {
    return real_clamp(real3_dot(real3_sub(point, line.middle), line.direction), -line.half_length, line.half_length);
}

// To `point` from the nearest point of the segment.
PORTABLE real3 segment_offset(segment line, real3 point) {
    return real3_sub(point, segment_at(line, segment_place_of(line, point)));
}

// The place along `one` that is nearest to `other`.
PORTABLE real segment_place_nearest(segment one, segment other) {
    real3 slant = real3_without(one.direction, other.direction);
    real3 apart = real3_without(real3_sub(other.middle, one.middle), other.direction);
    real sine_squared = real3_dot(slant, slant);
    real along = sine_squared > 16 * ROUNDING * ROUNDING ? real3_dot(apart, slant) / sine_squared : 0;
    real3 guess = segment_at(one, real_clamp(along, -one.half_length, one.half_length));
    return segment_place_of(one, segment_at(other, segment_place_of(other, guess)));
}

// Sides that run together rest on both ends of the length that they share. Each segment lies on its figure's surface,
// which curves away from it with the given radius.
PORTABLE void manifold_add_shared_ends(manifold *found, segment own, segment other, real own_radius, real other_radius,
                                       real thickness, real margin) {
    real from = segment_place_of(own, segment_at(other, -other.half_length));
    real to = segment_place_of(own, segment_at(other, other.half_length));
    real3 across = real3_cross(own.direction, other.direction);
    if (real3_dot(across, across) > SEGMENTS_PARALLEL * SEGMENTS_PARALLEL ||
        real_abs(to - from) < (real)0.02 * thickness)
        return;
    across = real3_cross(own.direction, found->normal);
    UNROLL
    for (u32 i = 0; i < 2; i++) {
        real3 end = segment_at(own, i ? to : from), apart = segment_offset(other, end);
        real height = real3_dot(apart, found->normal), aside = real3_dot(apart, across);
        real between_axes = own_radius + other_radius + real_larger(height, (real)0) + (real)0.05 * thickness;
        real slant = aside / between_axes;
        if (real_abs(slant) <= SEGMENTS_PARALLEL)
            manifold_add(found, real3_add_scaled(end, across, -slant * own_radius), height + aside * slant / 2, margin);
    }
}
