// A CSV file that grows as the run goes on, such as the log. Rows go straight to it, so that it can be watched.
#pragma once

#include "scene/run/folder.h"

#include <stdio.h>

typedef struct run_table {
    file_path path;
    int file; // or -1
    uint64_t bytes;
} run_table;

// Keeps the first `kept_bytes` of an earlier table and cuts off the rest. With 0, starts a new one under `header`.
tumble_status table_open(run_table *table, file_path path, const char *header, uint64_t kept_bytes);

// Adds all of the text or none.
tumble_status table_append(run_table *table, const char *text);
tumble_status table_sync(const run_table *table);
void table_close(run_table *table);

// Refuses a table that has lost rows which a checkpoint counts on, or whose `bytes` would not end at a row.
tumble_status table_require_rows(file_path path, const char *header, uint64_t bytes);

// Each after a comma.
void write_csv_numbers(FILE *stream, const double *numbers, size_t count);
