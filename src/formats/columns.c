#include "formats/columns.h"

#include "core/memory.h"
#include "core/portable.h"

#include <inttypes.h>
#include <strings.h>

static const struct {
    const char *name;
    size_t width, value_bytes, chunk_offset;
} standard_columns[FIRST_EXTRA] = {
    [COLUMN_ID] = {"id", 1, 8, offsetof(tumble_chunk, ids)},
    [COLUMN_GROUP] = {"group", 1, 4, offsetof(tumble_chunk, groups)},
    [COLUMN_TYPE] = {"type", 1, 4, offsetof(tumble_chunk, types)},
    [COLUMN_SOURCE_ID] = {"source_id", 1, 8, offsetof(tumble_chunk, source_ids)},
    [COLUMN_POSITION] = {"position", 3, 8, offsetof(tumble_chunk, positions)},
    [COLUMN_VELOCITY] = {"velocity", 3, 8, offsetof(tumble_chunk, velocities)},
    [COLUMN_MASS] = {"mass", 1, 8, offsetof(tumble_chunk, masses)},
    [COLUMN_SOFTENING] = {"softening", 1, 8, offsetof(tumble_chunk, softenings)},
    [COLUMN_RADIUS] = {"radius", 1, 8, offsetof(tumble_chunk, radii)},
    [COLUMN_SPIN] = {"spin", 3, 8, offsetof(tumble_chunk, spins)},
    [COLUMN_ORIENTATION] = {"orientation", 4, 8, offsetof(tumble_chunk, orientations)},
    [COLUMN_ACCELERATION] = {"acceleration", 3, 8, offsetof(tumble_chunk, accelerations)},
    [COLUMN_POTENTIAL] = {"potential", 1, 8, offsetof(tumble_chunk, potentials)},
};
_Static_assert(TUMBLE_COLUMN_POTENTIAL == 1 << COLUMN_POTENTIAL, "columns follow the public bits");

size_t column_width(int column) {
    return column < FIRST_EXTRA ? standard_columns[column].width : 1;
}

size_t column_bytes(int column) {
    return column < FIRST_EXTRA ? standard_columns[column].width * standard_columns[column].value_bytes
                                : sizeof(double);
}

const char *column_name(const snapshot_header *header, int column) {
    return column < FIRST_EXTRA ? standard_columns[column].name : header->extras.names[column - FIRST_EXTRA];
}

int standard_column_named(const char *name) {
    for (int column = 0; column < FIRST_EXTRA; column++)
        if (strcasecmp(name, standard_columns[column].name) == 0)
            return column;
    return NO_COLUMN;
}

int column_named(const snapshot_header *header, const char *name) {
    uint32_t extra;
    if (name_list_find(&header->extras, name, &extra))
        return FIRST_EXTRA + (int)extra;
    for (int column = 0; column < header_column_count(header); column++)
        if (header_has(header, column) && strcasecmp(name, column_name(header, column)) == 0)
            return column;
    return NO_COLUMN;
}

double column_default(int column, size_t component) {
    return column == COLUMN_ORIENTATION && component == 0;
}

const char *column_fault(int column, double value) {
    if (column >= FIRST_EXTRA)
        return NULL;
    if (!isfinite(value))
        return isnan(value) ? "NaN, not a finite number" : "infinite, not a finite number";
    bool is_size = column == COLUMN_MASS || column == COLUMN_SOFTENING || column == COLUMN_RADIUS;
    return is_size && value < 0 ? "negative" : NULL;
}

int header_column_count(const snapshot_header *header) {
    return FIRST_EXTRA + (int)header->extras.count;
}

bool header_has(const snapshot_header *header, int column) {
    if (column >= FIRST_EXTRA)
        return column < header_column_count(header);
    return column >= 0 && (header->def.columns >> column & 1);
}

void header_add(snapshot_header *header, int column) {
    header->def.columns |= UINT64_C(1) << column;
}

tumble_status header_add_named(snapshot_header *header, const char *name, int *column) {
    int standard = standard_column_named(name);
    if (standard != NO_COLUMN) {
        header_add(header, standard);
    } else if (!name_list_find(&header->extras, name, NULL)) {
        REQUIRE(header->extras.count < TUMBLE_MAX_EXTRAS, "it has more than %u extra columns", TUMBLE_MAX_EXTRAS);
        TRY(name_list_add(&header->extras, name));
    }
    if (column)
        *column = column_named(header, name);
    return TUMBLE_OK;
}

void header_free(snapshot_header *header) {
    free(header->path);
    name_list_free(&header->groups);
    name_list_free(&header->extras);
}

tumble_status header_blame(const snapshot_header *header, tumble_status status) {
    if (!status || !header->path)
        return status;
    const char *named = strstr(tumble_last_error(), header->path);
    if (!named || named[strlen(header->path)] != ':')
        error_prefix("%s", header->path);
    return status;
}

tumble_status rows_allocate(body_rows *rows, const snapshot_header *header) {
    for (int column = 0; column < header_column_count(header); column++) {
        if (!header_has(header, column))
            continue;
        rows->columns[column] = memory_allocate(MIN(header->def.count, CHUNK_ROWS), column_bytes(column), "a chunk");
        if (!rows->columns[column])
            return TUMBLE_NO_MEMORY;
    }
    return TUMBLE_OK;
}

void rows_free(body_rows *rows) {
    for (int column = 0; column < MAX_COLUMNS; column++)
        free(rows->columns[column]);
}

void rows_set_defaults(body_rows *rows, size_t count) {
    for (int column = 0; column < MAX_COLUMNS; column++)
        if (rows->columns[column])
            memset(rows->columns[column], column == COLUMN_SOURCE_ID ? 0xff : 0, count * column_bytes(column));
    double *orientations = rows->columns[COLUMN_ORIENTATION];
    for (size_t row = 0; orientations && row < count; row++)
        orientations[4 * row] = 1;
}

void rows_set_type(body_rows *rows, uint32_t type) {
    uint32_t *types = rows->columns[COLUMN_TYPE];
    for (size_t row = 0; row < rows->count; row++)
        types[row] = type;
}

double rows_value(const body_rows *rows, int column, size_t row, size_t component) {
    const double *values = column == NO_COLUMN ? NULL : rows->columns[column];
    return values ? values[row * column_width(column) + component] : column_default(column, component);
}

tumble_status rows_check(const body_rows *rows, const snapshot_header *header) {
    const uint32_t *groups = rows->columns[COLUMN_GROUP];
    for (size_t row = 0; groups && row < rows->count; row++)
        REQUIRE(groups[row] < header->groups.count, "particle %" PRIu64 " (counting from 0): group %u has no name",
                rows->first + row, groups[row]);
    for (int column = COLUMN_POSITION; column < FIRST_EXTRA; column++) {
        const double *values = rows->columns[column];
        size_t width = column_width(column);
        for (size_t i = 0; values && i < rows->count * width; i++)
            REQUIRE(!column_fault(column, values[i]), "particle %" PRIu64 " (counting from 0): the %s is %s",
                    rows->first + i / width, column_name(header, column), column_fault(column, values[i]));
    }
    return TUMBLE_OK;
}

void rows_to_chunk(const body_rows *rows, tumble_chunk *chunk) {
    chunk->count = rows->count;
    for (int column = 0; column < FIRST_EXTRA; column++)
        memcpy((char *)chunk + standard_columns[column].chunk_offset, &rows->columns[column], sizeof(void *));
    chunk->extras = rows->columns[FIRST_EXTRA] ? (const double *const *)&rows->columns[FIRST_EXTRA] : NULL;
}

const void *chunk_column(const tumble_chunk *chunk, int column) {
    if (column >= FIRST_EXTRA)
        return chunk->extras ? chunk->extras[column - FIRST_EXTRA] : NULL;
    const void *values;
    memcpy(&values, (const char *)chunk + standard_columns[column].chunk_offset, sizeof values);
    return values;
}
