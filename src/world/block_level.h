// Choosing a particle's step.
#pragma once

#include "core/vector.h"

// The shallowest whose step is no longer than `longest`, or else the deepest.
PORTABLE u32 level_for(double longest, double whole_step, u32 level_count) {
    u32 level = 0;
    for (; level + 1 < level_count && whole_step > longest; level++)
        whole_step /= 2;
    return level;
}

// How long a pull takes to change by its own size, from the two ends of a step. Where the pull passes through zero that
// is no time at all, so it is never taken as less than the time in which the change moves the particle by a softening.
PORTABLE double time_to_change(vec3 before, vec3 after, double step, double softening, double rounding) {
    double rate = vec3_length(vec3_sub(after, before)) / step;
    if (rate == 0)
        return INFINITY;
    return MAX(((vec3_length(before) + vec3_length(after)) / 2 + rounding) / rate, cbrt(softening / rate));
}

// With an accuracy of 0.05 this gives about the step of Gadget's rule at its usual 0.025.
PORTABLE double time_to_cross_softening(vec3 pull, double softening) {
    return softening > 0 ? 4 * sqrt(softening / vec3_length(pull)) : INFINITY;
}
