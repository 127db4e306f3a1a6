// A caller's OpenGL buffer, opened for writing: in a device's own memory where the two can share it, else on the host.
#pragma once

#include "device/device.h"
#include "tumble/opengl.h"

// What a back end needs to write into OpenGL's buffers. Devices go by their index, and all calls wait.
typedef struct gl_sharing {
    tumble_status (*share)(int32_t device, uint32_t buffer_name, void **shared);
    void (*unshare)(int32_t device, void *shared);
    tumble_status (*map)(int32_t device, void *shared, void **memory, size_t *bytes);
    tumble_status (*unmap)(int32_t device, void *shared);
    tumble_status (*copy)(int32_t device, void *to, const void *from, size_t bytes);
} gl_sharing;

// Must fill all of `memory`, and have finished when it returns. `sharing` is NULL when that is the host's.
typedef tumble_status gl_filler(void *memory, const gl_sharing *sharing, void *context);

tumble_status gl_buffer_fill(tumble_gl_buffer *buffer, const tumble_device_info *source, uint64_t offset,
                             uint64_t bytes, gl_filler *fill, void *context);
