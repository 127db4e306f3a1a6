// The law of law.h for a `num` of pairs, from positions that are split in two.
#pragma once

#include "device/num.h"
#include "gravity/frame.h"
#include "gravity/law.h"

typedef struct split_nums {
    num3 high, low;
} split_nums;

PORTABLE void set_split_lane(split_nums *nums, u32 lane, split_position position) {
    num3_set_lane(&nums->high, lane, position.high);
    num3_set_lane(&nums->low, lane, position.low);
}

PORTABLE num3 offset_to(split_nums from, split_position to) {
    num3 offset = num3_sub(num3_all(to.high), from.high);
    return REAL_IS_DOUBLE ? offset : num3_add(offset, num3_sub(num3_all(to.low), from.low));
}

PORTABLE num num_plummer_law(num softened_square, bool wants_depth) {
#if defined(NUM_IS_LANES)
    return lanes_inverse_root(softened_square, wants_depth ? 1 : 3, false);
#else
    return plummer_law(softened_square, wants_depth);
#endif
}

// For squares of at least LEAST_QUICK_SQUARE.
PORTABLE num num_quick_plummer_law(num softened_square, bool wants_depth) {
#if defined(NUM_IS_LANES)
    return lanes_inverse_root(softened_square, wants_depth ? 1 : 3, true);
#else
    return quick_plummer_law(softened_square, wants_depth);
#endif
}

PORTABLE num num_law(num square, num core_squared, bool is_spline, bool wants_depth) {
    num law = num_plummer_law(is_spline ? square : square + core_squared, wants_depth);
    if (is_spline && mask_any(num_below(square, core_squared)))
        for (u32 lane = 0; lane < NUM_LANES; lane++)
            num_lane(law, lane) = spline_law(num_lane(square, lane), num_lane(core_squared, lane), wants_depth);
    return law;
}
