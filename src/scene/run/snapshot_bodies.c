// Dynamic bodies as rows of a snapshot: each is its centre of mass, with the radius of a sphere of its volume.
#include "core/memory.h"
#include "scene/build/grains.h"
#include "scene/run/snapshots.h"
#include "team/collation.h"
#include "world/world.h"

enum { CHUNK = 16384 };

static const char *const WHAT = "a chunk of a snapshot";

// As it passes from a slice to the writer.
typedef struct body_row {
    tumble_id id;
    uint32_t group;
    int32_t world;
    double mass, radius, potential;
    double position[3], velocity[3], spin[3], orientation[4], acceleration[3];
} body_row;

typedef struct body_staging {
    const tumble_scene *scene;
    tumble_world *world;
    tumble_writer *writer;
    scene_ledger ledger;
    uint32_t *groups_of_bodies;

    // Of the bodies that this rank has.
    tumble_id *own_ids;
    tumble_body_state states[CHUNK];
    double own_accelerations[CHUNK][3], own_potentials[CHUNK];

    // Waiting to be written.
    size_t count;
    tumble_id ids[CHUNK];
    uint64_t source_ids[CHUNK];
    uint32_t groups[CHUNK], types[CHUNK];
    double positions[CHUNK][3], velocities[CHUNK][3], spins[CHUNK][3], orientations[CHUNK][4];
    double masses[CHUNK], radii[CHUNK], softenings[CHUNK];
    double accelerations[CHUNK][3], potentials[CHUNK];
    double worlds[CHUNK], zeros[CHUNK]; // the second for the fields that only grains have
} body_staging;

void run_describe_bodies(const tumble_scene *scene, const char **group_names, tumble_snapshot_def *def) {
    def->count += scene->dynamic_copies * scene->worlds;
    def->columns |= TUMBLE_COLUMN_RADIUS | TUMBLE_COLUMN_SPIN | TUMBLE_COLUMN_ORIENTATION;
    EACH_BODY (body, scene)
        if (body->def.motion == TUMBLE_MOTION_DYNAMIC)
            group_names[def->group_count++] = body->def.name;
}

static void put_row(body_staging *rows, const body_row *own) {
    size_t i = rows->count++;
    rows->ids[i] = own->id, rows->groups[i] = own->group, rows->source_ids[i] = TUMBLE_NO_SOURCE_ID;
    rows->types[i] = rows->scene->output.format == TUMBLE_FORMAT_LAMMPS ? own->group + 1 : TUMBLE_TYPE_DARK;
    memcpy(rows->positions[i], own->position, sizeof own->position);
    memcpy(rows->velocities[i], own->velocity, sizeof own->velocity);
    memcpy(rows->spins[i], own->spin, sizeof own->spin);
    memcpy(rows->orientations[i], own->orientation, sizeof own->orientation);
    memcpy(rows->accelerations[i], own->acceleration, sizeof own->acceleration);
    rows->masses[i] = own->mass, rows->radii[i] = own->radius, rows->potentials[i] = own->potential;
    rows->worlds[i] = own->world;
}

static tumble_status flush(body_staging *rows) {
    const double *extras[TUMBLE_MAX_EXTRAS];
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        extras[i] = i == 0 && rows->scene->worlds > 1 ? rows->worlds : rows->zeros;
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
    return rows->writer ? tumble_writer_add(rows->writer, &chunk) : TUMBLE_OK;
}

static tumble_status take_rows(void *context, uint64_t first, size_t count, const void *records) {
    (void)first;
    body_staging *rows = context;
    for (size_t i = 0; i < count; i++) {
        put_row(rows, (const body_row *)records + i);
        TRY(rows->count == CHUNK ? flush(rows) : TUMBLE_OK);
    }
    return TUMBLE_OK;
}

static tumble_status give_rows(void *context, size_t first, size_t count, void *records) {
    body_staging *rows = context;
    const tumble_scene *scene = rows->scene;
    const tumble_id *ids = rows->own_ids + first;
    rows->states->size = sizeof *rows->states;
    TRY(tumble_get_bodies(rows->world, ids, count, rows->states));
    if (scene->output.fields & (TUMBLE_COLUMN_ACCELERATION | TUMBLE_COLUMN_POTENTIAL))
        TRY(tumble_get_body_gravity(rows->world, ids, count, rows->own_accelerations[0], NULL, rows->own_potentials));
    for (size_t i = 0, copy = 0; i < count; i++) {
        const tumble_body_state *state = &rows->states[i];
        (void)scene_find_copy(scene, &rows->ledger, ids[i], &copy);
        const scene_body *body = scene_body_of(scene, copy);
        double volume = body->volumes[(copy - body->copies.first) % body->variant_count];
        body_row *own = (body_row *)records + i;
        *own = (body_row){ids[i],
                          rows->groups_of_bodies[body - scene->bodies],
                          state->world_index,
                          state->mass,
                          cbrt(volume * 3 / (4 * PI)),
                          .potential = rows->own_potentials[i]};
        memcpy(own->position, state->centre_of_mass, sizeof own->position);
        memcpy(own->velocity, state->velocity, sizeof own->velocity);
        memcpy(own->spin, state->spin, sizeof own->spin);
        memcpy(own->orientation, state->orientation, sizeof own->orientation);
        memcpy(own->acceleration, rows->own_accelerations[i], sizeof own->acceleration);
    }
    return TUMBLE_OK;
}

static tumble_status add_rows(body_staging *rows) {
    const tumble_scene *scene = rows->scene;
    world_range held = slice_worlds(rows->world);
    size_t count = 0;
    uint32_t group = (uint32_t)scene->group_count;
    TRY(scene_read_ledger(scene, rows->world, &rows->ledger));
    TRY(ALLOCATE(rows->own_ids, scene->dynamic_copies * (held.end - held.first), WHAT));
    TRY(ALLOCATE(rows->groups_of_bodies, scene->body_count, WHAT));
    EACH_BODY (body, scene)
        rows->groups_of_bodies[body - scene->bodies] = group, group += body->def.motion == TUMBLE_MOTION_DYNAMIC;
    for (uint32_t index = held.first; index < held.end; index++)
        EACH_BODY (body, scene)
            for (size_t copy = 0; copy < body->copies.count && body->def.motion == TUMBLE_MOTION_DYNAMIC; copy++)
                rows->own_ids[count++] = scene_first_body(scene, &rows->ledger, index) + body->copies.first + copy;
    collation plan;
    TRY(collation_plan(rows->world->slicers, rows->own_ids, count, 1, &plan));
    TRY(collate(&plan, &(record_flow){sizeof(body_row), CHUNK, NULL, give_rows, take_rows, rows}));
    return rows->count ? flush(rows) : TUMBLE_OK;
}

tumble_status run_add_bodies(const tumble_scene *scene, tumble_world *world, tumble_writer *writer) {
    body_staging *rows;
    TRY(ALLOCATE(rows, 1, WHAT));
    rows->scene = scene, rows->world = world, rows->writer = writer;
    tumble_status status = add_rows(rows);
    free(rows->own_ids), free(rows->groups_of_bodies), free(rows);
    return status;
}
