// Writing CSV.
#include "formats/atomic_file.h"
#include "formats/csv.h"
#include "formats/text.h"

#include <inttypes.h>

static bool is_written(const snapshot_header *header, size_t heading) {
    return heading < CSV_FIXED_HEADINGS || header_has(header, csv_headings[heading].column);
}

static tumble_status begin_csv(void *state, const snapshot_header *header) {
    atomic_file *file = state;
    TRY(atomic_file_open(file, header->path));
    for (size_t i = 0; i < CSV_HEADINGS; i++)
        if (is_written(header, i))
            (void)fprintf(file->stream, "%s%s", i ? "," : "", csv_headings[i].name);
    for (uint32_t i = 0; i < header->extras.count; i++) {
        const char *name = header->extras.names[i];
        REQUIRE(!csv_heading_named(name), "in CSV the extra column '%s' would read back as '%s'; use another format",
                name, csv_heading_named(name)->name);
        (void)fputc(',', file->stream);
        text_write_csv(file->stream, name);
    }
    (void)fputc('\n', file->stream);
    return atomic_file_check(file);
}

static void write_field(FILE *stream, const snapshot_header *header, const csv_heading *heading, const body_rows *rows,
                        size_t row) {
    const uint64_t *ids = rows->columns[heading->column];
    const uint32_t *labels = rows->columns[heading->column];
    switch (heading->column) {
    case COLUMN_ID:
        (void)fprintf(stream, "%" PRIu64, ids ? ids[row] : rows->first + row);
        break;
    case COLUMN_SOURCE_ID:
        if (ids[row] != TUMBLE_NO_SOURCE_ID)
            (void)fprintf(stream, "%" PRIu64, ids[row]);
        break;
    case COLUMN_GROUP:
        text_write_csv(stream, labels ? header->groups.names[labels[row]] : "particles");
        break;
    case COLUMN_TYPE:
        (void)fprintf(stream, "%" PRIu32, labels[row]);
        break;
    default:
        text_write_double(stream, rows_value(rows, heading->column, row, heading->component));
    }
}

static tumble_status add_csv(void *state, const snapshot_header *header, const body_rows *rows) {
    const atomic_file *file = state;
    for (size_t row = 0; row < rows->count; row++) {
        for (size_t i = 0; i < CSV_HEADINGS; i++) {
            if (!is_written(header, i))
                continue;
            if (i > 0)
                (void)fputc(',', file->stream);
            write_field(file->stream, header, &csv_headings[i], rows, row);
        }
        for (int column = FIRST_EXTRA; column < header_column_count(header); column++) {
            (void)fputc(',', file->stream);
            text_write_double(file->stream, rows_value(rows, column, row, 0));
        }
        (void)fputc('\n', file->stream);
        TRY(atomic_file_check(file));
    }
    return TUMBLE_OK;
}

static tumble_status finish_csv(void *state, const snapshot_header *header) {
    (void)header;
    return atomic_file_commit(state);
}

static void release_csv(void *state) {
    atomic_file_abandon(state);
}

const format_writer csv_writer = {sizeof(atomic_file), begin_csv, add_csv, finish_csv, release_csv};
