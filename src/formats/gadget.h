// Gadget snapshots, binary and HDF5: the header they share, sets of files, and the binary blocks.
#pragma once

#include "formats/format.h"

enum { GADGET_TYPES = 6, GADGET_HEADER_BYTES = 256 };

// The bits of `gadget_flags`.
enum {
    GADGET_STAR_FORMATION = 1 << 0,
    GADGET_COOLING = 1 << 2,
    GADGET_STELLAR_AGE = 1 << 3,
    GADGET_METALS = 1 << 4,
    GADGET_ENTROPY = 1 << 5, // stands in place of internal energy
    GADGET_FLAG_COUNT = 6,
};

#define GADGET_ENTROPY_COLUMN "entropic_function"

// Of one file.
typedef struct gadget_header {
    uint64_t counts[MAX_TYPES];
    uint64_t totals[MAX_TYPES]; // over the whole set
    double masses[MAX_TYPES];   // 0 where each particle has its own
    uint64_t files;
    tumble_snapshot_def common; // only the time, cosmology and flags
} gadget_header;

// The header of a snapshot written as one file.
gadget_header gadget_header_of(const snapshot_header *header, const body_spool *spool);

// The column that is written as the gas's internal energy, or NO_COLUMN.
int gadget_energy_column(const snapshot_header *header);

void gadget_header_load(gadget_header *gadget, const unsigned char bytes[GADGET_HEADER_BYTES], bool big_endian);
void gadget_header_store(const gadget_header *gadget, unsigned char bytes[GADGET_HEADER_BYTES]); // little-endian

// Sets of files (gadget_set.c)

// How one file is read. `state` is zeroed for each, and is closed even when opening fails.
typedef struct gadget_container {
    size_t state_bytes;
    // Also adds the file's columns to `header`.
    tumble_status (*open)(void *state, const char *path, gadget_header *gadget, snapshot_header *header);
    tumble_status (*read)(void *state, const gadget_header *gadget, uint32_t type, uint64_t first, body_rows *rows);
    void (*close)(void *state);
} gadget_container;

typedef struct gadget_set {
    const gadget_container *container;
    snapshot_header *header;
    void *state;
    char *given_path, *path;
    gadget_header gadget; // of the open file
    uint64_t file, files, read_from_file;
} gadget_set;

// A copy of `path` or, if that does not exist but names a set ("snap" for "snap.0", "snap.1"...), of its first file.
tumble_status gadget_first_file(const char *path, char **first);

// A format_reader's functions, with a gadget_set for state.
tumble_status gadget_set_open(gadget_set *set, const gadget_container *container, snapshot_header *header);
tumble_status gadget_set_read(void *state, const snapshot_header *header, body_rows *rows);
void gadget_set_close(void *state);

// Binary blocks (gadget_blocks.c)

enum {
    GADGET_ALL = (1 << GADGET_TYPES) - 1,
    GADGET_OWN_MASSES = 0, // the types whose mass is not in the header
    GADGET_NEEDED_BLOCKS = 4,
    GADGET_ENERGY_BLOCK = 4,
    GADGET_POTENTIAL_BLOCK = 12,
    GADGET_ENTROPY_RATE_BLOCK = 14,
    GADGET_STEP_BLOCK = 15,
    GADGET_UNLABELLED_BLOCKS = 16, // format 1 has no place for the rest
    GADGET_BLOCKS = 18,
};

typedef struct gadget_block {
    char label[5];
    const char *column;
    size_t width;
    unsigned types;
    uint64_t flag; // of the header, which announces it in format 1
} gadget_block;

// In the order of format 1.
extern const gadget_block gadget_blocks[GADGET_BLOCKS];

const char *gadget_block_column(int block, const gadget_header *gadget);
bool gadget_block_covers(const gadget_block *block, const gadget_header *gadget, uint32_t type);

// How many values it holds for the types before `type`. GADGET_TYPES gives all.
uint64_t gadget_block_values(const gadget_block *block, const gadget_header *gadget, uint32_t type);
