// Kernels written once.
//
//     KERNEL(drift, IN(vec3, velocities), OUT(vec3, positions), VALUE(double, step)) {
//         positions[item] = vec3_add_scaled(positions[item], velocities[item], step);
//     }
//
// The build compiles every *.kernels.h for each back end and precision. Host code that includes the same file gets
// launch_drift(device, item_count, velocities, positions, step), which takes typed buffers. A kernel has no barriers;
// it may read what it was given as OUT, and no two of its buffers may be the same. VALUE is i32, u32, u64 or double.
//
// COSTLY_KERNEL says how few items are worth a CPU thread's while.
//
// A tuned twin is declared beside the portable kernel with CUDA_TWIN or SIMD_TWIN, and defined with TWIN in a *.cuh or
// *.simd.h file; for GPU_TWIN and WARP_TWIN see warp.h. Launch it only if device_runs(device, &NAME_kernel).
#pragma once

#include "device/halt.h"
#include "device/real.h"

#define IN(type, name) (IN, type, name)
#define OUT(type, name) (OUT, type, name)
#define VALUE(type, name) (VALUE, type, name)

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b
#define UNWRAP(...) __VA_ARGS__
#define APPLY(action, ...) APPLY_EXPANDED(action, __VA_ARGS__)
#define APPLY_EXPANDED(action, role, type, name) action##_##role(type, name)

// EACH(action, parameters...) expands action_IN, action_OUT or action_VALUE for each parameter.
#define EACH(action, ...)                                                                                             \
    JOIN(EACH_, COUNT_PARAMETERS(__VA_ARGS__, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, \
                                 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0))                                                   \
    (action, __VA_ARGS__)
#define COUNT_PARAMETERS(p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17, p18, p19, p20, \
                         p21, p22, p23, p24, p25, p26, p27, p28, count, ...)                                        \
    count
#define EACH_1(action, first) APPLY(action, UNWRAP first)
#define EACH_2(action, first, ...) EACH_1(action, first) EACH_1(action, __VA_ARGS__)
#define EACH_3(action, first, ...) EACH_1(action, first) EACH_2(action, __VA_ARGS__)
#define EACH_4(action, first, ...) EACH_1(action, first) EACH_3(action, __VA_ARGS__)
#define EACH_5(action, first, ...) EACH_1(action, first) EACH_4(action, __VA_ARGS__)
#define EACH_6(action, first, ...) EACH_1(action, first) EACH_5(action, __VA_ARGS__)
#define EACH_7(action, first, ...) EACH_1(action, first) EACH_6(action, __VA_ARGS__)
#define EACH_8(action, first, ...) EACH_1(action, first) EACH_7(action, __VA_ARGS__)
#define EACH_9(action, first, ...) EACH_1(action, first) EACH_8(action, __VA_ARGS__)
#define EACH_10(action, first, ...) EACH_1(action, first) EACH_9(action, __VA_ARGS__)
#define EACH_11(action, first, ...) EACH_1(action, first) EACH_10(action, __VA_ARGS__)
#define EACH_12(action, first, ...) EACH_1(action, first) EACH_11(action, __VA_ARGS__)
#define EACH_13(action, first, ...) EACH_1(action, first) EACH_12(action, __VA_ARGS__)
#define EACH_14(action, first, ...) EACH_1(action, first) EACH_13(action, __VA_ARGS__)
#define EACH_15(action, first, ...) EACH_1(action, first) EACH_14(action, __VA_ARGS__)
#define EACH_16(action, first, ...) EACH_1(action, first) EACH_15(action, __VA_ARGS__)
#define EACH_17(action, first, ...) EACH_1(action, first) EACH_16(action, __VA_ARGS__)
#define EACH_18(action, first, ...) EACH_1(action, first) EACH_17(action, __VA_ARGS__)
#define EACH_19(action, first, ...) EACH_1(action, first) EACH_18(action, __VA_ARGS__)
#define EACH_20(action, first, ...) EACH_1(action, first) EACH_19(action, __VA_ARGS__)
#define EACH_21(action, first, ...) EACH_1(action, first) EACH_20(action, __VA_ARGS__)
#define EACH_22(action, first, ...) EACH_1(action, first) EACH_21(action, __VA_ARGS__)
#define EACH_23(action, first, ...) EACH_1(action, first) EACH_22(action, __VA_ARGS__)
#define EACH_24(action, first, ...) EACH_1(action, first) EACH_23(action, __VA_ARGS__)
#define EACH_25(action, first, ...) EACH_1(action, first) EACH_24(action, __VA_ARGS__)
#define EACH_26(action, first, ...) EACH_1(action, first) EACH_25(action, __VA_ARGS__)
#define EACH_27(action, first, ...) EACH_1(action, first) EACH_26(action, __VA_ARGS__)
#define EACH_28(action, first, ...) EACH_1(action, first) EACH_27(action, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
#define PARAMETER_IN(type, name) , GLOBAL const type *RESTRICT name __attribute__((unused))
#define PARAMETER_OUT(type, name) , GLOBAL type *RESTRICT name __attribute__((unused))
#define PARAMETER_VALUE(type, name) , type name __attribute__((unused))
#define PASS_IN(type, name) , name
#define PASS_OUT PASS_IN
#define PASS_VALUE PASS_IN

// Structs of a kernel's parameters, for handing many to a helper.
#define MEMBER_IN(type, name) GLOBAL const type *name;
#define MEMBER_OUT(type, name) GLOBAL type *name;
#define MEMBER_VALUE(type, name) type name;
#define LISTED_IN(type, name) name,
#define LISTED_OUT LISTED_IN
#define LISTED_VALUE LISTED_IN

#define KERNEL_BODY(name, ...)                                  \
    PORTABLE void name##_body(u32 item __attribute__((unused)), \
                              halt_line halt __attribute__((unused)) EACH(PARAMETER, __VA_ARGS__))

// KERNEL_SUFFIX, which the build defines, names the target and precision, as in _cuda_mixed.
#define KERNEL_ENTRY(name) JOIN(name, KERNEL_SUFFIX)

// From sm_90 on a kernel is launched while the one before it still runs, which hides most of the gap between them.
PORTABLE void admit_next_kernel(void) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

PORTABLE void await_earlier_kernels(void) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

#define GPU_KERNEL(BODY, qualifiers, index, name, ...)                                      \
    BODY(name, __VA_ARGS__);                                                                \
    qualifiers KERNEL_ENTRY(name)(u32 item_count, u32 launch,                               \
                                  GLOBAL halt_state * state EACH(PARAMETER, __VA_ARGS__)) { \
        halt_line halt = {state, launch};                                                   \
        admit_next_kernel(), await_earlier_kernels();                                       \
        if ((index) < item_count && halt_allows(halt))                                      \
            name##_body((index), halt EACH(PASS, __VA_ARGS__));                             \
    }                                                                                       \
    BODY(name, __VA_ARGS__)

#if defined(TUMBLE_OPENCL_C)

#include "device/opencl/entry.h"

#elif defined(__CUDACC__)

#define CUDA_ENTRY extern "C" __attribute__((visibility("default"))) __global__ void
#define CUDA_INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define COSTLY_KERNEL(name, items_per_task, ...) GPU_KERNEL(KERNEL_BODY, CUDA_ENTRY, CUDA_INDEX, name, __VA_ARGS__)
// `bounds` is __launch_bounds__(...). The item count must be whole blocks.
#define TWIN(name, bounds, ...) GPU_KERNEL(KERNEL_BODY, CUDA_ENTRY bounds, CUDA_INDEX, name, __VA_ARGS__)

#elif defined(KERNEL_SUFFIX)

#include "device/launch.h"

#define UNPACK_IN(type, name) const type *name = (arguments++)->address;
#define UNPACK_OUT(type, name) type *name = (arguments++)->address;
#define UNPACK_VALUE(type, name) type name = (arguments++)->as_##type;
#define TWIN(name, ...)                                                                                    \
    KERNEL_BODY(name, __VA_ARGS__);                                                                        \
    cpu_entry KERNEL_ENTRY(name);                                                                          \
    void KERNEL_ENTRY(name)(const kernel_value *arguments, halt_line halt, u32 first_item, u32 end_item) { \
        EACH(UNPACK, __VA_ARGS__)                                                                          \
        for (u32 item = first_item; item < end_item; item++)                                               \
            name##_body(item, halt EACH(PASS, __VA_ARGS__));                                               \
    }                                                                                                      \
    KERNEL_BODY(name, __VA_ARGS__)
#define COSTLY_KERNEL(name, items_per_task, ...) TWIN(name, __VA_ARGS__)

#else
#define KERNEL_HOST
#include "device/launcher.h"
#endif
// NOLINTEND(bugprone-macro-parentheses)

#define KERNEL(name, ...) COSTLY_KERNEL(name, 4096, __VA_ARGS__)

// Within a kernel of `items` items, whose work is counted only on the device.
#define FOR_STRIDING(place, first, end, items) for (u32 place = (first) + item; (place) < (end); (place) += (items))

#if !defined(KERNEL_HOST)
#define CUDA_TWIN(name, block_size, ...)
#define GPU_TWIN(name, block_size, ...)
#define WARP_TWIN(name, ...)
#define SIMD_TWIN(name, items_per_task, ...)
#define BUFFER_ELEMENT(type)
#define BUFFER_OF_REALS(type, reals)
#endif
