// CSV snapshots: the names of their columns, and splitting text into records.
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

enum { CSV_RECORD_BYTES = 1 << 16, CSV_MAX_FIELDS = 1024 };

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
