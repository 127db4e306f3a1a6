#include "scene/run/snapshots.h"

#include "core/memory.h"
#include "formats/atomic_file.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

enum { CHUNK = 65536 };

typedef struct snapshot_name {
    char text[48];
} snapshot_name;

static snapshot_name name_of(const tumble_scene *scene, uint64_t step) {
    snapshot_name name;
    (void)snprintf(name.text, sizeof name.text, SNAPSHOT_FOLDER "/%0*" PRIu64 "%s", SNAPSHOT_DIGITS, step,
                   tumble_format_extension(scene->output.format));
    return name;
}

typedef struct staging {
    const char *group_names[SCENE_MAX_GROUPS];
    tumble_id ids[CHUNK];
    uint64_t source_ids[CHUNK];
    uint32_t groups[CHUNK], types[CHUNK];
    double positions[3 * CHUNK], velocities[3 * CHUNK], accelerations[3 * CHUNK];
    double masses[CHUNK], softenings[CHUNK], potentials[CHUNK];
} staging;

static tumble_selection chunk_from(const tumble_world *world, tumble_id first) {
    return tumble_range(first, MIN(tumble_count(world) - first, CHUNK));
}

static tumble_status add_source_id_column(tumble_world *world, staging *arrays, uint64_t *columns) {
    for (tumble_id first = 0; first < tumble_count(world) && !(*columns & TUMBLE_COLUMN_SOURCE_ID); first += CHUNK) {
        tumble_selection bodies = chunk_from(world, first);
        TRY(tumble_get_source_ids(world, bodies, arrays->source_ids));
        for (size_t i = 0; i < bodies.count; i++)
            if (arrays->source_ids[i] != TUMBLE_NO_SOURCE_ID)
                *columns |= TUMBLE_COLUMN_SOURCE_ID;
    }
    return TUMBLE_OK;
}

// CSV has fixed columns, and others only on request. The other formats keep all that the particles came with.
static tumble_status describe(const tumble_scene *scene, tumble_world *world, staging *arrays,
                              tumble_snapshot_def *def) {
    def->format = scene->output.format;
    def->count = tumble_count(world);
    def->time = tumble_time(world);
    def->columns = TUMBLE_COLUMN_ID | TUMBLE_COLUMN_GROUP | TUMBLE_COLUMN_POSITION | TUMBLE_COLUMN_VELOCITY |
                   TUMBLE_COLUMN_MASS | scene->output.fields;
    def->group_count = (uint32_t)scene->group_count;
    def->group_names = arrays->group_names;
    for (size_t i = 0; i < scene->group_count; i++)
        arrays->group_names[i] = scene->groups[i].name;
    if (def->format == TUMBLE_FORMAT_CSV)
        return TUMBLE_OK;
    def->columns |= TUMBLE_COLUMN_TYPE | TUMBLE_COLUMN_SOFTENING;
    return add_source_id_column(world, arrays, &def->columns);
}

static tumble_status fetch(tumble_world *world, tumble_selection bodies, uint64_t columns, staging *arrays) {
    for (size_t i = 0; i < bodies.count; i++)
        arrays->ids[i] = bodies.first + i;
    TRY(tumble_get_groups(world, bodies, arrays->groups));
    TRY(tumble_get_types(world, bodies, arrays->types));
    TRY(tumble_get_source_ids(world, bodies, arrays->source_ids));
    TRY(tumble_get_positions(world, bodies, arrays->positions));
    TRY(tumble_get_velocities(world, bodies, arrays->velocities));
    TRY(tumble_get_masses(world, bodies, arrays->masses));
    TRY(tumble_get_softenings(world, bodies, arrays->softenings));
    if (columns & TUMBLE_COLUMN_POTENTIAL)
        TRY(tumble_get_potentials(world, bodies, arrays->potentials));
    if (columns & TUMBLE_COLUMN_ACCELERATION)
        TRY(tumble_get_accelerations(world, bodies, arrays->accelerations));
    return TUMBLE_OK;
}

static tumble_status add_chunks(tumble_world *world, uint64_t columns, staging *arrays, tumble_writer *writer) {
    tumble_chunk chunk = {.size = sizeof chunk,
                          .ids = arrays->ids,
                          .groups = arrays->groups,
                          .types = arrays->types,
                          .source_ids = arrays->source_ids,
                          .positions = arrays->positions,
                          .velocities = arrays->velocities,
                          .masses = arrays->masses,
                          .softenings = arrays->softenings,
                          .accelerations = arrays->accelerations,
                          .potentials = arrays->potentials};
    for (tumble_id first = 0; first < tumble_count(world); first += CHUNK) {
        tumble_selection bodies = chunk_from(world, first);
        chunk.count = bodies.count;
        TRY(fetch(world, bodies, columns, arrays));
        TRY(tumble_writer_add(writer, &chunk));
    }
    return TUMBLE_OK;
}

static tumble_status write_through(const tumble_scene *scene, tumble_world *world, const char *path, staging *arrays) {
    tumble_snapshot_def def = tumble_default_snapshot();
    tumble_writer *writer;
    TRY(describe(scene, world, arrays, &def));
    TRY(tumble_writer_begin(path, &def, &writer));
    tumble_status status = add_chunks(world, def.columns, arrays, writer);
    if (!status)
        return tumble_writer_finish(writer);
    tumble_writer_abandon(writer);
    return status;
}

tumble_status run_write_snapshot(const tumble_scene *scene, tumble_world *world, const output_folder *folder) {
    if (mkdirat(folder->lock, SNAPSHOT_FOLDER, 0777) != 0 && errno != EEXIST) {
        int cause = errno;
        return write_failure(folder_file(folder, SNAPSHOT_FOLDER).text, cause);
    }
    staging *arrays;
    TRY(ALLOCATE(arrays, 1, "a chunk of a snapshot"));
    file_path path = folder_file(folder, name_of(scene, tumble_steps_taken(world)).text);
    tumble_status status = write_through(scene, world, path.text, arrays);
    free(arrays);
    return status;
}

// The list follows from the scene alone, so a restart has nothing to remember.
tumble_status run_write_series(const tumble_scene *scene, const output_folder *folder, uint64_t step) {
    uint64_t every = scene->output.snapshots.every;
    if (!every || scene->output.format != TUMBLE_FORMAT_VTKHDF)
        return TUMBLE_OK;
    size_t count = step / every + 1 + (step == scene->steps && step % every);
    snapshot_name *names = NULL;
    const char **name_list = NULL;
    double *times = NULL;
    tumble_status status = TUMBLE_NO_MEMORY;
    const char *what = "the list of snapshots";
    if (!ALLOCATE(names, count, what) && !ALLOCATE(name_list, count, what) && !ALLOCATE(times, count, what)) {
        for (size_t i = 0; i < count; i++) {
            uint64_t its_step = MIN(i * every, step);
            names[i] = name_of(scene, its_step);
            name_list[i] = names[i].text;
            times[i] = (double)its_step * scene->time_step;
        }
        status = tumble_write_series(folder_file(folder, SERIES_FILE).text, name_list, times, count);
    }
    free(names);
    free(name_list);
    free(times);
    return status;
}
