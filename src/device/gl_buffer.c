#include "device/gl_buffer.h"

#include "core/memory.h"
#include "device/backend.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

// The little of OpenGL that is used, so that building needs none of its headers.
enum {
    GL_VENDOR = 0x1F00,
    GL_VERSION = 0x1F02,
    GL_BUFFER_SIZE = 0x8764,
    GL_BUFFER_MAPPED = 0x88BC,
    GL_COPY_WRITE_BUFFER = 0x8F37, // a target that drawing does not use; it also asks what is bound there
    GL_MAP_WRITE_BIT = 0x2,
    GL_MAP_INVALIDATE_RANGE_BIT = 0x4,
};

static struct {
    const char *(*GetString)(uint32_t name);
    void (*GetIntegerv)(uint32_t name, int32_t *value);
    uint8_t (*IsBuffer)(uint32_t buffer);
    void (*BindBuffer)(uint32_t target, uint32_t buffer);
    void (*GetBufferParameteri64v)(uint32_t target, uint32_t name, int64_t *value);
    void *(*MapBufferRange)(uint32_t target, ptrdiff_t offset, ptrdiff_t bytes, uint32_t access);
    uint8_t (*UnmapBuffer)(uint32_t target);
} gl;
static bool is_loaded;

struct tumble_gl_buffer {
    uint32_t name;
    // Sharing is tried once for each device and size, since trying is slow.
    bool has_tried;
    tumble_backend backend;
    int32_t device;
    int64_t bytes;
    const gl_sharing *sharing; // NULL unless it worked
    void *shared;
    char why_copied[256];
};

static bool load_from(void *library) {
#define LOAD(name) (gl.name = (__typeof__(gl.name))dlsym(library, "gl" #name))
    return library && LOAD(GetString) && LOAD(GetIntegerv) && LOAD(IsBuffer) && LOAD(BindBuffer) &&
           LOAD(GetBufferParameteri64v) && LOAD(MapBufferRange) && LOAD(UnmapBuffer);
#undef LOAD
}

// One that the program has already loaded is sure to reach its context.
static void load(void) {
    static const char *const names[] = {"libOpenGL.so.0", "libGL.so.1", "libGLESv2.so.2"};
    for (size_t i = 0; i < 2 * COUNT_OF(names) && !is_loaded; i++)
        is_loaded = load_from(dlopen(names[i % COUNT_OF(names)], RTLD_NOW | (i < COUNT_OF(names) ? RTLD_NOLOAD : 0)));
}

static tumble_status require_buffer(uint32_t name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, load);
    if (!is_loaded)
        return FAIL(TUMBLE_NO_DEVICE, "OpenGL is not installed: neither libOpenGL.so.0 nor libGL.so.1 would load");
    const char *version = gl.GetString(GL_VERSION);
    REQUIRE(version, "no OpenGL context is current on this thread");
    char *rest;
    long major = strtol(version + strcspn(version, "0123456789"), &rest, 10);
    long minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
    REQUIRE(10 * major + minor >= (strstr(version, "OpenGL ES") ? 30 : 32),
            "the context is of OpenGL %s, and 3.2 or ES 3.0 is needed", version);
    REQUIRE(gl.IsBuffer(name), "%" PRIu32 " is not a buffer of the current OpenGL context", name);
    return TUMBLE_OK;
}

tumble_status tumble_gl_attach(uint32_t name, tumble_gl_buffer **buffer) {
    REQUIRE(buffer, "the place for the buffer is NULL");
    *buffer = NULL;
    TRY(require_buffer(name));
    TRY(ALLOCATE(*buffer, 1, "an OpenGL buffer"));
    **buffer = (tumble_gl_buffer){name, .why_copied = "nothing has been written"};
    return TUMBLE_OK;
}

static void stop_sharing(tumble_gl_buffer *buffer) {
    if (buffer->sharing)
        buffer->sharing->unshare(buffer->device, buffer->shared);
    buffer->sharing = NULL;
}

void tumble_gl_detach(tumble_gl_buffer *buffer) {
    if (buffer)
        stop_sharing(buffer);
    free(buffer);
}

const char *tumble_gl_why_copied(const tumble_gl_buffer *buffer) {
    return !buffer ? "the buffer is NULL" : buffer->sharing ? NULL : buffer->why_copied;
}

static tumble_status share(tumble_gl_buffer *buffer) {
    const gl_sharing *sharing = backend_table(buffer->backend)->gl_sharing;
    const char *vendor = gl.GetString(GL_VENDOR);
    REQUIRE(sharing, "the %s back end shares no memory with OpenGL", tumble_backend_name(buffer->backend));
    REQUIRE(strstr(vendor, "NVIDIA"), "the OpenGL driver is %s's, and only NVIDIA's shares memory with CUDA", vendor);
    TRY(sharing->share(buffer->device, buffer->name, &buffer->shared));
    buffer->sharing = sharing;
    return TUMBLE_OK;
}

static void try_sharing(tumble_gl_buffer *buffer, const tumble_device_info *source, int64_t bytes) {
    if (buffer->has_tried && buffer->backend == source->backend && buffer->device == source->index &&
        buffer->bytes == bytes)
        return;
    stop_sharing(buffer);
    *buffer = (tumble_gl_buffer){buffer->name, true, source->backend, source->index, .bytes = bytes};
    if (share(buffer))
        (void)snprintf(buffer->why_copied, sizeof buffer->why_copied, "%s", tumble_last_error());
}

static tumble_status fill_shared(tumble_gl_buffer *buffer, uint64_t offset, uint64_t bytes, gl_filler *fill,
                                 void *context) {
    void *memory;
    size_t room;
    TRY(buffer->sharing->map(buffer->device, buffer->shared, &memory, &room));
    tumble_status status = offset + bytes <= room
                               ? fill((char *)memory + offset, buffer->sharing, context)
                               : FAIL(TUMBLE_BAD_INPUT, "the OpenGL buffer was given new storage while attached");
    tumble_status unmapped = buffer->sharing->unmap(buffer->device, buffer->shared);
    return status ? status : unmapped;
}

static tumble_status fill_on_host(uint64_t offset, uint64_t bytes, gl_filler *fill, void *context) {
    void *memory = gl.MapBufferRange(GL_COPY_WRITE_BUFFER, (ptrdiff_t)offset, (ptrdiff_t)bytes,
                                     GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
    REQUIRE(memory, "OpenGL would not map the buffer; storage from glBufferStorage needs GL_MAP_WRITE_BIT");
    tumble_status status = fill(memory, NULL, context);
    if (!gl.UnmapBuffer(GL_COPY_WRITE_BUFFER) && !status)
        return FAIL(TUMBLE_DEVICE_ERROR, "OpenGL lost the buffer's contents while they were being written");
    return status;
}

static tumble_status fill_bound(tumble_gl_buffer *buffer, const tumble_device_info *source, uint64_t offset,
                                uint64_t bytes, gl_filler *fill, void *context) {
    int64_t room = 0, is_mapped = 0;
    gl.GetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &room);
    gl.GetBufferParameteri64v(GL_COPY_WRITE_BUFFER, GL_BUFFER_MAPPED, &is_mapped);
    REQUIRE(!is_mapped, "the OpenGL buffer is mapped; unmap it first");
    REQUIRE(offset <= (uint64_t)room && bytes <= (uint64_t)room - offset,
            "the OpenGL buffer has %" PRId64 " bytes, and %" PRIu64 " are to be written from byte %" PRIu64, room,
            bytes, offset);
    if (!bytes)
        return TUMBLE_OK;
    try_sharing(buffer, source, room);
    return buffer->sharing ? fill_shared(buffer, offset, bytes, fill, context)
                           : fill_on_host(offset, bytes, fill, context);
}

tumble_status gl_buffer_fill(tumble_gl_buffer *buffer, const tumble_device_info *source, uint64_t offset,
                             uint64_t bytes, gl_filler *fill, void *context) {
    REQUIRE(buffer, "the buffer is NULL");
    TRY(require_buffer(buffer->name));
    int32_t callers = 0;
    gl.GetIntegerv(GL_COPY_WRITE_BUFFER, &callers);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    tumble_status status = fill_bound(buffer, source, offset, bytes, fill, context);
    gl.BindBuffer(GL_COPY_WRITE_BUFFER, (uint32_t)callers);
    return status;
}
