// The scan with a warp to a chunk, whose lanes take 32 values at a time.
#pragma once

#include "device/scan_twins.h"
#include "device/warp.h"

PORTABLE u32 place_in_round(u32 item, u32 round) {
    return item / WARP * WARP_SCAN_CHUNK + round * WARP + lane_number();
}

WARP_KERNEL(scan_total_by_warp, 1, warp_board, SCAN_PARAMETERS) {
    GLOBAL u32 *row = level == SCAN_VALUES ? values : totals + level;
    u32 sum = 0;
    UNROLL
    for (u32 round = 0; round < WARP_SCAN_ROUNDS; round++)
        sum += place_in_round(item, round) < count ? row[place_in_round(item, round)] : 0;
    sum = sum_through_lane(room, sum);
    if (lane_number() == WARP - 1)
        totals[next_level + item / WARP] = sum;
}

WARP_KERNEL(scan_spread_by_warp, 1, warp_board, SCAN_PARAMETERS) {
    GLOBAL u32 *row = level == SCAN_VALUES ? values : totals + level;
    u32 before = item >= WARP ? totals[next_level + item / WARP] : 0, next = 0;
    for (u32 round = 0; round <= WARP_SCAN_ROUNDS; round++) { // each fetches the next one's values
        u32 value = next, place = place_in_round(item, round);
        next = round < WARP_SCAN_ROUNDS && place < count ? row[place] : 0;
        u32 through = before + sum_through_lane(room, value);
        if (round && place - WARP < count)
            row[place - WARP] = through - value;
        before = from_lane(room, through, WARP - 1);
    }
}
