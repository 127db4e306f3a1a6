#include "formats/checkpoint_table.h"

#include "core/digest.h"
#include "formats/checkpoint_slices.h"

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

// Rows of a table on their way to or from a file.
typedef struct passage {
    const char *path;
    hdf5_file *file;
    const table_layout *layout;
    u64 *digest;
    u64 rows_before; // in earlier shards
} passage;

static passage passage_of(checkpoint_file *file, const table_layout *layout) {
    return (passage){file->path, file->file, layout, &file->digest, 0};
}

static size_t chunk_rows_of(const table_layout *layout) {
    return CHUNK_VALUES / MAX(width_of(layout), 1);
}

// Writes `from`, or reads into `to`.
static tumble_status pass_rows(passage own, u64 first, size_t count, const char *from, char *to) {
    const table_layout *layout = own.layout;
    size_t width = width_of(layout), chunk_rows = chunk_rows_of(layout), row_bytes = width * sizeof(double);
    double *chunk;
    TRY(ALLOCATE(chunk, MIN(count, chunk_rows) * width, "a checkpoint"));
    tumble_status status = TUMBLE_OK;
    for (size_t done = 0; done < count && !status; done += chunk_rows) {
        size_t rows = MIN(chunk_rows, count - done);
        for (size_t i = 0; i < rows && from; i++)
            flatten(layout, from + (done + i) * layout->struct_bytes, chunk + i * width);
        status = to ? hdf5_read_rows(own.file, layout->dataset, HDF5_F64, first + done, rows, width, chunk)
                    : hdf5_write_rows(own.file, layout->dataset, HDF5_F64, first + done, rows, width, chunk);
        *own.digest += digest_of(chunk, rows * row_bytes, (own.rows_before + first + done) * row_bytes);
        for (size_t i = 0; i < rows && to && !status; i++)
            if (!unflatten(layout, chunk + i * width, to + (done + i) * layout->struct_bytes))
                status = FAIL(TUMBLE_BAD_INPUT, "%s: %s has a value out of range", own.path, layout->dataset);
    }
    free(chunk);
    return status;
}

static tumble_status write_whole_table(checkpoint_file *file, const table_layout *layout, const void *structs,
                                       size_t count) {
    if (!file->file)
        return TUMBLE_OK;
    TRY(hdf5_make_dataset(file->file, layout->dataset, HDF5_F64, count, width_of(layout)));
    return pass_rows(passage_of(file, layout), 0, count, structs, NULL);
}

tumble_status checkpoint_write_table(checkpoint_file *file, const table_layout *layout, const void *structs,
                                     size_t count) {
    if (!file->slice || layout->slicing == SLICES_SHARE)
        return write_whole_table(file, layout, structs, count);
    char *joined = NULL;
    tumble_status status = slices_join_table(file->slice, layout, structs, &joined, &count);
    if (!status)
        status = write_whole_table(file, layout, joined, count);
    free(joined);
    return status;
}

tumble_status checkpoint_make_index_group(checkpoint_file *file, const char *group) {
    return file->file ? hdf5_make_group(file->file, group) : TUMBLE_OK;
}

tumble_status checkpoint_write_names(checkpoint_file *file, const char *dataset, const name_list *names) {
    if (!file->file)
        return TUMBLE_OK;
    return file->slice ? slices_write_names(file, dataset, names)
                       : hdf5_write_names(file->file, dataset, (const char *const *)names->names, names->count);
}

tumble_status checkpoint_read_names(checkpoint_file *file, const char *dataset, name_list *names) {
    TRY(hdf5_read_names(file->file, dataset, names));
    return file->slice ? slices_cut_names(file, names) : TUMBLE_OK;
}

static tumble_status read_new_array(passage own, u64 first, size_t count, void *pointer_to_array) {
    char *array = memory_allocate(count, own.layout->struct_bytes, "a checkpoint");
    memcpy(pointer_to_array, &array, sizeof array);
    return array ? pass_rows(own, first, count, NULL, array) : TUMBLE_NO_MEMORY;
}

tumble_status checkpoint_read_table(checkpoint_file *file, const table_layout *layout, void *pointer_to_array,
                                    size_t *count) {
    u64 rows;
    table_layout stored;
    TRY(find_stored_layout(file, layout, &stored, &rows));
    *count = rows;
    TRY(read_new_array(passage_of(file, &stored), 0, rows, pointer_to_array));
    return file->slice ? slices_cut_table(file, layout, pointer_to_array, count) : TUMBLE_OK;
}

tumble_status checkpoint_read_row(checkpoint_file *file, const table_layout *layout, void *only) {
    u64 rows;
    table_layout stored;
    TRY(find_stored_layout(file, layout, &stored, &rows));
    return pass_rows(passage_of(file, &stored), 0, 1, NULL, only);
}

tumble_status checkpoint_read_plain(checkpoint_file *file, const char *dataset, hdf5_type type, size_t row_bytes,
                                    size_t width, void **rows, u64 *count) {
    size_t stored_width;
    TRY(hdf5_shape(file->file, dataset, count, &stored_width));
    free(*rows);
    if (!(*rows = memory_allocate(*count, row_bytes, "a checkpoint")))
        return TUMBLE_NO_MEMORY;
    TRY(hdf5_read_rows(file->file, dataset, type, 0, *count, width, *rows));
    file->digest += digest_of(*rows, *count * row_bytes, 0);
    return TUMBLE_OK;
}

tumble_status checkpoint_make_group(checkpoint_file *file, const char *group) {
    TRY(checkpoint_make_index_group(file, group));
    return file->members && file->members != file->file ? hdf5_make_group(file->members, group) : TUMBLE_OK;
}

static tumble_status take_structs(void *context, u64 first, size_t count, const void *structs) {
    return pass_rows(*(const passage *)context, first, count, structs, NULL);
}

tumble_status checkpoint_write_members(checkpoint_file *file, const table_layout *layout, const collation *plan,
                                       const void *structs) {
    passage own = {file->path, file->members, layout, &file->members_digest, plan->first};
    if (plan->takes)
        TRY(hdf5_make_dataset(own.file, layout->dataset, HDF5_F64, plan->taken, width_of(layout)));
    return collate(plan,
                   &(record_flow){layout->struct_bytes, chunk_rows_of(layout), structs, NULL, take_structs, &own});
}

tumble_status checkpoint_find_stretch(const checkpoint_file *file, u64 count, row_stretch *rows) {
    headcount all;
    TRY(team_count(file->team, count, &all));
    *rows = (row_stretch){all.before, count, all.total};
    return TUMBLE_OK;
}

tumble_status checkpoint_read_members(checkpoint_file *file, const table_layout *layout, row_stretch rows,
                                      void *pointer_to_array) {
    u64 held;
    table_layout stored;
    TRY(find_stored_layout(file, layout, &stored, &held));
    REQUIRE(held == rows.total, "%s: %s does not suit the world: it has %llu rows, not %llu", file->path,
            layout->dataset, (unsigned long long)held, (unsigned long long)rows.total);
    return read_new_array((passage){file->path, file->file, &stored, &file->members_digest, 0}, rows.first, rows.count,
                          pointer_to_array);
}

tumble_status checkpoint_blame(const checkpoint_file *file, tumble_status status) {
    if (status == TUMBLE_BAD_INPUT)
        error_prefix("%s", file->path);
    return status;
}

tumble_status checkpoint_count_below(const checkpoint_file *file, const char *dataset, u64 rows, size_t width, u64 key,
                                     u64 *count) {
    double row[2];
    REQUIRE(width <= COUNT_OF(row), "%s has rows too wide to search", dataset);
    for (*count = 0; *count < rows;) {
        u64 middle = *count + (rows - *count) / 2;
        TRY(hdf5_read_rows(file->file, dataset, HDF5_F64, middle, 1, width, row));
        if (row[0] < (double)key)
            *count = middle + 1;
        else
            rows = middle;
    }
    return TUMBLE_OK;
}
