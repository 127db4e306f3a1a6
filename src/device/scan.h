// Exclusive prefix sums.
#pragma once

#include "device/buffer.h"

// Scratch, reserved ahead so that a scan can be part of a replayed stage. Start from zero.
typedef struct scan_space {
    u32_buffer scratch;
} scan_space;

tumble_status scan_reserve(device *device, scan_space *space, u32 count);

// Each value becomes the sum of those before it.
tumble_status device_scan(device *device, const scan_space *space, u32_buffer values, u32 count);
