// Loading records of four reals, one for each lane, and words to go with them.
#pragma once

#include "device/cpu/lanes.h"

#include <string.h>

typedef struct lanes4 {
    lanes3 xyz;
    lanes w;
} lanes4;

typedef i32 word_lanes __attribute__((vector_size(LANES * sizeof(i32))));
typedef u32 bit_lanes __attribute__((vector_size(LANES * sizeof(u32))));

// For records that have a word where a real would start.
PORTABLE word_lanes words_in(lanes reals) {
#if defined(KERNEL_DOUBLE)
    return __builtin_convertvector((lane_mask)reals, word_lanes);
#else
    return (word_lanes)reals;
#endif
}

static const u32 LANE_NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

PORTABLE word_lanes word_lanes_in_turn(void) {
    word_lanes numbers;
    memcpy(&numbers, LANE_NUMBERS, sizeof numbers);
    return numbers;
}

// Every bit is set in the first `count` lanes.
PORTABLE word_lanes word_lanes_before(u32 count) {
    return word_lanes_in_turn() < (i32)count;
}

// A bit for each word whose top bit is set.
PORTABLE u32 word_lanes_signs(word_lanes words) {
#if LANE_BYTES == 64 && !defined(KERNEL_DOUBLE)
    return _mm512_cmplt_epi32_mask((__m512i)words, _mm512_setzero_si512());
#elif LANE_BYTES == 32 && defined(KERNEL_DOUBLE)
    return (u32)_mm_movemask_ps((__m128)words);
#else
    return (u32)_mm256_movemask_ps((__m256)words);
#endif
}

// The numbers of the lanes whose bits are set, in order from the first lane; the rest mean nothing.
PORTABLE word_lanes word_lanes_chosen(u32 bits) {
#if LANE_BYTES == 64 && !defined(KERNEL_DOUBLE)
    return (word_lanes)_mm512_maskz_compress_epi32(
        (__mmask16)bits, _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
#else
    // For four bits, a byte for each that is set.
    static const u32 numbers[16] = {0,   0,     0x1,   0x100,   0x2,   0x200,   0x201,   0x20100,
                                    0x3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100};
    u64 bytes = numbers[bits % 16] | (u64)(numbers[bits / 16] + 0x04040404U) << 8 * __builtin_popcount(bits % 16);
#if LANE_BYTES == 32 && defined(KERNEL_DOUBLE)
    return (word_lanes)_mm_cvtepu8_epi32(_mm_cvtsi64_si128((i64)bytes));
#else
    return (word_lanes)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((i64)bytes));
#endif
#endif
}

enum { LANES_IN_16_BYTES = 16 / sizeof(real) };

// Sixteen bytes, `offset` into the record, for lane `first` and for each lane that lies 16 bytes further on.
PORTABLE lanes load_pieces(const real *const records[LANES], u32 first, size_t offset) {
#define PIECE(number) _mm_loadu_ps((const float *)((const char *)records[first + (number)*LANES_IN_16_BYTES] + offset))
#if LANE_BYTES == 64
    __m512 low = _mm512_insertf32x4(_mm512_castps128_ps512(PIECE(0)), PIECE(1), 1);
    return (lanes)_mm512_insertf32x4(_mm512_insertf32x4(low, PIECE(2), 2), PIECE(3), 3);
#else
    return (lanes)_mm256_insertf128_ps(_mm256_castps128_ps256(PIECE(0)), PIECE(1), 1);
#endif
#undef PIECE
}

// Within each 16 bytes, turns records into lanes, or back.
PORTABLE lanes4 transpose(lanes a, lanes b, lanes c, lanes d) {
#if defined(KERNEL_DOUBLE)
    return (lanes4){{LANE_OPERATION(unpacklo)(a, b), LANE_OPERATION(unpackhi)(a, b), LANE_OPERATION(unpacklo)(c, d)},
                    LANE_OPERATION(unpackhi)(c, d)};
#else
    lanes xy_of_ab = LANE_OPERATION(unpacklo)(a, b), xy_of_cd = LANE_OPERATION(unpacklo)(c, d);
    lanes zw_of_ab = LANE_OPERATION(unpackhi)(a, b), zw_of_cd = LANE_OPERATION(unpackhi)(c, d);
    return (lanes4){{LANE_OPERATION(shuffle)(xy_of_ab, xy_of_cd, 0x44),
                     LANE_OPERATION(shuffle)(xy_of_ab, xy_of_cd, 0xee),
                     LANE_OPERATION(shuffle)(zw_of_ab, zw_of_cd, 0x44)},
                    LANE_OPERATION(shuffle)(zw_of_ab, zw_of_cd, 0xee)};
#endif
}

// Each lane's record starts (places[lane] << shift) * stride reals on. Whole loads and shuffles are quicker than the
// processor's own gathers, which fetch a word at a time.
PORTABLE lanes4 lanes4_gather_shifted(const void *records, size_t stride, const u32 *places, int shift) {
    const real *each[LANES];
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++)
        each[lane] = (const real *)records + (places[lane] << shift) * stride;
    if (REAL_IS_DOUBLE)
        return transpose(load_pieces(each, 0, 0), load_pieces(each, 1, 0), load_pieces(each, 0, 16),
                         load_pieces(each, 1, 16));
    return transpose(load_pieces(each, 0, 0), load_pieces(each, 1, 0), load_pieces(each, LANES_IN_16_BYTES - 2, 0),
                     load_pieces(each, LANES_IN_16_BYTES - 1, 0));
}

// From an array of real4 or the like. The top two bits of each place are ignored.
PORTABLE lanes4 lanes4_gather(const void *records, const u32 *places) {
    return lanes4_gather_shifted(records, 1, places, 2);
}

PORTABLE lanes4 lanes4_load(const void *records) {
    return lanes4_gather(records, LANE_NUMBERS);
}

typedef real quad __attribute__((vector_size(4 * sizeof(real))));

// A record for each lane, in an order that quad_of_lane knows.
typedef union lane_quads {
    lanes4 whole;
    real reals[4 * LANES];
} lane_quads;

PORTABLE lane_quads lanes4_split(lanes3 xyz, lanes w) {
    return (lane_quads){transpose(xyz.x, xyz.y, xyz.z, w)};
}

PORTABLE quad quad_of_lane(const lane_quads *quads, u32 lane) {
    const real *piece = quads->reals + lane % LANES_IN_16_BYTES * LANES + lane / LANES_IN_16_BYTES * LANES_IN_16_BYTES;
#if defined(KERNEL_DOUBLE)
    return _mm256_loadu2_m128d(piece + 2 * LANES, piece);
#else
    return _mm_load_ps(piece);
#endif
}

PORTABLE quad quad_at(const void *record) {
    quad loaded;
    memcpy(&loaded, record, sizeof loaded);
    return loaded;
}

PORTABLE void lanes4_store(void *records, lanes3 xyz, lanes w) {
    lane_quads quads = lanes4_split(xyz, w);
    UNROLL
    for (u32 lane = 0; lane < LANES; lane++) {
        quad record = quad_of_lane(&quads, lane);
        memcpy((char *)records + lane * sizeof record, &record, sizeof record);
    }
}
