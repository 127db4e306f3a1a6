// A CSV file that is nothing but a grid of heights.
#include "core/memory.h"
#include "formats/csv.h"
#include "formats/text.h"
#include "tumble/mesh.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_TITLE_ROWS = 100, MOST_HEIGHTS = 1 << 26 };

typedef struct grid_reader {
    input_file file;
    csv_record record;
    uint64_t first_line; // of the heights
    decimal_marks marks;
    double *heights; // a row at a time
    size_t rows, columns, capacity;
} grid_reader;

static size_t count_numbers(const csv_record *record) {
    size_t count = 0;
    decimal_marks marks = {0};
    double value;
    for (size_t i = 0; i < record->filled && !record->is_comment; i++)
        count += csv_parse_number(record->fields[i], record->line, &marks, &value);
    return count;
}

// The grid starts at the first row that is two numbers or more, and nothing else, under some separator.
static tumble_status find_grid(grid_reader *self) {
    csv_record *record = &self->record;
    tumble_status unreadable = TUMBLE_OK;
    char best = 0;
    self->first_line = UINT64_MAX;
    for (const char *separator = ",;\t| "; *separator; separator++) {
        record->separator = *separator;
        TRY(csv_record_rewind(record, &self->file));
        for (int row = 0; row <= MOST_TITLE_ROWS && record->next_line < self->first_line; row++) {
            tumble_status status = csv_record_read(record, &self->file);
            unreadable = status ? status : unreadable;
            if (status)
                break;
            if (record->filled >= 2 && count_numbers(record) == record->filled) {
                self->first_line = record->line;
                self->columns = record->filled;
                best = *separator;
            }
        }
    }
    record->separator = best;
    if (!best)
        TRY(unreadable);
    REQUIRE(best, "line 1: no row holds two heights or more and nothing else; a height field is a grid of numbers, "
                  "with no labels for its rows");
    return csv_record_rewind(record, &self->file);
}

static tumble_status read_row(grid_reader *self) {
    const csv_record *record = &self->record;
    size_t done = self->rows++ * self->columns;
    REQUIRE(record->filled == self->columns, "line %" PRIu64 ": it has %zu heights, but line %" PRIu64 " has %zu",
            record->line, record->filled, self->first_line, self->columns);
    REQUIRE(done + self->columns <= MOST_HEIGHTS, "line %" PRIu64 ": more than the limit of %d heights", record->line,
            MOST_HEIGHTS);
    TRY(GROW(self->heights, self->capacity, done + self->columns, "a height field"));
    for (size_t i = 0; i < self->columns; i++) {
        double *height = &self->heights[done + i];
        REQUIRE(csv_parse_number(record->fields[i], record->line, &self->marks, height) && isfinite(*height),
                "line %" PRIu64 ": the height in column %zu, '%.60s', is %s", record->line, i + 1, record->fields[i],
                isfinite(*height) ? text_number_fault(record->fields[i]) : "not a finite number");
    }
    return TUMBLE_OK;
}

// A row above the grid that has its width and some numbers is a faulty row of it, not a title.
static bool is_skipped(const grid_reader *self) {
    const csv_record *record = &self->record;
    if (record->is_comment)
        return !csv_is_error_cell(record->fields[0]) || record->filled != self->columns;
    if (record->line < self->first_line)
        return record->filled != self->columns || !count_numbers(record);
    return record->filled == 0;
}

static tumble_status read_grid(grid_reader *self) {
    TRY(find_grid(self));
    do {
        TRY(csv_record_read(&self->record, &self->file));
        if (!is_skipped(self))
            TRY(read_row(self));
    } while (!self->record.at_end);
    REQUIRE(self->rows >= 2, "line %" PRIu64 ": a height field needs two rows or more", self->first_line);
    return csv_check_marks(&self->marks, &self->marks);
}

tumble_status tumble_mesh_read_heights(const char *path, const double size[3], tumble_mesh **mesh) {
    REQUIRE(path && mesh, "the path, or the place for the mesh, is NULL");
    *mesh = NULL;
    grid_reader *self;
    TRY(ALLOCATE(self, 1, "a height field"));
    tumble_status status = input_open(&self->file, path);
    if (!status) {
        status = read_grid(self);
        if (!status)
            status = tumble_mesh_from_heights(self->heights, self->columns, self->rows, size, mesh);
        if (status)
            error_prefix("%s", path);
    }
    input_close(&self->file);
    free(self->heights);
    free(self);
    return status;
}
