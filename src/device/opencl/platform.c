#include "device/opencl/platform.h"

#include "core/memory.h"
#include "core/portable.h"

#include <dlfcn.h>
#include <pthread.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

typedef struct built_program {
    const char *source;
    cl_program program;
} built_program;

typedef struct shared_device {
    cl_platform_id platform;
    cl_device_id id;
    cl_context context;
    built_program *programs;
    size_t program_count, program_capacity;
} shared_device;

opencl_functions cl;
static shared_device devices[MOST_DEVICES];
static cl_uint device_count;
static const char *absence = "no OpenCL platform is installed";
static pthread_once_t loaded = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

tumble_status opencl_check(cl_int error, const char *doing) {
    if (error == CL_SUCCESS)
        return TUMBLE_OK;
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY || error == CL_INVALID_BUFFER_SIZE)
        return FAIL(TUMBLE_NO_MEMORY, "OpenCL ran out of memory while %s (error %d)", doing, error);
    return FAIL(TUMBLE_DEVICE_ERROR, "OpenCL failed while %s (error %d)", doing, error);
}

static bool load_functions(void) {
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    bool complete = library != NULL;
#define LOAD(name) complete = complete && (cl.name = (__typeof__(cl.name))dlsym(library, "cl" #name)) != NULL;
    OPENCL_FUNCTIONS(LOAD)
#undef LOAD
    return complete;
}

static void find_devices(void) {
    if (!load_functions()) {
        absence = "the OpenCL 1.2 loader, libOpenCL.so.1, is not installed";
        return;
    }
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count;
    if (cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return;
    absence = "no OpenCL platform has a device";
    for (cl_uint platform = 0; platform < MIN(platform_count, MOST_PLATFORMS); platform++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count;
        if (cl.GetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < count && device_count < MOST_DEVICES; i++)
            devices[device_count++] = (shared_device){.platform = platforms[platform], .id = ids[i]};
    }
}

int32_t opencl_count_devices(const char **reason) {
    pthread_once(&loaded, find_devices);
    *reason = absence;
    return (int32_t)device_count;
}

cl_device_id opencl_device_id(int32_t index) {
    return devices[index].id;
}

tumble_status opencl_shared_context(int32_t index, cl_context *context) {
    shared_device *device = &devices[index];
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)device->platform, 0};
    cl_int error = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    tumble_status status = GROW(device->programs, device->program_capacity, OPENCL_FIRST_ROOM, "OpenCL programs");
    if (!device->context)
        device->context = cl.CreateContext(properties, 1, &device->id, NULL, NULL, &error);
    *context = device->context;
    pthread_mutex_unlock(&lock);
    return status ? status : opencl_check(error, "opening the device");
}

static tumble_status report_build_log(const shared_device *device, cl_program program, cl_int error) {
    size_t bytes = 0;
    char *log;
    cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    TRY(ALLOCATE(log, bytes + 1, "a compiler's log"));
    cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    error_set("OpenCL could not build the kernels (error %d): %s", error, log);
    free(log);
    return TUMBLE_DEVICE_ERROR;
}

static tumble_status find_or_build(shared_device *device, const char *source, cl_program *program) {
    for (size_t i = 0; i < device->program_count; i++) {
        *program = device->programs[i].program;
        if (device->programs[i].source == source)
            return TUMBLE_OK;
    }
    TRY(GROW(device->programs, device->program_capacity, device->program_count + 1, "OpenCL programs"));
    cl_int error;
    *program = cl.CreateProgramWithSource(device->context, 1, &source, NULL, &error);
    TRY(opencl_check(error, "loading kernels"));
    cl_device_type type = 0;
    cl.GetDeviceInfo(device->id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    // Warnings are off because some compilers print them.
#define OPTIONS "-cl-std=CL1.2 -cl-denorms-are-zero -w -DSHARED_INLINING="
    error = cl.BuildProgram(*program, 1, &device->id,
                            type & CL_DEVICE_TYPE_GPU ? OPTIONS "always_inline" : OPTIONS "noinline", NULL, NULL);
#undef OPTIONS
    if (error != CL_SUCCESS) {
        tumble_status status = report_build_log(device, *program, error);
        cl.ReleaseProgram(*program);
        return status;
    }
    device->programs[device->program_count++] = (built_program){source, *program};
    return TUMBLE_OK;
}

tumble_status opencl_shared_program(int32_t index, const char *source, cl_program *program) {
    pthread_mutex_lock(&lock);
    tumble_status status = find_or_build(&devices[index], source, program);
    pthread_mutex_unlock(&lock);
    return status;
}
