// Arrays on a device, each with an optional mirror on the host. Places and counts are in elements.
#pragma once

#include "device/device.h"
#include "device/real.h"

typedef enum memory_kind {
    MEMORY_DEVICE,
    MEMORY_MAPPED, // host memory that kernels address
    // For mirrors:
    MEMORY_PAGEABLE,
    MEMORY_PINNED,         // copies overlap the host's work
    MEMORY_WRITE_COMBINED, // pinned, quicker to send, and very slow for the host to read
} memory_kind;

typedef struct memory_block {
    void *handle; // what kernels are given
    void *host;
} memory_block;

typedef struct buffer {
    device *device;
    struct buffer *next;
    size_t capacity, element_bytes;
    memory_kind kind, mirror_kind;
    memory_block memory;
    memory_block mirror; // unused when the host can address `memory` itself
} buffer;

// A typed handle, so that a launch with the wrong buffer fails to compile. The other members only carry element sizes.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define DEFINE_BUFFER_SIZED(name, mixed_bytes, double_bytes) \
    typedef union name {                                     \
        buffer *buffer;                                      \
        char (*mixed_element)[mixed_bytes];                  \
        char (*double_element)[double_bytes];                \
    } name
// NOLINTEND(bugprone-macro-parentheses)
#define DEFINE_BUFFER(type) DEFINE_BUFFER_SIZED(type##_buffer, sizeof(type), sizeof(type))
#define DEFINE_REAL_BUFFER(type, reals)                                                    \
    DEFINE_BUFFER_SIZED(type##_buffer, (reals) * sizeof(float), (reals) * sizeof(double)); \
    _Static_assert(sizeof(type) == (reals) * sizeof(real), #type " must hold only reals")

DEFINE_BUFFER(u32);
DEFINE_BUFFER(u64);
DEFINE_BUFFER(double);
DEFINE_BUFFER(vec3);
DEFINE_REAL_BUFFER(real, 1);
DEFINE_REAL_BUFFER(real4, 4);

#define ELEMENT_BYTES(device, typed) \
    ((device)->precision == TUMBLE_PRECISION_DOUBLE ? sizeof *(typed).double_element : sizeof *(typed).mixed_element)
#define RESERVE(device, typed, count, what) \
    buffer_reserve((device), &(typed).buffer, (count), ELEMENT_BYTES(device, typed), MEMORY_DEVICE, (what))
// Reserves, and writes the host's array to the start.
#define UPLOAD(device, typed, array, count, what) \
    buffer_upload((device), &(typed).buffer, (array), (count), ELEMENT_BYTES(device, typed), (what))

#define UPLOAD_REALS(device, typed, values, count, what) \
    buffer_upload_reals((device), &(typed).buffer, (values), (count), ELEMENT_BYTES(device, typed), (what))
#define MAKE_ROOM(device, typed, count, what) \
    buffer_make_room((device), &(typed).buffer, (count), ELEMENT_BYTES(device, typed), (what))

// Makes the buffer if it is NULL, or grows it to hold `count`. Contents are kept and the new part is zero. Growing
// drops the mirror and every recorded replay. On failure the buffer is as it was. The device frees it when it closes.
tumble_status buffer_reserve(device *device, buffer **buffer, size_t count, size_t element_bytes, memory_kind kind,
                             const char *what);
tumble_status buffer_upload(device *device, buffer **buffer, const void *array, size_t count, size_t element_bytes,
                            const char *what);
// For a buffer of reals, or of structs of them: reserves, and writes `values` in the device's precision.
tumble_status buffer_upload_reals(device *device, buffer **buffer, const double *values, size_t count,
                                  size_t element_bytes, const char *what);
tumble_status buffer_write_reals(buffer *buffer, size_t first, size_t count, const double *values);
tumble_status buffer_read_reals(buffer *buffer, size_t first, size_t count, double *values);
// As buffer_reserve, for scratch: growing loses the contents, and is by an eighth unless more is asked.
tumble_status buffer_make_room(device *device, buffer **buffer, size_t count, size_t element_bytes, const char *what);
void buffer_free(buffer *buffer);
size_t buffer_bytes_held(const device *device);

// These wait for the copy.
tumble_status buffer_write(buffer *buffer, size_t first, size_t count, const void *from);
tumble_status buffer_read(buffer *buffer, size_t first, size_t count, void *to);

// These are queued. The host's array must stay as it is until device_finish.
tumble_status buffer_queue_write(buffer *buffer, size_t first, size_t count, const void *from);
tumble_status buffer_zero(buffer *buffer, size_t first, size_t count);
tumble_status buffer_copy(buffer *to, buffer *from, size_t count);

// The host's copy, made on first use as `kind`. Where the host can address the buffer it is the buffer itself, so call
// device_finish before touching it.
tumble_status buffer_mirror(buffer *buffer, memory_kind kind, void **mirror);

// Queued copies to and from the mirror; device_finish waits for them.
tumble_status buffer_push(buffer *buffer, size_t first, size_t count);
tumble_status buffer_pull(buffer *buffer, size_t first, size_t count);

// Zeroed pinned or write-combined memory that mirrors nothing. Freeing says whether the array was the device's.
tumble_status host_array_allocate(device *device, size_t bytes, memory_kind kind, void **array);
bool host_array_free(device *device, void *array);
