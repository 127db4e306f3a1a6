// A snapshot's columns as the datasets of one HDF5 group, as both VTKHDF and Gadget HDF5 keep them.
// An unknown dataset that is k values wide becomes the extras NAME[0] to NAME[k-1], and is put together again.
#pragma once

#include "formats/columns.h"
#include "formats/hdf5_file.h"

// A format's own name for a column; the first of several is the one written. A row of NULLs ends a table.
typedef struct dataset_name {
    const char *dataset, *column;
} dataset_name;

typedef struct column_dataset {
    char *path; // NULL where the column has none
    size_t width, component;
} column_dataset;

// Start from {0}.
typedef struct hdf5_columns {
    column_dataset datasets[MAX_COLUMNS];
    double *scratch; // for datasets that hold several extras
    size_t scratch_capacity;
} hdf5_columns;

// Takes one dataset, or all in a group, as columns of `rows` rows, and adds them to `header`.
tumble_status hdf5_columns_take(hdf5_columns *columns, hdf5_file *file, const char *path, const char *name,
                                uint64_t rows, snapshot_header *header);
tumble_status hdf5_columns_take_group(hdf5_columns *columns, hdf5_file *file, const char *group,
                                      const dataset_name *names, uint64_t rows, snapshot_header *header);
tumble_status hdf5_columns_read(hdf5_columns *columns, hdf5_file *file, uint64_t first, body_rows *rows);

// Makes a dataset of `rows` rows for each column that is `wanted`. A column of doubles that is absent gets defaults.
tumble_status hdf5_columns_make(hdf5_columns *columns, hdf5_file *file, const char *group, const dataset_name *names,
                                uint64_t rows, const snapshot_header *header, const bool wanted[MAX_COLUMNS]);
tumble_status hdf5_columns_write(hdf5_columns *columns, hdf5_file *file, const body_rows *rows);

void hdf5_columns_free(hdf5_columns *columns); // and zeroes it
