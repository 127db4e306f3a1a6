// Bodies parked on the disk, a shelf for each type, for formats that list them type by type. On the way it learns
// what a header must say before the first body: counts, equal masses, whether floats will do, which ids to use.
#pragma once

#include "formats/columns.h"
#include "formats/float_fit.h"

#include <stdio.h>

enum { ALL_COLUMNS = MAX_COLUMNS };

// Gives the shelf, under MAX_TYPES, for a type, or refuses it.
typedef tumble_status (*spool_shelving)(uint32_t type, uint32_t *shelf);

typedef struct spool_shelf {
    FILE *stream;
    uint64_t count;
    bool holds[MAX_COLUMNS]; // whether a column of doubles, or of groups, has other than its default
    bool masses_differ;
    double mass; // the first body's
} spool_shelf;

typedef struct id_survey {
    uint64_t count, largest; // of those that are not TUMBLE_NO_SOURCE_ID
    bool unordered;
} id_survey;

typedef struct body_spool {
    const snapshot_header *header;
    spool_shelving shelve;
    spool_shelf shelves[MAX_TYPES];
    body_rows rows;
    float_fit fit;
    id_survey ids, source_ids;
    // Set by spool_choose_ids().
    int id_column; // COLUMN_SOURCE_ID, COLUMN_ID, or NO_COLUMN for the place in the file
    uint64_t largest_id;
} body_spool;

// `spool` starts as {0}, and is freed whatever happens.
tumble_status spool_begin(body_spool *spool, const snapshot_header *header, spool_shelving shelve);
tumble_status spool_add(body_spool *spool, const body_rows *rows);
void spool_free(body_spool *spool);

// Source ids are kept unless two clash; bodies without one get fresh ones above them. Failing that, the ids serve.
tumble_status spool_choose_ids(body_spool *spool);

// Whether any body has other than the column's default. False for NO_COLUMN.
bool spool_holds(const body_spool *spool, int column);

// Passes a shelf's bodies to `visit` in order, with `column`, or ALL_COLUMNS, filled in. COLUMN_ID holds the chosen
// ids, and `first` counts from the start of the shelf.
typedef tumble_status (*spool_visitor)(void *context, const body_rows *rows);
tumble_status spool_visit(body_spool *spool, uint32_t shelf, int column, spool_visitor visit, void *context);

// The same for every shelf in turn, with the id columns as they were added.
tumble_status spool_visit_raw(body_spool *spool, int column, spool_visitor visit, void *context);
