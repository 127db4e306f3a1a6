#include "scene/run/snapshots.h"

#include "core/memory.h"
#include "scene/build/build.h"
#include "world/part/gather.h"

enum { CHUNK = 65536, STRESSES = 6, EXTRAS = 2 + STRESSES };
static const char *const extra_names[EXTRAS] = {"world", "coordination", "sxx", "syy", "szz", "syz", "szx", "sxy"};

typedef struct staging {
    const tumble_scene *scene;
    tumble_world *world;
    uint64_t columns;
    const char **group_names;
    uint32_t scene_groups[SCENE_MAX_GROUPS]; // by the world's numbers, which a pour takes only when it begins
    tumble_id ids[CHUNK];
    uint64_t source_ids[CHUNK];
    uint32_t groups[CHUNK], types[CHUNK];
    double positions[3 * CHUNK], velocities[3 * CHUNK], accelerations[3 * CHUNK];
    double masses[CHUNK], softenings[CHUNK], potentials[CHUNK];
    double radii[CHUNK], spins[3 * CHUNK], orientations[4 * CHUNK];
    uint32_t coordination[CHUNK];
    double stresses[STRESSES * CHUNK], extras[EXTRAS][CHUNK];
    int32_t worlds[CHUNK];
    const char *names_in_use[EXTRAS];
    const double *extras_in_use[EXTRAS];
} staging;

static tumble_status add_source_id_column(tumble_world *world, staging *arrays, uint64_t *columns) {
    uint64_t count = part_own_count(world), has_any = false;
    for (uint64_t first = 0; first < count && !has_any; first += CHUNK) {
        tumble_selection bodies = tumble_range(first, MIN(count - first, CHUNK));
        TRY(tumble_get_source_ids(world, bodies, arrays->source_ids));
        for (size_t i = 0; i < bodies.count; i++)
            has_any |= arrays->source_ids[i] != TUMBLE_NO_SOURCE_ID;
    }
    TRY(world_team(world) ? team_agree(world_team(world), TOPIC_NEWS, &has_any) : TUMBLE_OK);
    *columns |= has_any ? TUMBLE_COLUMN_SOURCE_ID : 0;
    return TUMBLE_OK;
}

static void describe_grains(const tumble_scene *scene, tumble_snapshot_def *def) {
    def->columns |= TUMBLE_COLUMN_RADIUS | TUMBLE_COLUMN_SPIN;
    EACH_GROUP (group, scene)
        def->columns |= group->grains.fill.clump_spheres ? TUMBLE_COLUMN_ORIENTATION : 0;
}

static void describe_extras(const tumble_scene *scene, staging *arrays, tumble_snapshot_def *def) {
    def->extra_names = arrays->names_in_use;
    for (size_t i = 0; i < EXTRAS; i++)
        if (i == 0 ? scene->worlds > 1 : i == 1 ? scene->output.coordination : scene->output.stress) {
            arrays->names_in_use[def->extra_count] = extra_names[i];
            arrays->extras_in_use[def->extra_count++] = arrays->extras[i];
        }
}

// A dump's box must hold everything, and only a face that wraps or removes is sure to.
static void describe_box(const tumble_scene *scene, tumble_snapshot_def *def) {
    for (int axis = 0; axis < 3; axis++)
        if (scene->domain.periodic[axis] || scene->domain.remove_outside) {
            def->box_min[axis] = scene->domain.min[axis];
            def->box_max[axis] = scene->domain.max[axis];
            def->periodic[axis] = scene->domain.periodic[axis];
        }
}

// CSV has fixed columns, and others only on request. The other formats keep all that the particles came with.
static tumble_status describe(const tumble_scene *scene, tumble_world *world, staging *arrays,
                              tumble_snapshot_def *def) {
    def->format = scene->output.format;
    headcount members;
    TRY(team_count(world_team(world), part_own_count(world), &members));
    def->count = members.total;
    def->time = tumble_time(world);
    def->step = tumble_steps_taken(world);
    def->columns = TUMBLE_COLUMN_ID | TUMBLE_COLUMN_GROUP | TUMBLE_COLUMN_POSITION | TUMBLE_COLUMN_VELOCITY |
                   TUMBLE_COLUMN_MASS | scene->output.fields;
    def->group_count = (uint32_t)scene->group_count;
    def->group_names = arrays->group_names;
    for (uint32_t i = 0; i < scene->group_count; i++) {
        arrays->group_names[i] = scene->groups[i].name;
        int64_t number = world_group_named(world, scene->groups[i].name);
        if (number >= 0)
            arrays->scene_groups[number] = i;
    }
    if (scene_has_grains(scene))
        describe_grains(scene, def);
    describe_extras(scene, arrays, def);
    describe_box(scene, def);
    if (scene->has_dynamics)
        run_describe_bodies(scene, arrays->group_names, def);
    if (def->format == TUMBLE_FORMAT_CSV)
        return TUMBLE_OK;
    def->columns |= TUMBLE_COLUMN_TYPE | (scene->particle_group_count || scene->mutual ? TUMBLE_COLUMN_SOFTENING : 0);
    return add_source_id_column(world, arrays, &def->columns);
}

static tumble_status fetch_grains(const scene_output *output, tumble_world *world, tumble_selection bodies,
                                  staging *arrays) {
    TRY(tumble_get_radii(world, bodies, arrays->radii));
    TRY(tumble_get_spins(world, bodies, arrays->spins));
    TRY(tumble_get_orientations(world, bodies, arrays->orientations));
    if (output->coordination)
        TRY(tumble_get_coordination(world, bodies, arrays->coordination));
    if (output->stress)
        TRY(tumble_get_stresses(world, bodies, arrays->stresses));
    for (size_t i = 0; i < bodies.count; i++) {
        arrays->extras[1][i] = arrays->coordination[i];
        for (size_t part = 0; part < STRESSES && output->stress; part++)
            arrays->extras[2 + part][i] = arrays->stresses[STRESSES * i + part];
    }
    return TUMBLE_OK;
}

// A dump has no groups, so there a group that brought no types of its own takes its number as one.
static tumble_status fetch_labels(const tumble_scene *scene, tumble_world *world, tumble_selection bodies,
                                  staging *arrays) {
    TRY(tumble_get_ids(world, bodies, arrays->ids));
    TRY(tumble_get_groups(world, bodies, arrays->groups));
    TRY(tumble_get_types(world, bodies, arrays->types));
    TRY(tumble_get_world_indices(world, bodies, arrays->worlds));
    for (size_t i = 0; i < bodies.count; i++) {
        arrays->extras[0][i] = arrays->worlds[i];
        arrays->groups[i] = arrays->scene_groups[arrays->groups[i]];
        if (scene->output.format == TUMBLE_FORMAT_LAMMPS && scene->groups[arrays->groups[i]].source != SOURCE_FILE)
            arrays->types[i] = arrays->groups[i] + 1;
    }
    return TUMBLE_OK;
}

static tumble_status fetch(const tumble_scene *scene, tumble_world *world, tumble_selection bodies, uint64_t columns,
                           staging *arrays) {
    TRY(fetch_labels(scene, world, bodies, arrays));
    if (columns & TUMBLE_COLUMN_RADIUS)
        TRY(fetch_grains(&scene->output, world, bodies, arrays));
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

static tumble_status fetch_chunk(void *context, size_t first, size_t count, tumble_chunk *chunk) {
    staging *arrays = context;
    *chunk = (tumble_chunk){.size = sizeof *chunk,
                            .count = count,
                            .ids = arrays->ids,
                            .groups = arrays->groups,
                            .types = arrays->types,
                            .source_ids = arrays->source_ids,
                            .positions = arrays->positions,
                            .velocities = arrays->velocities,
                            .masses = arrays->masses,
                            .softenings = arrays->softenings,
                            .accelerations = arrays->accelerations,
                            .potentials = arrays->potentials,
                            .radii = arrays->radii,
                            .spins = arrays->spins,
                            .orientations = arrays->orientations,
                            .extras = arrays->extras_in_use};
    return fetch(arrays->scene, arrays->world, tumble_range(first, count), arrays->columns, arrays);
}

static tumble_status add_bodies(void *context, tumble_writer *writer) {
    const staging *arrays = context;
    return arrays->scene->has_dynamics ? run_add_bodies(arrays->scene, arrays->world, writer) : TUMBLE_OK;
}

// Parts derive things together, so all of them first fetch no rows.
static tumble_status write_through(const tumble_scene *scene, tumble_world *world, shard_set *shards, staging *arrays) {
    tumble_snapshot_def def = tumble_default_snapshot();
    TRY(ALLOCATE(arrays->group_names, scene->group_count + scene->body_count, "a snapshot's groups"));
    TRY(describe(scene, world, arrays, &def));
    arrays->scene = scene, arrays->world = world, arrays->columns = def.columns;
    if (world_team(world)) {
        TRY(fetch(scene, world, tumble_range(0, 0), def.columns, arrays));
        TRY(world_refresh(world, DERIVED_IDS));
    }
    snapshot_source source = {world->ids, part_own_count(world), CHUNK, fetch_chunk, add_bodies, arrays};
    return snapshot_write_parts(shards, &def, &source);
}

tumble_status run_write_snapshot(const tumble_scene *scene, tumble_world *world, shard_set *shards) {
    staging *arrays;
    TRY(ALLOCATE(arrays, 1, "a chunk of a snapshot"));
    tumble_status status = write_through(scene, world, shards, arrays);
    free((void *)arrays->group_names);
    free(arrays);
    return status;
}

// The list follows from the scene alone, so a restart has nothing to remember.
tumble_status run_write_series(const tumble_scene *scene, const output_folder *folder, uint64_t step) {
    uint64_t every = scene->output.snapshots.every;
    if (!every || scene->output.format != TUMBLE_FORMAT_VTKHDF)
        return TUMBLE_OK;
    size_t count = step / every + 1 + (step == scene->steps && step % every);
    step_name *names = NULL;
    const char **name_list = NULL;
    double *times = NULL;
    tumble_status status = TUMBLE_NO_MEMORY;
    const char *what = "the list of snapshots";
    if (!ALLOCATE(names, count, what) && !ALLOCATE(name_list, count, what) && !ALLOCATE(times, count, what)) {
        for (size_t i = 0; i < count; i++) {
            uint64_t its_step = MIN(i * every, step);
            names[i] = name_for_step(SNAPSHOT_FOLDER, its_step, tumble_format_extension(scene->output.format));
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
