// An HDF5 file whose long datasets are written by several ranks, a stretch of rows each.
//
// The file is then an *index*: those datasets are virtual, and their rows lie in *shards* in the folder NAME.shards. A
// shard is named by its number and its *stamp*, a digest of its data, so a new one never spoils an earlier index.
#pragma once

#include "formats/hdf5_file.h"
#include "team/collation.h"

#define SHARDS_ENDING ".shards"

typedef struct shard_set {
    const char *path; // of the index
    team *team;       // or NULL
    u32 count;        // the first ranks write one each; with 0, rank 0 writes an ordinary file
    u64 stamps[MOST_TAKERS];
} shard_set;

// How many ranks write rows.
static inline u32 shards_writer_count(const shard_set *set) {
    return MAX(set->count, 1);
}

// Collective. Makes the folder, if shards are wanted. Unless they are `forced`, a rank that cannot reach it cancels
// them.
tumble_status shards_begin(const char *path, team *team, bool are_wanted, bool are_forced, shard_set *set);

// This rank's shard, or NULL if it has none.
tumble_status shards_create_own(const shard_set *set, hdf5_layout layout, hdf5_file **shard);

// Collective. Commits the shard, if there is one, and sets it to NULL. Once it returns, every one is on the disk.
tumble_status shards_commit_own(shard_set *set, hdf5_file **shard);

// Lists the shards in the index, and joins their datasets in the `groups` (ended by NULL) that they have.
tumble_status shards_join(const shard_set *set, const char *const *groups, hdf5_file *index);

// Deletes the shards that the file at `index` does not need, and their folder if it is then empty. If the file is there
// but cannot be read, all are kept.
tumble_status shards_sweep(const char *index);

// HDF5 passes over a missing shard in silence, so this comes before reading from a file that may be an index.
tumble_status shards_check(hdf5_file *index);

// Once reading from an index has failed, gives the failure of the shard that is at fault, if one is.
tumble_status shards_blame(hdf5_file *index, const char *dataset, tumble_status status);
