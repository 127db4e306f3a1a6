// Where two line segments come nearest, and where they run side by side.
#pragma once

#include "geometry/figure.h"

// The sine of the steepest slope at which a capsule lies on both ends.
#define CAPSULE_LYING ((real)0.1)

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

// The places along `one` between which `other` lies beside it.
PORTABLE void segment_shared_span(segment one, segment other, real *from, real *to) {
    *from = segment_place_of(one, segment_at(other, -other.half_length));
    *to = segment_place_of(one, segment_at(other, other.half_length));
}
