// What a kernel's declaration becomes in host code: a table of its builds, and a function that launches it.
#pragma once

#include "device/buffer.h"
#include "device/launch.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names

// Lets a kernel file's own types be buffer elements. BUFFER_OF_REALS is for a struct that holds only reals.
#define BUFFER_ELEMENT(type) DEFINE_BUFFER(type);
#define BUFFER_OF_REALS(type, reals) DEFINE_REAL_BUFFER(type, reals);

#define TYPED_IN(type, name) , type##_buffer name
#define TYPED_OUT TYPED_IN
#define TYPED_VALUE(type, name) , type name
#define PACK_IN(type, name) {.is_buffer = true, .value.buffer = name.buffer},
#define PACK_OUT PACK_IN
#define PACK_VALUE(type, name) {.bytes = sizeof(type), .value.as_##type = name},

// The host's struct of a list of parameters, and its members as arguments: launch_NAME(device, count EACH(FROM_HELD,
// ...)) takes them from a pointer called `held`.
#define HELD_IN(type, name) type##_buffer name;
#define HELD_OUT HELD_IN
#define HELD_VALUE(type, name) type name;
#define FROM_HELD_IN(type, name) , held->name
#define FROM_HELD_OUT FROM_HELD_IN
#define FROM_HELD_VALUE FROM_HELD_IN

#define DECLARE_BUILDS(name, target) kernel_entry name##_##target##_mixed, name##_##target##_double;
#define LIST_BUILDS(name, target) \
    { name##_##target##_mixed, name##_##target##_double }

#if defined(TUMBLE_WITH_CUDA)
#define CUDA_BUILDS(name) [TARGET_CUDA] = LIST_BUILDS(name, cuda),
#else
#define CUDA_BUILDS(name) [TARGET_CUDA] = {NULL, NULL},
#endif
#if defined(TUMBLE_WITH_OPENCL)
#define OPENCL_BUILDS(name) [TARGET_OPENCL] = LIST_BUILDS(name, opencl),
#else
#define OPENCL_BUILDS(name) [TARGET_OPENCL] = {NULL, NULL},
#endif
#if defined(TUMBLE_WITH_X86)
#define SIMD_BUILDS(name) [TARGET_AVX2] = LIST_BUILDS(name, avx2), [TARGET_AVX512] = LIST_BUILDS(name, avx512),
#else
#define SIMD_BUILDS(name) [TARGET_AVX2] = {NULL, NULL},
#endif

#define LAUNCHER(name, ...)                                                                                        \
    static inline tumble_status launch_##name(device *device, u32 item_count EACH(TYPED, __VA_ARGS__)) {           \
        const kernel_argument arguments[] = {EACH(PACK, __VA_ARGS__)};                                             \
        return device_launch(device, &name##_kernel, item_count, arguments, sizeof arguments / sizeof *arguments); \
    }

#define COSTLY_KERNEL(name, items_per_task, ...)                                         \
    DECLARE_BUILDS(name, cpu)                                                            \
    DECLARE_BUILDS(name, cuda)                                                           \
    DECLARE_BUILDS(name, opencl)                                                         \
    static const kernel name##_kernel = {                                                \
        #name,                                                                           \
        false,                                                                           \
        (items_per_task),                                                                \
        GPU_BLOCK_SIZE,                                                                  \
        {[TARGET_CPU] = LIST_BUILDS(name, cpu), CUDA_BUILDS(name) OPENCL_BUILDS(name)}}; \
    LAUNCHER(name, __VA_ARGS__)                                                          \
    KERNEL_BODY(name, __VA_ARGS__)

#define CUDA_TWIN(name, block_size, ...)                                                     \
    DECLARE_BUILDS(name, cuda)                                                               \
    static const kernel name##_kernel = {#name, true, 1, (block_size), {CUDA_BUILDS(name)}}; \
    LAUNCHER(name, __VA_ARGS__)

#define GPU_TWIN(name, block_size, ...)                                                                          \
    DECLARE_BUILDS(name, cuda)                                                                                   \
    DECLARE_BUILDS(name, opencl)                                                                                 \
    static const kernel name##_kernel = {#name, true, 1, (block_size), {CUDA_BUILDS(name) OPENCL_BUILDS(name)}}; \
    LAUNCHER(name, __VA_ARGS__)

#define WARP_TWIN(name, ...) GPU_TWIN(name, GPU_BLOCK_SIZE, __VA_ARGS__)

#define SIMD_TWIN(name, items_per_task, ...)                                                     \
    DECLARE_BUILDS(name, avx2)                                                                   \
    DECLARE_BUILDS(name, avx512)                                                                 \
    static const kernel name##_kernel = {#name, true, (items_per_task), 1, {SIMD_BUILDS(name)}}; \
    LAUNCHER(name, __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)
