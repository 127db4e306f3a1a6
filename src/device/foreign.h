// Memory that is a caller's, as a buffer that kernels can take.
#pragma once

#include "device/buffer.h"

// Start from zero. It may be opened again and again.
typedef struct foreign_memory {
    buffer *staging; // where the device cannot address the host
    buffer view;
    void *data;
    size_t bytes;
    bool is_staged;
} foreign_memory;

// With `is_read`, kernels see what the memory holds.
tumble_status foreign_open(device *device, foreign_memory *memory, void *data, size_t bytes, bool is_on_device,
                           bool is_read);

// Waits until the memory holds what kernels wrote.
tumble_status foreign_deliver(foreign_memory *memory);

// As tumble_world_stream, tumble_allocate_device_memory and tumble_free_device_memory.
void *foreign_stream(const device *device);
tumble_status foreign_allocate(device *device, size_t bytes, void **memory);
void foreign_free(void *memory);
