// The untyped side of a launch, which back ends see. Everyone else calls the launch_NAME that kernel.h generates.
#pragma once

#include "device/device.h"
#include "device/halt.h"

enum { MOST_KERNEL_ARGUMENTS = 28 };

typedef union kernel_value {
    struct buffer *buffer;
    void *address; // a buffer's, once device_launch has looked it up
    i32 as_i32;
    u32 as_u32;
    u64 as_u64;
    double as_double;
} kernel_value;

typedef struct kernel_argument {
    bool is_buffer;
    u32 bytes;
    kernel_value value;
} kernel_argument;

// A build of a kernel. By target it is really a cpu_entry, a __global__ function or an opencl_entry.
typedef void kernel_entry(void);
typedef void cpu_entry(const kernel_value *arguments, halt_line halt, u32 first_item, u32 end_item);
typedef const char *opencl_entry(void); // gives the source of the kernel's file

typedef struct kernel {
    const char *name;
    bool is_twin;
    u32 items_per_task; // on the CPU
    u32 block_size;     // on a GPU
    kernel_entry *builds[TARGET_COUNT][2];
} kernel;

// Whether the kernel has a build for this device, and the device's choice of kernels allows it.
bool device_runs(const device *device, const kernel *kernel);

// Queues the kernel. Work on one device runs in the order it was queued.
tumble_status device_launch(device *device, const kernel *kernel, u32 item_count, const kernel_argument *arguments,
                            size_t argument_count);
