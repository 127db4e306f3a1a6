#include "device/reduce.h"

#include "device/reduce.kernels.h"

tumble_status device_reduce(device *device, double_buffer rows, reduce_columns columns, const segments *segments,
                            double_buffer results) {
    u32 width = columns.sums + columns.minima + columns.maxima, chunks = 0;
    for (u64 stride = 1; chunks != 1; stride *= REDUCE_FAN) {
        chunks = (u32)DIVIDE_UP(MAX(segments->longest, 1), stride * REDUCE_FAN);
        u32 per_launch = MAX(INT32_MAX / width / chunks, 1);
        for (u32 first = 0; first < segments->count; first += per_launch)
            TRY(launch_reduce_level(device, MIN(per_launch, segments->count - first) * chunks * width, rows,
                                    segments->offsets, results, columns.sums, columns.minima, width, first, chunks,
                                    stride));
    }
    return TUMBLE_OK;
}
