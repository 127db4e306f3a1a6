// The OpenCL 1.2 back end.
#include "core/memory.h"
#include "device/backend.h"
#include "device/opencl/platform.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ROOM_BYTES = 48 << 10 }; // that a twin's work-group takes, as on CUDA

typedef struct made_kernel {
    kernel_entry *entry;
    cl_kernel kernel;
    size_t group_size;
} made_kernel;

typedef struct opencl_context {
    cl_context shared;
    cl_command_queue queue;
    made_kernel *kernels; // a device's own, since setting arguments is not safe across threads
    size_t kernel_count, kernel_capacity;
} opencl_context;

static cl_command_queue queue_of(const device *device) {
    return ((opencl_context *)device->context)->queue;
}

#define QUERY(id, property, value) cl.GetDeviceInfo((id), (property), sizeof(value), &(value), NULL)

static tumble_status describe(int32_t index, tumble_device_info *info) {
    cl_device_id id = opencl_device_id(index);
    char name[1024] = "", language[1024] = "";
    cl_device_type type = 0;
    cl_uint units = 0, megahertz = 0;
    size_t largest_group = 0;
    cl_ulong local_bytes = 0;
    cl_device_fp_config doubles = 0;
    cl_bool is_available = CL_FALSE, has_compiler = CL_FALSE, is_little_endian = CL_FALSE;
    // A query that fails leaves a value that makes the device unusable, or is only a label.
    QUERY(id, CL_DEVICE_NAME, name);
    QUERY(id, CL_DEVICE_OPENCL_C_VERSION, language);
    QUERY(id, CL_DEVICE_TYPE, type);
    QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, units);
    QUERY(id, CL_DEVICE_MAX_CLOCK_FREQUENCY, megahertz);
    QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, largest_group);
    QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, local_bytes);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, info->memory_bytes);
    QUERY(id, CL_DEVICE_DOUBLE_FP_CONFIG, doubles);
    QUERY(id, CL_DEVICE_AVAILABLE, is_available);
    QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, has_compiler);
    QUERY(id, CL_DEVICE_ENDIAN_LITTLE, is_little_endian);
    (void)snprintf(info->name, sizeof info->name, "%.127s", name);
    info->is_gpu = (type & CL_DEVICE_TYPE_CPU) == 0;
    // A CPU's barriers cost more than the twins gain.
    if (info->is_gpu && largest_group >= GPU_BLOCK_SIZE && local_bytes >= MOST_ROOM_BYTES)
        (void)snprintf(info->kernels, sizeof info->kernels, "tuned");
    info->compute_units = (int32_t)units;
    info->clock_mhz = (int32_t)megahertz;
    const char *unusable = !is_available                          ? "it is not available"
                           : !has_compiler                        ? "its driver has no compiler"
                           : strcmp(language, "OpenCL C 1.2") < 0 ? "it lacks OpenCL C 1.2"
                           : !doubles                             ? "it has no double precision, which positions need"
                           : !is_little_endian                    ? "it is big-endian"
                                                                  : "";
    (void)snprintf(info->unusable, sizeof info->unusable, "%s", unusable);
    return TUMBLE_OK;
}

static tumble_status open_device(device *device) {
    device->portable_target = device->twin_target = TARGET_OPENCL;
    opencl_context *context;
    TRY(ALLOCATE(context, 1, "a device"));
    device->context = context;
    TRY(GROW(context->kernels, context->kernel_capacity, OPENCL_FIRST_ROOM, "OpenCL kernels"));
    TRY(opencl_shared_context(device->info.index, &context->shared));
    cl_int error;
    context->queue = cl.CreateCommandQueue(context->shared, opencl_device_id(device->info.index), 0, &error);
    return opencl_check(error, "making a queue");
}

static void close_device(device *device) {
    opencl_context *context = device->context;
    if (!context)
        return;
    for (size_t i = 0; i < context->kernel_count; i++)
        cl.ReleaseKernel(context->kernels[i].kernel);
    if (context->queue)
        cl.ReleaseCommandQueue(context->queue);
    free(context->kernels);
    free(context);
}

// Pinned memory is a host-side buffer kept mapped. One that kernels use may not stay mapped, so it has no `host`.
static tumble_status allocate(device *device, size_t bytes, memory_kind kind, memory_block *block) {
    const opencl_context *context = device->context;
    bool is_write_only = kind == MEMORY_WRITE_COMBINED;
    cl_mem_flags flags = CL_MEM_READ_WRITE | (kind == MEMORY_DEVICE ? 0 : CL_MEM_ALLOC_HOST_PTR) |
                         (is_write_only ? CL_MEM_HOST_WRITE_ONLY : 0);
    cl_int error;
    cl_mem memory = cl.CreateBuffer(context->shared, flags, bytes, NULL, &error);
    TRY(opencl_check(error == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : error, "allocating"));
    if (kind == MEMORY_PINNED || is_write_only)
        block->host =
            cl.EnqueueMapBuffer(context->queue, memory, CL_TRUE, CL_MAP_WRITE | (is_write_only ? 0 : CL_MAP_READ), 0,
                                bytes, 0, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        block->handle = memory;
    else
        cl.ReleaseMemObject(memory);
    return opencl_check(error, "mapping host memory");
}

static void release(device *device, memory_kind kind, memory_block block) {
    (void)kind;
    if (block.host)
        cl.EnqueueUnmapMemObject(queue_of(device), block.handle, block.host, 0, NULL, NULL);
    cl.Finish(queue_of(device));
    cl.ReleaseMemObject(block.handle);
}

static tumble_status upload(device *device, void *to, size_t offset, const void *from, size_t bytes) {
    return opencl_check(cl.EnqueueWriteBuffer(queue_of(device), to, CL_FALSE, offset, bytes, from, 0, NULL, NULL),
                        "copying");
}

static tumble_status download(device *device, void *to, void *from, size_t offset, size_t bytes) {
    return opencl_check(cl.EnqueueReadBuffer(queue_of(device), from, CL_FALSE, offset, bytes, to, 0, NULL, NULL),
                        "copying");
}

static tumble_status copy(device *device, void *to, void *from, size_t bytes) {
    return opencl_check(cl.EnqueueCopyBuffer(queue_of(device), from, to, 0, 0, bytes, 0, NULL, NULL), "copying");
}

static tumble_status zero(device *device, void *handle, size_t offset, size_t bytes) {
    const cl_uint pattern = 0; // every element is whole words
    return opencl_check(
        cl.EnqueueFillBuffer(queue_of(device), handle, &pattern, sizeof pattern, offset, bytes, 0, NULL, NULL),
        "zeroing");
}

static tumble_status find_or_make(device *device, const launch *launch, made_kernel *found) {
    opencl_context *context = device->context;
    for (size_t i = 0; i < context->kernel_count; i++) {
        *found = context->kernels[i];
        if (found->entry == launch->entry)
            return TUMBLE_OK;
    }
    TRY(GROW(context->kernels, context->kernel_capacity, context->kernel_count + 1, "OpenCL kernels"));
    cl_program program;
    TRY(opencl_shared_program(device->info.index, ((opencl_entry *)launch->entry)(), &program));
    char name[128];
    (void)snprintf(name, sizeof name, "%s_opencl", launch->kernel->name);
    cl_int error;
    *found = (made_kernel){launch->entry, cl.CreateKernel(program, name, &error), launch->kernel->block_size};
    TRY(opencl_check(error, "finding it"));
    cl_device_id id = opencl_device_id(device->info.index);
    size_t largest, by_dimension[16];
    if (cl.GetKernelWorkGroupInfo(found->kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL) ==
        CL_SUCCESS)
        found->group_size = MIN(found->group_size, largest);
    if (QUERY(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, by_dimension) == CL_SUCCESS)
        found->group_size = MIN(found->group_size, by_dimension[0]);
    if (launch->kernel->is_twin) { // it states its own
        TRY(opencl_check(cl.GetKernelWorkGroupInfo(found->kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                                   3 * sizeof *by_dimension, by_dimension, NULL),
                         "asking its size"));
        found->group_size = by_dimension[0];
    }
    context->kernels[context->kernel_count++] = *found;
    return TUMBLE_OK;
}

static tumble_status enqueue(device *device, const launch *launch) {
    const char *doing = "setting its arguments";
    made_kernel made;
    cl_uint next = 0;
    TRY(find_or_make(device, launch, &made));
    TRY(opencl_check(cl.SetKernelArg(made.kernel, next++, sizeof(u32), &launch->item_count), doing));
    TRY(opencl_check(cl.SetKernelArg(made.kernel, next++, sizeof(u32), &launch->number), doing));
    TRY(opencl_check(cl.SetKernelArg(made.kernel, next++, sizeof(void *), &device->halt->memory.handle), doing));
    for (size_t i = 0; i < launch->argument_count; i++)
        TRY(opencl_check(cl.SetKernelArg(made.kernel, next++, launch->value_bytes[i], &launch->values[i]), doing));
    size_t items = DIVIDE_UP((size_t)launch->item_count, made.group_size) * made.group_size;
    return opencl_check(
        cl.EnqueueNDRangeKernel(queue_of(device), made.kernel, 1, NULL, &items, &made.group_size, 0, NULL, NULL),
        "launching");
}

static tumble_status run(device *device, launch *launch) {
    tumble_status status = enqueue(device, launch);
    if (status)
        error_prefix("kernel %s", launch->kernel->name);
    return status;
}

static tumble_status finish(device *device) {
    return opencl_check(cl.Finish(queue_of(device)), "running");
}

const backend opencl_backend = {
    .count_devices = opencl_count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .upload = upload,
    .download = download,
    .copy = copy,
    .zero = zero,
    .launch = run,
    .finish = finish,
};
