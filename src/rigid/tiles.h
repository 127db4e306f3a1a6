// How sub-steps hold contacts. Those of one batch and one set of features are a *run*, which is cut into tiles of TILE
// lanes, with each word of a tile's contacts side by side. A lane that is left over joins the ground to itself.
#pragma once

#include "lcp/words.h"
#include "rigid/contact.h"

// A run's number is its batch times FEATURE_SETS plus its features, and is the key that slots are sorted by.
enum { SLEEPING_RUN = (SHARED_BATCH + 1) * FEATURE_SETS, EMPTY_RUN, RUN_BITS = 8 };

// A contact's axes are its normal and two tangents. Its arms end at the middle of its patch, where friction acts. A
// *gain* is an effective mass. Impulses are those of a sub-step, and totals their sums over the step.
enum {
    WORD_NORMAL = 0,
    WORD_ARMS = 3,
    WORD_FRICTION = 9,
    WORD_DRAG_GAIN,
    WORD_DRAG,
    WORD_TOTAL_FORCE = WORD_DRAG + 2,
    // One for each point:
    WORD_GAPS = WORD_TOTAL_FORCE + 3,
    WORD_GAINS = WORD_GAPS + MOST_POINTS,
    WORD_PUSHES = WORD_GAINS + MOST_POINTS,
    WORD_REBOUNDS = WORD_PUSHES + MOST_POINTS,
    // With HAS_POINTS. A point's levers are the torques about the tangents of a unit push there.
    WORD_LEVERS = WORD_REBOUNDS + MOST_POINTS,
    WORD_YIELDS =
        WORD_LEVERS + 2 * MOST_POINTS, // of the speed along the normal and the two tilts: diagonal, then 01, 02, 12
    WORD_TWIST_ARM = WORD_YIELDS + 6,
    WORD_TWIST_GAIN,
    WORD_TWIST, // as a force at that arm
    WORD_TOTAL_TORQUE,
    // With HAS_TENSORS: each body's inverse mass, then its inverse inertia as in `mobility`.
    WORD_MASSES = WORD_TOTAL_TORQUE + 3,
    // With HAS_EXTRAS. Of two, the first is for twisting and the second for rolling.
    WORD_BELT = WORD_MASSES + 14,
    WORD_ROLL_ARMS = WORD_BELT + 2,
    WORD_ROLL_GAINS = WORD_ROLL_ARMS + 2,
    WORD_ROLL = WORD_ROLL_GAINS + 2,
    LANE_WORDS = WORD_ROLL + 3
};

#define LANE_PARAMETERS IN(u32, run_lanes), IN(u32, tile_features), IN(u32, lane_ends), OUT(real, words)

PORTABLE u64 first_word_of(u32 lane) {
    return (u64)(lane / TILE) * TILE * LANE_WORDS + lane % TILE;
}

typedef struct contact_axes {
    num3 normal, along, across;
} contact_axes;

// By Duff and others (2017).
PORTABLE contact_axes axes_about(num3 normal) {
    num sign = num_choose(num_below(normal.z, num_all(0)), num_all(-1), num_all(1));
    num fold = num_quotient(-normal.x, sign + normal.z);
    num3 along = {1 + sign * normal.x * fold, sign * normal.y * fold, -sign * normal.x};
    contact_axes axes = {normal, along, num3_cross(normal, along)};
    return axes;
}

PORTABLE num3 into_axes(const contact_axes *axes, num3 v) {
    num3 parts = {num3_dot(axes->normal, v), num3_dot(axes->along, v), num3_dot(axes->across, v)};
    return parts;
}

PORTABLE num3 out_of_axes(const contact_axes *axes, num3 parts) {
    return num3_add_scaled(num3_add_scaled(num3_scale(axes->normal, parts.x), axes->along, parts.y), axes->across,
                           parts.z);
}
