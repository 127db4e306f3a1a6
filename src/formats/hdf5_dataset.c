// HDF5 datasets, read and written by ranges of rows.
#include "core/digest.h"
#include "core/memory.h"
#include "formats/hdf5_call.h"
#include "formats/hdf5_shards.h"

#include <inttypes.h>
#include <string.h>

enum { STORED_CHUNK_ROWS = 16384, LARGEST_COMPRESSION = 2000 };

tumble_status hdf5_make_dataset(hdf5_file *file, const char *dataset, hdf5_type type, uint64_t rows, size_t width) {
    hdf5_call call;
    hdf5_enter(&call, file);
    int rank = width == 1 ? 1 : 2;
    hid_t space = hdf5_hold(&call, H5Screate_simple(rank, (hsize_t[]){rows, width}, NULL));
    hid_t creation = hdf5_timeless_properties(&call, H5P_DATASET_CREATE);
    if (rows > 0) {
        // Chunks are stored whole, so even ones waste no room at the end.
        uint64_t chunks = DIVIDE_UP(rows, STORED_CHUNK_ROWS);
        (void)H5Pset_chunk(creation, rank, (hsize_t[]){DIVIDE_UP(rows, chunks), width});
        (void)H5Pset_fletcher32(creation);
    }
    (void)hdf5_hold(&call,
                    H5Dcreate2(file->id, dataset, hdf5_native_type(type), space, H5P_DEFAULT, creation, H5P_DEFAULT));
    return hdf5_leave(&call, dataset, TUMBLE_OK);
}

// Enough cache for the chunks that hold one row, and no more.
static hid_t access_with_cache(hdf5_call *call, const char *name) {
    hid_t dataset = H5Dopen2(call->file->id, name, H5P_DEFAULT);
    hid_t creation = H5Dget_create_plist(dataset), space = H5Dget_space(dataset);
    hid_t access = hdf5_hold(call, H5Pcreate(H5P_DATASET_ACCESS));
    hsize_t chunk[H5S_MAX_RANK] = {0}, extent[H5S_MAX_RANK] = {0, 1};
    if (H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, H5S_MAX_RANK, chunk) > 0 &&
        H5Sget_simple_extent_dims(space, extent, NULL) > 0)
        (void)H5Pset_chunk_cache(access, 521, 2 * chunk[0] * extent[1] * sizeof(double), 1);
    if (call->file->is_index) // or every shard would keep a cache
        (void)H5Pset_chunk_cache(access, 1, 0, 1);
    (void)H5Sclose(space);
    (void)H5Pclose(creation);
    (void)H5Dclose(dataset);
    return access;
}

static tumble_status open_dataset(hdf5_call *call, const char *name, hid_t *dataset) {
    hdf5_file *file = call->file;
    uint32_t index = file->open_names.count;
    if (file->writing) {
        *dataset = hdf5_hold(call, H5Dopen2(file->id, name, H5P_DEFAULT));
        return TUMBLE_OK;
    }
    if (!name_list_find(&file->open_names, name, &index)) {
        TRY(GROW(file->open_datasets, file->open_capacity, (size_t)index + 1, "datasets"));
        TRY(name_list_add(&file->open_names, name));
        file->open_datasets[index] = H5Dopen2(file->id, name, access_with_cache(call, name));
    }
    *dataset = file->open_datasets[index];
    return TUMBLE_OK;
}

static tumble_status get_extent(hid_t space, const char *name, hsize_t extent[2]) {
    int rank = H5Sget_simple_extent_ndims(space);
    REQUIRE(rank == 1 || rank == 2, "%s has %d dimensions, not 1 or 2", name, rank);
    extent[0] = 0, extent[1] = 1;
    (void)H5Sget_simple_extent_dims(space, extent, NULL);
    return TUMBLE_OK;
}

static bool is_compressed(hid_t creation) {
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        H5Z_filter_t filter = H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL, 0, NULL, NULL);
        if (filter != H5Z_FILTER_FLETCHER32 && filter != H5Z_FILTER_SHUFFLE)
            return true;
    }
    return false;
}

// HDF5 gives zeros for rows that were never written.
static tumble_status count_stored(hdf5_call *call, const char *name, hid_t dataset, double *values) {
    hid_t creation = hdf5_hold(call, H5Dget_create_plist(dataset));
    if (H5Pget_layout(creation) == H5D_VIRTUAL)
        return hdf5_count_mapped(call->file, name, creation, values);
    *values = (double)H5Dget_storage_size(dataset) * (is_compressed(creation) ? LARGEST_COMPRESSION : 1) /
              (double)H5Tget_size(hdf5_hold(call, H5Dget_type(dataset)));
    return TUMBLE_OK;
}

static tumble_status measure(hdf5_call *call, const char *name, hsize_t extent[2]) {
    hid_t dataset;
    TRY(open_dataset(call, name, &dataset));
    TRY(get_extent(hdf5_hold(call, H5Dget_space(dataset)), name, extent));
    double stored;
    TRY(count_stored(call, name, dataset, &stored));
    REQUIRE((double)extent[0] * (double)extent[1] <= stored, "%s claims %" PRIu64 " rows, more than the file holds",
            name, (uint64_t)extent[0]);
    return TUMBLE_OK;
}

tumble_status hdf5_shape(hdf5_file *file, const char *dataset, uint64_t *rows, size_t *width) {
    hdf5_call call;
    hdf5_enter(&call, file);
    hsize_t extent[2] = {0};
    tumble_status status = measure(&call, dataset, extent);
    *rows = extent[0];
    *width = extent[1];
    return hdf5_leave(&call, dataset, status);
}

typedef struct row_range {
    hid_t dataset, in_file, in_memory;
} row_range;

static tumble_status select_rows(hdf5_call *call, const char *name, uint64_t first, size_t count, size_t width,
                                 row_range *range) {
    TRY(open_dataset(call, name, &range->dataset));
    range->in_file = hdf5_hold(call, H5Dget_space(range->dataset));
    hsize_t extent[2], size[2] = {count, width};
    TRY(get_extent(range->in_file, name, extent));
    REQUIRE(extent[1] == width, "%s has %" PRIu64 " values a row, not %zu", name, (uint64_t)extent[1], width);
    REQUIRE(first <= extent[0] && count <= extent[0] - first, "%s has %" PRIu64 " rows, not %" PRIu64, name,
            (uint64_t)extent[0], first + count);
    (void)H5Sselect_hyperslab(range->in_file, H5S_SELECT_SET, (hsize_t[]){first, 0}, NULL, size, NULL);
    range->in_memory = hdf5_hold(call, H5Screate_simple(H5Sget_simple_extent_ndims(range->in_file), size, NULL));
    return TUMBLE_OK;
}

tumble_status hdf5_write_rows(hdf5_file *file, const char *dataset, hdf5_type type, uint64_t first, size_t count,
                              size_t width, const void *values) {
    hdf5_call call;
    hdf5_enter(&call, file);
    row_range range;
    tumble_status status = select_rows(&call, dataset, first, count, width, &range);
    if (!status && count > 0)
        (void)H5Dwrite(range.dataset, hdf5_native_type(type), range.in_memory, range.in_file, H5P_DEFAULT, values);
    size_t bytes = count * width * H5Tget_size(hdf5_native_type(type));
    TRY(hdf5_leave(&call, dataset, status));
    if (file->is_shard)
        file->stamp = random_mix(file->stamp) + digest_of(values, bytes, 0);
    return TUMBLE_OK;
}

// Left alone, HDF5 would clamp a negative id to 0.
static H5T_conv_ret_t note_misfit(H5T_conv_except_t kind, hid_t from_type, hid_t to_type, void *from, void *to,
                                  void *misfit) {
    (void)from_type, (void)to_type, (void)from, (void)to;
    if (kind != H5T_CONV_EXCEPT_PRECISION)
        *(bool *)misfit = true;
    return H5T_CONV_UNHANDLED;
}

static tumble_status read_range(hdf5_call *call, const char *name, const row_range *range, hdf5_type type,
                                void *values) {
    bool misfit = false;
    hid_t transfer = hdf5_hold(call, H5Pcreate(H5P_DATASET_XFER));
    if (type != HDF5_F32 && type != HDF5_F64)
        (void)H5Pset_type_conv_cb(transfer, note_misfit, &misfit);
    (void)H5Dread(range->dataset, hdf5_native_type(type), range->in_memory, range->in_file, transfer, values);
    REQUIRE(!misfit, "%s holds a value that is negative, too large or not whole", name);
    return TUMBLE_OK;
}

tumble_status hdf5_read_rows(hdf5_file *file, const char *dataset, hdf5_type type, uint64_t first, size_t count,
                             size_t width, void *values) {
    hdf5_call call;
    hdf5_enter(&call, file);
    row_range range;
    tumble_status status = select_rows(&call, dataset, first, count, width, &range);
    if (!status && count > 0)
        status = read_range(&call, dataset, &range, type, values);
    return shards_blame(file, dataset, hdf5_leave(&call, dataset, status));
}

tumble_status hdf5_write_dataset(hdf5_file *file, const char *dataset, hdf5_type type, size_t rows, size_t width,
                                 const void *values) {
    TRY(hdf5_make_dataset(file, dataset, type, rows, width));
    return hdf5_write_rows(file, dataset, type, 0, rows, width, values);
}

tumble_status hdf5_write_names(hdf5_file *file, const char *dataset, const char *const *names, size_t count) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(names[i]) + 1;
    char *joined;
    TRY(ALLOCATE(joined, bytes, "names"));
    char *end = joined;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(end, names[i]) + 1;
    tumble_status status = hdf5_write_dataset(file, dataset, HDF5_U8, bytes, 1, joined);
    free(joined);
    return status;
}

tumble_status hdf5_read_names(hdf5_file *file, const char *dataset, name_list *names) {
    uint64_t bytes;
    size_t width;
    TRY(hdf5_shape(file, dataset, &bytes, &width));
    char *joined;
    TRY(ALLOCATE(joined, bytes + 1, "names"));
    tumble_status status = hdf5_read_rows(file, dataset, HDF5_U8, 0, bytes, 1, joined);
    for (size_t at = 0; !status && at < bytes; at += strlen(joined + at) + 1)
        status = name_list_add(names, joined + at);
    free(joined);
    return status;
}
