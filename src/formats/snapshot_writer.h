// What a snapshot in shards needs beyond the public writer.
#pragma once

#include "formats/columns.h"
#include "formats/hdf5_shards.h"

typedef struct snapshot_shard {
    hdf5_file *file; // which the writer neither commits nor closes
    uint64_t first;  // of its rows, in the whole
    bool is_last;
} snapshot_shard;

// Checks the definition. `header` starts as {0}, and is freed whatever happens.
tumble_status writer_describe(const char *path, const tumble_snapshot_def *callers, snapshot_header *header);

// As tumble_writer_begin, if `shard` is NULL.
tumble_status writer_begin_shard(const char *path, const tumble_snapshot_def *def, const snapshot_shard *shard,
                                 tumble_writer **writer);

tumble_status vtkhdf_write_index(const snapshot_header *header, const shard_set *shards);
