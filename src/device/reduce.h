// Sums, minima and maxima by segment. The order of operations depends only on a segment's own length, so its result has
// the same bits on every back end, whatever other segments there are.
#pragma once

#include "device/segments.h"

// Each row holds `sums` values to add, then `minima`, then `maxima`.
typedef struct reduce_columns {
    u32 sums, minima, maxima;
} reduce_columns;

// Reduces each segment's rows to one row of `results`. It works in place, so `rows` is spoilt.
tumble_status device_reduce(device *device, double_buffer rows, reduce_columns columns, const segments *segments,
                            double_buffer results);
