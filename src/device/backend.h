// A back end: a table of functions with no physics in it. Offsets and sizes are in bytes.
#pragma once

#include "device/buffer.h"
#include "device/launch.h"
#include "device/replay.h"

typedef struct launch {
    const kernel *kernel;
    kernel_entry *entry;
    u32 item_count;
    u32 number; // see halt.h
    size_t argument_count;
    kernel_value values[MOST_KERNEL_ARGUMENTS];
    u32 value_bytes[MOST_KERNEL_ARGUMENTS];
} launch;

typedef struct backend {
    // With no devices, `reason` may be set to say why.
    int32_t (*count_devices)(const char **reason);
    tumble_status (*describe)(int32_t index, tumble_device_info *info);
    // Sets the device's context and targets. `close` follows even when this fails.
    tumble_status (*open)(device *device);
    void (*close)(device *device);

    // Fills `block->handle`, and `block->host` when the host can address the memory too.
    tumble_status (*allocate)(device *device, size_t bytes, memory_kind kind, memory_block *block);
    void (*release)(device *device, memory_kind kind, memory_block block);

    // All queued: host memory must stay untouched until `finish`.
    tumble_status (*upload)(device *device, void *to, size_t offset, const void *from, size_t bytes);
    tumble_status (*download)(device *device, void *to, void *from, size_t offset, size_t bytes);
    tumble_status (*copy)(device *device, void *to, void *from, size_t bytes);
    tumble_status (*zero)(device *device, void *handle, size_t offset, size_t bytes);
    tumble_status (*launch)(device *device, launch *launch);
    tumble_status (*finish)(device *device);

    // The rest are optional: without them the device layer uses plain launches and its own kernels.
    tumble_status (*record)(device *device, stage stage, void **recording);
    tumble_status (*play)(device *device, void *recording);
    void (*discard)(device *device, void *recording);
    tumble_status (*record_when)(device *device, const u32 *flag, stage stage);

    // With no scratch, these only say how much they need. The sort is stable, and may use the spares.
    tumble_status (*sort)(device *device, void *scratch, size_t *scratch_bytes, u64 *keys, u64 *spare_keys, u32 *values,
                          u32 *spare_values, u32 count, u32 key_bits);
    tumble_status (*scan)(device *device, void *scratch, size_t *scratch_bytes, u32 *values, u32 count);

    // For sharing memory with callers; see foreign.h.
    bool (*can_address)(const device *device, const void *memory);
    void *(*stream)(const device *device);
    void (*release_foreign)(void *memory);
    // Lets copies from that device go straight to this one, if they can. Otherwise the driver passes them through the
    // host.
    void (*reach)(device *device, int32_t other_index);
    const struct gl_sharing *gl_sharing; // see gl_buffer.h
} backend;

extern const backend cpu_backend, cuda_backend, opencl_backend;

// The table for a named back end, or NULL when the build lacks it.
const backend *backend_table(tumble_backend name);
