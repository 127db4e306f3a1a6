// Reading and writing snapshot files a chunk at a time, so that memory does not grow with the file.
// Each reader or writer is for one thread at a time. docs/formats.md says what each format holds.
#ifndef TUMBLE_SNAPSHOT_H
#define TUMBLE_SNAPSHOT_H

#include "particles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tumble_format {
    TUMBLE_FORMAT_AUTO = 0, // from the content when reading, from the extension when writing
    TUMBLE_FORMAT_VTKHDF = 1,
    TUMBLE_FORMAT_CSV = 2,
    TUMBLE_FORMAT_TIPSY = 3,
    TUMBLE_FORMAT_GADGET = 4,
    TUMBLE_FORMAT_GADGET_HDF5 = 5,
    // Other layouts to write. Reading tells layouts apart by itself, and reports one of the formats above.
    TUMBLE_FORMAT_TIPSY_DOUBLE = 6,
    TUMBLE_FORMAT_TIPSY_ASCII = 7,
    TUMBLE_FORMAT_TIPSY_BONSAI = 8,
    TUMBLE_FORMAT_GADGET_2 = 9,
    TUMBLE_FORMAT_GADGET_DOUBLE = 10,
    TUMBLE_FORMAT_GADGET_2_DOUBLE = 11,
    TUMBLE_FORMAT_LAMMPS = 12, // a format of its own: data files and text dumps are read, and dumps written
} tumble_format;

const char *tumble_format_name(tumble_format format);      // "gadget-hdf5"; NULL for no format
const char *tumble_format_extension(tumble_format format); // ".hdf5"; NULL for no format
tumble_status tumble_format_from_name(const char *name, tumble_format *format);
tumble_status tumble_format_from_extension(const char *path, tumble_format *format);
tumble_status tumble_format_from_content(const char *path, tumble_format *format);

enum {
    TUMBLE_COLUMN_ID = 1 << 0,
    TUMBLE_COLUMN_GROUP = 1 << 1,
    TUMBLE_COLUMN_TYPE = 1 << 2,
    TUMBLE_COLUMN_SOURCE_ID = 1 << 3,
    TUMBLE_COLUMN_POSITION = 1 << 4,
    TUMBLE_COLUMN_VELOCITY = 1 << 5,
    TUMBLE_COLUMN_MASS = 1 << 6,
    TUMBLE_COLUMN_SOFTENING = 1 << 7,
    TUMBLE_COLUMN_RADIUS = 1 << 8,
    TUMBLE_COLUMN_SPIN = 1 << 9,
    TUMBLE_COLUMN_ORIENTATION = 1 << 10,
    TUMBLE_COLUMN_ACCELERATION = 1 << 11,
    TUMBLE_COLUMN_POTENTIAL = 1 << 12,
};

#define TUMBLE_MAX_EXTRAS 256U

// What a snapshot holds. A reader fills it in; a writer is given one.
typedef struct tumble_snapshot_def {
    size_t size;
    tumble_format format;
    uint64_t count;
    double time;      // 0 where the format has none
    uint64_t columns; // TUMBLE_COLUMN_ bits; positions are always there
    uint32_t group_count;
    const char *const *group_names;
    uint32_t extra_count; // further columns of one double a body, such as "density"
    const char *const *extra_names;
    // Gadget's header, carried through conversions and never applied.
    double redshift, box_size, omega_matter, omega_lambda, hubble;
    uint64_t gadget_flags; // from bit 0: star formation, feedback, cooling, stellar age, metals, entropy
    // LAMMPS's header. An axis has a box where its max is above its min; on others a dump's box fits the bodies.
    uint64_t step;
    double box_min[3], box_max[3];
    bool periodic[3];
} tumble_snapshot_def;

static inline tumble_snapshot_def tumble_default_snapshot(void) {
    tumble_snapshot_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.columns = TUMBLE_COLUMN_POSITION;
    return def;
}

// Consecutive bodies. Vectors are x, y, z for each in turn, and orientations w, x, y, z.
typedef struct tumble_chunk {
    size_t size;
    size_t count;
    const tumble_id *ids;
    const uint32_t *groups; // indices into group_names
    const uint32_t *types;
    const uint64_t *source_ids; // TUMBLE_NO_SOURCE_ID where a body has none
    const double *positions;
    const double *velocities;
    const double *masses;
    const double *softenings;
    const double *radii;
    const double *spins;
    const double *orientations;
    const double *accelerations;
    const double *potentials;
    const double *const *extras; // an array for each of extra_names
} tumble_chunk;

static inline tumble_chunk tumble_default_chunk(void) {
    tumble_chunk chunk;
    memset(&chunk, 0, sizeof chunk);
    chunk.size = sizeof chunk;
    return chunk;
}

typedef struct tumble_reader tumble_reader;

// A file that is cut short, or whose header claims more than it holds, is refused here.
tumble_status tumble_reader_open(const char *path, tumble_format format, tumble_reader **reader);

// Start `def` from its default. The names last as long as the reader.
tumble_status tumble_reader_describe(const tumble_reader *reader, tumble_snapshot_def *def);

// The next bodies in file order; a count of 0 marks the end. Start `chunk` from its default. Its arrays last until the
// reader's next call, and are NULL for columns the file lacks, except that a file's `ids` also serve as its
// `source_ids` when it has no others. Numbers other than extras are finite; masses, radii and softenings are 0 or more.
tumble_status tumble_reader_next(tumble_reader *reader, tumble_chunk *chunk);

void tumble_reader_close(tumble_reader *reader); // NULL is allowed

typedef struct tumble_writer tumble_writer;

// The file replaces any at `path`, but only once it is whole. `def` and its names are copied.
// CSV gains a column for each of type, source id, softening, acceleration and potential that `def` lists.
tumble_status tumble_writer_begin(const char *path, const tumble_snapshot_def *def, tumble_writer **writer);

// Chunks may be of any size and mix types. Each needs an array for every column in `def`; other arrays are ignored.
// After a failure the writer can only be abandoned.
tumble_status tumble_writer_add(tumble_writer *writer, const tumble_chunk *chunk);

// Both free the writer, whatever happens. Values that the format would mangle are refused, and leave no file.
tumble_status tumble_writer_finish(tumble_writer *writer);
void tumble_writer_abandon(tumble_writer *writer); // NULL is allowed

// Writes the index, such as "snapshots.vtkhdf.series", by which ParaView opens many files as one animation.
// Names are relative to the index's folder.
tumble_status tumble_write_series(const char *path, const char *const *names, const double *times, size_t count);

enum { TUMBLE_COUNTED_TYPES = 16 };

typedef struct tumble_snapshot_summary {
    size_t size;
    tumble_format format;
    char layout[120]; // for people: "big-endian, padded header, float"
    uint64_t count;
    uint64_t columns;
    bool has_time;
    double time;
    double mass;
    double min[3], max[3];                      // of the positions; 0 when there are none
    uint64_t type_counts[TUMBLE_COUNTED_TYPES]; // higher types are left out
} tumble_snapshot_summary;

static inline tumble_snapshot_summary tumble_default_snapshot_summary(void) {
    tumble_snapshot_summary summary;
    memset(&summary, 0, sizeof summary);
    summary.size = sizeof summary;
    return summary;
}

// Reads, and so checks, the whole file.
tumble_status tumble_summarise_snapshot(const char *path, tumble_format format, tumble_snapshot_summary *summary);

// Keeps all that both formats can hold. Replaces any file at `to`.
tumble_status tumble_convert_snapshot(const char *from, tumble_format from_format, const char *to,
                                      tumble_format to_format);

#ifdef __cplusplus
}
#endif
#endif
