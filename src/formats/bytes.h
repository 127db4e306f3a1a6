// Numbers of 4 or 8 bytes in either byte order, at any alignment.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t load_unsigned(const unsigned char *bytes, size_t size, bool big_endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

static inline void store_unsigned(unsigned char *bytes, size_t size, bool big_endian, uint64_t value) {
    for (size_t i = 0; i < size; i++, value >>= 8)
        bytes[big_endian ? size - 1 - i : i] = (unsigned char)value;
}

typedef union float_bits {
    float value;
    uint32_t bits;
} float_bits;

typedef union double_bits {
    double value;
    uint64_t bits;
} double_bits;

static inline double load_real(const unsigned char *bytes, size_t size, bool big_endian) {
    if (size == sizeof(float))
        return (float_bits){.bits = (uint32_t)load_unsigned(bytes, sizeof(float), big_endian)}.value;
    return (double_bits){.bits = load_unsigned(bytes, sizeof(double), big_endian)}.value;
}

static inline void store_real(unsigned char *bytes, size_t size, bool big_endian, double value) {
    if (size == sizeof(float))
        store_unsigned(bytes, sizeof(float), big_endian, (float_bits){.value = (float)value}.bits);
    else
        store_unsigned(bytes, sizeof(double), big_endian, (double_bits){.value = value}.bits);
}
