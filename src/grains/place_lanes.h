// Offsets between spheres, a pair to a lane, in a domain that is not sheared.
#pragma once

#include "device/cpu/gather_lanes.h"
#include "grains/spheres.h"

// The lanes hold the bits of coordinates.
PORTABLE lanes separation_along(lanes from, lanes to, either quantum, double period, double inverse_period) {
#if defined(KERNEL_DOUBLE)
    (void)quantum;
    const double rounder = 0x1.8p52; // adding it leaves no fraction
    lanes offset = to - from;
    return offset - period * (offset * inverse_period + rounder - rounder);
#else
    (void)period, (void)inverse_period;
    typedef u32 coordinates __attribute__((vector_size(LANE_BYTES)));
    return __builtin_convertvector((word_lanes)((coordinates)to - (coordinates)from), lanes) * quantum.narrow;
#endif
}

PORTABLE lanes3 separation_in_lanes(const grain_settings *settings, lanes3 from, lanes3 to) {
    return (lanes3){
        separation_along(from.x, to.x, settings->quantum[0], settings->period.x, settings->inverse_period.x),
        separation_along(from.y, to.y, settings->quantum[1], settings->period.y, settings->inverse_period.y),
        separation_along(from.z, to.z, settings->quantum[2], settings->period.z, settings->inverse_period.z)};
}
