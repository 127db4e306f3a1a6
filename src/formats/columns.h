// A snapshot as every format sees it: a header, and rows of bodies in numbered columns.
#pragma once

#include "core/name_list.h"
#include "tumble/snapshot.h"

// In the order of the TUMBLE_COLUMN_ bits. Extra k is column FIRST_EXTRA + k.
enum {
    NO_COLUMN = -1,
    COLUMN_ID,
    COLUMN_GROUP,
    COLUMN_TYPE,
    COLUMN_SOURCE_ID,
    COLUMN_POSITION, // this and all after it hold doubles
    COLUMN_VELOCITY,
    COLUMN_MASS,
    COLUMN_SOFTENING,
    COLUMN_RADIUS,
    COLUMN_SPIN,
    COLUMN_ORIENTATION,
    COLUMN_ACCELERATION,
    COLUMN_POTENTIAL,
    FIRST_EXTRA,
    MAX_COLUMNS = FIRST_EXTRA + TUMBLE_MAX_EXTRAS,
};

enum { CHUNK_ROWS = 16384, MAX_TYPES = TUMBLE_COUNTED_TYPES };

typedef struct snapshot_header {
    char *path;
    tumble_snapshot_def def; // its names are not used: they are in the two lists
    name_list groups, extras;
    bool has_time;
    const char *needed_extra;           // if not NULL, a CSV column of this name must hold finite numbers
    const struct snapshot_shard *shard; // if the rows that are being written are only a stretch of the snapshot's
    char layout[sizeof((tumble_snapshot_summary *)NULL)->layout];
} snapshot_header;

// Up to CHUNK_ROWS bodies. Absent columns are NULL.
typedef struct body_rows {
    uint64_t first; // how many came before
    size_t count;
    void *columns[MAX_COLUMNS];
} body_rows;

size_t column_width(int column); // values a body
size_t column_bytes(int column); // bytes a body
const char *column_name(const snapshot_header *header, int column);

// Both ignore letter case, and give NO_COLUMN for none.
int standard_column_named(const char *name);
int column_named(const snapshot_header *header, const char *name);

// What a body has when its file does not say.
double column_default(int column, size_t component);

// Why the column cannot hold `value` ("negative"), or NULL.
const char *column_fault(int column, double value);

int header_column_count(const snapshot_header *header); // one more than the highest
bool header_has(const snapshot_header *header, int column);
void header_add(snapshot_header *header, int column);

// Adds a standard column or an extra, unless it is there. `column` (may be NULL) gets its number.
tumble_status header_add_named(snapshot_header *header, const char *name, int *column);

void header_free(snapshot_header *header);

// Makes sure that a failure's message names the file.
tumble_status header_blame(const snapshot_header *header, tumble_status status);

tumble_status rows_allocate(body_rows *rows, const snapshot_header *header);
void rows_free(body_rows *rows);
void rows_set_defaults(body_rows *rows, size_t count);
void rows_set_type(body_rows *rows, uint32_t type);

// Of a column of doubles. An absent column, or NO_COLUMN, gives the default.
double rows_value(const body_rows *rows, int column, size_t row, size_t component);

// Refuses the first body with a fault, naming it.
tumble_status rows_check(const body_rows *rows, const snapshot_header *header);

// Both share the arrays.
void rows_to_chunk(const body_rows *rows, tumble_chunk *chunk);
const void *chunk_column(const tumble_chunk *chunk, int column);
