// CSV: the names of a snapshot's columns, splitting text into records, and reading numbers.
#pragma once

#include "formats/format.h"
#include "formats/input_file.h"

typedef struct csv_heading {
    const char *name;
    int column;
    size_t component;
} csv_heading;

// In the order written. Every file has the first CSV_FIXED_HEADINGS.
enum { CSV_FIXED_HEADINGS = 17, CSV_HEADINGS = 24 };
extern const csv_heading csv_headings[CSV_HEADINGS];

// In any letter case, with or without a unit in brackets. NULL for a name that is not Tumble's.
const csv_heading *csv_heading_named(const char *name);

// Whether a heading, spelt in any of those ways, is `name`.
bool csv_name_means(const char *typed, const char *name);

enum { CSV_RECORD_BYTES = 1 << 18, CSV_MAX_FIELDS = 8192 };

// One row. Fields are unquoted and trimmed.
typedef struct csv_record {
    char separator; // a space stands for any run of spaces and tabs
    uint64_t line, next_line;
    bool at_end;          // there was no row to read
    bool is_comment;      // it starts with '#'
    size_t count, filled; // fields in all, and up to the last that is not empty
    char *fields[CSV_MAX_FIELDS];
    char text[CSV_RECORD_BYTES];
} csv_record;

tumble_status csv_record_rewind(csv_record *record, input_file *file);
tumble_status csv_record_read(csv_record *record, input_file *file);

// The lines on which numbers first showed each decimal mark, or 0.
typedef struct decimal_marks {
    uint64_t point, comma;
    bool is_decimal; // some mark cannot be one for thousands
} decimal_marks;

// Takes either decimal mark, and notes which.
bool csv_parse_number(const char *text, uint64_t line, decimal_marks *marks, double *value);

// Refuses marks that are mixed, or could be for thousands. `files` are those of the rest of the file, which may settle
// it.
tumble_status csv_check_marks(const decimal_marks *marks, const decimal_marks *files);

bool csv_starts_as_number(const char *text);

// Spreadsheets write a failed cell as '#' and capitals, in the user's language.
bool csv_is_error_cell(const char *text);

// An empty or a failed cell, or a word for no value, such as R's NA.
bool csv_is_missing(const char *text);
