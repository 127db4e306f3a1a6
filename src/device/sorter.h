// Keys and values to sort, and room to sort and scan them, for work whose size the host knows. Start from zero.
#pragma once

#include "device/sort.h"

typedef struct sorter {
    u64_buffer keys;
    u32_buffer values, marks; // `marks` has one element more, for a scan's total
    sort_space space;
    scan_space scan;
} sorter;

tumble_status sorter_reserve(device *device, sorter *sorter, u32 count);

// Scans count + 1 values, of which the last may be anything, and reads it back: the sum of the others.
tumble_status scan_and_total(device *device, scan_space *space, u32_buffer values, u32 count, u32 *total);
