#include "core/memory.h"

#include <stdbool.h>
#include <string.h>

static bool could_fit(size_t count, size_t element_bytes) {
    const size_t surely_fits = (size_t)1 << 24;
    size_t bytes;
    return !__builtin_mul_overflow(count, element_bytes, &bytes) && (bytes <= surely_fits || bytes <= memory_limit());
}

static tumble_status out_of_memory(size_t count, size_t element_bytes, const char *what) {
    return FAIL(TUMBLE_NO_MEMORY, "out of memory: %.0f bytes for %s", (double)count * (double)element_bytes, what);
}

void *memory_allocate(size_t count, size_t element_bytes, const char *what) {
    void *memory = could_fit(count, element_bytes) ? calloc(count ? count : 1, element_bytes) : NULL;
    if (!memory)
        (void)out_of_memory(count, element_bytes, what);
    return memory;
}

tumble_status memory_grow(void *pointer_to_array, size_t *capacity, size_t count, size_t element_bytes,
                          const char *what) {
    if (count <= *capacity)
        return TUMBLE_OK;
    size_t wanted = count > 2 * *capacity || !could_fit(2 * *capacity, element_bytes) ? count : 2 * *capacity;
    char *array;
    memcpy(&array, pointer_to_array, sizeof array);
    array = could_fit(wanted, element_bytes) ? realloc(array, wanted * element_bytes) : NULL;
    if (!array)
        return out_of_memory(wanted, element_bytes, what);
    memset(array + *capacity * element_bytes, 0, (wanted - *capacity) * element_bytes);
    memcpy(pointer_to_array, &array, sizeof array);
    *capacity = wanted;
    return TUMBLE_OK;
}

tumble_status memory_copy_text(const char *text, char **copy) {
    size_t bytes = strlen(text) + 1;
    TRY(ALLOCATE(*copy, bytes, "a name"));
    memcpy(*copy, text, bytes);
    return TUMBLE_OK;
}
