// An ordinary file of known size, open for reading.
#pragma once

#include "core/error.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct input_file {
    FILE *stream;
    uint64_t size;
} input_file;

// Refuses a folder, a pipe or an empty file. Close it even when this fails.
tumble_status input_open(input_file *file, const char *path);
void input_close(input_file *file);

tumble_status input_seek(input_file *file, uint64_t offset);
tumble_status input_read_at(input_file *file, uint64_t offset, size_t count, void *bytes);

// Goes to the start of the text, past any byte order mark.
tumble_status input_rewind_text(input_file *file);

// The next byte or EOF, with every kind of line end as one '\n'.
static inline int input_letter(input_file *file) {
    int letter = getc_unlocked(file->stream);
    if (letter != '\r')
        return letter;
    int next = getc_unlocked(file->stream);
    if (next != '\n')
        (void)ungetc(next, file->stream);
    return '\n';
}

// Refuses a byte that text cannot hold, and an EOF that is really a failed read.
tumble_status input_check_letter(const input_file *file, int letter, uint64_t line);
