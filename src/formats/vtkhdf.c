// VTKHDF. Files are written as version 1.0 unstructured grids of vertices, the kind that the most ParaViews open.
#include "core/memory.h"
#include "formats/format.h"
#include "formats/hdf5_columns.h"
#include "formats/hdf5_header.h"
#include "formats/snapshot_writer.h"

#include <inttypes.h>

#define ROOT "/VTKHDF"
static const char POINTS[] = ROOT "/Points", POINT_DATA[] = ROOT "/PointData", TIME[] = ROOT "/FieldData/TimeValue";
static const char POINT_COUNTS[] = ROOT "/NumberOfPoints", CONNECTIVITY[] = ROOT "/Connectivity";
static const char OFFSETS[] = ROOT "/Offsets", CELL_TYPES[] = ROOT "/Types";
static const dataset_name same_names[] = {{NULL, NULL}};

enum { VTK_VERTEX = 1, LATEST_MAJOR_VERSION = 2 };

typedef struct vtkhdf_state {
    hdf5_file *file;
    hdf5_columns columns;
    int64_t integers[CHUNK_ROWS];
} vtkhdf_state;

static void release(void *opaque) {
    vtkhdf_state *state = opaque;
    hdf5_close(state->file);
    hdf5_columns_free(&state->columns);
}

// Reading

static tumble_status check_kind(hdf5_file *file, snapshot_header *header) {
    REQUIRE(hdf5_has(file, ROOT), "it is not VTKHDF: it has no " ROOT " group");
    int64_t version[2] = {0};
    if (hdf5_attribute_count(file, ROOT, "Version") == COUNT_OF(version))
        TRY(hdf5_read_attribute(file, ROOT, "Version", HDF5_I64, COUNT_OF(version), version));
    REQUIRE(version[0] <= LATEST_MAJOR_VERSION,
            "it is VTKHDF %" PRId64 ".%" PRId64 ", and versions up to %d.x are read", version[0], version[1],
            LATEST_MAJOR_VERSION);
    char *kind = NULL;
    if (hdf5_attribute_count(file, ROOT, "Type") > 0)
        TRY(hdf5_read_text(file, ROOT, "Type", &kind));
    (void)snprintf(header->layout, sizeof header->layout, "%s", kind ? kind : "UnstructuredGrid");
    free(kind);
    REQUIRE(strcmp(header->layout, "UnstructuredGrid") == 0 || strcmp(header->layout, "PolyData") == 0,
            "it holds a VTK %s; a snapshot is an UnstructuredGrid or PolyData", header->layout);
    int64_t steps = 1;
    if (hdf5_attribute_count(file, ROOT "/Steps", "NSteps") > 0)
        TRY(hdf5_read_attribute(file, ROOT "/Steps", "NSteps", HDF5_I64, 1, &steps));
    REQUIRE(steps <= 1, "it holds %" PRId64 " time steps; save the one you want in a file of its own", steps);
    return TUMBLE_OK;
}

// The pieces' points follow one another in one dataset.
static tumble_status count_points(vtkhdf_state *state, uint64_t *count) {
    uint64_t pieces;
    size_t width;
    TRY(hdf5_shape(state->file, POINT_COUNTS, &pieces, &width));
    REQUIRE(pieces <= CHUNK_ROWS, "it has more than %d pieces", CHUNK_ROWS);
    TRY(hdf5_read_rows(state->file, POINT_COUNTS, HDF5_I64, 0, pieces, 1, state->integers));
    for (uint64_t piece = 0; piece < pieces; piece++)
        REQUIRE(state->integers[piece] >= 0 && !__builtin_add_overflow(*count, state->integers[piece], count),
                "%s holds %" PRId64 ", which is not a count", POINT_COUNTS, state->integers[piece]);
    return TUMBLE_OK;
}

static tumble_status read_time(hdf5_file *file, snapshot_header *header) {
    const char *const places[] = {TIME, ROOT "/Steps/Values"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (hdf5_has(file, places[i])) {
            header->has_time = true;
            return hdf5_read_rows(file, places[i], HDF5_F64, 0, 1, 1, &header->def.time);
        }
    return TUMBLE_OK;
}

static tumble_status open_vtkhdf(void *opaque, snapshot_header *header) {
    vtkhdf_state *state = opaque;
    uint64_t *count = &header->def.count;
    TRY(hdf5_open(header->path, &state->file));
    TRY(shards_check(state->file));
    TRY(check_kind(state->file, header));
    TRY(count_points(state, count));
    TRY(read_time(state->file, header));
    TRY(hdf5_read_cosmology(state->file, "/Tumble", &header->def));
    TRY(hdf5_read_group_names(state->file, header));
    TRY(hdf5_columns_take(&state->columns, state->file, POINTS, "position", *count, header));
    if (!hdf5_has(state->file, POINT_DATA))
        return TUMBLE_OK;
    return hdf5_columns_take_group(&state->columns, state->file, POINT_DATA, same_names, *count, header);
}

static tumble_status read_vtkhdf(void *opaque, const snapshot_header *header, body_rows *rows) {
    (void)header;
    vtkhdf_state *state = opaque;
    return hdf5_columns_read(&state->columns, state->file, rows->first, rows);
}

const format_reader vtkhdf_reader = {sizeof(vtkhdf_state), open_vtkhdf, read_vtkhdf, release};

// Writing

static tumble_status begin_grid(hdf5_file *file, uint64_t count) {
    TRY(hdf5_make_group(file, ROOT));
    TRY(hdf5_write_attribute(file, ROOT, "Version", HDF5_I64, 2, (int64_t[]){1, 0}));
    TRY(hdf5_write_text(file, ROOT, "Type", "UnstructuredGrid"));
    const char *const counts[] = {POINT_COUNTS, ROOT "/NumberOfCells", ROOT "/NumberOfConnectivityIds"};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        TRY(hdf5_write_dataset(file, counts[i], HDF5_I64, 1, 1, &count));
    return TUMBLE_OK;
}

static tumble_status write_facts(hdf5_file *file, const snapshot_header *header) {
    TRY(hdf5_make_group(file, ROOT "/FieldData"));
    TRY(hdf5_write_dataset(file, TIME, HDF5_F64, 1, 1, &header->def.time));
    TRY(hdf5_write_group_names(file, header));
    return hdf5_write_cosmology(file, "/Tumble", &header->def);
}

// A shard has only its stretch of each long dataset, so that they join into those of one piece.
static snapshot_shard stretch_of(const vtkhdf_state *state, const snapshot_header *header) {
    return header->shard ? *header->shard : (snapshot_shard){state->file, 0, true};
}

static tumble_status begin_vtkhdf(void *opaque, const snapshot_header *header) {
    vtkhdf_state *state = opaque;
    uint64_t count = header->def.count;
    TRY(header->shard ? TUMBLE_OK : hdf5_create(header->path, HDF5_COMPATIBLE, &state->file));
    snapshot_shard own = stretch_of(state, header);
    TRY(header->shard ? hdf5_make_group(own.file, ROOT) : begin_grid(own.file, count));
    TRY(hdf5_make_dataset(own.file, POINTS, HDF5_F64, count, 3));
    TRY(hdf5_make_dataset(own.file, CONNECTIVITY, HDF5_I64, count, 1));
    TRY(hdf5_make_dataset(own.file, CELL_TYPES, HDF5_U8, count, 1));
    TRY(hdf5_make_dataset(own.file, OFFSETS, HDF5_I64, count + own.is_last, 1));
    TRY(header->shard ? TUMBLE_OK : write_facts(own.file, header));
    bool wanted[MAX_COLUMNS];
    for (int column = 0; column < MAX_COLUMNS; column++)
        wanted[column] = header_has(header, column) && column != COLUMN_POSITION;
    TRY(hdf5_make_group(own.file, POINT_DATA));
    return hdf5_columns_make(&state->columns, own.file, POINT_DATA, same_names, count, header, wanted);
}

static tumble_status add_vtkhdf(void *opaque, const snapshot_header *header, const body_rows *given) {
    vtkhdf_state *state = opaque;
    snapshot_shard own = stretch_of(state, header);
    body_rows rows = *given;
    rows.first -= own.first;
    TRY(hdf5_write_rows(own.file, POINTS, HDF5_F64, rows.first, rows.count, 3, rows.columns[COLUMN_POSITION]));
    for (size_t row = 0; row < rows.count; row++)
        state->integers[row] = (int64_t)(given->first + row);
    TRY(hdf5_write_rows(own.file, CONNECTIVITY, HDF5_I64, rows.first, rows.count, 1, state->integers));
    TRY(hdf5_write_rows(own.file, OFFSETS, HDF5_I64, rows.first, rows.count, 1, state->integers));
    memset(state->integers, VTK_VERTEX, rows.count);
    TRY(hdf5_write_rows(own.file, CELL_TYPES, HDF5_U8, rows.first, rows.count, 1, state->integers));
    return hdf5_columns_write(&state->columns, own.file, &rows);
}

static tumble_status finish_vtkhdf(void *opaque, const snapshot_header *header) {
    vtkhdf_state *state = opaque;
    snapshot_shard own = stretch_of(state, header);
    uint64_t end = own.first + header->def.count;
    TRY(own.is_last ? hdf5_write_rows(own.file, OFFSETS, HDF5_I64, header->def.count, 1, 1, &end) : TUMBLE_OK);
    state->file = NULL;
    return header->shard ? TUMBLE_OK : hdf5_commit(own.file);
}

static tumble_status fill_index(hdf5_file *file, const snapshot_header *header, const shard_set *shards) {
    TRY(begin_grid(file, header->def.count));
    TRY(write_facts(file, header));
    TRY(hdf5_make_group(file, POINT_DATA));
    return shards_join(shards, (const char *[]){ROOT, POINT_DATA, NULL}, file);
}

tumble_status vtkhdf_write_index(const snapshot_header *header, const shard_set *shards) {
    hdf5_file *file;
    TRY(hdf5_create(header->path, HDF5_COMPATIBLE, &file));
    tumble_status status = fill_index(file, header, shards);
    if (!status)
        return hdf5_commit(file);
    hdf5_close(file);
    return status;
}

const format_writer vtkhdf_writer = {sizeof(vtkhdf_state), begin_vtkhdf, add_vtkhdf, finish_vtkhdf, release};
