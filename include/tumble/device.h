// The processors a world can run on.
#ifndef TUMBLE_DEVICE_H
#define TUMBLE_DEVICE_H

#include "status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tumble_backend {
    TUMBLE_BACKEND_AUTO = 0, // a CUDA device, else an OpenCL GPU, else the CPU
    TUMBLE_BACKEND_CPU = 1,
    TUMBLE_BACKEND_CUDA = 2,
    TUMBLE_BACKEND_OPENCL = 3,
} tumble_backend;

// Positions and velocities are double in both.
typedef enum tumble_precision {
    TUMBLE_PRECISION_MIXED = 0, // differences good to about 1e-6 of their size, then float
    TUMBLE_PRECISION_DOUBLE = 1,
} tumble_precision;

typedef enum tumble_memory {
    TUMBLE_MEMORY_DEVICE = 0,
    TUMBLE_MEMORY_MAPPED = 1, // the world's arrays stay in host memory that the device addresses
} tumble_memory;

// Which kernels run. The default is the fastest; the others are for comparing them.
typedef enum tumble_kernels {
    TUMBLE_KERNELS_FASTEST = 0,
    TUMBLE_KERNELS_PORTABLE = 1,
    TUMBLE_KERNELS_AVX2 = 2,   // CPU only
    TUMBLE_KERNELS_AVX512 = 3, // CPU only
    TUMBLE_KERNELS_TUNED = 4,  // a GPU's; OpenCL on a CPU runs them too, slowly
} tumble_kernels;

enum { TUMBLE_BEST_DEVICE = -1 };

// Where and how a world runs.
typedef struct tumble_device_def {
    tumble_backend backend;
    int32_t index;   // within the back end, or TUMBLE_BEST_DEVICE
    int32_t threads; // CPU threads; 0 takes OpenMP's default
    tumble_memory memory;
    tumble_kernels kernels;
    int32_t reserved[11]; // zero; room to grow inside tumble_world_def
} tumble_device_def;

static inline tumble_device_def tumble_default_device(void) {
    tumble_device_def def = {TUMBLE_BACKEND_AUTO,  TUMBLE_BEST_DEVICE,     0,
                             TUMBLE_MEMORY_DEVICE, TUMBLE_KERNELS_FASTEST, {0}};
    return def;
}

typedef struct tumble_device_info {
    size_t size; // the caller sets this to sizeof(tumble_device_info)
    tumble_backend backend;
    int32_t index;
    bool is_gpu;
    int32_t compute_units; // multiprocessors, or CPU threads
    int32_t clock_mhz;     // 0 when unknown
    uint64_t memory_bytes;
    char name[128];
    char kernels[16];   // "portable", "avx2", "avx512" or "tuned"
    char unusable[128]; // why no world can run here, or empty
} tumble_device_info;

// Devices of every back end. A missing driver makes the list shorter; the CPU is always on it.
int32_t tumble_device_count(void);
tumble_status tumble_get_device(int32_t position, tumble_device_info *info);

// The device that a world made with `def` would run on.
tumble_status tumble_choose_device(const tumble_device_def *def, tumble_device_info *info);

// "auto", "cpu", "cuda" or "opencl"; NULL for any other value.
const char *tumble_backend_name(tumble_backend backend);

#ifdef __cplusplus
}
#endif
#endif
