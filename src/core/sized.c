#include "core/sized.h"

#include <string.h>

static tumble_status copy_shared_fields(void *to, const void *from, const void *callers, const void *ours,
                                        const char *what) {
    REQUIRE(callers, "the %s is NULL", what);
    size_t their_size = *(const size_t *)callers, our_size = *(const size_t *)ours;
    REQUIRE(their_size > sizeof(size_t), "the %s has no size: set its `size` field, or start from its default", what);
    REQUIRE(their_size <= our_size, "the %s is from a newer Tumble than this one (%s), or its `size` is not set", what,
            tumble_version());
    memcpy((char *)to + sizeof(size_t), (const char *)from + sizeof(size_t), their_size - sizeof(size_t));
    return TUMBLE_OK;
}

tumble_status sized_read(void *ours, const void *callers, const char *what) {
    return copy_shared_fields(ours, callers, callers, ours, what);
}

tumble_status sized_write(void *callers, const void *ours, const char *what) {
    return copy_shared_fields(callers, ours, callers, ours, what);
}

tumble_status sized_check_reserved(const void *reserved, size_t bytes, const char *what) {
    for (size_t i = 0; i < bytes; i++)
        REQUIRE(((const char *)reserved)[i] == 0,
                "the %s is from a newer Tumble than this one (%s), or its `reserved` is not zero", what,
                tumble_version());
    return TUMBLE_OK;
}
