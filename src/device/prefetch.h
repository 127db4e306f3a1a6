// A CPU works on one item at a time, and waits for whatever it has not asked for early. A GPU has others to turn to.
#pragma once

#include "core/portable.h"

#if defined(TUMBLE_OPENCL_C) || defined(__CUDACC__)
#define FETCHES_EARLY false
#define fetch_early(address, bytes) ((void)(address))
#else
#define FETCHES_EARLY true

PORTABLE void fetch_early(const void *address, size_t bytes) {
    enum { CACHE_LINE = 64 };
    UNROLL
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE)
        __builtin_prefetch((const char *)address + offset);
}
#endif
