// One snapshot, in order of id, of rows that may lie on several ranks.
#pragma once

#include "formats/hdf5_shards.h"
#include "tumble/snapshot.h"

typedef struct snapshot_source {
    const u64 *ids; // of this rank's rows, rising; not needed without a team
    size_t count, most_at_once;
    tumble_status (*fetch)(void *context, size_t first, size_t count, tumble_chunk *chunk);
    // Adds the rows that every rank has, which come last. `writer` is NULL on all ranks but one.
    tumble_status (*add_last)(void *context, tumble_writer *writer);
    void *context;
} snapshot_source;

// Collective, if the set has a team. `def` counts all the rows. Only VTKHDF can have shards.
tumble_status snapshot_write_parts(shard_set *shards, const tumble_snapshot_def *def, const snapshot_source *source);
