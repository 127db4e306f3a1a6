// Numbers in CSV, with a decimal point or a decimal comma.
#include "formats/csv.h"
#include "formats/text.h"

#include <inttypes.h>
#include <strings.h>

enum { LONGEST_NUMBER = 400 };

bool csv_starts_as_number(const char *text) {
    text += strspn(text, "+-.,");
    return *text >= '0' && *text <= '9';
}

bool csv_is_error_cell(const char *text) {
    return *text == '#' && text[1] && !strchr(" \t", text[1]) && !csv_starts_as_number(text + 1) &&
           !strpbrk(text, "abcdefghijklmnopqrstuvwxyz");
}

bool csv_is_missing(const char *text) {
    return !*text || csv_is_error_cell(text) || strcasecmp(text, "na") == 0 || strcasecmp(text, "n/a") == 0 ||
           strcasecmp(text, "null") == 0;
}

static bool could_be_thousands(const char *text, const char *mark) {
    text += strspn(text, "+-");
    return *text != '0' && mark > text && mark - text <= 3 && strspn(mark + 1, "0123456789") == 3 && !mark[4];
}

bool csv_parse_number(const char *text, uint64_t line, decimal_marks *marks, double *value) {
    const char *mark = strpbrk(text, ".,");
    if (mark) {
        uint64_t *first_line = *mark == '.' ? &marks->point : &marks->comma;
        *first_line = *first_line ? *first_line : line;
        marks->is_decimal = marks->is_decimal || !could_be_thousands(text, mark);
    }
    if (!mark || *mark == '.')
        return text_to_double(text, value);
    char pointed[LONGEST_NUMBER];
    if (snprintf(pointed, sizeof pointed, "%s", text) >= (int)sizeof pointed)
        return false;
    pointed[mark - text] = '.';
    return text_to_double(pointed, value);
}

tumble_status csv_check_marks(const decimal_marks *marks, const decimal_marks *files) {
    REQUIRE(!marks->comma || !marks->point,
            "line %" PRIu64 ": a number has a comma, but one on line %" PRIu64
            " has a point; use one decimal mark, and no marks for thousands",
            marks->comma, marks->point);
    REQUIRE(!marks->comma || marks->is_decimal || (files->comma && files->is_decimal),
            "line %" PRIu64 ": the comma in a number like 1,234 could mark decimals or thousands; write 1.234 or 1234",
            marks->comma);
    REQUIRE(!marks->point || marks->is_decimal || !files->comma,
            "line %" PRIu64 ": among decimal commas, the point in a number like 1.234 could mark thousands; write "
            "1,234 or 1234",
            marks->point);
    return TUMBLE_OK;
}
