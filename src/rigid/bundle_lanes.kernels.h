// Filing contacts' lanes by bundle and batch.
#pragma once

#include "rigid/bundle.h"
#include "rigid/tiles.h"

// An item is a lane. It is counted, and after a scan it `fills` a place, which leaves each batch's end where the next
// one's start is looked for.
KERNEL(rigid_file_lanes, IN(u32, run_lanes), IN(u32, lane_ends), IN(u32, places), OUT(u32, lane_starts),
       OUT(u32, lanes), VALUE(u32, fills)) {
    if (item >= run_lanes[SLEEPING_RUN])
        return;
    u32 first = lane_ends[lane_end_place(item, 0)], second = lane_ends[lane_end_place(item, 1)], batch = 0;
    if (first == second)
        return;
    while (item >= run_lanes[(batch + 1) * FEATURE_SETS])
        batch++;
    u32 place = atomic_add_u32(lane_starts + places[first] / BUNDLE_WIDTH * BUNDLE_BATCHES + batch + 1, 1);
    if (fills)
        lanes[place] = item;
}
