// Text read a line at a time and split at blanks. A '#' starts a comment.
#pragma once

#include "formats/words.h"

enum { TEXT_LINE_BYTES = 1 << 14, TEXT_LINE_WORDS = 300 };

typedef struct text_line {
    input_file file;
    uint64_t number; // of the latest line
    uint64_t offset; // of its start
    uint64_t next_offset;
    bool at_end; // there was no line to read
    size_t count;
    char *words[TEXT_LINE_WORDS];
    char *comment; // its first word, or NULL
    char text[TEXT_LINE_BYTES];
} text_line;

// Close `line->file` even when this fails.
tumble_status line_open(text_line *line, const char *path);

tumble_status line_read(text_line *line);
tumble_status line_skip(text_line *line);        // reads one without splitting it
tumble_status line_read_filled(text_line *line); // passes over blank lines and comments

// Going back to a place makes its line the next one read.
word_place line_place(const text_line *line);
word_place line_place_of_next(const text_line *line);
tumble_status line_go_to(text_line *line, word_place place);

// Whether the words from `first` on begin with those of `phrase`, which has single spaces between them.
bool line_says(const text_line *line, size_t first, const char *phrase);

// `what` names the value in messages.
tumble_status line_number(const text_line *line, size_t word, const char *what, double *value); // may be NaN
tumble_status line_finite(const text_line *line, size_t word, const char *what, double *value);
tumble_status line_size(const text_line *line, size_t word, const char *what, double *value); // finite, 0 or more
tumble_status line_whole(const text_line *line, size_t word, const char *what, uint64_t most, uint64_t *value);
