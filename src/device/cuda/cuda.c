// The CUDA back end, on the static runtime, which finds the driver by itself or reports that there is none.
#include "core/memory.h"
#include "device/cuda/context.h"
#include "device/cuda/primitives.h"

#include <stdio.h>

enum { OLDEST_CAPABILITY = 75 };

cuda_context *cuda_use(const device *device) {
    cudaSetDevice(device->info.index);
    return device->context;
}

tumble_status cuda_check(cudaError_t error, const char *doing) {
    if (error == cudaSuccess)
        return TUMBLE_OK;
    cudaGetLastError(); // or a later call would report this error again
    return FAIL(error == cudaErrorMemoryAllocation ? TUMBLE_NO_MEMORY : TUMBLE_DEVICE_ERROR, "CUDA failed while %s: %s",
                doing, cudaGetErrorString(error));
}

static int32_t count_devices(const char **reason) {
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess)
        return count;
    cudaGetLastError();
    *reason = error == cudaErrorInsufficientDriver ? "NVIDIA's driver is missing, or older than this build's CUDA"
                                                   : cudaGetErrorString(error);
    return 0;
}

static tumble_status describe(int32_t index, tumble_device_info *info) {
    struct cudaDeviceProp properties;
    int kilohertz = 0;
    TRY(cuda_check(cudaGetDeviceProperties(&properties, index), "describing a device"));
    TRY(cuda_check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, index), "describing a device"));
    (void)snprintf(info->name, sizeof info->name, "%.127s", properties.name);
    (void)snprintf(info->kernels, sizeof info->kernels, "tuned");
    info->is_gpu = true;
    info->compute_units = properties.multiProcessorCount;
    info->clock_mhz = kilohertz / 1000;
    info->memory_bytes = properties.totalGlobalMem;
    if (10 * properties.major + properties.minor < OLDEST_CAPABILITY)
        (void)snprintf(info->unusable, sizeof info->unusable, "its compute capability, %d.%d, is below 7.5",
                       properties.major, properties.minor);
    return TUMBLE_OK;
}

static tumble_status open_device(device *device) {
    device->portable_target = device->twin_target = TARGET_CUDA;
    TRY(cuda_check(cudaSetDevice(device->info.index), "opening the device"));
    cuda_context *context;
    TRY(ALLOCATE(context, 1, "a device"));
    device->context = context;
    int built_for;
    TRY(cuda_check(cuda_built_capability(&built_for), "loading kernels"));
    context->launches_early = built_for >= 90;
    return cuda_check(cudaStreamCreateWithFlags(&context->stream, cudaStreamNonBlocking), "making a stream");
}

static void close_device(device *device) {
    cuda_context *context = cuda_use(device);
    if (!context)
        return;
    if (context->stream)
        cudaStreamDestroy(context->stream);
    free(context);
}

static tumble_status allocate(device *device, size_t bytes, memory_kind kind, memory_block *block) {
    cuda_use(device);
    if (kind == MEMORY_DEVICE)
        return cuda_check(cudaMalloc(&block->handle, bytes), "allocating");
    unsigned flags = cudaHostAllocMapped | (kind == MEMORY_WRITE_COMBINED ? cudaHostAllocWriteCombined : 0);
    TRY(cuda_check(cudaHostAlloc(&block->host, bytes, flags), "allocating host memory"));
    tumble_status status = cuda_check(cudaHostGetDevicePointer(&block->handle, block->host, 0), "mapping host memory");
    if (status) {
        cudaFreeHost(block->host);
        block->host = NULL;
    }
    return status;
}

static void release(device *device, memory_kind kind, memory_block block) {
    cudaStreamSynchronize(cuda_use(device)->stream);
    if (kind == MEMORY_DEVICE)
        cudaFree(block.handle);
    else
        cudaFreeHost(block.host);
}

static tumble_status upload(device *device, void *to, size_t offset, const void *from, size_t bytes) {
    return cuda_check(cudaMemcpyAsync((char *)to + offset, from, bytes, cudaMemcpyDefault, cuda_use(device)->stream),
                      "copying");
}

static tumble_status download(device *device, void *to, void *from, size_t offset, size_t bytes) {
    return upload(device, to, 0, (char *)from + offset, bytes);
}

static tumble_status copy(device *device, void *to, void *from, size_t bytes) {
    return upload(device, to, 0, from, bytes);
}

static tumble_status zero(device *device, void *handle, size_t offset, size_t bytes) {
    return cuda_check(cudaMemsetAsync((char *)handle + offset, 0, bytes, cuda_use(device)->stream), "zeroing");
}

static tumble_status run(device *device, launch *launch) {
    enum { HIDDEN = 3 };
    void *arguments[HIDDEN + MOST_KERNEL_ARGUMENTS] = {&launch->item_count, &launch->number,
                                                       &device->halt->memory.handle};
    for (size_t i = 0; i < launch->argument_count; i++)
        arguments[HIDDEN + i] = &launch->values[i];
    u32 block_size = launch->kernel->block_size;
    const cuda_context *context = cuda_use(device);
    cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                                 .val.programmaticStreamSerializationAllowed = 1};
    cudaLaunchConfig_t config = {.gridDim = {(u32)DIVIDE_UP((u64)launch->item_count, block_size), 1, 1},
                                 .blockDim = {block_size, 1, 1},
                                 .stream = context->stream,
                                 .attrs = &early,
                                 .numAttrs = context->launches_early};
    tumble_status status =
        cuda_check(cudaLaunchKernelExC(&config, (const void *)launch->entry, arguments), "launching");
    if (status)
        error_prefix("kernel %s", launch->kernel->name);
    return status;
}

static tumble_status finish(device *device) {
    return cuda_check(cudaStreamSynchronize(cuda_use(device)->stream), "running");
}

static tumble_status sort(device *device, void *scratch, size_t *scratch_bytes, u64 *keys, u64 *spare_keys, u32 *values,
                          u32 *spare_values, u32 count, u32 key_bits) {
    cudaStream_t stream = cuda_use(device)->stream;
    return cuda_check(
        cuda_sort(stream, scratch, scratch_bytes, keys, spare_keys, values, spare_values, count, key_bits), "sorting");
}

static tumble_status scan(device *device, void *scratch, size_t *scratch_bytes, u32 *values, u32 count) {
    return cuda_check(cuda_scan(cuda_use(device)->stream, scratch, scratch_bytes, values, count), "scanning");
}

static bool can_address(const device *device, const void *memory) {
    struct cudaPointerAttributes found;
    cuda_use(device);
    if (cuda_check(cudaPointerGetAttributes(&found, memory), "looking at an array"))
        return false;
    return found.type == cudaMemoryTypeManaged ||
           (found.type == cudaMemoryTypeDevice && found.device == device->info.index);
}

static void *stream_of(const device *device) {
    return ((const cuda_context *)device->context)->stream;
}

static void release_foreign(void *memory) {
    if (cudaFree(memory) != cudaSuccess)
        cudaGetLastError();
}

static void reach(device *device, int32_t other_index) {
    cuda_use(device);
    if (other_index != device->info.index && cudaDeviceEnablePeerAccess(other_index, 0) != cudaSuccess)
        cudaGetLastError();
}

const backend cuda_backend = {
    .count_devices = count_devices,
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
    .record = cuda_record,
    .play = cuda_play,
    .discard = cuda_discard,
    .record_when = cuda_record_when,
    .sort = sort,
    .scan = scan,
    .can_address = can_address,
    .stream = stream_of,
    .release_foreign = release_foreign,
    .reach = reach,
    .gl_sharing = &cuda_gl_sharing,
};
