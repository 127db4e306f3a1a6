// HDF5 files by path within them ("/Header"), with statuses in place of HDF5's ids and printed errors.
//
// Every call takes a lock, since HDF5 may not be thread-safe, and leaves the host program's error handler as it was.
// Files are written atomically and hold no time stamps, so the same calls give the same bytes.
// A failed read is TUMBLE_BAD_INPUT and a failed write TUMBLE_IO_ERROR; messages name the file.
#pragma once

#include "core/error.h"
#include "core/name_list.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hdf5_file hdf5_file;

// Of values in memory. Reading converts from whatever the file holds, and refuses values that do not fit.
typedef enum hdf5_type { HDF5_U8, HDF5_I32, HDF5_U32, HDF5_I64, HDF5_U64, HDF5_F32, HDF5_F64 } hdf5_type;

typedef enum hdf5_layout {
    HDF5_COMPATIBLE,  // any HDF5 reads it; only datasets are checksummed
    HDF5_CHECKSUMMED, // the 1.10 format, in which attributes and the file's structure are checksummed too
} hdf5_layout;

tumble_status hdf5_create(const char *path, hdf5_layout layout, hdf5_file **file);
tumble_status hdf5_open(const char *path, hdf5_file **file);

// Files in memory, which `name` stands for in messages. `image` gets new memory, to be freed even when this fails.
tumble_status hdf5_create_in_memory(const char *name, hdf5_file **file);
tumble_status hdf5_copy_image(hdf5_file *file, char **image, size_t *bytes);
tumble_status hdf5_open_image(const char *name, const char *image, size_t bytes, hdf5_file **file);

// Both free `file`. Closing a created file without committing it abandons it.
tumble_status hdf5_commit(hdf5_file *file);
void hdf5_close(hdf5_file *file); // NULL is allowed

bool hdf5_has(hdf5_file *file, const char *object);
tumble_status hdf5_make_group(hdf5_file *file, const char *group); // its parent must exist

// Appends the names of the group's datasets of numbers, in alphabetical order.
tumble_status hdf5_list_datasets(hdf5_file *file, const char *group, name_list *names);

// How many values an attribute holds; 0 when it is absent.
size_t hdf5_attribute_count(hdf5_file *file, const char *object, const char *name);

// A count of 1 writes a scalar. Reading refuses any count but the attribute's own.
tumble_status hdf5_write_attribute(hdf5_file *file, const char *object, const char *name, hdf5_type type, size_t count,
                                   const void *values);
tumble_status hdf5_read_attribute(hdf5_file *file, const char *object, const char *name, hdf5_type type, size_t count,
                                  void *values);

// A text attribute, of under 64,000 bytes. Free what is read.
tumble_status hdf5_write_text(hdf5_file *file, const char *object, const char *name, const char *text);
tumble_status hdf5_read_text(hdf5_file *file, const char *object, const char *name, char **text);

// Datasets are `rows` by `width`, one-dimensional when the width is 1, and chunked under Fletcher32 checksums.
tumble_status hdf5_make_dataset(hdf5_file *file, const char *dataset, hdf5_type type, uint64_t rows, size_t width);

// Refuses a dataset that claims more rows than the file stores.
tumble_status hdf5_shape(hdf5_file *file, const char *dataset, uint64_t *rows, size_t *width);

// Both refuse rows past the end, and any width but the dataset's own.
tumble_status hdf5_write_rows(hdf5_file *file, const char *dataset, hdf5_type type, uint64_t first, size_t count,
                              size_t width, const void *values);
tumble_status hdf5_read_rows(hdf5_file *file, const char *dataset, hdf5_type type, uint64_t first, size_t count,
                             size_t width, void *values);

// Makes a dataset and writes all of it.
tumble_status hdf5_write_dataset(hdf5_file *file, const char *dataset, hdf5_type type, size_t rows, size_t width,
                                 const void *values);

// A list of names, as one dataset of bytes in which a zero ends each. Reading appends.
tumble_status hdf5_write_names(hdf5_file *file, const char *dataset, const char *const *names, size_t count);
tumble_status hdf5_read_names(hdf5_file *file, const char *dataset, name_list *names);
