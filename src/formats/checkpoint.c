// A world's whole state as an HDF5 file; docs/checkpoints.md gives the layout. Loading goes through the same checks as
// the public API.
#include "core/digest.h"
#include "formats/checkpoint_table.h"
#include "world/part/part.h"

#include <stdio.h>

#define FORMAT_NAME "tumble-checkpoint"

// An index of shards has the same layout, and a version of its own for the sake of readers that would not check them.
enum { FORMAT_VERSION = 3, INDEX_VERSION = 4, PATH_BYTES = 64 };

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
    TRY(checkpoint_write_multipoles(file, world));
    TRY(checkpoint_write_batch(file, world));
    if (!file->file)
        return TUMBLE_OK;
    TRY(write_header(file->file, world, file->shards && file->shards->count ? INDEX_VERSION : FORMAT_VERSION));
    TRY(checkpoint_write_forces(file, world));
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
    TRY(checkpoint_write_rows(&file, world));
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
    TRY(world_refresh(world, FRESH_FOR_SAVING));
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
    name_list names;
} loader;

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

static tumble_status read_attachments(loader *loader) {
    char path[PATH_BYTES];
    TRY(hdf5_read_names(loader->in.file, "/attachments/names", &loader->names));
    for (u32 i = 0; i < loader->names.count; i++) {
        u64 bytes;
        TRY(checkpoint_read_plain(&loader->in, attachment_path(i, path), HDF5_U8, 1, 1, &loader->table, &bytes));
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
    TRY(checkpoint_read_rows(&loader->in, loader->world));
    TRY(checkpoint_read_bodies(&loader->in, loader->world));
    TRY(checkpoint_read_grains(&loader->in, loader->world));
    TRY(checkpoint_read_forces(&loader->in, loader->world));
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
    if (status)
        tumble_world_destroy(loader.world);
    *world = status ? NULL : loader.world;
    return status;
}
