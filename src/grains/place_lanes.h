// Offsets between spheres, a pair to a lane, in a domain that is not sheared.
#pragma once

#include "device/cpu/gather_lanes.h"
#include "grains/spheres.h"

// A loop that is compiled alone, and so has the registers to itself.
#define STAGE static __attribute__((noinline))

// A copy of these settings, which the compiler knows that no store changes.
typedef struct lane_metric {
    real quantum[3];
    vec3 period, inverse_period;
} lane_metric;

PORTABLE lane_metric lane_metric_of(const grain_settings *settings) {
    return (lane_metric){{REAL_OF(settings->quantum[0]), REAL_OF(settings->quantum[1]), REAL_OF(settings->quantum[2])},
                         settings->period,
                         settings->inverse_period};
}

// The lanes hold the bits of coordinates.
PORTABLE lanes separation_along(lanes from, lanes to, real quantum, double period, double inverse_period) {
#if defined(KERNEL_DOUBLE)
    (void)quantum;
    const double rounder = 0x1.8p52; // adding it leaves no fraction
    lanes offset = to - from;
    return offset - period * (offset * inverse_period + rounder - rounder);
#else
    (void)period, (void)inverse_period;
    return __builtin_convertvector((word_lanes)((bit_lanes)to - (bit_lanes)from), lanes) * quantum;
#endif
}

PORTABLE lanes3 separation_in_lanes(const lane_metric *metric, lanes3 from, lanes3 to) {
    return (lanes3){separation_along(from.x, to.x, metric->quantum[0], metric->period.x, metric->inverse_period.x),
                    separation_along(from.y, to.y, metric->quantum[1], metric->period.y, metric->inverse_period.y),
                    separation_along(from.z, to.z, metric->quantum[2], metric->period.z, metric->inverse_period.z)};
}
