// The public reader: what is the same for every format.
#include "formats/snapshot_reader.h"
#include "core/memory.h"
#include "core/portable.h"
#include "core/sized.h"

#include "formats/format.h"

struct tumble_reader {
    snapshot_header header;
    const format_reader *format;
    void *state;
    body_rows rows;
    bool failed;
};

static tumble_status open_reader(tumble_reader *reader, const char *path, tumble_format format) {
    if (format == TUMBLE_FORMAT_AUTO)
        TRY(tumble_format_from_content(path, &format));
    const format_entry *entry = format_entry_of(format);
    REQUIRE(entry, "there is no format %d", format);
    snapshot_header *header = &reader->header;
    TRY(memory_copy_text(path, &header->path));
    header->def = tumble_default_snapshot();
    header->def.format = entry->family;
    reader->format = entry->reader;
    reader->state = memory_allocate(1, reader->format->state_bytes, "a reader");
    if (!reader->state)
        return TUMBLE_NO_MEMORY;
    TRY(reader->format->open(reader->state, header));
    REQUIRE(isfinite(header->def.time), "the time is %s", column_fault(COLUMN_POSITION, header->def.time));
    return rows_allocate(&reader->rows, header);
}

tumble_status reader_open(const char *path, tumble_format format, const char *needed_extra, tumble_reader **reader) {
    REQUIRE(path && reader, "the path, or the place for the reader, is NULL");
    TRY(ALLOCATE(*reader, 1, "a reader"));
    (*reader)->header.needed_extra = needed_extra;
    tumble_status status = header_blame(&(*reader)->header, open_reader(*reader, path, format));
    if (status) {
        tumble_reader_close(*reader);
        *reader = NULL;
    }
    return status;
}

tumble_status tumble_reader_open(const char *path, tumble_format format, tumble_reader **reader) {
    return reader_open(path, format, NULL, reader);
}

const snapshot_header *reader_header(const tumble_reader *reader) {
    return &reader->header;
}

tumble_status tumble_reader_describe(const tumble_reader *reader, tumble_snapshot_def *def) {
    REQUIRE(reader, "the reader is NULL");
    tumble_snapshot_def ours = reader->header.def;
    ours.group_count = reader->header.groups.count;
    ours.group_names = (const char *const *)reader->header.groups.names;
    ours.extra_count = reader->header.extras.count;
    ours.extra_names = (const char *const *)reader->header.extras.names;
    return sized_write(def, &ours, "tumble_snapshot_def");
}

static tumble_status read_rows(tumble_reader *reader) {
    body_rows *rows = &reader->rows;
    rows->first += rows->count;
    rows->count = MIN(reader->header.def.count - rows->first, CHUNK_ROWS);
    if (rows->count == 0)
        return TUMBLE_OK;
    rows_set_defaults(rows, rows->count);
    TRY(reader->format->read(reader->state, &reader->header, rows));
    return rows_check(rows, &reader->header);
}

tumble_status tumble_reader_next(tumble_reader *reader, tumble_chunk *chunk) {
    REQUIRE(reader, "the reader is NULL");
    REQUIRE(!reader->failed, "%s: reading has already failed", reader->header.path);
    tumble_chunk ours = tumble_default_chunk();
    TRY(sized_write(chunk, &ours, "tumble_chunk"));
    tumble_status status = header_blame(&reader->header, read_rows(reader));
    reader->failed = status != TUMBLE_OK;
    TRY(status);
    rows_to_chunk(&reader->rows, &ours);
    if (!ours.source_ids)
        ours.source_ids = ours.ids;
    return sized_write(chunk, &ours, "tumble_chunk");
}

void tumble_reader_close(tumble_reader *reader) {
    if (!reader)
        return;
    if (reader->state)
        reader->format->close(reader->state);
    free(reader->state);
    rows_free(&reader->rows);
    header_free(&reader->header);
    free(reader);
}
