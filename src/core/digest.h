// A 64-bit sum over data. It also finds the damage that HDF5's Fletcher32 misses, which passes a chunk that has been
// zeroed, checksum and all, and cannot tell 0x0000 from 0xffff.
#pragma once

#include "core/random.h"

#include <string.h>

// Of the part of an array that starts `offset` bytes in, a multiple of 8. The digests of the parts add up to the
// whole's.
static inline u64 digest_of(const void *data, size_t bytes, u64 offset) {
    u64 sum = 0;
    for (size_t at = 0; at < bytes; at += sizeof(u64)) {
        u64 word = 0;
        if (bytes - at >= sizeof word) // apart, so that the usual copy has a fixed size
            memcpy(&word, (const char *)data + at, sizeof word);
        else
            memcpy(&word, (const char *)data + at, bytes - at);
        sum += random_mix(word + random_mix(offset + at + 1));
    }
    return sum;
}
