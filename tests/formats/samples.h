// Seeded snapshots in memory, and moving them through the public API.
#pragma once

#include "core/error.h"
#include "core/random.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_BODIES = 40000, LAST_FORMAT = TUMBLE_FORMAT_LAMMPS };

#define ALL_COLUMN_BITS (2 * TUMBLE_COLUMN_POTENTIAL - 1)

typedef struct sample {
    tumble_snapshot_def def;
    uint64_t ids[MOST_BODIES], source_ids[MOST_BODIES];
    uint32_t groups[MOST_BODIES], types[MOST_BODIES];
    double positions[MOST_BODIES][3], velocities[MOST_BODIES][3], spins[MOST_BODIES][3];
    double orientations[MOST_BODIES][4], accelerations[MOST_BODIES][3];
    double masses[MOST_BODIES], softenings[MOST_BODIES], radii[MOST_BODIES], potentials[MOST_BODIES];
    double densities[MOST_BODIES];
    char group_names[8][40];
} sample;

static const char *const sample_groups[] = {"disc", "=1+1", "a, \"b\"\nc", " étoiles ", "'quoted", "#1"};
static const char *const sample_extras[] = {"density"};

// Source ids fall as ids rise, so that a body can be told from its source id wherever a format puts it.
static inline uint64_t sample_source_id(const sample *made, size_t body) {
    return 3 * (made->def.count - body) + 5;
}

static inline void make_body(sample *made, size_t i, random_stream random) {
    made->ids[i] = i;
    made->source_ids[i] = sample_source_id(made, i);
    made->groups[i] = (uint32_t)(random_bits(&random) % made->def.group_count);
    made->types[i] = (uint32_t)(random_bits(&random) % 6);
    for (int axis = 0; axis < 3; axis++) {
        made->positions[i][axis] = 100 * random_normal(&random);
        made->velocities[i][axis] = random_normal(&random);
        made->spins[i][axis] = random_normal(&random);
        made->accelerations[i][axis] = random_normal(&random);
    }
    for (int part = 0; part < 4; part++)
        made->orientations[i][part] = random_normal(&random);
    made->masses[i] = made->types[i] == TUMBLE_TYPE_DISC ? 0.25 : random_uniform(&random);
    made->softenings[i] = random_uniform(&random);
    made->radii[i] = random_uniform(&random);
    made->potentials[i] = -random_uniform(&random);
    made->densities[i] = made->types[i] == TUMBLE_TYPE_GAS ? random_uniform(&random) : 0;
}

static inline void make_sample(sample *made, uint64_t seed, size_t count) {
    made->def = tumble_default_snapshot();
    made->def.count = count;
    made->def.time = 0.1 * (double)seed;
    made->def.columns = ALL_COLUMN_BITS;
    made->def.group_count = sizeof sample_groups / sizeof *sample_groups;
    made->def.group_names = sample_groups;
    made->def.extra_count = 1;
    made->def.extra_names = sample_extras;
    for (size_t i = 0; i < count; i++)
        make_body(made, i, random_start(seed, i));
}

static inline tumble_status add_bodies(tumble_writer *writer, const sample *from, size_t first, size_t count) {
    const double *extras[] = {from->densities + first};
    tumble_chunk chunk = {
        sizeof chunk,
        count,
        .ids = from->ids + first,
        .groups = from->groups + first,
        .types = from->types + first,
        .source_ids = from->source_ids + first,
        .positions = (const double *)(from->positions + first),
        .velocities = (const double *)(from->velocities + first),
        .masses = from->masses + first,
        .softenings = from->softenings + first,
        .radii = from->radii + first,
        .spins = (const double *)(from->spins + first),
        .orientations = (const double *)(from->orientations + first),
        .accelerations = (const double *)(from->accelerations + first),
        .potentials = from->potentials + first,
        .extras = extras,
    };
    return tumble_writer_add(writer, &chunk);
}

static inline tumble_status write_in_chunks(const char *path, tumble_format format, const sample *from, size_t chunk) {
    tumble_snapshot_def def = from->def;
    def.format = format;
    tumble_writer *writer;
    TRY(tumble_writer_begin(path, &def, &writer));
    for (size_t first = 0; first < def.count; first += chunk) {
        tumble_status status = add_bodies(writer, from, first, MIN(chunk, def.count - first));
        if (status) {
            tumble_writer_abandon(writer);
            return status;
        }
    }
    return tumble_writer_finish(writer);
}

static inline tumble_status write_sample(const char *path, tumble_format format, const sample *from) {
    return write_in_chunks(path, format, from, MOST_BODIES);
}

static inline void keep_chunk(sample *into, size_t first, const tumble_chunk *chunk, const double *densities) {
#define KEEP(field, values) \
    ((values) ? (void)memcpy(into->field + first, (values), chunk->count * sizeof *into->field) : (void)0)
    KEEP(ids, chunk->ids);
    KEEP(groups, chunk->groups);
    KEEP(types, chunk->types);
    KEEP(source_ids, chunk->source_ids);
    KEEP(positions, chunk->positions);
    KEEP(velocities, chunk->velocities);
    KEEP(masses, chunk->masses);
    KEEP(softenings, chunk->softenings);
    KEEP(radii, chunk->radii);
    KEEP(spins, chunk->spins);
    KEEP(orientations, chunk->orientations);
    KEEP(accelerations, chunk->accelerations);
    KEEP(potentials, chunk->potentials);
    KEEP(densities, densities);
#undef KEEP
}

// Keeps the first MOST_BODIES or so.
static inline tumble_status read_chunks(tumble_reader *reader, sample *into) {
    into->def = tumble_default_snapshot();
    TRY(tumble_reader_describe(reader, &into->def));
    for (uint32_t i = 0; i < into->def.group_count && i < 8; i++)
        (void)snprintf(into->group_names[i], sizeof into->group_names[i], "%s", into->def.group_names[i]);
    uint32_t density = 0;
    while (density < into->def.extra_count && strcmp(into->def.extra_names[density], "density") != 0)
        density++;
    tumble_chunk chunk = tumble_default_chunk();
    size_t first = 0;
    do {
        TRY(tumble_reader_next(reader, &chunk));
        if (first + chunk.count <= MOST_BODIES)
            keep_chunk(into, first, &chunk, density < into->def.extra_count ? chunk.extras[density] : NULL);
        first += chunk.count;
    } while (chunk.count > 0);
    assert_int_equal(first, into->def.count);
    return TUMBLE_OK;
}

static inline tumble_status read_sample(const char *path, sample *into) {
    tumble_reader *reader;
    TRY(tumble_reader_open(path, TUMBLE_FORMAT_AUTO, &reader));
    tumble_status status = read_chunks(reader, into);
    tumble_reader_close(reader);
    return status;
}

static inline const char *scratch_bytes(const char *name, const void *bytes, size_t count) {
    const char *path = scratch_file(name);
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, count, stream), count);
    assert_int_equal(fclose(stream), 0);
    return path;
}

// Of a file that fits in `room`.
static inline size_t file_bytes(const char *path, void *bytes, size_t room) {
    FILE *stream = fopen(path, "r");
    assert_non_null(stream);
    size_t count = fread(bytes, 1, room, stream);
    assert_true(count < room);
    assert_int_equal(fclose(stream), 0);
    return count;
}
