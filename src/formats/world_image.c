// An image is a checkpoint with no rows, which passes through a file of its own.
#include "formats/world_image.h"

#include "formats/checkpoint_table.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct passing_file {
    char folder[PATH_MAX], path[PATH_MAX + sizeof "/world.h5"];
} passing_file;

static tumble_status failure(const passing_file *file) {
    return FAIL(TUMBLE_IO_ERROR, "cannot pass the world through %s: %s; TMPDIR chooses the place", file->folder,
                strerror(errno));
}

static tumble_status open_folder(passing_file *file) {
    const char *place = getenv("TMPDIR");
    (void)snprintf(file->folder, sizeof file->folder, "%s/tumble-XXXXXX", place && *place ? place : P_tmpdir);
    if (!mkdtemp(file->folder))
        return failure(file);
    (void)snprintf(file->path, sizeof file->path, "%s/world.h5", file->folder);
    return TUMBLE_OK;
}

static tumble_status close_folder(const passing_file *file, tumble_status status) {
    (void)unlink(file->path), (void)rmdir(file->folder);
    return status;
}

static tumble_status write_without_members(tumble_world *world, const char *path) {
    u32 rows = world->particles.owned, spheres = world->granular.solver.count;
    world->particles.owned = world->granular.solver.count = 0;
    tumble_status status = checkpoint_write(world, path);
    world->particles.owned = rows, world->granular.solver.count = spheres;
    return status;
}

static tumble_status read_back(const passing_file *file, char **image, size_t *bytes) {
    struct stat facts;
    if (stat(file->path, &facts))
        return failure(file);
    TRY(ALLOCATE(*image, *bytes = (size_t)facts.st_size, "an image of the world"));
    FILE *stream = fopen(file->path, "rbe");
    if (!stream)
        return failure(file);
    bool is_whole = fread(*image, 1, *bytes, stream) == *bytes;
    return fclose(stream) == 0 && is_whole ? TUMBLE_OK : failure(file);
}

tumble_status world_image_save(tumble_world *world, char **image, size_t *bytes) {
    passing_file file;
    TRY(open_folder(&file));
    tumble_status status = write_without_members(world, file.path);
    return close_folder(&file, status ? status : read_back(&file, image, bytes));
}

static tumble_status write_out(const passing_file *file, const char *image, size_t bytes) {
    FILE *stream = fopen(file->path, "wbe");
    if (!stream)
        return failure(file);
    bool is_whole = fwrite(image, 1, bytes, stream) == bytes;
    return fclose(stream) == 0 && is_whole ? TUMBLE_OK : failure(file);
}

tumble_status world_image_load(const char *image, size_t bytes, const tumble_device_def *device, tumble_world **world) {
    passing_file file;
    TRY(open_folder(&file));
    tumble_status status = write_out(&file, image, bytes);
    return close_folder(&file, status ? status : tumble_world_load(file.path, device, world));
}
