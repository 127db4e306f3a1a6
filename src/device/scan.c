#include "device/scan.h"

#include "device/backend.h"
#include "device/scan.kernels.h"

enum { MOST_LEVELS = 6 }; // SCAN_CHUNK to this power passes any count

tumble_status scan_reserve(device *device, scan_space *space, u32 count) {
    size_t bytes = (count / (SCAN_CHUNK - 1) + MOST_LEVELS) * sizeof(u32);
    if (device->backend->scan)
        TRY(device->backend->scan(device, NULL, &bytes, NULL, count));
    return RESERVE(device, space->scratch, DIVIDE_UP(bytes, sizeof(u32)), "a scan");
}

tumble_status device_scan(device *device, const scan_space *space, u32_buffer values, u32 count) {
    if (count == 0)
        return TUMBLE_OK;
    if (device->backend->scan) {
        size_t bytes = space->scratch.buffer->capacity * sizeof(u32);
        return device->backend->scan(device, space->scratch.buffer->memory.handle, &bytes, values.buffer->memory.handle,
                                     count);
    }
    bool goes_by_warp = device_runs(device, &scan_spread_by_warp_kernel);
    __typeof__(launch_scan_total) *total = goes_by_warp ? launch_scan_total_by_warp : launch_scan_total;
    __typeof__(launch_scan_spread) *spread = goes_by_warp ? launch_scan_spread_by_warp : launch_scan_spread;
    u32 chunk = goes_by_warp ? WARP_SCAN_CHUNK : SCAN_CHUNK, each = goes_by_warp ? WARP : 1;
    u32 starts[MOST_LEVELS + 1] = {SCAN_VALUES, 0}, counts[MOST_LEVELS + 1] = {count, DIVIDE_UP(count, chunk)};
    int level = 0;
    for (; counts[level + 1] > 1; level++) {
        TRY(total(device, counts[level + 1] * each, values, space->scratch, starts[level], counts[level],
                  starts[level + 1]));
        starts[level + 2] = starts[level + 1] + counts[level + 1];
        counts[level + 2] = DIVIDE_UP(counts[level + 1], chunk);
    }
    for (; level >= 0; level--)
        TRY(spread(device, counts[level + 1] * each, values, space->scratch, starts[level], counts[level],
                   starts[level + 1]));
    return TUMBLE_OK;
}
