#include "formats/checkpoint_table.h"

#include "core/digest.h"

enum { CHUNK_VALUES = 1 << 18 };

static size_t width_of(const table_layout *layout) {
    size_t width = 0;
    for (const table_field *field = layout->fields; field->count; field++)
        width += field->count;
    return width;
}

static void flatten(const table_layout *layout, const char *from, double *row) {
    for (const table_field *field = layout->fields; field->count; field++) {
        const void *values = from + field->offset;
        for (size_t i = 0; i < field->count; i++)
            *row++ = field->kind == FIELD_DOUBLES ? ((const double *)values)[i]
                     : field->kind == FIELD_WORDS ? ((const u32 *)values)[i]
                                                  : ((const bool *)values)[i];
    }
}

static bool unflatten(const table_layout *layout, const double *row, char *to) {
    for (const table_field *field = layout->fields; field->count; field++) {
        void *values = to + field->offset;
        for (size_t i = 0; i < field->count; i++, row++) {
            if (field->kind == FIELD_DOUBLES)
                ((double *)values)[i] = *row;
            else if (!(*row >= 0 && *row <= UINT32_MAX))
                return false;
            else if (field->kind == FIELD_WORDS)
                ((u32 *)values)[i] = (u32)*row;
            else
                ((bool *)values)[i] = *row != 0;
        }
    }
    return true;
}

// The fields that the file has room for.
static tumble_status find_stored_layout(checkpoint_file *file, const table_layout *layout, table_layout *stored,
                                        u64 *rows) {
    size_t width, taken = 0;
    TRY(hdf5_shape(file->file, layout->dataset, rows, &width));
    *stored = *layout;
    for (table_field *field = stored->fields; field->count && file->is_older; field++) {
        taken += field->count;
        field->count = taken <= width || field == stored->fields ? field->count : 0;
    }
    return TUMBLE_OK;
}

// Writes `from`, or reads into `to`.
static tumble_status pass_rows(checkpoint_file *file, const table_layout *layout, const char *from, char *to,
                               size_t count) {
    size_t width = width_of(layout), chunk_rows = CHUNK_VALUES / MAX(width, 1);
    double *chunk;
    TRY(ALLOCATE(chunk, MIN(count, chunk_rows) * width, "a checkpoint"));
    tumble_status status = TUMBLE_OK;
    for (size_t first = 0; first < count && !status; first += chunk_rows) {
        size_t rows = MIN(chunk_rows, count - first);
        for (size_t i = 0; i < rows && from; i++)
            flatten(layout, from + (first + i) * layout->struct_bytes, chunk + i * width);
        status = to ? hdf5_read_rows(file->file, layout->dataset, HDF5_F64, first, rows, width, chunk)
                    : hdf5_write_rows(file->file, layout->dataset, HDF5_F64, first, rows, width, chunk);
        file->digest += digest_of(chunk, rows * width * sizeof *chunk, first * width * sizeof *chunk);
        for (size_t i = 0; i < rows && to && !status; i++)
            if (!unflatten(layout, chunk + i * width, to + (first + i) * layout->struct_bytes))
                status = FAIL(TUMBLE_BAD_INPUT, "%s: %s has a value out of range", file->path, layout->dataset);
    }
    free(chunk);
    return status;
}

tumble_status checkpoint_write_table(checkpoint_file *file, const table_layout *layout, const void *structs,
                                     size_t count) {
    TRY(hdf5_make_dataset(file->file, layout->dataset, HDF5_F64, count, width_of(layout)));
    return pass_rows(file, layout, structs, NULL, count);
}

tumble_status checkpoint_read_table(checkpoint_file *file, const table_layout *layout, void *pointer_to_array,
                                    size_t *count) {
    u64 rows;
    table_layout stored;
    TRY(find_stored_layout(file, layout, &stored, &rows));
    char *array = memory_allocate(rows, layout->struct_bytes, "a checkpoint");
    memcpy(pointer_to_array, &array, sizeof array);
    *count = rows;
    return array ? pass_rows(file, &stored, NULL, array, rows) : TUMBLE_NO_MEMORY;
}

tumble_status checkpoint_read_row(checkpoint_file *file, const table_layout *layout, void *only) {
    u64 rows;
    table_layout stored;
    TRY(find_stored_layout(file, layout, &stored, &rows));
    return pass_rows(file, &stored, NULL, only, 1);
}

tumble_status checkpoint_blame(const checkpoint_file *file, tumble_status status) {
    if (status == TUMBLE_BAD_INPUT)
        error_prefix("%s", file->path);
    return status;
}
