// Dynamic bodies as rows of a snapshot: each is its centre of mass, with the radius of a sphere of its volume.
#include "core/memory.h"
#include "scene/build/grains.h"
#include "scene/run/snapshots.h"

enum { CHUNK = 16384 };

typedef struct body_staging {
    size_t count;
    tumble_id ids[CHUNK];
    uint64_t source_ids[CHUNK];
    uint32_t groups[CHUNK], types[CHUNK];
    double positions[CHUNK][3], velocities[CHUNK][3], spins[CHUNK][3], orientations[CHUNK][4];
    double masses[CHUNK], radii[CHUNK], softenings[CHUNK];
    double accelerations[CHUNK][3], potentials[CHUNK];
    double worlds[CHUNK], zeros[CHUNK]; // the second for the fields that only grains have
    tumble_body_state states[CHUNK];
    bool wants_gravity;
} body_staging;

void run_describe_bodies(const tumble_scene *scene, const char **group_names, tumble_snapshot_def *def) {
    def->count += scene->dynamic_copies * scene->worlds;
    def->columns |= TUMBLE_COLUMN_RADIUS | TUMBLE_COLUMN_SPIN | TUMBLE_COLUMN_ORIENTATION;
    EACH_BODY (body, scene)
        if (body->def.motion == TUMBLE_MOTION_DYNAMIC)
            group_names[def->group_count++] = body->def.name;
}

static tumble_status flush(body_staging *rows, tumble_world *world, tumble_writer *writer) {
    rows->states->size = sizeof *rows->states;
    TRY(tumble_get_bodies(world, rows->ids, rows->count, rows->states));
    for (size_t i = 0; i < rows->count; i++) {
        const tumble_body_state *state = &rows->states[i];
        memcpy(rows->positions[i], state->centre_of_mass, sizeof state->centre_of_mass);
        memcpy(rows->velocities[i], state->velocity, sizeof state->velocity);
        memcpy(rows->spins[i], state->spin, sizeof state->spin);
        memcpy(rows->orientations[i], state->orientation, sizeof state->orientation);
        rows->masses[i] = state->mass, rows->worlds[i] = state->world_index;
        rows->source_ids[i] = TUMBLE_NO_SOURCE_ID;
    }
    if (rows->wants_gravity)
        TRY(tumble_get_body_gravity(world, rows->ids, rows->count, rows->accelerations[0], NULL, rows->potentials));
    const double *extras[TUMBLE_MAX_EXTRAS];
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        extras[i] = i == 0 && tumble_world_count(world) > 1 ? rows->worlds : rows->zeros;
    tumble_chunk chunk = {sizeof chunk,
                          rows->count,
                          rows->ids,
                          rows->groups,
                          rows->types,
                          rows->source_ids,
                          rows->positions[0],
                          rows->velocities[0],
                          rows->masses,
                          rows->softenings,
                          rows->radii,
                          rows->spins[0],
                          .orientations = rows->orientations[0],
                          .accelerations = rows->accelerations[0],
                          .potentials = rows->potentials,
                          .extras = extras};
    rows->count = 0;
    return writer ? tumble_writer_add(writer, &chunk) : TUMBLE_OK;
}

static tumble_status add_rows(body_staging *rows, const tumble_scene *scene, tumble_world *world, tumble_id first_body,
                              tumble_writer *writer) {
    uint32_t group = (uint32_t)scene->group_count;
    EACH_BODY (body, scene) {
        if (body->def.motion != TUMBLE_MOTION_DYNAMIC)
            continue;
        for (size_t copy = 0; copy < body->copies.count; copy++) {
            size_t row = rows->count++;
            rows->ids[row] = first_body + body->copies.first + copy;
            rows->groups[row] = group;
            rows->types[row] = scene->output.format == TUMBLE_FORMAT_LAMMPS ? group + 1 : TUMBLE_TYPE_DARK;
            rows->radii[row] = cbrt(body->volumes[copy % body->variant_count] * 3 / (4 * PI));
            if (rows->count == CHUNK)
                TRY(flush(rows, world, writer));
        }
        group++;
    }
    return TUMBLE_OK;
}

tumble_status run_add_bodies(const tumble_scene *scene, tumble_world *world, tumble_writer *writer) {
    body_staging *rows;
    scene_ledger ledger;
    TRY(scene_read_ledger(scene, world, &ledger));
    TRY(ALLOCATE(rows, 1, "a chunk of a snapshot"));
    rows->wants_gravity = scene->output.fields & (TUMBLE_COLUMN_ACCELERATION | TUMBLE_COLUMN_POTENTIAL);
    tumble_status status = TUMBLE_OK;
    for (uint32_t index = 0; index < scene->worlds && !status; index++)
        status = add_rows(rows, scene, world, scene_first_body(scene, &ledger, index), writer);
    if (!status && rows->count)
        status = flush(rows, world, writer);
    free(rows);
    return status;
}
