// What the process has one of: the OpenCL loader, opened on demand, its devices, and programs already built for them.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120

#include "core/error.h"

#include <CL/cl.h>

// clang-format off
#define OPENCL_FUNCTIONS(X) \
    X(BuildProgram) X(CreateBuffer) X(CreateCommandQueue) X(CreateContext) X(CreateKernel) \
    X(CreateProgramWithSource) X(EnqueueCopyBuffer) X(EnqueueFillBuffer) X(EnqueueMapBuffer) \
    X(EnqueueNDRangeKernel) X(EnqueueReadBuffer) X(EnqueueUnmapMemObject) X(EnqueueWriteBuffer) X(Finish) \
    X(GetDeviceIDs) X(GetDeviceInfo) X(GetKernelWorkGroupInfo) X(GetPlatformIDs) X(GetProgramBuildInfo) \
    X(ReleaseCommandQueue) X(ReleaseKernel) X(ReleaseMemObject) X(ReleaseProgram) X(SetKernelArg)
// clang-format on

typedef struct opencl_functions {
#define DECLARE(name) __typeof__(cl##name) *name; // NOLINT(bugprone-macro-parentheses)
    OPENCL_FUNCTIONS(DECLARE)
#undef DECLARE
} opencl_functions;

enum { OPENCL_FIRST_ROOM = 1024 }; // for programs and for kernels, so that a launch need not allocate

// Usable once opencl_count_devices has found a device.
extern opencl_functions cl;

int32_t opencl_count_devices(const char **reason);
cl_device_id opencl_device_id(int32_t index);

// Both are made once and kept, because building a program takes far longer than making a world.
tumble_status opencl_shared_context(int32_t index, cl_context *context);
tumble_status opencl_shared_program(int32_t index, const char *source, cl_program *program);

tumble_status opencl_check(cl_int error, const char *doing);
