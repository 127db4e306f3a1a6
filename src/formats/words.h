// Text read as a series of numbers, with any spaces, commas or semicolons between them and '#' comments.
#pragma once

#include "formats/input_file.h"

enum { WORD_BYTES = 100 };

typedef struct word_place {
    uint64_t offset, line;
} word_place;

typedef struct word_reader {
    input_file *file;
    uint64_t line;         // of the latest word
    char word[WORD_BYTES]; // empty at the end of the file
} word_reader;

tumble_status words_start(word_reader *words, input_file *file);
tumble_status words_next(word_reader *words);

// `what` names the value in messages. The end of the file is refused.
tumble_status words_read_real(word_reader *words, const char *what, double *value);
tumble_status words_read_whole(word_reader *words, const char *what, uint64_t *value);

word_place words_place(const word_reader *words);
tumble_status words_go_to(word_reader *words, word_place place);
