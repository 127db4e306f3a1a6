// Attributes of HDF5 groups and datasets.
#include "core/memory.h"
#include "formats/hdf5_call.h"

#include <string.h>

static hid_t open_attribute(hdf5_call *call, const char *object, const char *name) {
    return hdf5_hold(call, H5Aopen_by_name(call->file->id, object, name, H5P_DEFAULT, H5P_DEFAULT));
}

static size_t count_values(hdf5_call *call, hid_t attribute) {
    hssize_t count = H5Sget_simple_extent_npoints(hdf5_hold(call, H5Aget_space(attribute)));
    return count > 0 ? (size_t)count : 0;
}

size_t hdf5_attribute_count(hdf5_file *file, const char *object, const char *name) {
    hdf5_call call;
    hdf5_enter(&call, file);
    size_t count = count_values(&call, open_attribute(&call, object, name));
    hdf5_leave_quietly(&call);
    return count;
}

static void write_values(hdf5_call *call, const char *object, const char *name, hid_t type, hsize_t count,
                         const void *values) {
    hid_t space = hdf5_hold(call, count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, NULL));
    hid_t attribute = hdf5_hold(
        call, H5Acreate_by_name(call->file->id, object, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    if (count > 0)
        (void)H5Awrite(attribute, type, values);
}

tumble_status hdf5_write_attribute(hdf5_file *file, const char *object, const char *name, hdf5_type type, size_t count,
                                   const void *values) {
    hdf5_call call;
    hdf5_enter(&call, file);
    write_values(&call, object, name, hdf5_native_type(type), count, values);
    return hdf5_leave(&call, name, TUMBLE_OK);
}

static tumble_status read_values(hdf5_call *call, const char *object, const char *name, hdf5_type type, size_t count,
                                 void *values) {
    hid_t attribute = open_attribute(call, object, name);
    size_t held = count_values(call, attribute);
    REQUIRE(held == count, "the attribute %s of %s has %zu values, not %zu", name, object, held, count);
    if (count > 0)
        (void)H5Aread(attribute, hdf5_native_type(type), values);
    return TUMBLE_OK;
}

tumble_status hdf5_read_attribute(hdf5_file *file, const char *object, const char *name, hdf5_type type, size_t count,
                                  void *values) {
    hdf5_call call;
    hdf5_enter(&call, file);
    return hdf5_leave(&call, name, read_values(&call, object, name, type, count, values));
}

tumble_status hdf5_write_text(hdf5_file *file, const char *object, const char *name, const char *text) {
    hdf5_call call;
    hdf5_enter(&call, file);
    // Fixed length and unterminated, as VTK's reader expects.
    hid_t type = hdf5_hold(&call, H5Tcopy(H5T_C_S1));
    (void)H5Tset_size(type, *text ? strlen(text) : 1);
    (void)H5Tset_strpad(type, H5T_STR_NULLPAD);
    write_values(&call, object, name, type, 1, text);
    return hdf5_leave(&call, name, TUMBLE_OK);
}

static tumble_status read_text(hdf5_call *call, const char *object, const char *name, char **text) {
    hid_t attribute = open_attribute(call, object, name), type = hdf5_hold(call, H5Aget_type(attribute));
    REQUIRE(H5Tget_class(type) == H5T_STRING && count_values(call, attribute) == 1,
            "the attribute %s of %s is not text", name, object);
    if (H5Tis_variable_str(type) <= 0) {
        TRY(ALLOCATE(*text, H5Tget_size(type) + 1, "an attribute"));
        (void)H5Aread(attribute, type, *text);
        return TUMBLE_OK;
    }
    char *librarys = NULL;
    (void)H5Aread(attribute, type, (void *)&librarys);
    tumble_status status = memory_copy_text(librarys ? librarys : "", text);
    (void)H5free_memory(librarys);
    return status;
}

tumble_status hdf5_read_text(hdf5_file *file, const char *object, const char *name, char **text) {
    *text = NULL;
    hdf5_call call;
    hdf5_enter(&call, file);
    tumble_status status = hdf5_leave(&call, name, read_text(&call, object, name, text));
    if (status) {
        free(*text);
        *text = NULL;
    }
    return status;
}
