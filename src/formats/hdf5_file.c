// Opening and closing HDF5 files, and their groups.
#include "core/memory.h"
#include "formats/hdf5_call.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static tumble_status create_file(hdf5_file *file, hdf5_layout layout) {
    file->writing = true;
    TRY(atomic_file_open(&file->output, file->path));
    file->sink.descriptor = fileno(file->output.stream);
    hdf5_call call;
    hdf5_enter(&call, file);
    hid_t access = hdf5_hold(&call, H5Pcreate(H5P_FILE_ACCESS));
    file->driver = hdf5_driver_attach(access, &file->sink);
    if (layout == HDF5_CHECKSUMMED)
        (void)H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    hid_t creation = hdf5_timeless_properties(&call, H5P_FILE_CREATE);
    if (file->driver >= 0)
        file->id = H5Fcreate(file->output.temporary_path, H5F_ACC_TRUNC, creation, access);
    return hdf5_leave(&call, "the header", TUMBLE_OK);
}

static tumble_status open_file(hdf5_file *file) {
    REQUIRE(access(file->path, R_OK) == 0, "cannot read %s: %s", file->path, strerror(errno));
    hdf5_call call;
    hdf5_enter(&call, file);
    hid_t properties = hdf5_hold(&call, H5Pcreate(H5P_FILE_ACCESS));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    (void)H5Pset_file_locking(properties, true, true); // cluster file systems often have no locks
#endif
    file->id = H5Fopen(file->path, H5F_ACC_RDONLY, properties);
    return hdf5_leave(&call, "the HDF5 file", TUMBLE_OK);
}

// The core driver tells files apart by name, and looks for that name on the disk, so this one is unique and cannot be
// there. The format is the oldest, since before 2.0 HDF5 leaves a wrong checksum in the images of later ones.
static tumble_status start_in_memory(hdf5_file *file, const char *image, size_t bytes) {
    enum { GROWTH_BYTES = 1 << 18 };
    char name[64];
    (void)snprintf(name, sizeof name, "/dev/null/%p", (void *)file);
    file->writing = !image;
    hdf5_call call;
    hdf5_enter(&call, file);
    hid_t access = hdf5_hold(&call, H5Pcreate(H5P_FILE_ACCESS));
    (void)H5Pset_fapl_core(access, GROWTH_BYTES, false);
    if (image)
        (void)H5Pset_file_image(access, (void *)image, bytes);
    file->id = image ? H5Fopen(name, H5F_ACC_RDONLY, access) : H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    return hdf5_leave(&call, "the header", TUMBLE_OK);
}

static tumble_status allocate(const char *path, hdf5_file **file) {
    TRY(ALLOCATE(*file, 1, "an HDF5 file"));
    (*file)->id = (*file)->driver = H5I_INVALID_HID;
    return memory_copy_text(path, &(*file)->path);
}

static tumble_status close_on_failure(tumble_status status, hdf5_file **file) {
    if (status)
        hdf5_close(*file), *file = NULL;
    return status;
}

tumble_status hdf5_create(const char *path, hdf5_layout layout, hdf5_file **file) {
    tumble_status status = allocate(path, file);
    return close_on_failure(status ? status : create_file(*file, layout), file);
}

tumble_status hdf5_open(const char *path, hdf5_file **file) {
    tumble_status status = allocate(path, file);
    return close_on_failure(status ? status : open_file(*file), file);
}

tumble_status hdf5_open_image(const char *name, const char *image, size_t bytes, hdf5_file **file) {
    tumble_status status = allocate(name, file);
    return close_on_failure(status ? status : start_in_memory(*file, image, bytes), file);
}

tumble_status hdf5_create_in_memory(const char *name, hdf5_file **file) {
    return hdf5_open_image(name, NULL, 0, file);
}

tumble_status hdf5_copy_image(hdf5_file *file, char **image, size_t *bytes) {
    hdf5_call call;
    hdf5_enter(&call, file);
    (void)H5Fflush(file->id, H5F_SCOPE_LOCAL);
    ssize_t length = H5Fget_file_image(file->id, NULL, 0);
    *bytes = length > 0 ? (size_t)length : 0;
    tumble_status status = ALLOCATE(*image, *bytes, "an image of an HDF5 file");
    if (!status)
        (void)H5Fget_file_image(file->id, *image, *bytes);
    return hdf5_leave(&call, "the last part", status);
}

static void close_ids(hdf5_file *file) {
    for (uint32_t i = 0; i < file->open_names.count; i++)
        (void)H5Dclose(file->open_datasets[i]);
    name_list_free(&file->open_names);
    if (file->id >= 0)
        (void)H5Fclose(file->id);
    if (file->driver >= 0)
        (void)H5FDunregister(file->driver);
    file->id = file->driver = H5I_INVALID_HID;
}

tumble_status hdf5_commit(hdf5_file *file) {
    hdf5_call call;
    hdf5_enter(&call, file);
    close_ids(file);
    tumble_status status = hdf5_leave(&call, "the last part", TUMBLE_OK);
    if (!status)
        status = atomic_file_commit(&file->output);
    hdf5_close(file);
    return status;
}

void hdf5_close(hdf5_file *file) {
    if (!file)
        return;
    hdf5_call call;
    hdf5_enter(&call, file);
    close_ids(file);
    hdf5_leave_quietly(&call);
    atomic_file_abandon(&file->output);
    free(file->open_datasets);
    free(file->path);
    free(file);
}

bool hdf5_has(hdf5_file *file, const char *object) {
    hdf5_call call;
    hdf5_enter(&call, file);
    bool found = H5Lexists(file->id, object, H5P_DEFAULT) > 0;
    hdf5_leave_quietly(&call);
    return found;
}

tumble_status hdf5_make_group(hdf5_file *file, const char *group) {
    hdf5_call call;
    hdf5_enter(&call, file);
    hid_t creation = hdf5_timeless_properties(&call, H5P_GROUP_CREATE);
    (void)hdf5_hold(&call, H5Gcreate2(file->id, group, H5P_DEFAULT, creation, H5P_DEFAULT));
    return hdf5_leave(&call, group, TUMBLE_OK);
}

static bool holds_numbers(hid_t object) {
    if (H5Iget_type(object) != H5I_DATASET)
        return false;
    hid_t type = H5Dget_type(object), space = H5Dget_space(object);
    H5T_class_t kind = H5Tget_class(type);
    int rank = H5Sget_simple_extent_ndims(space);
    (void)H5Sclose(space);
    (void)H5Tclose(type);
    return (kind == H5T_INTEGER || kind == H5T_FLOAT) && (rank == 1 || rank == 2);
}

// A positive result ends the walk, and is returned from it.
static herr_t list_if_numbers(hid_t group, const char *name, const H5L_info_t *link, void *names) {
    (void)link;
    hid_t object = H5Oopen(group, name, H5P_DEFAULT);
    if (object < 0)
        return -1;
    tumble_status status = holds_numbers(object) ? name_list_add(names, name) : TUMBLE_OK;
    (void)H5Oclose(object);
    return (herr_t)status;
}

tumble_status hdf5_list_datasets(hdf5_file *file, const char *group, name_list *names) {
    hdf5_call call;
    hdf5_enter(&call, file);
    herr_t result =
        H5Literate_by_name(file->id, group, H5_INDEX_NAME, H5_ITER_INC, NULL, list_if_numbers, names, H5P_DEFAULT);
    return hdf5_leave(&call, group, result > 0 ? (tumble_status)result : TUMBLE_OK);
}
