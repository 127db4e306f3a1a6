// The table of particles and grains in a checkpoint, a dataset for each column.
#include "core/digest.h"
#include "formats/checkpoint_slices.h"

#include <stdio.h>

enum { CHUNK_ROWS = 1 << 18, PATH_BYTES = 64 };

static hdf5_type type_of(particle_column column) {
    const hdf5_type types[] = {[SCALAR_F64] = HDF5_F64, [SCALAR_U32] = HDF5_U32, [SCALAR_U64] = HDF5_U64};
    return types[PARTICLE_COLUMN_INFO[column].scalar];
}

static const char *column_path(particle_column column, char path[PATH_BYTES]) {
    (void)snprintf(path, PATH_BYTES, "/particles/%s", PARTICLE_COLUMN_INFO[column].name);
    return path;
}

static u64 digest_of_rows(particle_column column, u64 first, size_t count, const void *values) {
    size_t bytes = PARTICLE_COLUMN_INFO[column].element_bytes;
    return digest_of(values, count * bytes, first * bytes);
}

// A grain's row shows its motion under the next step's forces, which may be about to blow it up. The motion that it
// goes on from is stored apart.
static void clear_non_finite(double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = isfinite(values[i]) ? values[i] : 0;
}

typedef struct column_passage {
    checkpoint_file *file;
    const tumble_world *world;
    particle_column column;
    u32 halves[2]; // of the digest's word, where a chunk of 32-bit rows has ended in the middle of one
} column_passage;

static tumble_status give_rows(void *context, size_t first, size_t count, void *values) {
    const column_passage *self = context;
    TRY(buffer_read(self->world->particles.columns[self->column], first, count, values));
    if (self->column == PARTICLE_velocity || self->column == PARTICLE_spin)
        clear_non_finite(values, 3 * count);
    return TUMBLE_OK;
}

// A chunk may start in the middle of one of the digest's words.
static u64 digest_of_chunk(column_passage *self, u64 first, size_t count, const u32 *words) {
    if (PARTICLE_COLUMN_INFO[self->column].element_bytes != sizeof *words)
        return digest_of_rows(self->column, first, count, words);
    u64 odd = first % 2, digest = digest_of_rows(self->column, first + odd, count - odd, words + odd);
    self->halves[1] = words[0];
    if (odd)
        digest += digest_of_rows(self->column, first - 1, 2, self->halves) -
                  digest_of_rows(self->column, first - 1, 1, self->halves);
    self->halves[0] = words[count - 1];
    return digest;
}

static tumble_status take_rows(void *context, u64 first, size_t count, const void *values) {
    column_passage *self = context;
    char path[PATH_BYTES];
    self->file->members_digest += digest_of_chunk(self, self->file->by_id.first + first, count, values);
    return hdf5_write_rows(self->file->members, column_path(self->column, path), type_of(self->column), first, count,
                           particle_column_width(self->column), values);
}

tumble_status checkpoint_write_rows(checkpoint_file *file, const tumble_world *world) {
    char path[PATH_BYTES];
    TRY(checkpoint_make_group(file, "/particles"));
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++) {
        column_passage own = {file, world, column, {0}};
        if (!world->particles.columns[column])
            continue;
        if (file->members)
            TRY(hdf5_make_dataset(file->members, column_path(column, path), type_of(column), file->by_id.taken,
                                  particle_column_width(column)));
        TRY(collate(&file->by_id, &(record_flow){PARTICLE_COLUMN_INFO[column].element_bytes, CHUNK_ROWS, NULL,
                                                 give_rows, take_rows, &own}));
    }
    return TUMBLE_OK;
}

static tumble_status find_share(const checkpoint_file *file, u64 total, row_stretch *share) {
    char path[PATH_BYTES];
    u64 rank = team_rank(file->team), ranks = team_ranks(file->team), first = total * rank / ranks;
    *share = (row_stretch){first, total * (rank + 1) / ranks - first, total};
    return file->slice ? slices_find_members(file, column_path(PARTICLE_world, path), total, share) : TUMBLE_OK;
}

static tumble_status read_chunk(checkpoint_file *in, particle_column column, u64 first, size_t count, void *chunk) {
    char path[PATH_BYTES];
    column_passage own = {.column = column};
    TRY(hdf5_read_rows(in->file, column_path(column, path), type_of(column), first, count,
                       particle_column_width(column), chunk));
    if (first % 2 && type_of(column) == HDF5_U32)
        TRY(hdf5_read_rows(in->file, path, HDF5_U32, first - 1, 1, 1, own.halves));
    in->members_digest += digest_of_chunk(&own, first, count, chunk);
    if (!in->slice || column != PARTICLE_world)
        return TUMBLE_OK;
    const u32 *worlds = chunk;
    world_range held = slice_worlds(in->slice);
    for (size_t i = 0; i < count; i++)
        TRY(slices_require(in, worlds[i] >= held.first && worlds[i] < held.end));
    return TUMBLE_OK;
}

static tumble_status read_rows(checkpoint_file *file, tumble_world *world, void **chunks) {
    char path[PATH_BYTES];
    u64 total;
    size_t width;
    TRY(hdf5_read_names(file->file, "/groups", &world->groups));
    TRY(hdf5_shape(file->file, column_path(PARTICLE_position, path), &total, &width));
    if (hdf5_has(file->file, column_path(PARTICLE_form, path)) || world->granular.has_grains)
        TRY(granular_open(world, hdf5_has(file->file, column_path(PARTICLE_orientation, path))));
    row_stretch share;
    TRY(find_share(file, total, &share));
    u64 start = share.first, end = start + share.count;
    TRY(checkpoint_blame(file, particles_reserve(world, end - start)));
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++) {
        chunks[column] =
            memory_allocate(MIN(end - start, CHUNK_ROWS), PARTICLE_COLUMN_INFO[column].element_bytes, "a checkpoint");
        if (!chunks[column])
            return TUMBLE_NO_MEMORY;
    }
    for (u64 first = start; first < end; first += CHUNK_ROWS) {
        size_t count = MIN(CHUNK_ROWS, end - first);
        for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
            TRY(world->particles.columns[column] ? read_chunk(file, column, first, count, chunks[column]) : TUMBLE_OK);
        TRY(checkpoint_blame(file, particles_append(world, count, (const void *const *)chunks)));
    }
    return TUMBLE_OK;
}

tumble_status checkpoint_read_rows(checkpoint_file *file, tumble_world *world) {
    void *chunks[PARTICLE_STATE_COLUMNS] = {0};
    tumble_status status = read_rows(file, world, chunks);
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        free(chunks[column]);
    return status;
}
