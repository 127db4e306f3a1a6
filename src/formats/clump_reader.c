// Clump templates, which are CSV snapshots of a few spheres.
#include "core/error.h"
#include "tumble/fill.h"
#include "tumble/snapshot.h"

#include <inttypes.h>

static tumble_status read_spheres(tumble_reader *reader, const char *path, double *spheres, size_t *count) {
    tumble_snapshot_def def = tumble_default_snapshot();
    TRY(tumble_reader_describe(reader, &def));
    REQUIRE(def.columns & TUMBLE_COLUMN_RADIUS, "%s: a clump needs a column of radii, named r or radius", path);
    REQUIRE(def.count >= 1 && def.count <= TUMBLE_MAX_CLUMP_SPHERES,
            "%s: a clump needs from 1 to %d spheres, not %" PRIu64, path, TUMBLE_MAX_CLUMP_SPHERES, def.count);
    tumble_chunk chunk = tumble_default_chunk();
    do {
        TRY(tumble_reader_next(reader, &chunk));
        for (size_t i = 0; i < chunk.count && *count < def.count; i++) {
            double *sphere = spheres + 4 * (*count)++;
            memcpy(sphere, chunk.positions + 3 * i, 3 * sizeof *sphere);
            sphere[3] = chunk.radii[i];
            REQUIRE(sphere[3] > 0, "%s: the sphere in row %zu has a radius of zero", path, *count);
        }
    } while (chunk.count > 0);
    return TUMBLE_OK;
}

tumble_status tumble_read_clump(const char *path, double *spheres, size_t *sphere_count) {
    REQUIRE(spheres && sphere_count, "the place for the clump's spheres, or for their count, is NULL");
    *sphere_count = 0;
    tumble_reader *reader;
    TRY(tumble_reader_open(path, TUMBLE_FORMAT_CSV, &reader));
    tumble_status status = read_spheres(reader, path, spheres, sphere_count);
    tumble_reader_close(reader);
    return status;
}
