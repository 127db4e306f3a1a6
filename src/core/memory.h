// Host allocation that fails with a message. Release everything with free().
#pragma once

#include "core/error.h"
#include "core/memory_limit.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed memory, or NULL with the error set. `what` completes "out of memory: N bytes for ...".
void *memory_allocate(size_t count, size_t element_bytes, const char *what);

// Makes room for `count` elements, doubling, and zeroes the new part. On failure nothing changes.
tumble_status memory_grow(void *pointer_to_array, size_t *capacity, size_t count, size_t element_bytes,
                          const char *what);

tumble_status memory_copy_text(const char *text, char **copy);

#define ALLOCATE(pointer, count, what) \
    (((pointer) = memory_allocate((count), sizeof *(pointer), (what))) != NULL ? TUMBLE_OK : TUMBLE_NO_MEMORY)
#define GROW(pointer, capacity, count, what) memory_grow(&(pointer), &(capacity), (count), sizeof *(pointer), (what))

#ifdef __cplusplus
}
#endif
