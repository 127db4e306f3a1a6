#include "world/part/gather.h"

#include "core/memory.h"

tumble_status part_gather_column(const collation *plan, buffer *column, const u32 *rows, void *pointer_to_array) {
    size_t bytes = column->element_bytes, end = rows && plan->count ? rows[plan->count - 1] + (size_t)1 : plan->count;
    char *own;
    TRY(ALLOCATE(own, end * bytes, "a copy of the particles"));
    tumble_status status = buffer_read(column, 0, end, own);
    for (size_t i = 0; i < plan->count && rows; i++)
        memmove(own + i * bytes, own + rows[i] * bytes, bytes);
    if (!status)
        status = collate_into(plan, own, bytes, pointer_to_array);
    free(own);
    return status;
}
