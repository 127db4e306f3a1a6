// What the hdf5_*.c files share: the bracket around each use of the HDF5 library.
#pragma once

#include "formats/atomic_file.h"
#include "formats/hdf5_driver.h"
#include "formats/hdf5_file.h"

struct hdf5_file {
    hid_t id, driver;
    char *path;
    bool writing;
    bool is_shard, is_index; // see hdf5_shards.h
    uint64_t stamp;
    atomic_file output;
    hdf5_sink sink;
    // Datasets being read stay open, so that a compressed chunk is not unpacked again for each range of rows.
    name_list open_names;
    hid_t *open_datasets;
    size_t open_capacity;
};

typedef struct hdf5_call {
    hdf5_file *file;
    H5E_auto2_t hosts_handler;
    void *hosts_data;
    hid_t held[8];
    int held_count;
    char cause[200]; // HDF5's words for its first error; empty if it had none
} hdf5_call;

// Takes the lock and catches HDF5's errors. HDF5 refuses the negative id that a failed call returns, so a chain of
// calls needs one check, at its end.
void hdf5_enter(hdf5_call *call, hdf5_file *file);

// Returns `id`, which hdf5_leave() will close.
hid_t hdf5_hold(hdf5_call *call, hid_t id);

// Closes, unlocks, and gives `status` or else any failure of HDF5 or the disk, naming `object`.
tumble_status hdf5_leave(hdf5_call *call, const char *object, tumble_status status);

// For questions whose failure only means no.
void hdf5_leave_quietly(hdf5_call *call);

hid_t hdf5_native_type(hdf5_type type);

// How many values a virtual dataset takes from other files. Refuses one that is missing. (hdf5_virtual.c)
tumble_status hdf5_count_mapped(const hdf5_file *file, const char *dataset, hid_t creation, double *values);

// A property list of that class, with time stamps off.
hid_t hdf5_timeless_properties(hdf5_call *call, hid_t class_id);
