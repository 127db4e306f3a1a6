// The public writer: what is the same for every format.
#include "formats/snapshot_writer.h"

#include "core/memory.h"
#include "core/portable.h"
#include "core/sized.h"
#include "formats/format.h"

#include <inttypes.h>

struct tumble_writer {
    snapshot_header header;
    const format_entry *format;
    void *state;      // of a format that is written as bodies come
    body_spool spool; // of one that is written at the end
    uint64_t added;
    bool failed;
};

static tumble_status copy_names(snapshot_header *header) {
    const tumble_snapshot_def *def = &header->def;
    for (uint32_t i = 0; header_has(header, COLUMN_GROUP) && i < def->group_count; i++) {
        REQUIRE(def->group_names && def->group_names[i], "group %u has no name", i);
        TRY(name_list_add(&header->groups, def->group_names[i]));
    }
    REQUIRE(def->extra_count <= TUMBLE_MAX_EXTRAS, "there are more than %u extra columns", TUMBLE_MAX_EXTRAS);
    for (uint32_t i = 0; i < def->extra_count; i++) {
        const char *name = def->extra_names ? def->extra_names[i] : NULL;
        REQUIRE(name && *name, "extra column %u has no name", i);
        REQUIRE(standard_column_named(name) == NO_COLUMN && !name_list_find(&header->extras, name, NULL),
                "an extra column is named '%s', as another column is", name);
        TRY(name_list_add(&header->extras, name));
    }
    return TUMBLE_OK;
}

tumble_status writer_describe(const char *path, const tumble_snapshot_def *callers, snapshot_header *header) {
    tumble_snapshot_def *def = &header->def;
    *def = tumble_default_snapshot();
    TRY(sized_read(def, callers, "tumble_snapshot_def"));
    if (def->format == TUMBLE_FORMAT_AUTO)
        TRY(tumble_format_from_extension(path, &def->format));
    REQUIRE(format_entry_of(def->format), "there is no format %d", def->format);
    TRY(memory_copy_text(path, &header->path));
    REQUIRE(def->columns >> FIRST_EXTRA == 0, "`columns` has bits that name no column");
    REQUIRE(isfinite(def->time), "the time is not finite");
    header_add(header, COLUMN_POSITION);
    return copy_names(header);
}

static tumble_status begin(tumble_writer *writer, const char *path, const tumble_snapshot_def *def) {
    snapshot_header *header = &writer->header;
    TRY(writer_describe(path, def, header));
    writer->format = format_entry_of(header->def.format);
    if (writer->format->sorted)
        return spool_begin(&writer->spool, header, writer->format->sorted->shelve);
    writer->state = memory_allocate(1, writer->format->writer->state_bytes, "a writer");
    return writer->state ? writer->format->writer->begin(writer->state, header) : TUMBLE_NO_MEMORY;
}

tumble_status tumble_writer_begin(const char *path, const tumble_snapshot_def *def, tumble_writer **writer) {
    REQUIRE(path && writer, "the path, or the place for the writer, is NULL");
    return writer_begin_shard(path, def, NULL, writer);
}

tumble_status writer_begin_shard(const char *path, const tumble_snapshot_def *def, const snapshot_shard *shard,
                                 tumble_writer **writer) {
    TRY(ALLOCATE(*writer, 1, "a writer"));
    (*writer)->header.shard = shard;
    tumble_status status = header_blame(&(*writer)->header, begin(*writer, path, def));
    if (status) {
        tumble_writer_abandon(*writer);
        *writer = NULL;
    }
    return status;
}

static tumble_status add_part(tumble_writer *writer, const tumble_chunk *chunk, size_t start) {
    const snapshot_header *header = &writer->header;
    body_rows rows = {.first = writer->added + (header->shard ? header->shard->first : 0),
                      .count = MIN(chunk->count - start, CHUNK_ROWS)};
    for (int column = 0; column < header_column_count(header); column++) {
        if (!header_has(header, column))
            continue;
        const char *values = chunk_column(chunk, column);
        REQUIRE(values, "a chunk has no array for the column '%s'", column_name(header, column));
        rows.columns[column] = (void *)(values + start * column_bytes(column));
    }
    TRY(rows_check(&rows, header));
    writer->added += rows.count;
    if (writer->format->sorted)
        return spool_add(&writer->spool, &rows);
    return writer->format->writer->add(writer->state, header, &rows);
}

static tumble_status add(tumble_writer *writer, const tumble_chunk *callers) {
    REQUIRE(!writer->failed, "writing has already failed");
    tumble_chunk chunk = tumble_default_chunk();
    TRY(sized_read(&chunk, callers, "tumble_chunk"));
    REQUIRE(chunk.count <= writer->header.def.count - writer->added,
            "more bodies were added than the %" PRIu64 " announced", writer->header.def.count);
    for (size_t start = 0; start < chunk.count; start += CHUNK_ROWS)
        TRY(add_part(writer, &chunk, start));
    return TUMBLE_OK;
}

tumble_status tumble_writer_add(tumble_writer *writer, const tumble_chunk *chunk) {
    REQUIRE(writer, "the writer is NULL");
    tumble_status status = header_blame(&writer->header, add(writer, chunk));
    writer->failed = status != TUMBLE_OK;
    return status;
}

static tumble_status finish(tumble_writer *writer) {
    const snapshot_header *header = &writer->header;
    REQUIRE(!writer->failed, "writing has already failed");
    REQUIRE(writer->added == header->def.count, "%" PRIu64 " bodies were added, of %" PRIu64 " announced",
            writer->added, header->def.count);
    if (!writer->format->sorted)
        return writer->format->writer->finish(writer->state, header);
    TRY(spool_choose_ids(&writer->spool));
    return writer->format->sorted->write(header, &writer->spool);
}

tumble_status tumble_writer_finish(tumble_writer *writer) {
    REQUIRE(writer, "the writer is NULL");
    tumble_status status = header_blame(&writer->header, finish(writer));
    tumble_writer_abandon(writer);
    return status;
}

void tumble_writer_abandon(tumble_writer *writer) {
    if (!writer)
        return;
    if (writer->state)
        writer->format->writer->release(writer->state);
    free(writer->state);
    spool_free(&writer->spool);
    header_free(&writer->header);
    free(writer);
}
