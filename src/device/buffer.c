#include "core/memory.h"
#include "device/backend.h"

#include <string.h>

static tumble_status allocate(device *device, size_t count, size_t element_bytes, memory_kind kind, const char *what,
                              memory_block *block) {
    *block = (memory_block){0};
    if (kind == MEMORY_PAGEABLE)
        return (block->host = memory_allocate(count, element_bytes, what)) ? TUMBLE_OK : TUMBLE_NO_MEMORY;
    uint64_t room = kind == MEMORY_DEVICE ? device->info.memory_bytes : memory_limit();
    tumble_status status = TUMBLE_NO_MEMORY;
    if (count <= room / element_bytes)
        status = device->backend->allocate(device, count * element_bytes, kind, block);
    if (status == TUMBLE_NO_MEMORY)
        error_set("out of memory on %s: %.0f bytes for %s", kind == MEMORY_DEVICE ? device->info.name : "the host",
                  (double)count * (double)element_bytes, what);
    return status;
}

static void release(device *device, memory_kind kind, memory_block *block) {
    if (kind == MEMORY_PAGEABLE)
        free(block->host);
    else if (block->handle)
        device->backend->release(device, kind, *block);
    *block = (memory_block){0};
}

static tumble_status grow(buffer *old, size_t count, const char *what) {
    device *device = old->device;
    if (device->is_recording)
        return FAIL(TUMBLE_DEVICE_ERROR, "memory for %s was not reserved before the stage that uses it", what);
    buffer grown = *old;
    grown.capacity = MAX(count, old->capacity + old->capacity / 4);
    tumble_status status = allocate(device, grown.capacity, old->element_bytes, old->kind, what, &grown.memory);
    if (status == TUMBLE_NO_MEMORY && grown.capacity > count) {
        grown.capacity = count;
        status = allocate(device, count, old->element_bytes, old->kind, what, &grown.memory);
    }
    TRY(status);
    status = buffer_copy(&grown, old, old->capacity);
    if (!status)
        status = buffer_zero(&grown, old->capacity, grown.capacity - old->capacity);
    if (!status)
        status = device_finish(device);
    if (status) {
        release(device, grown.kind, &grown.memory);
        error_prefix("making room for %s", what);
        return status;
    }
    release(device, old->kind, &old->memory);
    release(device, old->mirror_kind, &grown.mirror);
    *old = grown;
    device_forget_replays(device);
    return TUMBLE_OK;
}

tumble_status buffer_reserve(device *device, buffer **buffer, size_t count, size_t element_bytes, memory_kind kind,
                             const char *what) {
    if (*buffer)
        return count > (*buffer)->capacity ? grow(*buffer, count, what) : TUMBLE_OK;
    struct buffer *made;
    TRY(ALLOCATE(made, 1, what));
    *made = (struct buffer){.device = device, .next = device->buffers, .element_bytes = element_bytes, .kind = kind};
    tumble_status status = grow(made, MAX(count, 1), what);
    if (status)
        free(made);
    else
        *buffer = device->buffers = made;
    return status;
}

tumble_status buffer_upload(device *device, buffer **buffer, const void *array, size_t count, size_t element_bytes,
                            const char *what) {
    TRY(buffer_reserve(device, buffer, count, element_bytes, MEMORY_DEVICE, what));
    return buffer_write(*buffer, 0, count, array);
}

tumble_status buffer_write_reals(buffer *buffer, size_t first, size_t count, const double *values) {
    if (buffer->device->precision == TUMBLE_PRECISION_DOUBLE)
        return buffer_write(buffer, first, count, values);
    size_t reals = count * buffer->element_bytes / sizeof(float);
    float *narrowed;
    TRY(ALLOCATE(narrowed, reals, "numbers on their way to the device"));
    for (size_t i = 0; i < reals; i++)
        narrowed[i] = (float)values[i];
    tumble_status status = buffer_write(buffer, first, count, narrowed);
    free(narrowed);
    return status;
}

tumble_status buffer_upload_reals(device *device, buffer **buffer, const double *values, size_t count,
                                  size_t element_bytes, const char *what) {
    TRY(buffer_reserve(device, buffer, count, element_bytes, MEMORY_DEVICE, what));
    return buffer_write_reals(*buffer, 0, count, values);
}

tumble_status buffer_read_reals(buffer *buffer, size_t first, size_t count, double *values) {
    TRY(buffer_read(buffer, first, count, values));
    if (buffer->device->precision == TUMBLE_PRECISION_DOUBLE)
        return TUMBLE_OK;
    for (size_t i = count * buffer->element_bytes / sizeof(float); i-- > 0;) { // widens in place, from the end
        float narrow;
        memcpy(&narrow, (const char *)values + i * sizeof narrow, sizeof narrow);
        values[i] = narrow;
    }
    return TUMBLE_OK;
}

tumble_status buffer_make_room(device *device, buffer **buffer, size_t count, size_t element_bytes, const char *what) {
    if (*buffer && count <= (*buffer)->capacity)
        return TUMBLE_OK;
    if (*buffer) {
        count = MAX(count, (*buffer)->capacity + (*buffer)->capacity / 8);
        buffer_free(*buffer);
        *buffer = NULL;
    }
    return buffer_reserve(device, buffer, count, element_bytes, MEMORY_DEVICE, what);
}

void buffer_free(buffer *buffer) {
    device *device = buffer->device;
    struct buffer **link = &device->buffers;
    while (*link != buffer)
        link = &(*link)->next;
    *link = buffer->next;
    release(device, buffer->kind, &buffer->memory);
    release(device, buffer->mirror_kind, &buffer->mirror);
    device_forget_replays(device);
    free(buffer);
}

tumble_status host_array_allocate(device *device, size_t bytes, memory_kind kind, void **array) {
    buffer *made;
    TRY(ALLOCATE(made, 1, "a host array"));
    *made = (buffer){.device = device, .next = device->buffers, .mirror_kind = kind};
    tumble_status status = allocate(device, MAX(bytes, 1), 1, kind, "a host array", &made->mirror);
    if (status) {
        free(made);
        return status;
    }
    device->buffers = made;
    *array = memset(made->mirror.host, 0, bytes);
    return TUMBLE_OK;
}

bool host_array_free(device *device, void *array) {
    for (buffer *buffer = device->buffers; buffer; buffer = buffer->next)
        if (buffer->mirror.host == array) {
            buffer_free(buffer);
            return true;
        }
    return false;
}

size_t buffer_bytes_held(const device *device) {
    size_t held = 0;
    for (const buffer *buffer = device->buffers; buffer; buffer = buffer->next)
        held += buffer->capacity * buffer->element_bytes;
    return held;
}

static tumble_status check_range(const buffer *buffer, size_t first, size_t count) {
    if (first > buffer->capacity || count > buffer->capacity - first)
        return FAIL(TUMBLE_DEVICE_ERROR, "%zu elements from %zu lie outside a buffer of %zu", count, first,
                    buffer->capacity);
    return TUMBLE_OK;
}

tumble_status buffer_queue_write(buffer *buffer, size_t first, size_t count, const void *from) {
    TRY(check_range(buffer, first, count));
    size_t bytes = buffer->element_bytes;
    device *device = buffer->device;
    return count ? device->backend->upload(device, buffer->memory.handle, first * bytes, from, count * bytes)
                 : TUMBLE_OK;
}

static tumble_status queue_read(buffer *buffer, size_t first, size_t count, void *to) {
    TRY(check_range(buffer, first, count));
    size_t bytes = buffer->element_bytes;
    device *device = buffer->device;
    return count ? device->backend->download(device, to, buffer->memory.handle, first * bytes, count * bytes)
                 : TUMBLE_OK;
}

tumble_status buffer_write(buffer *buffer, size_t first, size_t count, const void *from) {
    TRY(buffer_queue_write(buffer, first, count, from));
    return device_finish(buffer->device);
}

tumble_status buffer_read(buffer *buffer, size_t first, size_t count, void *to) {
    TRY(queue_read(buffer, first, count, to));
    return device_finish(buffer->device);
}

tumble_status buffer_zero(buffer *buffer, size_t first, size_t count) {
    TRY(check_range(buffer, first, count));
    size_t bytes = buffer->element_bytes;
    device *device = buffer->device;
    return count ? device->backend->zero(device, buffer->memory.handle, first * bytes, count * bytes) : TUMBLE_OK;
}

tumble_status buffer_copy(buffer *to, buffer *from, size_t count) {
    TRY(check_range(to, 0, count));
    TRY(check_range(from, 0, count));
    device *device = to->device;
    return count ? device->backend->copy(device, to->memory.handle, from->memory.handle, count * to->element_bytes)
                 : TUMBLE_OK;
}

tumble_status buffer_mirror(buffer *buffer, memory_kind kind, void **mirror) {
    if (!buffer->memory.host && !buffer->mirror.host) {
        buffer->mirror_kind = kind;
        TRY(allocate(buffer->device, buffer->capacity, buffer->element_bytes, kind, "a host mirror", &buffer->mirror));
    }
    *mirror = buffer->memory.host ? buffer->memory.host : buffer->mirror.host;
    return TUMBLE_OK;
}

tumble_status buffer_push(buffer *buffer, size_t first, size_t count) {
    char *mirror;
    TRY(buffer_mirror(buffer, MEMORY_PINNED, (void **)&mirror));
    return buffer->memory.host ? TUMBLE_OK
                               : buffer_queue_write(buffer, first, count, mirror + first * buffer->element_bytes);
}

tumble_status buffer_pull(buffer *buffer, size_t first, size_t count) {
    char *mirror;
    TRY(buffer_mirror(buffer, MEMORY_PINNED, (void **)&mirror));
    return buffer->memory.host ? TUMBLE_OK : queue_read(buffer, first, count, mirror + first * buffer->element_bytes);
}
