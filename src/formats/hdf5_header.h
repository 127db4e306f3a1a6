// The parts of a snapshot's header that VTKHDF and Gadget HDF5 store alike.
#pragma once

#include "formats/columns.h"
#include "formats/hdf5_file.h"

// Group names have no place in either format, so they go in /Tumble, which this makes. Read them before the columns.
tumble_status hdf5_write_group_names(hdf5_file *file, const snapshot_header *header);
tumble_status hdf5_read_group_names(hdf5_file *file, snapshot_header *header);

// The cosmology and flags, as attributes of `object` under Gadget's names. Reading leaves absent ones as they are.
tumble_status hdf5_write_cosmology(hdf5_file *file, const char *object, const tumble_snapshot_def *def);
tumble_status hdf5_read_cosmology(hdf5_file *file, const char *object, tumble_snapshot_def *def);
