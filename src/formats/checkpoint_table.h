// Arrays of structs as a checkpoint's tables of doubles, with the digest of all that passes through.
#pragma once

#include "core/memory.h"
#include "formats/hdf5_shards.h"
#include "world/world.h"

typedef struct checkpoint_file {
    const char *path;
    hdf5_file *file;    // when several ranks write, rank 0 alone has it
    u64 digest;         // of what every rank has alike
    bool is_older;      // than the format that is written
    bool omits_members; // as if the world had no particles or grains

    // Particles and grains have *members' tables*, of which each rank of a team writes or reads a stretch.
    team *team; // or NULL
    u64 members_digest;
    bool is_pinned;     // for the part that is read
    shard_set *shards;  // or NULL
    hdf5_file *members; // where this rank writes its stretches: `file`, a shard or nowhere
    collation by_id;

    const tumble_world *slice; // if the team has slices of a batch
} checkpoint_file;

// One or more of a table's columns. A double holds every integer that is stored this way; one of 64 bits is stored as
// two of 32.
typedef struct table_field {
    size_t offset, count;
    enum { FIELD_DOUBLES, FIELD_WORDS, FIELD_FLAGS } kind;
} table_field;

enum { DOUBLE_BYTES = sizeof(double), WORD_BYTES = sizeof(uint32_t), FLAG_BYTES = sizeof(bool) };
#define FIELD_OF(type, member, scalar_bytes, kind) \
    { offsetof(type, member), sizeof(((type *)0)->member) / (scalar_bytes), kind }
#define DOUBLES(type, member) FIELD_OF(type, member, DOUBLE_BYTES, FIELD_DOUBLES)
#define WORDS(type, member) FIELD_OF(type, member, WORD_BYTES, FIELD_WORDS)
#define FLAGS(type, member) FIELD_OF(type, member, FLAG_BYTES, FIELD_FLAGS)

// What the slices of a batch each have of a table.
typedef enum slicing {
    SLICES_SHARE,    // all of it
    SLICES_DIVIDE,   // the rows of their worlds, which have as many each
    SLICES_FILL_IN,  // all of it, a row for each world, but only their own worlds' rows are true
    SLICES_PICK_OUT, // the rows that refer to their own shapes
} slicing;

// Words that number bodies or shapes, which a slice counts from its own first.
typedef struct table_references {
    table_field field;
    bool are_to_shapes;
} table_references;

typedef struct table_layout {
    const char *dataset;
    size_t struct_bytes;
    table_field fields[16]; // ended by one with no count
    slicing slicing;
    table_references references;
} table_layout;

// Only a rank that has the `file` writes, though slices may all have to bring it their rows.
tumble_status checkpoint_make_index_group(checkpoint_file *file, const char *group);
tumble_status checkpoint_write_names(checkpoint_file *file, const char *dataset,
                                     const name_list *names); // of bodies or joints
tumble_status checkpoint_write_table(checkpoint_file *file, const table_layout *layout, const void *structs,
                                     size_t count);

// A table may gain fields at its end: those that an older file lacks are left as they are.

// Into a new array, zero but for the fields, to be freed even when this fails.
tumble_status checkpoint_read_table(checkpoint_file *file, const table_layout *layout, void *pointer_to_array,
                                    size_t *count);

tumble_status checkpoint_read_names(checkpoint_file *file, const char *dataset, name_list *names);

// Lays a table's only row over a struct.
tumble_status checkpoint_read_row(checkpoint_file *file, const table_layout *layout, void *only);

// A dataset as it is stored, into new memory in place of `*rows`, which is to be freed even when this fails.
tumble_status checkpoint_read_plain(checkpoint_file *file, const char *dataset, hdf5_type type, size_t row_bytes,
                                    size_t width, void **rows, u64 *count);

// How many of a dataset's rows start with less than `key`. They are in that order, and one or two values wide.
tumble_status checkpoint_count_below(const checkpoint_file *file, const char *dataset, u64 rows, size_t width, u64 key,
                                     u64 *count);

// Members' tables. These calls are collective.

typedef struct row_stretch {
    u64 first, count, total;
} row_stretch;

// In the file and in the shards.
tumble_status checkpoint_make_group(checkpoint_file *file, const char *group);

// `plan` orders this rank's structs among the others'.
tumble_status checkpoint_write_members(checkpoint_file *file, const table_layout *layout, const collation *plan,
                                       const void *structs);

// Where this rank's `count` rows lie, after those of the ranks before it.
tumble_status checkpoint_find_stretch(const checkpoint_file *file, u64 count, row_stretch *rows);

// As checkpoint_read_table. The table must have the total.
tumble_status checkpoint_read_members(checkpoint_file *file, const table_layout *layout, row_stretch rows,
                                      void *pointer_to_array);

// HDF5's errors name the file already; the world's do not.
tumble_status checkpoint_blame(const checkpoint_file *file, tumble_status status);

// The parts of a checkpoint, in the order they are read.
tumble_status checkpoint_write_conditions(checkpoint_file *file, const tumble_world *world);
tumble_status checkpoint_read_conditions(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_rows(checkpoint_file *file, const tumble_world *world);
tumble_status checkpoint_read_rows(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_bodies(checkpoint_file *file, const tumble_world *world);
tumble_status checkpoint_read_bodies(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_grains(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_read_grains(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_forces(checkpoint_file *file, const tumble_world *world);
tumble_status checkpoint_read_forces(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_dynamics(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_read_dynamics(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_coupling(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_read_coupling(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_held(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_read_held(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_multipoles(checkpoint_file *file, const tumble_world *world);
tumble_status checkpoint_read_multipoles(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_write_batch(checkpoint_file *file, tumble_world *world);
tumble_status checkpoint_read_batch(checkpoint_file *file, tumble_world *world);

static inline u32 checkpoint_row_count(const checkpoint_file *file, const tumble_world *world) {
    return file->omits_members ? 0 : world->particles.owned;
}

// A world that blew up must not replace a good checkpoint.
enum { FRESH_FOR_SAVING = DERIVED_FINITENESS | DERIVED_REMOVALS | DERIVED_GRAIN_STATE };

// As tumble_world_save, of a world that is fresh, and tumble_world_load. The caller opens and closes the file.
tumble_status checkpoint_write(checkpoint_file file, tumble_world *world);
tumble_status checkpoint_read(checkpoint_file file, const tumble_device_def *device, tumble_world **world);

// As tumble_world_save, and collective if the set has a team. The set then lists the shards that were written.
tumble_status checkpoint_save(tumble_world *world, shard_set *shards);

// As tumble_world_load, from the file's path. With a team, each rank reads about its share and gets a part.
tumble_status checkpoint_load(checkpoint_file file, const tumble_device_def *device, tumble_world **world);
