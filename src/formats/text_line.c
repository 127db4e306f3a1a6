#include "formats/text_line.h"

#include "formats/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const char BLANKS[] = " \t\f\v";

tumble_status line_open(text_line *line, const char *path) {
    TRY(input_open(&line->file, path));
    TRY(input_rewind_text(&line->file));
    line->number = 0;
    line->next_offset = (uint64_t)ftello(line->file.stream);
    return TUMBLE_OK;
}

tumble_status line_skip(text_line *line) {
    line->offset = line->next_offset;
    line->count = 0;
    line->comment = NULL;
    size_t length = 0;
    int letter = input_letter(&line->file);
    line->at_end = letter == EOF;
    line->number += !line->at_end;
    for (; letter > 0 && letter != '\n'; letter = input_letter(&line->file)) {
        REQUIRE(length + 1 < TEXT_LINE_BYTES, "line %" PRIu64 ": it is over %d bytes long", line->number,
                TEXT_LINE_BYTES);
        line->text[length++] = (char)letter;
    }
    line->text[length] = '\0';
    line->next_offset = (uint64_t)ftello(line->file.stream);
    return input_check_letter(&line->file, letter, line->number);
}

tumble_status line_read(text_line *line) {
    TRY(line_skip(line));
    char *mark = strchr(line->text, '#'), *rest;
    if (mark) {
        *mark = '\0';
        line->comment = strtok_r(mark + 1, BLANKS, &rest);
    }
    for (char *word = strtok_r(line->text, BLANKS, &rest); word; word = strtok_r(NULL, BLANKS, &rest)) {
        REQUIRE(line->count < TEXT_LINE_WORDS, "line %" PRIu64 ": it has more than %d values", line->number,
                TEXT_LINE_WORDS);
        line->words[line->count++] = word;
    }
    return TUMBLE_OK;
}

tumble_status line_read_filled(text_line *line) {
    do
        TRY(line_read(line));
    while (line->count == 0 && !line->at_end);
    return TUMBLE_OK;
}

word_place line_place(const text_line *line) {
    return (word_place){line->offset, line->number};
}

word_place line_place_of_next(const text_line *line) {
    return (word_place){line->next_offset, line->number + 1};
}

tumble_status line_go_to(text_line *line, word_place place) {
    line->number = place.line - 1;
    line->next_offset = place.offset;
    return input_seek(&line->file, place.offset);
}

bool line_says(const text_line *line, size_t first, const char *phrase) {
    for (size_t word = first; *phrase; word++) {
        size_t length = strcspn(phrase, " ");
        if (word >= line->count || strncmp(line->words[word], phrase, length) != 0 || line->words[word][length])
            return false;
        phrase += length + (phrase[length] == ' ');
    }
    return true;
}

static tumble_status refuse(const text_line *line, size_t word, const char *what, const char *fault) {
    REQUIRE(word < line->count, "line %" PRIu64 ": the %s is missing", line->number, what);
    return FAIL(TUMBLE_BAD_INPUT, "line %" PRIu64 ": the %s '%.60s' is %s", line->number, what, line->words[word],
                fault);
}

tumble_status line_number(const text_line *line, size_t word, const char *what, double *value) {
    *value = 0;
    if (word < line->count && text_to_double(line->words[word], value))
        return TUMBLE_OK;
    return refuse(line, word, what, text_number_fault(word < line->count ? line->words[word] : ""));
}

tumble_status line_finite(const text_line *line, size_t word, const char *what, double *value) {
    TRY(line_number(line, word, what, value));
    return isfinite(*value) ? TUMBLE_OK : refuse(line, word, what, "not a finite number");
}

tumble_status line_size(const text_line *line, size_t word, const char *what, double *value) {
    TRY(line_finite(line, word, what, value));
    return *value >= 0 ? TUMBLE_OK : refuse(line, word, what, "negative");
}

tumble_status line_whole(const text_line *line, size_t word, const char *what, uint64_t most, uint64_t *value) {
    *value = 0;
    if (word < line->count && text_to_unsigned(line->words[word], value) && *value <= most)
        return TUMBLE_OK;
    return refuse(line, word, what, "not a whole number of 0 or more, or is too large");
}
