// A kernel in OpenCL C; see device/kernel.h.
#pragma once

// The device's build options define SHARED_INLINING. On a CPU the body stays a call, since PoCL compiles three copies
// of whatever is inlined into the entry.
#define OPENCL_BODY(name, ...) \
    static inline              \
        __attribute__((SHARED_INLINING)) void name##_body(u32 item, halt_line halt EACH(PARAMETER, __VA_ARGS__))

#define COSTLY_KERNEL(name, items_per_task, ...) \
    GPU_KERNEL(OPENCL_BODY, __kernel void, (u32)get_global_id(0), name, __VA_ARGS__)
