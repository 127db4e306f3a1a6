// A scan without barriers: total each chunk, scan the totals, then scan each chunk from its total.
#pragma once

#include "device/scan_twins.h"

COSTLY_KERNEL(scan_total, 256, SCAN_PARAMETERS) {
    GLOBAL u32 *row = level == SCAN_VALUES ? values : totals + level;
    u32 sum = 0;
    for (u32 i = item * SCAN_CHUNK; i < MIN(count, (item + 1) * SCAN_CHUNK); i++)
        sum += row[i];
    totals[next_level + item] = sum;
}

COSTLY_KERNEL(scan_spread, 256, SCAN_PARAMETERS) {
    GLOBAL u32 *row = level == SCAN_VALUES ? values : totals + level;
    u32 sum = item ? totals[next_level + item] : 0;
    for (u32 i = item * SCAN_CHUNK; i < MIN(count, (item + 1) * SCAN_CHUNK); i++) {
        u32 value = row[i];
        row[i] = sum;
        sum += value;
    }
}
