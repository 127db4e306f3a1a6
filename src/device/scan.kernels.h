// A scan without barriers: total each chunk, scan the totals, then scan each chunk from its total. Level 0 is `values`;
// the levels of totals lie one after another in `totals`.
#pragma once

#include "device/kernel.h"

enum { SCAN_CHUNK = 64 };
#define SCAN_VALUES 0xffffffffU

#define SCAN_PARAMETERS OUT(u32, values), OUT(u32, totals), VALUE(u32, level), VALUE(u32, count), VALUE(u32, next_level)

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
