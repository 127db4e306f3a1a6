#include "device/sorter.h"

tumble_status sorter_reserve(device *device, sorter *sorter, u32 count) {
    TRY(MAKE_ROOM(device, sorter->keys, count, "a sort"));
    TRY(MAKE_ROOM(device, sorter->values, count, "a sort"));
    TRY(MAKE_ROOM(device, sorter->marks, count + 1, "a sort"));
    TRY(scan_reserve(device, &sorter->scan, count + 1));
    return sort_reserve(device, &sorter->space, count);
}

tumble_status scan_and_total(device *device, scan_space *space, u32_buffer values, u32 count, u32 *total) {
    TRY(scan_reserve(device, space, count + 1));
    TRY(device_scan(device, space, values, count + 1));
    return buffer_read(values.buffer, count, 1, total);
}
