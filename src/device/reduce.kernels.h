#pragma once

#include "device/kernel.h"

enum { REDUCE_FAN = 32 };

// An item folds one column of up to REDUCE_FAN rows, `stride` apart, into the first. The last level has one chunk a
// segment, and writes to `results` instead.
COSTLY_KERNEL(reduce_level, 512, OUT(double, rows), IN(u32, offsets), OUT(double, results), VALUE(u32, sums),
              VALUE(u32, minima), VALUE(u32, width), VALUE(u32, first_segment), VALUE(u32, chunks),
              VALUE(u64, stride)) {
    u32 column = item % width, chunk = item / width % chunks, segment = first_segment + item / width / chunks;
    u64 first = offsets[segment] + chunk * stride * REDUCE_FAN;
    u64 end = MIN(first + stride * REDUCE_FAN, offsets[segment + 1]);
    bool is_sum = column < sums, is_minimum = column < sums + minima;
    double result = is_sum ? 0 : is_minimum ? INFINITY : -INFINITY;
    for (u64 row = first; row < end; row += stride) {
        double value = rows[row * width + column];
        result = is_sum ? result + value : is_minimum ? fmin(result, value) : fmax(result, value);
    }
    if (chunks == 1)
        results[(u64)segment * width + column] = result;
    else if (first < end)
        rows[first * width + column] = result;
}
