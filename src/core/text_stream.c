#include "core/text_stream.h"

#include "core/memory.h"

#include <stdbool.h>
#include <string.h>

static const char *const WHAT = "text";

typedef struct sink {
    char **text;
    size_t *length, capacity;
    bool has_lost;
} sink;

// Growing zeroes the new part, so the text is always ended.
static ssize_t append(void *context, const char *bytes, size_t count) {
    sink *own = context;
    own->has_lost = own->has_lost || GROW(*own->text, own->capacity, *own->length + count + 1, WHAT);
    if (own->has_lost)
        return 0;
    memcpy(*own->text + *own->length, bytes, count);
    *own->length += count;
    return (ssize_t)count;
}

static int finish(void *context) {
    bool has_lost = ((sink *)context)->has_lost;
    free(context);
    return has_lost ? EOF : 0;
}

FILE *text_stream_open(char **text, size_t *length) {
    sink *own;
    *text = NULL, *length = 0;
    if (ALLOCATE(own, 1, WHAT))
        return NULL;
    *own = (sink){text, length, .capacity = 1};
    FILE *stream = ALLOCATE(*text, 1, WHAT)
                       ? NULL
                       : fopencookie(own, "w", (cookie_io_functions_t){.write = append, .close = finish});
    if (!stream)
        free(own);
    return stream;
}
