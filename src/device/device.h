// An open device: one in-order queue of work, and the owner of the buffers made on it.
#pragma once

#include "core/error.h"
#include "core/portable.h"
#include "tumble/device.h"

typedef enum target { TARGET_CPU, TARGET_AVX2, TARGET_AVX512, TARGET_CUDA, TARGET_OPENCL, TARGET_COUNT } target;

typedef struct device {
    const struct backend *backend;
    void *context; // the back end's own
    tumble_device_info info;
    tumble_precision precision;
    target portable_target;
    target twin_target; // TARGET_COUNT when twins are off
    bool is_mapped;     // whether state is kept in mapped host memory
    struct buffer *buffers;
    struct buffer *halt; // one halt_state
    u32 last_launch;
    u64 generation; // changes when recorded launches stop being valid
    bool is_recording;
} device;

tumble_status device_open(const tumble_device_def *def, tumble_precision precision, device **opened);
void device_close(device *device); // frees its buffers too; NULL is allowed

// Waits for everything queued.
tumble_status device_finish(device *device);
