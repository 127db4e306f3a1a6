// Seeded damage to a file's bytes. It keeps most of the structure, so that readers get past their first checks.
#pragma once

#include "core/memory.h"
#include "core/random.h"
#include "formats/bytes.h"

#include <ctype.h>
#include <stdio.h>

typedef struct draft {
    size_t size;
    char bytes[1 << 18];
} draft;

typedef struct stretch {
    size_t start, length;
} stretch;

static inline size_t below(random_stream *random, size_t count) {
    return count ? random_bits(random) % count : 0;
}

#define ANY_OF(random, array) ((array)[below(random, COUNT_OF(array))])

// `with` may lie within the draft.
static inline void splice(draft *file, stretch old, const char *with, size_t length) {
    static char rest[sizeof file->bytes];
    size_t after = file->size - old.start - old.length;
    if (old.start + length + after >= sizeof file->bytes)
        return;
    memcpy(rest, with, length);
    memcpy(rest + length, file->bytes + old.start + old.length, after);
    memcpy(file->bytes + old.start, rest, length + after);
    file->size = old.start + length + after;
}

static inline bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || (letter && strchr("_.+-", letter));
}

static inline bool is_in_line(char letter) {
    return letter != '\n';
}

static inline bool is_in_value(char letter) {
    return !strchr("\n,:{}<>", letter);
}

static inline stretch any_stretch(const draft *file, bool (*belongs)(char), random_stream *random) {
    size_t start = below(random, file->size), end = start;
    while (start > 0 && belongs(file->bytes[start - 1]))
        start--;
    while (end < file->size && belongs(file->bytes[end]))
        end++;
    return (stretch){start, end - start};
}

static inline stretch any_word(const draft *file, bool is_number, random_stream *random) {
    stretch word = {0};
    for (int tries = 0; tries < 50; tries++) {
        word = any_stretch(file, is_in_word, random);
        if (word.length && is_number == !isalpha((unsigned char)file->bytes[word.start]))
            break;
    }
    return word;
}

// Numbers are small or absurd: one in between is only a request for a long run.
static inline void damage_text(draft *file, random_stream *random) {
    static const char *const numbers[] = {
        "0",      "-0",     "1",     "-1",    "2",     "3",          "7",          "0.5",
        "1,5",    "1e-30",  "1e30",  "-1e30", "1e300", "-1e308",     "1e-300",     "5e-324",
        "1e999",  "nan",    "-inf",  "",      "0x10",  "4294967295", "4294967296", "18446744073709551615",
        "1.0d+0", "1e-160", "1e160", "1e15",  "2e-15", "2147483648", "-2147483649"};
    static const char *const marks[] = {"\"", "'", "#",  ",",  ";",  "\t", " ",  "\r", "\n",   "\\",   "/",  ":",
                                        "[",  "]", "[]", "{}", "*a", "&a", "<<", "<",  "\xff", "\xc3", "$(", "~"};
    static char long_text[20000];
    bool (*const units[])(char) = {is_in_word, is_in_value, is_in_line};
    bool (*unit)(char) = ANY_OF(random, units);
    stretch one = any_stretch(file, unit, random), other = any_stretch(file, unit, random);
    const char *number = ANY_OF(random, numbers), *mark = ANY_OF(random, marks);
    size_t kind = below(random, 16);
    if (kind < 7) {
        splice(file, any_word(file, true, random), number, strlen(number));
    } else if (kind < 9) {
        other = any_word(file, false, random);
        splice(file, any_word(file, false, random), file->bytes + other.start, other.length);
    } else if (kind == 9) {
        splice(file, one, file->bytes + other.start, other.length);
    } else if (kind == 10) {
        splice(file, (stretch){one.start, 0}, file->bytes + other.start,
               MIN(other.length + 1, file->size - other.start));
    } else if (kind < 13) {
        splice(file, (stretch){one.start, MIN(one.length + 1, file->size - one.start)}, "", 0);
    } else if (kind == 13) {
        splice(file, (stretch){one.start, below(random, 2) * one.length}, mark, strlen(mark) + !below(random, 8));
    } else if (kind == 14) {
        memset(long_text, below(random, 2) ? 'a' : *mark, sizeof long_text);
        splice(file, (stretch){one.start, 0}, long_text, sizeof long_text >> below(random, 10));
    } else {
        file->size = below(random, file->size);
    }
}

// Half of it falls on the header.
static inline void damage_binary(draft *file, random_stream *random) {
    static const uint64_t words[] = {0,          1,          2,          3,          8,          255,
                                     256,        0x7fffffff, 0x80000000, 0xffffffff, 0x7f800000, 0x7fc00000,
                                     0x7fefffff, 0x7ff00000, 0x55555556, 0x40000000};
    if (file->size < 4)
        return;
    size_t at = 4 * below(random, (below(random, 2) ? file->size : MIN(file->size, 280)) / 4);
    unsigned char *word = (unsigned char *)file->bytes + at;
    bool big_endian = below(random, 2);
    size_t length = 4 * below(random, 20);
    stretch some = {at, MIN(length, file->size - at)};
    size_t kind = below(random, 10);
    if (kind < 4)
        store_unsigned(word, 4, big_endian, ANY_OF(random, words));
    else if (kind < 6)
        store_unsigned(word, 4, big_endian, load_unsigned(word, 4, big_endian) + below(random, 9) - 4);
    else if (kind == 6)
        word[below(random, 4)] ^= 1 << below(random, 8);
    else if (kind == 7)
        splice(file, some, "", 0);
    else if (kind == 8)
        splice(file, (stretch){below(random, file->size), 0}, file->bytes + at, some.length);
    else
        file->size = at;
}

static inline void damage_bytes(draft *file, random_stream *random) {
    bool is_binary = memchr(file->bytes, 0, file->size);
    do
        (is_binary ? damage_binary : damage_text)(file, random);
    while (below(random, 5) < 2);
}
