// A world's whole state as an HDF5 file; docs/checkpoints.md gives the layout. Loading goes through the same checks as
// the public API.
#include "core/digest.h"
#include "formats/checkpoint_slices.h"
#include "world/part/part.h"

#include <stdio.h>

#define FORMAT_NAME "tumble-checkpoint"

// An index of shards has the same layout, and a version of its own for the sake of readers that would not check them.
enum { FORMAT_VERSION = 3, INDEX_VERSION = 4, CHUNK_ROWS = 1 << 18, PATH_BYTES = 64 };

// The columns of /worlds and of /fields.
enum {
    WORLD_UNIFORM = 0,
    WORLD_G = 3,
    WORLD_SOFTENING,
    WORLD_DAMPING,
    WORLD_INTERNAL,
    WORLD_ALL_GROUPS,
    WORLD_SPIN_DAMPING,
    WORLD_WIDTH
};
enum { FIXED_MODEL, FIXED_WORLD, FIXED_G, FIXED_MASS, FIXED_RADIUS, FIXED_HEIGHT, FIXED_POSITION, FIXED_WIDTH = 9 };

typedef struct header {
    i32 precision, worlds, mutual, kernel, method;
    world_clock clock;
    u64 next_id;
} header;

static const struct {
    const char *name;
    hdf5_type type;
    size_t offset;
} ATTRIBUTES[] = {
    {"precision", HDF5_I32, offsetof(header, precision)},
    {"worlds", HDF5_I32, offsetof(header, worlds)},
    {"mutual_gravity", HDF5_I32, offsetof(header, mutual)},
    {"softening_kernel", HDF5_I32, offsetof(header, kernel)},
    {"gravity_method", HDF5_I32, offsetof(header, method)},
    {"time_step", HDF5_F64, offsetof(header, clock.time_step)},
    {"steps", HDF5_U64, offsetof(header, clock.steps)},
    {"epoch_time", HDF5_F64, offsetof(header, clock.epoch_time)},
    {"epoch_step", HDF5_U64, offsetof(header, clock.epoch_step)},
    {"next_id", HDF5_U64, offsetof(header, next_id)},
};

static hdf5_type type_of(particle_column column) {
    const hdf5_type types[] = {[SCALAR_F64] = HDF5_F64, [SCALAR_U32] = HDF5_U32, [SCALAR_U64] = HDF5_U64};
    return types[PARTICLE_COLUMN_INFO[column].scalar];
}

static const char *column_path(particle_column column, char path[PATH_BYTES]) {
    (void)snprintf(path, PATH_BYTES, "/particles/%s", PARTICLE_COLUMN_INFO[column].name);
    return path;
}

static const char *attachment_path(u32 index, char path[PATH_BYTES]) {
    (void)snprintf(path, PATH_BYTES, "/attachments/%u", index);
    return path;
}

// As the datasets' digests, had each name been one.
static u64 digest_of_names(const tumble_world *world) {
    const name_list *lists[] = {&world->groups, &world->attachment_names, &world->materials.names, &world->bodies.names,
                                &world->dynamics.joint_names};
    u64 digest = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (u32 i = 0; i < lists[list]->count; i++)
            digest += digest_of(lists[list]->names[i], strlen(lists[list]->names[i]) + 1, 0);
    return digest;
}

static u64 digest_of_rows(particle_column column, u64 first, size_t count, const void *values) {
    size_t bytes = PARTICLE_COLUMN_INFO[column].element_bytes;
    return digest_of(values, count * bytes, first * bytes);
}

static tumble_status write_header(hdf5_file *file, const tumble_world *world, i32 version) {
    const header header = {(i32)world->device->precision,
                           (i32)world->world_count,
                           world->has_mutual_gravity,
                           (i32)world->kernel,
                           (i32)world->method,
                           world->clock,
                           world->next_id};
    TRY(hdf5_write_text(file, "/", "format", FORMAT_NAME));
    TRY(hdf5_write_attribute(file, "/", "version", HDF5_I32, 1, &version));
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
        TRY(hdf5_write_attribute(file, "/", ATTRIBUTES[i].name, ATTRIBUTES[i].type, 1,
                                 (const char *)&header + ATTRIBUTES[i].offset));
    return TUMBLE_OK;
}

static tumble_status write_forces(hdf5_file *file, const tumble_world *world, double *rows, u64 *digest) {
    for (size_t i = 0; i < world->world_count; i++) {
        const world_settings *own = &world->settings[i];
        const double row[WORLD_WIDTH] = {
            own->uniform[0],       own->uniform[1],   own->uniform[2],       own->G,
            own->softening,        own->damping_rate, own->damps_internally, own->damps_all_groups,
            own->spin_damping_rate};
        memcpy(rows + i * WORLD_WIDTH, row, sizeof row);
    }
    *digest += digest_of(rows, sizeof(double[WORLD_WIDTH]) * world->world_count, 0);
    TRY(hdf5_write_dataset(file, "/worlds", HDF5_F64, world->world_count, WORLD_WIDTH, rows));
    for (size_t i = 0; i < world->field_count; i++) {
        const tumble_field_def *own = &world->fields[i];
        const double row[FIXED_WIDTH] = {own->model,       own->world_index,  own->G,
                                         own->mass,        own->scale_radius, own->scale_height,
                                         own->position[0], own->position[1],  own->position[2]};
        memcpy(rows + i * FIXED_WIDTH, row, sizeof row);
    }
    *digest += digest_of(rows, sizeof(double[FIXED_WIDTH]) * world->field_count, 0);
    TRY(hdf5_write_dataset(file, "/fields", HDF5_F64, world->field_count, FIXED_WIDTH, rows));
    *digest += digest_of(world->damped_groups, sizeof(damped_group) * world->damped_group_count, 0);
    return hdf5_write_dataset(file, "/damped_groups", HDF5_U32, world->damped_group_count, 2, world->damped_groups);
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

static tumble_status write_particles(checkpoint_file *file, const tumble_world *world) {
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

static tumble_status write_attachments(hdf5_file *file, const tumble_world *world, u64 *digest) {
    char path[PATH_BYTES];
    const name_list *names = &world->attachment_names;
    TRY(hdf5_make_group(file, "/attachments"));
    TRY(hdf5_write_names(file, "/attachments/names", (const char *const *)names->names, names->count));
    for (u32 i = 0; i < names->count; i++) {
        *digest += digest_of(world->attachments[i].data, world->attachments[i].bytes, 0);
        TRY(hdf5_write_dataset(file, attachment_path(i, path), HDF5_U8, world->attachments[i].bytes, 1,
                               world->attachments[i].data));
    }
    return TUMBLE_OK;
}

static tumble_status write_surroundings(checkpoint_file *file, tumble_world *world) {
    TRY(checkpoint_write_conditions(file, world));
    TRY(checkpoint_write_bodies(file, world));
    TRY(checkpoint_write_dynamics(file, world));
    return checkpoint_write_coupling(file, world);
}

static tumble_status write_settings(checkpoint_file *file, tumble_world *world) {
    double *rows;
    TRY(checkpoint_write_multipoles(file, world));
    TRY(checkpoint_write_batch(file, world));
    if (!file->file)
        return TUMBLE_OK;
    TRY(write_header(file->file, world, file->shards && file->shards->count ? INDEX_VERSION : FORMAT_VERSION));
    TRY(ALLOCATE(rows, MAX((size_t)world->world_count * WORLD_WIDTH, world->field_count * FIXED_WIDTH),
                 "a checkpoint"));
    tumble_status status = write_forces(file->file, world, rows, &file->digest);
    free(rows);
    TRY(status);
    return hdf5_write_names(file->file, "/groups", (const char *const *)world->groups.names, world->groups.count);
}

static tumble_status sum_digests(const checkpoint_file *file, const tumble_world *world, u64 *digest) {
    headcount members; // whose total wraps round as a digest does
    TRY(team_count(file->team, file->members_digest, &members));
    *digest = file->digest + members.total + digest_of_names(world);
    return TUMBLE_OK;
}

tumble_status checkpoint_write(checkpoint_file file, tumble_world *world) {
    u64 digest;
    file.slice = world->slicers ? world : NULL;
    file.members = file.members ? file.members : file.file;
    TRY(file.team ? world_refresh(world, DERIVED_IDS) : TUMBLE_OK);
    TRY(collation_plan(file.team, world->ids, checkpoint_row_count(&file, world),
                       file.shards ? shards_writer_count(file.shards) : 1, &file.by_id));
    TRY(file.file || file.slice ? write_surroundings(&file, world) : TUMBLE_OK);
    TRY(checkpoint_write_grains(&file, world));
    TRY(checkpoint_write_held(&file, world));
    TRY(file.file || file.slice ? write_settings(&file, world) : TUMBLE_OK);
    TRY(write_particles(&file, world));
    TRY(file.file ? write_attachments(file.file, world, &file.digest) : TUMBLE_OK);
    TRY(sum_digests(&file, world, &digest));
    return file.file ? hdf5_write_attribute(file.file, "/", "digest", HDF5_U64, 1, &digest) : TUMBLE_OK;
}

static tumble_status write_files(checkpoint_file *out, tumble_world *world) {
    static const char *const groups[] = {"/particles", "/grains", "/held", NULL};
    if (team_rank(out->team) == 0)
        TRY(hdf5_create(out->path, HDF5_CHECKSUMMED, &out->file));
    TRY(shards_create_own(out->shards, HDF5_CHECKSUMMED, &out->members));
    TRY(checkpoint_write(*out, world));
    TRY(shards_commit_own(out->shards, &out->members));
    return out->file ? shards_join(out->shards, groups, out->file) : TUMBLE_OK;
}

tumble_status checkpoint_save(tumble_world *world, shard_set *shards) {
    TRY(world_finish_steps(world));
    TRY(world_refresh(world, DERIVED_FINITENESS | DERIVED_REMOVALS |
                                 DERIVED_GRAIN_STATE)); // a world that blew up must not replace a good checkpoint
    checkpoint_file out = {.path = shards->path, .team = shards->team, .shards = shards};
    tumble_status status = write_files(&out, world);
    hdf5_close(out.members);
    if (!status && out.file)
        return hdf5_commit(out.file);
    hdf5_close(out.file);
    return status;
}

tumble_status tumble_world_save(tumble_world *world, const char *path) {
    REQUIRE(world && path, "saving needs a world and a path");
    return checkpoint_save(world, &(shard_set){.path = path});
}

// What loading holds, so that one place can release it.
typedef struct loader {
    checkpoint_file in;
    tumble_world *world;
    void *table;
    void *chunks[PARTICLE_STATE_COLUMNS];
    name_list names;
} loader;

static tumble_status read_table(loader *loader, const char *dataset, hdf5_type type, size_t row_bytes, size_t width,
                                u64 *rows) {
    size_t stored_width;
    TRY(hdf5_shape(loader->in.file, dataset, rows, &stored_width));
    free(loader->table);
    loader->table = memory_allocate(*rows, row_bytes, "a checkpoint");
    if (!loader->table)
        return TUMBLE_NO_MEMORY;
    TRY(hdf5_read_rows(loader->in.file, dataset, type, 0, *rows, width, loader->table));
    loader->in.digest += digest_of(loader->table, *rows * row_bytes, 0);
    return TUMBLE_OK;
}

static tumble_status check_format(loader *loader) {
    char *format = NULL;
    if (hdf5_attribute_count(loader->in.file, "/", "format"))
        TRY(hdf5_read_text(loader->in.file, "/", "format", &format));
    bool is_checkpoint = format && strcmp(format, FORMAT_NAME) == 0;
    free(format);
    REQUIRE(is_checkpoint, "%s: not a Tumble checkpoint, or a damaged one", loader->in.path);
    i32 version;
    TRY(hdf5_read_attribute(loader->in.file, "/", "version", HDF5_I32, 1, &version));
    REQUIRE(version >= 1 && version <= INDEX_VERSION,
            "%s: the checkpoint's format is version %d, and Tumble %s reads up to %d", loader->in.path, version,
            tumble_version(), INDEX_VERSION);
    loader->in.is_older = version < FORMAT_VERSION;
    return shards_check(loader->in.file);
}

static tumble_status create_world(loader *loader, const tumble_device_def *device) {
    header header;
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
        TRY(hdf5_read_attribute(loader->in.file, "/", ATTRIBUTES[i].name, ATTRIBUTES[i].type, 1,
                                (char *)&header + ATTRIBUTES[i].offset));
    REQUIRE(header.clock.epoch_step <= header.clock.steps, "%s: the step count is before its epoch", loader->in.path);
    tumble_world_def def = tumble_default_world();
    def.device = device ? *device : def.device;
    def.precision = (tumble_precision)header.precision;
    def.worlds = header.worlds;
    def.time = header.clock.epoch_time;
    def.time_step = header.clock.time_step;
    def.gravity.mutual = header.mutual;
    def.gravity.kernel = (tumble_softening_kernel)header.kernel;
    def.gravity.method = (tumble_gravity_method)header.method;
    TRY(checkpoint_blame(&loader->in, tumble_world_create(&def, &loader->world)));
    loader->world->clock = header.clock;
    loader->world->next_id = header.next_id;
    if (!loader->in.team || header.worlds == 1)
        return TUMBLE_OK;
    REQUIRE((u32)header.worlds >= loader->in.team->ranks, "%s: its %d worlds are too few for %u ranks", loader->in.path,
            header.worlds, loader->in.team->ranks);
    loader->world->slicers = loader->in.team, loader->in.slice = loader->world;
    return TUMBLE_OK;
}

static tumble_status find_share(const checkpoint_file *file, u64 total, row_stretch *share) {
    char path[PATH_BYTES];
    u64 rank = team_rank(file->team), ranks = team_ranks(file->team), first = total * rank / ranks;
    *share = (row_stretch){first, total * (rank + 1) / ranks - first, total};
    return file->slice ? slices_find_members(file, column_path(PARTICLE_world, path), total, share) : TUMBLE_OK;
}

static tumble_status read_chunk(loader *loader, particle_column column, u64 first, size_t count) {
    char path[PATH_BYTES];
    column_passage own = {.column = column};
    checkpoint_file *in = &loader->in;
    TRY(hdf5_read_rows(in->file, column_path(column, path), type_of(column), first, count,
                       particle_column_width(column), loader->chunks[column]));
    if (first % 2 && type_of(column) == HDF5_U32)
        TRY(hdf5_read_rows(in->file, path, HDF5_U32, first - 1, 1, 1, own.halves));
    in->members_digest += digest_of_chunk(&own, first, count, loader->chunks[column]);
    const u32 *worlds = loader->chunks[column];
    world_range held = slice_worlds(loader->world);
    for (size_t i = 0; i < count && in->slice && column == PARTICLE_world; i++)
        TRY(slices_require(in, worlds[i] >= held.first && worlds[i] < held.end));
    return TUMBLE_OK;
}

static tumble_status read_particles(loader *loader) {
    char path[PATH_BYTES];
    u64 total;
    size_t width;
    TRY(hdf5_read_names(loader->in.file, "/groups", &loader->world->groups));
    TRY(hdf5_shape(loader->in.file, column_path(PARTICLE_position, path), &total, &width));
    if (hdf5_has(loader->in.file, column_path(PARTICLE_form, path)) || loader->world->granular.has_grains)
        TRY(granular_open(loader->world, hdf5_has(loader->in.file, column_path(PARTICLE_orientation, path))));
    row_stretch share;
    TRY(find_share(&loader->in, total, &share));
    u64 start = share.first, end = start + share.count;
    TRY(checkpoint_blame(&loader->in, particles_reserve(loader->world, end - start)));
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++) {
        loader->chunks[column] =
            memory_allocate(MIN(end - start, CHUNK_ROWS), PARTICLE_COLUMN_INFO[column].element_bytes, "a checkpoint");
        if (!loader->chunks[column])
            return TUMBLE_NO_MEMORY;
    }
    for (u64 first = start; first < end; first += CHUNK_ROWS) {
        size_t count = MIN(CHUNK_ROWS, end - first);
        for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
            TRY(loader->world->particles.columns[column] ? read_chunk(loader, column, first, count) : TUMBLE_OK);
        TRY(checkpoint_blame(&loader->in, particles_append(loader->world, count, (const void *const *)loader->chunks)));
    }
    return TUMBLE_OK;
}

static tumble_status restore_settings(tumble_world *world, i32 index, const double *row) {
    tumble_damping_def damping = tumble_default_damping();
    damping.linear = row[WORLD_DAMPING];
    damping.angular = row[WORLD_SPIN_DAMPING];
    damping.internal = row[WORLD_INTERNAL] != 0;
    TRY(tumble_set_uniform_gravity(world, index, row + WORLD_UNIFORM));
    TRY(tumble_set_gravitational_constant(world, index, row[WORLD_G]));
    TRY(tumble_set_softening(world, index, row[WORLD_SOFTENING]));
    TRY(tumble_set_damping(world, index, &damping));
    world->settings[index].damps_all_groups = row[WORLD_ALL_GROUPS] != 0;
    return TUMBLE_OK;
}

static tumble_status restore_field(tumble_world *world, const double *row) {
    REQUIRE(fabs(row[FIXED_MODEL]) < INT32_MAX && fabs(row[FIXED_WORLD]) < INT32_MAX,
            "a field's model or world is out of range");
    tumble_field_def def = tumble_default_field();
    def.model = (tumble_field_model)(i32)row[FIXED_MODEL];
    def.world_index = (i32)row[FIXED_WORLD];
    def.G = row[FIXED_G];
    def.mass = row[FIXED_MASS];
    def.scale_radius = row[FIXED_RADIUS];
    def.scale_height = row[FIXED_HEIGHT];
    vec3_store(def.position, vec3_load(row + FIXED_POSITION));
    return tumble_add_field(world, &def, NULL);
}

static tumble_status read_forces(loader *loader) {
    tumble_world *world = loader->world;
    u64 rows;
    TRY(read_table(loader, "/worlds", HDF5_F64, WORLD_WIDTH * sizeof(double), WORLD_WIDTH, &rows));
    REQUIRE(rows == world->world_count, "%s: /worlds does not have a row for each world", loader->in.path);
    for (size_t i = 0; i < rows; i++)
        TRY(checkpoint_blame(&loader->in, restore_settings(world, (i32)i, (double *)loader->table + i * WORLD_WIDTH)));
    TRY(read_table(loader, "/fields", HDF5_F64, FIXED_WIDTH * sizeof(double), FIXED_WIDTH, &rows));
    for (size_t i = 0; i < rows; i++)
        TRY(checkpoint_blame(&loader->in, restore_field(world, (double *)loader->table + i * FIXED_WIDTH)));
    TRY(read_table(loader, "/damped_groups", HDF5_U32, sizeof(damped_group), 2, &rows));
    damped_group *damped = loader->table;
    for (size_t i = 0; i < rows; i++)
        REQUIRE(damped[i].world < world->world_count && damped[i].group < world->groups.count,
                "%s: a damped group does not exist", loader->in.path);
    loader->table = world->damped_groups;
    world->damped_groups = damped;
    world->damped_group_count = rows;
    return TUMBLE_OK;
}

static tumble_status read_attachments(loader *loader) {
    char path[PATH_BYTES];
    TRY(hdf5_read_names(loader->in.file, "/attachments/names", &loader->names));
    for (u32 i = 0; i < loader->names.count; i++) {
        u64 bytes;
        TRY(read_table(loader, attachment_path(i, path), HDF5_U8, 1, 1, &bytes));
        TRY(tumble_attach(loader->world, loader->names.names[i], loader->table, bytes));
    }
    return TUMBLE_OK;
}

static tumble_status check_digest(const loader *loader) {
    u64 digest, found;
    TRY(sum_digests(&loader->in, loader->world, &found));
    TRY(hdf5_read_attribute(loader->in.file, "/", "digest", HDF5_U64, 1, &digest));
    REQUIRE(digest == found, "%s: the checkpoint is damaged or was edited: its data do not match their digest",
            loader->in.path);
    return TUMBLE_OK;
}

static tumble_status read_world(loader *loader, const tumble_device_def *device) {
    TRY(check_format(loader));
    TRY(create_world(loader, device));
    TRY(checkpoint_read_conditions(&loader->in, loader->world));
    TRY(read_particles(loader));
    TRY(checkpoint_read_bodies(&loader->in, loader->world));
    TRY(checkpoint_read_grains(&loader->in, loader->world));
    TRY(read_forces(loader));
    TRY(checkpoint_read_dynamics(&loader->in, loader->world)); // after forces, which would wake the bodies
    TRY(checkpoint_read_coupling(&loader->in, loader->world));
    TRY(checkpoint_read_held(&loader->in, loader->world)); // after all that would outdate it
    if (loader->in.team && !loader->in.slice) // before the tuning, which is for a method that the whole count chooses
        TRY(part_split(loader->in.team, loader->in.is_pinned, loader->world));
    TRY(checkpoint_read_multipoles(&loader->in, loader->world));
    TRY(checkpoint_read_batch(&loader->in, loader->world));
    TRY(read_attachments(loader));
    return check_digest(loader);
}

tumble_status tumble_world_load(const char *path, const tumble_device_def *device, tumble_world **world) {
    REQUIRE(world, "the place for the loaded world is NULL");
    *world = NULL;
    REQUIRE(path, "loading needs a path");
    return checkpoint_load((checkpoint_file){.path = path}, device, world);
}

tumble_status checkpoint_load(checkpoint_file file, const tumble_device_def *device, tumble_world **world) {
    TRY(hdf5_open(file.path, &file.file));
    tumble_status status = checkpoint_read(file, device, world);
    hdf5_close(file.file);
    return status;
}

tumble_status checkpoint_read(checkpoint_file file, const tumble_device_def *device, tumble_world **world) {
    loader loader = {.in = file};
    tumble_status status = read_world(&loader, device);
    name_list_free(&loader.names);
    free(loader.table);
    for (int column = 0; column < PARTICLE_STATE_COLUMNS; column++)
        free(loader.chunks[column]);
    if (status)
        tumble_world_destroy(loader.world);
    *world = status ? NULL : loader.world;
    return status;
}
