// Virtual datasets, whose rows lie in other files. HDF5 gives zeros for those that it cannot find.
#include "formats/hdf5_call.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    char joined[2 * PATH_MAX];
    (void)snprintf(joined, sizeof joined, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
    return access(joined, R_OK) == 0;
}

// HDF5 tries an absolute name as it is, and then its last part as a relative one.
static bool can_find(const char *path, const char *source) {
    const char *relative = *source == '/' ? strrchr(source, '/') + 1 : source;
    char target[PATH_MAX];
    return access(source, R_OK) == 0 || access(relative, R_OK) == 0 || is_beside(path, relative) ||
           (realpath(path, target) && is_beside(target, relative));
}

tumble_status hdf5_count_mapped(const hdf5_file *file, const char *dataset, hid_t creation, double *values) {
    size_t count = 0;
    (void)H5Pget_virtual_count(creation, &count);
    *values = 0;
    for (size_t i = 0; i < count; i++) {
        char source[PATH_MAX] = "";
        (void)H5Pget_virtual_filename(creation, i, source, sizeof source - 1);
        bool is_left_to_hdf5 = strchr(source, '%') || getenv("HDF5_VDS_PREFIX");
        REQUIRE(is_left_to_hdf5 || can_find(file->path, source), "part of %s lies in %s, which cannot be found",
                dataset, source);
        hid_t space = H5Pget_virtual_vspace(creation, i);
        *values += (double)(uint64_t)H5Sget_select_npoints(space); // an unlimited selection gives -1
        (void)H5Sclose(space);
    }
    return TUMBLE_OK;
}
