// Sharing OpenGL's buffers with CUDA. All of it is on the default stream, which worlds' own streams do not wait for.
#include "device/cuda/context.h"
#include "device/gl_buffer.h"

// From cuda_gl_interop.h, which cannot be included without OpenGL's headers.
enum cudaGLDeviceList { cudaGLDeviceListAll = 1 };
cudaError_t cudaGLGetDevices(unsigned *count, int *devices, unsigned room, enum cudaGLDeviceList list);
cudaError_t cudaGraphicsGLRegisterBuffer(struct cudaGraphicsResource **resource, unsigned buffer, unsigned flags);

// The driver would share with another GPU too, but by copying through the host.
static bool draws_elsewhere(int32_t device) {
    enum { MOST_DEVICES = 16 };
    int devices[MOST_DEVICES];
    unsigned count = 0;
    if (cuda_check(cudaGLGetDevices(&count, devices, MOST_DEVICES, cudaGLDeviceListAll), "finding OpenGL's GPU"))
        return false;
    for (unsigned i = 0; i < MIN(count, MOST_DEVICES); i++)
        if (devices[i] == device)
            return false;
    return count > 0;
}

// Not as write-discard, since a write keeps the rest of the buffer.
static tumble_status share(int32_t device, uint32_t buffer_name, void **shared) {
    cudaGraphicsResource_t resource = NULL;
    cudaSetDevice(device);
    REQUIRE(!draws_elsewhere(device), "OpenGL draws on another GPU than CUDA device %d", device);
    TRY(cuda_check(cudaGraphicsGLRegisterBuffer(&resource, buffer_name, cudaGraphicsRegisterFlagsNone),
                   "sharing an OpenGL buffer"));
    *shared = resource;
    return TUMBLE_OK;
}

static void unshare_buffer(int32_t device, void *shared) {
    cudaSetDevice(device);
    if (cudaGraphicsUnregisterResource(shared) != cudaSuccess)
        cudaGetLastError();
}

static tumble_status unmap(int32_t device, void *shared) {
    cudaGraphicsResource_t resource = shared;
    cudaSetDevice(device);
    return cuda_check(cudaGraphicsUnmapResources(1, &resource, NULL), "handing a buffer back to OpenGL");
}

// Mapping only makes its own stream wait for OpenGL, so the host waits for that stream.
static tumble_status map(int32_t device, void *shared, void **memory, size_t *bytes) {
    static const char doing[] = "mapping an OpenGL buffer";
    cudaGraphicsResource_t resource = shared;
    cudaSetDevice(device);
    TRY(cuda_check(cudaGraphicsMapResources(1, &resource, NULL), doing));
    cudaError_t error = cudaGraphicsResourceGetMappedPointer(memory, bytes, resource);
    if (error == cudaSuccess)
        error = cudaStreamSynchronize(NULL);
    if (error != cudaSuccess)
        (void)unmap(device, shared);
    return cuda_check(error, doing);
}

static tumble_status copy(int32_t device, void *to, const void *from, size_t bytes) {
    cudaSetDevice(device);
    TRY(cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, NULL), "copying to an OpenGL buffer"));
    return cuda_check(cudaStreamSynchronize(NULL), "copying to an OpenGL buffer");
}

const gl_sharing cuda_gl_sharing = {share, unshare_buffer, map, unmap, copy};
