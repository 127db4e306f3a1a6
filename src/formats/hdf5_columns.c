#include "formats/hdf5_columns.h"

#include "core/memory.h"

#include <inttypes.h>
#include <stdio.h>

enum { PATH_BYTES = 512 };

static hdf5_type type_of(int column) {
    if (column >= COLUMN_POSITION)
        return HDF5_F64;
    return column_bytes(column) == 8 ? HDF5_U64 : HDF5_U32;
}

static tumble_status set_dataset(column_dataset *dataset, const char *path, size_t width, size_t component) {
    free(dataset->path);
    *dataset = (column_dataset){NULL, width, component};
    return memory_copy_text(path, &dataset->path);
}

static tumble_status take_extras(hdf5_columns *columns, const char *path, const char *name, size_t width,
                                 snapshot_header *header) {
    for (size_t component = 0; component < width; component++) {
        char part[PATH_BYTES + 24];
        (void)snprintf(part, sizeof part, width == 1 ? "%s" : "%s[%zu]", name, component);
        int column;
        TRY(header_add_named(header, part, &column));
        TRY(set_dataset(&columns->datasets[column], path, width, component));
    }
    return TUMBLE_OK;
}

tumble_status hdf5_columns_take(hdf5_columns *columns, hdf5_file *file, const char *path, const char *name,
                                uint64_t rows, snapshot_header *header) {
    uint64_t held;
    size_t width;
    TRY(hdf5_shape(file, path, &held, &width));
    int column = standard_column_named(name);
    if (column == COLUMN_GROUP && header->groups.count == 0 && held == rows)
        return rows ? take_extras(columns, path, "group_number", width, header) : TUMBLE_OK;
    if (column == NO_COLUMN)
        return held == rows ? take_extras(columns, path, name, width, header) : TUMBLE_OK;
    REQUIRE(held == rows, "the file is inconsistent: it claims %" PRIu64 " particles, but %s has %" PRIu64, rows, path,
            held);
    REQUIRE(width == column_width(column), "%s has %zu values a particle, not %zu", path, width, column_width(column));
    header_add(header, column);
    return columns->datasets[column].path ? TUMBLE_OK : set_dataset(&columns->datasets[column], path, width, 0);
}

static const char *column_of(const dataset_name *names, const char *dataset) {
    for (; names->dataset; names++)
        if (strcmp(names->dataset, dataset) == 0)
            return names->column;
    return dataset;
}

static const char *dataset_of(const dataset_name *names, const char *column) {
    for (; names->dataset; names++)
        if (strcmp(names->column, column) == 0)
            return names->dataset;
    return column;
}

static tumble_status join(char path[PATH_BYTES], const char *group, const char *name) {
    REQUIRE(snprintf(path, PATH_BYTES, "%s/%s", group, name) < PATH_BYTES, "the name '%.40s...' is too long", name);
    for (char *slash = path + strlen(group) + 1; (slash = strchr(slash, '/'));)
        *slash = '_';
    return TUMBLE_OK;
}

tumble_status hdf5_columns_take_group(hdf5_columns *columns, hdf5_file *file, const char *group,
                                      const dataset_name *names, uint64_t rows, snapshot_header *header) {
    name_list found = {0};
    tumble_status status = hdf5_list_datasets(file, group, &found);
    for (uint32_t i = 0; i < found.count && !status; i++) {
        char path[PATH_BYTES];
        status = join(path, group, found.names[i]);
        if (!status)
            status = hdf5_columns_take(columns, file, path, column_of(names, found.names[i]), rows, header);
    }
    name_list_free(&found);
    return status;
}

tumble_status hdf5_columns_read(hdf5_columns *columns, hdf5_file *file, uint64_t first, body_rows *rows) {
    const char *in_scratch = "";
    for (int column = 0; column < MAX_COLUMNS; column++) {
        const column_dataset *dataset = &columns->datasets[column];
        if (!dataset->path || !rows->columns[column])
            continue;
        if (dataset->width == column_width(column)) {
            TRY(hdf5_read_rows(file, dataset->path, type_of(column), first, rows->count, dataset->width,
                               rows->columns[column]));
            continue;
        }
        if (strcmp(in_scratch, dataset->path) != 0) {
            TRY(GROW(columns->scratch, columns->scratch_capacity, rows->count * dataset->width, "a chunk"));
            TRY(hdf5_read_rows(file, dataset->path, HDF5_F64, first, rows->count, dataset->width, columns->scratch));
            in_scratch = dataset->path;
        }
        for (size_t row = 0; row < rows->count; row++)
            ((double *)rows->columns[column])[row] = columns->scratch[row * dataset->width + dataset->component];
    }
    return TUMBLE_OK;
}

// How many columns from this one are NAME[0], NAME[1]... 1 unless there are several; then `stem` gets NAME.
static size_t count_parts(const snapshot_header *header, int column, char stem[PATH_BYTES]) {
    const char *name = column_name(header, column), *bracket = strrchr(name, '[');
    int stem_length = bracket ? (int)(bracket - name) : 0;
    size_t parts = 0;
    for (; stem_length > 0 && header_has(header, column + (int)parts); parts++) {
        (void)snprintf(stem, PATH_BYTES, "%.*s[%zu]", stem_length, name, parts);
        if (strcmp(stem, column_name(header, column + (int)parts)) != 0)
            break;
    }
    (void)snprintf(stem, PATH_BYTES, "%.*s", parts > 1 ? stem_length : PATH_BYTES - 1, name);
    return parts > 1 ? parts : 1;
}

tumble_status hdf5_columns_make(hdf5_columns *columns, hdf5_file *file, const char *group, const dataset_name *names,
                                uint64_t rows, const snapshot_header *header, const bool wanted[MAX_COLUMNS]) {
    size_t parts;
    for (int column = 0; column < header_column_count(header); column += (int)parts) {
        char stem[PATH_BYTES], path[PATH_BYTES];
        parts = count_parts(header, column, stem);
        if (!memchr(wanted + column, true, parts))
            continue;
        size_t width = parts * column_width(column);
        TRY(join(path, group, dataset_of(names, stem)));
        REQUIRE(!hdf5_has(file, path), "two columns would both be written as %s", path);
        TRY(hdf5_make_dataset(file, path, type_of(column), rows, width));
        for (size_t part = 0; part < parts; part++)
            TRY(set_dataset(&columns->datasets[(size_t)column + part], path, width, part));
    }
    return TUMBLE_OK;
}

tumble_status hdf5_columns_write(hdf5_columns *columns, hdf5_file *file, const body_rows *rows) {
    for (int column = 0; column < MAX_COLUMNS; column++) {
        const column_dataset *dataset = &columns->datasets[column];
        const void *values = rows->columns[column];
        if (!dataset->path)
            continue;
        size_t own_width = column_width(column);
        if (!values || dataset->width != own_width) {
            TRY(GROW(columns->scratch, columns->scratch_capacity, rows->count * dataset->width, "a chunk"));
            for (size_t row = 0; row < rows->count; row++)
                for (size_t i = 0; i < own_width; i++)
                    columns->scratch[row * dataset->width + dataset->component + i] = rows_value(rows, column, row, i);
            values = columns->scratch;
        }
        if (dataset->component + own_width == dataset->width)
            TRY(hdf5_write_rows(file, dataset->path, type_of(column), rows->first, rows->count, dataset->width,
                                values));
    }
    return TUMBLE_OK;
}

void hdf5_columns_free(hdf5_columns *columns) {
    for (int column = 0; column < MAX_COLUMNS; column++)
        free(columns->datasets[column].path);
    free(columns->scratch);
    memset(columns, 0, sizeof *columns);
}
