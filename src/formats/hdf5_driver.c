#include "formats/hdf5_driver.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#if H5_VERSION_GE(1, 13, 0)
#include <H5FDdevelop.h>
#endif

typedef struct driver_settings {
    hdf5_sink *sink;
} driver_settings;

typedef struct driver_file {
    H5FD_t base;
    hdf5_sink *sink;
    haddr_t allocated, written;
} driver_file;

static H5FD_t *open_file(const char *name, unsigned flags, hid_t access, haddr_t limit) {
    (void)name, (void)flags, (void)limit;
    const driver_settings *settings = H5Pget_driver_info(access);
    driver_file *file = settings ? calloc(1, sizeof *file) : NULL;
    if (file)
        file->sink = settings->sink;
    else if (settings)
        settings->sink->failure = ENOMEM;
    return (H5FD_t *)file;
}

static herr_t close_file(H5FD_t *file) {
    free(file);
    return 0;
}

static herr_t list_features(const H5FD_t *file, unsigned long *features) {
    (void)file;
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA;
    return 0;
}

static haddr_t get_allocated(const H5FD_t *file, H5FD_mem_t kind) {
    (void)kind;
    return ((const driver_file *)file)->allocated;
}

static herr_t set_allocated(H5FD_t *file, H5FD_mem_t kind, haddr_t end) {
    (void)kind;
    ((driver_file *)file)->allocated = end;
    return 0;
}

static haddr_t get_written(const H5FD_t *file, H5FD_mem_t kind) {
    (void)kind;
    return ((const driver_file *)file)->written;
}

static herr_t read_bytes(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t count, void *bytes) {
    (void)kind, (void)transfer;
    const hdf5_sink *sink = ((driver_file *)base)->sink;
    memset(bytes, 0, count); // for whatever lies past the end
    for (size_t done = 0; done < count;) {
        ssize_t got = pread(sink->descriptor, (char *)bytes + done, count - done, (off_t)(address + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return got == 0 ? 0 : -1;
    }
    return 0;
}

static herr_t write_bytes(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t address, size_t count,
                          const void *bytes) {
    (void)kind, (void)transfer;
    driver_file *file = (driver_file *)base;
    for (size_t done = 0; done < count && !file->sink->failure;) {
        ssize_t put = pwrite(file->sink->descriptor, (const char *)bytes + done, count - done, (off_t)(address + done));
        if (put > 0)
            done += (size_t)put;
        else if (put == 0 || errno != EINTR)
            file->sink->failure = put == 0 ? EIO : errno;
    }
    if (address + count > file->written)
        file->written = address + count;
    return 0;
}

static herr_t fit_to_allocated(H5FD_t *base, hid_t transfer, hbool_t closing) {
    (void)transfer, (void)closing;
    driver_file *file = (driver_file *)base;
    if (!file->sink->failure && ftruncate(file->sink->descriptor, (off_t)file->allocated) != 0)
        file->sink->failure = errno;
    file->written = file->allocated;
    return 0;
}

static const H5FD_class_t driver_class = {
#if H5_VERSION_GE(1, 13, 2)
    .version = H5FD_CLASS_VERSION,
    .value = 411, // 256 to 511 are free for private use
#endif
    .name = "tumble",
    .maxaddr = INT64_MAX,
    .fc_degree = H5F_CLOSE_WEAK,
    .fapl_size = sizeof(driver_settings),
    .open = open_file,
    .close = close_file,
    .query = list_features,
    .get_eoa = get_allocated,
    .set_eoa = set_allocated,
    .get_eof = get_written,
    .read = read_bytes,
    .write = write_bytes,
    .truncate = fit_to_allocated,
    .fl_map = H5FD_FLMAP_DICHOTOMY,
};

hid_t hdf5_driver_attach(hid_t access, hdf5_sink *sink) {
    driver_settings settings = {sink};
    hid_t driver = H5FDregister(&driver_class);
    if (driver >= 0 && H5Pset_driver(access, driver, &settings) < 0) {
        (void)H5FDunregister(driver);
        return H5I_INVALID_HID;
    }
    return driver;
}
