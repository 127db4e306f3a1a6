#include "formats/snapshot_parts.h"

#include "core/memory.h"
#include "formats/snapshot_writer.h"

#include <string.h>

typedef struct assembly {
    const snapshot_source *source;
    snapshot_header header; // of the whole
    size_t record_bytes;    // of a row's columns, one after another
    snapshot_shard shard;
    tumble_writer *writer;
    body_rows waiting; // since HDF5's bytes depend on where chunks end
} assembly;

static void pack(const assembly *self, const tumble_chunk *chunk, char *records) {
    for (int column = 0; column < header_column_count(&self->header); column++) {
        if (!header_has(&self->header, column))
            continue;
        const char *values = chunk_column(chunk, column);
        size_t bytes = column_bytes(column);
        for (size_t row = 0; row < chunk->count; row++)
            memcpy(records + row * self->record_bytes, values + row * bytes, bytes);
        records += bytes;
    }
}

static void unpack(assembly *self, const char *records, size_t count) {
    for (int column = 0; column < header_column_count(&self->header); column++) {
        char *values = self->waiting.columns[column];
        size_t bytes = values ? column_bytes(column) : 0;
        for (size_t row = 0; row < count && values; row++)
            memcpy(values + (self->waiting.count + row) * bytes, records + row * self->record_bytes, bytes);
        records += bytes;
    }
    self->waiting.count += count;
}

// Into `records` or, if that is NULL, straight to the writer.
static tumble_status give(void *context, size_t first, size_t count, void *records) {
    const assembly *self = context;
    const snapshot_source *source = self->source;
    for (size_t done = 0; done < count; done += source->most_at_once) {
        tumble_chunk chunk;
        TRY(source->fetch(source->context, first + done, MIN(count - done, source->most_at_once), &chunk));
        if (records)
            pack(self, &chunk, (char *)records + done * self->record_bytes);
        else
            TRY(tumble_writer_add(self->writer, &chunk));
    }
    return TUMBLE_OK;
}

static tumble_status flush(assembly *self) {
    tumble_chunk chunk = tumble_default_chunk();
    rows_to_chunk(&self->waiting, &chunk);
    self->waiting.count = 0;
    return tumble_writer_add(self->writer, &chunk);
}

static tumble_status take(void *context, u64 first, size_t count, const void *records) {
    (void)first;
    assembly *self = context;
    for (size_t done = 0, piece; done < count; done += piece) {
        piece = MIN(count - done, CHUNK_ROWS - self->waiting.count);
        unpack(self, (const char *)records + done * self->record_bytes, piece);
        TRY(self->waiting.count == CHUNK_ROWS ? flush(self) : TUMBLE_OK);
    }
    return TUMBLE_OK;
}

static tumble_status add_collated(assembly *self, const collation *plan) {
    for (int column = 0; column < header_column_count(&self->header); column++)
        self->record_bytes += header_has(&self->header, column) ? column_bytes(column) : 0;
    TRY(plan->takes ? rows_allocate(&self->waiting, &self->header) : TUMBLE_OK);
    TRY(collate(plan, &(record_flow){self->record_bytes, CHUNK_ROWS, NULL, give, take, self}));
    return plan->takes ? flush(self) : TUMBLE_OK;
}

static tumble_status assemble(assembly *self, shard_set *shards, const tumble_snapshot_def *def) {
    const snapshot_source *source = self->source;
    team *team = shards->team;
    collation plan;
    TRY(header_blame(&self->header, writer_describe(shards->path, def, &self->header)));
    TRY(collation_plan(team, source->ids, source->count, shards_writer_count(shards), &plan));
    self->shard = (snapshot_shard){.first = plan.first, .is_last = team_rank(team) == plan.takers - 1};
    tumble_snapshot_def own = *def;
    own.count = self->shard.is_last ? def->count - plan.first : plan.taken;
    TRY(shards_create_own(shards, HDF5_COMPATIBLE, &self->shard.file));
    if (plan.takes)
        TRY(writer_begin_shard(shards->path, &own, shards->count ? &self->shard : NULL, &self->writer));
    TRY(team ? add_collated(self, &plan) : give(self, 0, source->count, NULL));
    TRY(source->add_last(source->context, self->shard.is_last ? self->writer : NULL));
    tumble_writer *writer = self->writer;
    self->writer = NULL;
    TRY(writer ? tumble_writer_finish(writer) : TUMBLE_OK);
    TRY(shards_commit_own(shards, &self->shard.file));
    return shards->count && team_rank(team) == 0 ? vtkhdf_write_index(&self->header, shards) : TUMBLE_OK;
}

tumble_status snapshot_write_parts(shard_set *shards, const tumble_snapshot_def *def, const snapshot_source *source) {
    assembly self = {.source = source};
    tumble_status status = assemble(&self, shards, def);
    tumble_writer_abandon(self.writer);
    hdf5_close(self.shard.file);
    rows_free(&self.waiting);
    header_free(&self.header);
    return status;
}
