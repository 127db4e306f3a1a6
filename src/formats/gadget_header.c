#include "formats/bytes.h"
#include "formats/gadget.h"

// Byte offsets, from the Gadget-2 user guide.
enum { COUNTS = 0, MASSES = 24, TOTALS = 96, FILES = 124, HIGH_TOTALS = 168 };
static const size_t flag_offsets[GADGET_FLAG_COUNT] = {88, 92, 120, 160, 164, 192};
static const struct {
    size_t in_file, in_def;
} real_offsets[] = {
    {72, offsetof(tumble_snapshot_def, time)},          {80, offsetof(tumble_snapshot_def, redshift)},
    {128, offsetof(tumble_snapshot_def, box_size)},     {136, offsetof(tumble_snapshot_def, omega_matter)},
    {144, offsetof(tumble_snapshot_def, omega_lambda)}, {152, offsetof(tumble_snapshot_def, hubble)},
};
enum { REAL_COUNT = sizeof real_offsets / sizeof *real_offsets };

// Larger values are junk, as in Gadget's own example.
enum { LARGEST_FLAG = 255 };

int gadget_energy_column(const snapshot_header *header) {
    int energy = column_named(header, "internal_energy");
    return energy == NO_COLUMN ? column_named(header, GADGET_ENTROPY_COLUMN) : energy;
}

gadget_header gadget_header_of(const snapshot_header *header, const body_spool *spool) {
    gadget_header gadget = {.files = 1, .common = header->def};
    int entropy = column_named(header, GADGET_ENTROPY_COLUMN);
    if (entropy != NO_COLUMN) {
        gadget.common.gadget_flags &= ~(uint64_t)GADGET_ENTROPY;
        gadget.common.gadget_flags |= entropy == gadget_energy_column(header) ? GADGET_ENTROPY : 0;
    }
    for (int type = 0; type < MAX_TYPES; type++) {
        const spool_shelf *shelf = &spool->shelves[type];
        gadget.counts[type] = gadget.totals[type] = shelf->count;
        gadget.masses[type] = shelf->masses_differ ? 0 : shelf->mass;
    }
    return gadget;
}

void gadget_header_load(gadget_header *gadget, const unsigned char bytes[GADGET_HEADER_BYTES], bool big_endian) {
    for (size_t type = 0; type < GADGET_TYPES; type++) {
        gadget->counts[type] = load_unsigned(bytes + COUNTS + 4 * type, 4, big_endian);
        gadget->masses[type] = load_real(bytes + MASSES + 8 * type, 8, big_endian);
        gadget->totals[type] = load_unsigned(bytes + TOTALS + 4 * type, 4, big_endian) |
                               load_unsigned(bytes + HIGH_TOTALS + 4 * type, 4, big_endian) << 32;
    }
    gadget->files = load_unsigned(bytes + FILES, 4, big_endian);
    for (size_t i = 0; i < REAL_COUNT; i++)
        *(double *)((char *)&gadget->common + real_offsets[i].in_def) =
            load_real(bytes + real_offsets[i].in_file, 8, big_endian);
    for (size_t flag = 0; flag < GADGET_FLAG_COUNT; flag++) {
        uint64_t value = load_unsigned(bytes + flag_offsets[flag], 4, big_endian);
        if (value > 0 && value <= LARGEST_FLAG)
            gadget->common.gadget_flags |= UINT64_C(1) << flag;
    }
}

void gadget_header_store(const gadget_header *gadget, unsigned char bytes[GADGET_HEADER_BYTES]) {
    memset(bytes, 0, GADGET_HEADER_BYTES);
    for (size_t type = 0; type < GADGET_TYPES; type++) {
        store_unsigned(bytes + COUNTS + 4 * type, 4, false, gadget->counts[type]);
        store_real(bytes + MASSES + 8 * type, 8, false, gadget->masses[type]);
        store_unsigned(bytes + TOTALS + 4 * type, 4, false, gadget->totals[type]);
    }
    store_unsigned(bytes + FILES, 4, false, gadget->files);
    for (size_t i = 0; i < REAL_COUNT; i++)
        store_real(bytes + real_offsets[i].in_file, 8, false,
                   *(const double *)((const char *)&gadget->common + real_offsets[i].in_def));
    for (size_t flag = 0; flag < GADGET_FLAG_COUNT; flag++)
        store_unsigned(bytes + flag_offsets[flag], 4, false, gadget->common.gadget_flags >> flag & 1);
}
