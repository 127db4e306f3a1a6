// What the files of the CUDA back end share.
#pragma once

#include "device/backend.h"

#include <cuda_runtime_api.h>

typedef struct cuda_context {
    cudaStream_t stream;
    bool launches_early; // see await_earlier_kernels
} cuda_context;

// Makes the device current on this thread, since a world may move between threads.
cuda_context *cuda_use(const device *device);

tumble_status cuda_check(cudaError_t error, const char *doing);

tumble_status cuda_record(device *device, stage stage, void **recording);
tumble_status cuda_play(device *device, void *recording);
void cuda_discard(device *device, void *recording);
tumble_status cuda_record_when(device *device, const u32 *flag, stage stage);

extern const struct gl_sharing cuda_gl_sharing;
