// An HDF5 file driver that keeps failed writes from the library.
//
// HDF5 cannot close a file whose writes fail: it leaves it half freed, and crashes when the program exits. This driver
// reports success, notes the cause for the caller, and drops every later write.
#pragma once

#include <hdf5.h>

typedef struct hdf5_sink {
    int descriptor; // of an empty file, open for reading and writing
    int failure;    // errno of the first failed write, or 0
} hdf5_sink;

// Makes files created with the property list `access` go to `sink`. Returns the driver, for H5FDunregister() once the
// file is closed, or a negative id.
hid_t hdf5_driver_attach(hid_t access, hdf5_sink *sink);
