// Pictures need no more than floats, so their kernels are built once, and that build serves worlds of both precisions.
// `real` is therefore float throughout this folder, but no buffer may be one of reals.
#pragma once

#include "device/kernel.h"

#if defined(KERNEL_HOST)
#define ONE_BUILD(name, target) \
    { name##_##target##_mixed, name##_##target##_mixed }
#if defined(TUMBLE_WITH_CUDA)
#define ONE_CUDA_BUILD(name) [TARGET_CUDA] = ONE_BUILD(name, cuda),
#else
#define ONE_CUDA_BUILD(name)
#endif
#if defined(TUMBLE_WITH_OPENCL)
#define ONE_OPENCL_BUILD(name) [TARGET_OPENCL] = ONE_BUILD(name, opencl),
#else
#define ONE_OPENCL_BUILD(name)
#endif
#define PICTURE_KERNEL(name, items_per_task, ...)                                            \
    kernel_entry name##_cpu_mixed, name##_cuda_mixed, name##_opencl_mixed;                   \
    static const kernel name##_kernel = {                                                    \
        #name,                                                                               \
        false,                                                                               \
        (items_per_task),                                                                    \
        GPU_BLOCK_SIZE,                                                                      \
        {[TARGET_CPU] = ONE_BUILD(name, cpu), ONE_CUDA_BUILD(name) ONE_OPENCL_BUILD(name)}}; \
    LAUNCHER(name, __VA_ARGS__)                                                              \
    KERNEL_BODY(name, __VA_ARGS__)
#elif defined(__CUDACC__)
// The doubles of shapes would otherwise take so many registers that too few rays were in flight.
#define PICTURE_KERNEL(name, items_per_task, ...) TWIN(name, __launch_bounds__(128, 4), __VA_ARGS__)
#else
#define PICTURE_KERNEL COSTLY_KERNEL
#endif
