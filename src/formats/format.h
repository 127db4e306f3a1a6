// What a format supplies. A new one is a reader, a writer, a row in format.c and a test in format_detect.c.
#pragma once

#include "formats/columns.h"
#include "formats/spool.h"

// `state` is `state_bytes` of zeros to begin with. The last function is called even when the first fails.
typedef struct format_reader {
    size_t state_bytes;
    tumble_status (*open)(void *state, snapshot_header *header);
    // `rows` comes full of defaults, with as many as are wanted. The reader may lower that count, but not to 0.
    tumble_status (*read)(void *state, const snapshot_header *header, body_rows *rows);
    void (*close)(void *state);
} format_reader;

typedef struct format_writer {
    size_t state_bytes;
    tumble_status (*begin)(void *state, const snapshot_header *header);
    tumble_status (*add)(void *state, const snapshot_header *header, const body_rows *rows);
    tumble_status (*finish)(void *state, const snapshot_header *header);
    void (*release)(void *state);
} format_writer;

// A format that lists bodies type by type, and so must see them all before it writes any.
typedef struct sorted_writer {
    spool_shelving shelve;
    tumble_status (*write)(const snapshot_header *header, body_spool *spool);
} sorted_writer;

typedef struct format_entry {
    const char *name, *extension;
    tumble_format family;
    const format_reader *reader;
    const format_writer *writer; // or else
    const sorted_writer *sorted;
} format_entry;

const format_entry *format_entry_of(tumble_format format); // NULL for none

extern const format_reader vtkhdf_reader, csv_reader, tipsy_reader, gadget_reader, gadget_hdf5_reader, lammps_reader;
extern const format_writer vtkhdf_writer, csv_writer;
extern const sorted_writer tipsy_writer, gadget_writer, gadget_hdf5_writer, lammps_writer;
