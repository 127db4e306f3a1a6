// The same four reals of a record for each lane.
#pragma once

#include "device/cpu/gather_lanes.h"

#define FIELD_LANES(records, field, places) \
    lanes4_gather_shifted(&(records)->field, sizeof *(records) / sizeof(real), places, 0)
#define SET_FIELD_LANES(records, field, places, value) \
    lanes4_scatter(&(records)->field, sizeof *(records) / sizeof(real), places, value)

PORTABLE void lanes4_scatter(void *records, size_t stride, const u32 *places, lanes4 value) {
    lane_quads quads = lanes4_split(value.xyz, value.w);
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++) {
        quad record = quad_of_lane(&quads, lane);
        memcpy((real *)records + places[lane] * stride, &record, sizeof record);
    }
}

PORTABLE lanes3 lanes3_choose(lane_mask which, lanes3 a, lanes3 b) {
    return (lanes3){lanes_choose(which, a.x, b.x), lanes_choose(which, a.y, b.y), lanes_choose(which, a.z, b.z)};
}
