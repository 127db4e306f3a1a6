// Gadget HDF5, as Gadget 2 to 4, Arepo, GIZMO and SWIFT write it: /Header, and a group of datasets for each type.
#include "core/memory.h"
#include "formats/gadget.h"
#include "formats/hdf5_columns.h"
#include "formats/hdf5_header.h"

#include <inttypes.h>
#include <math.h>

static const char HEADER[] = "/Header";

static const dataset_name dataset_names[] = {
    {"InternalEnergy", GADGET_ENTROPY_COLUMN}, // only where the header says so
    {"Coordinates", "position"},
    {"Velocities", "velocity"},
    {"ParticleIDs", "source_id"},
    {"ParticleIDs", "id"},
    {"Masses", "mass"},
    {"Potential", "potential"},
    {"Potentials", "potential"},
    {"Acceleration", "acceleration"},
    {"Softenings", "softening"},
    {"Radii", "radius"},
    {"Spins", "spin"},
    {"Orientations", "orientation"},
    {"GroupIndices", "group"},
    {"InternalEnergy", "internal_energy"},
    {"InternalEnergies", "internal_energy"},
    {"Density", "density"},
    {"Densities", "density"},
    {"SmoothingLength", "smoothing_length"},
    {"SmoothingLengths", "smoothing_length"},
    {"Temperature", "temperature"},
    {"Temperatures", "temperature"},
    {"Metallicity", "metals"},
    {"GFM_Metallicity", "metals"},
    {"StellarFormationTime", "formation_time"},
    {"GFM_StellarFormationTime", "formation_time"},
    {"ElectronAbundance", "electron_abundance"},
    {"NeutralHydrogenAbundance", "neutral_hydrogen"},
    {"StarFormationRate", "star_formation_rate"},
    {NULL, NULL},
};

static const dataset_name *names_for(const gadget_header *gadget) {
    return gadget->common.gadget_flags & GADGET_ENTROPY ? dataset_names : dataset_names + 1;
}

typedef struct group_name {
    char text[24];
} group_name;

static group_name group_of(uint32_t type) {
    group_name name;
    (void)snprintf(name.text, sizeof name.text, "/PartType%u", type);
    return name;
}

// Reading

typedef struct gadget_hdf5_file {
    hdf5_file *file;
    hdf5_columns types[MAX_TYPES];
} gadget_hdf5_file;

// An absent attribute leaves `values` alone.
static tumble_status read_reals(hdf5_file *file, const char *name, size_t most, double *values) {
    size_t count = hdf5_attribute_count(file, HEADER, name);
    REQUIRE(count <= most, "the header's %s has %zu values, and the limit is %zu", name, count, most);
    return count ? hdf5_read_attribute(file, HEADER, name, HDF5_F64, count, values) : TUMBLE_OK;
}

static tumble_status read_counts(hdf5_file *file, const char *name, size_t most, uint64_t *counts) {
    double values[MAX_TYPES] = {0};
    TRY(read_reals(file, name, most, values));
    for (size_t i = 0; i < most; i++) {
        REQUIRE(values[i] >= 0 && values[i] < 0x1p53, "the header's %s holds %g, which is not a count", name,
                values[i]);
        counts[i] = (uint64_t)values[i];
    }
    return TUMBLE_OK;
}

static tumble_status read_header(hdf5_file *file, gadget_header *gadget) {
    REQUIRE(hdf5_attribute_count(file, HEADER, "NumPart_ThisFile") > 0,
            "it is not a Gadget snapshot: it has no /Header with NumPart_ThisFile");
    uint64_t high_words[MAX_TYPES];
    TRY(read_counts(file, "NumPart_ThisFile", MAX_TYPES, gadget->counts));
    TRY(read_counts(file, "NumPart_Total", MAX_TYPES, gadget->totals));
    TRY(read_counts(file, "NumPart_Total_HighWord", MAX_TYPES, high_words));
    for (int type = 0; type < MAX_TYPES; type++)
        gadget->totals[type] |= high_words[type] << 32;
    TRY(read_counts(file, "NumFilesPerSnapshot", 1, &gadget->files));
    TRY(read_reals(file, "MassTable", MAX_TYPES, gadget->masses));
    TRY(read_reals(file, "Time", 1, &gadget->common.time));
    TRY(hdf5_read_cosmology(file, "/Parameters", &gadget->common)); // Gadget 4
    return hdf5_read_cosmology(file, HEADER, &gadget->common);
}

static tumble_status find_columns(gadget_hdf5_file *state, const gadget_header *gadget, uint32_t type,
                                  snapshot_header *header) {
    group_name group = group_of(type);
    hdf5_columns *columns = &state->types[type];
    uint64_t count = gadget->counts[type];
    if (hdf5_has(state->file, group.text))
        TRY(hdf5_columns_take_group(columns, state->file, group.text, names_for(gadget), count, header));
    if (count == 0)
        return TUMBLE_OK;
    REQUIRE(columns->datasets[COLUMN_POSITION].path,
            "the file is inconsistent: its header claims %" PRIu64 " particles of type %u, but it lacks %s/Coordinates",
            count, type, group.text);
    REQUIRE(gadget->masses[type] != 0 || columns->datasets[COLUMN_MASS].path,
            "type %u has no masses: neither in the header's MassTable nor in %s/Masses", type, group.text);
    return TUMBLE_OK;
}

static tumble_status open_file(void *opaque, const char *path, gadget_header *gadget, snapshot_header *header) {
    gadget_hdf5_file *state = opaque;
    TRY(hdf5_open(path, &state->file));
    TRY(read_header(state->file, gadget));
    TRY(hdf5_read_group_names(state->file, header));
    for (uint32_t type = 0; type < MAX_TYPES; type++)
        TRY(find_columns(state, gadget, type, header));
    (void)snprintf(header->layout, sizeof header->layout, "HDF5");
    return TUMBLE_OK;
}

static tumble_status read_file(void *opaque, const gadget_header *gadget, uint32_t type, uint64_t first,
                               body_rows *rows) {
    (void)gadget;
    gadget_hdf5_file *state = opaque;
    return hdf5_columns_read(&state->types[type], state->file, first, rows);
}

static void close_file(void *opaque) {
    gadget_hdf5_file *state = opaque;
    hdf5_close(state->file);
    for (int type = 0; type < MAX_TYPES; type++)
        hdf5_columns_free(&state->types[type]);
}

static tumble_status open_gadget_hdf5(void *state, snapshot_header *header) {
    static const gadget_container container = {sizeof(gadget_hdf5_file), open_file, read_file, close_file};
    return gadget_set_open(state, &container, header);
}

const format_reader gadget_hdf5_reader = {sizeof(gadget_set), open_gadget_hdf5, gadget_set_read, gadget_set_close};

// Writing

typedef struct gadget_hdf5_output {
    hdf5_file *file;
    hdf5_columns columns;
} gadget_hdf5_output;

static tumble_status shelve_by_type(uint32_t type, uint32_t *shelf) {
    REQUIRE(type < MAX_TYPES, "Gadget HDF5 has the types 0 to %d, and no place for type %u", MAX_TYPES - 1, type);
    *shelf = type;
    return TUMBLE_OK;
}

static tumble_status write_header(hdf5_file *file, const gadget_header *gadget) {
    size_t types = GADGET_TYPES;
    uint32_t low_words[MAX_TYPES], high_words[MAX_TYPES];
    for (size_t type = 0; type < MAX_TYPES; type++) {
        types = gadget->counts[type] && type >= types ? type + 1 : types;
        low_words[type] = (uint32_t)gadget->counts[type];
        high_words[type] = (uint32_t)(gadget->counts[type] >> 32);
    }
    TRY(hdf5_make_group(file, HEADER));
    TRY(hdf5_write_attribute(file, HEADER, "NumPart_ThisFile", HDF5_I64, types, gadget->counts));
    TRY(hdf5_write_attribute(file, HEADER, "NumPart_Total", HDF5_U32, types, low_words));
    TRY(hdf5_write_attribute(file, HEADER, "NumPart_Total_HighWord", HDF5_U32, types, high_words));
    TRY(hdf5_write_attribute(file, HEADER, "MassTable", HDF5_F64, types, gadget->masses));
    TRY(hdf5_write_attribute(file, HEADER, "Time", HDF5_F64, 1, &gadget->common.time));
    TRY(hdf5_write_attribute(file, HEADER, "NumFilesPerSnapshot", HDF5_I32, 1, &(int32_t){1}));
    TRY(hdf5_write_attribute(file, HEADER, "Flag_DoublePrecision", HDF5_I32, 1, &(int32_t){1}));
    return hdf5_write_cosmology(file, HEADER, &gadget->common);
}

static tumble_status write_rows(void *context, const body_rows *rows) {
    gadget_hdf5_output *output = context;
    return hdf5_columns_write(&output->columns, output->file, rows);
}

// An extra that is all zeros for a type, such as dark matter's temperature, is left out.
static tumble_status write_type(gadget_hdf5_output *output, const snapshot_header *header, body_spool *spool,
                                const gadget_header *gadget, uint32_t type) {
    bool wanted[MAX_COLUMNS];
    for (int column = 0; column < MAX_COLUMNS; column++)
        wanted[column] = column < FIRST_EXTRA ? spool_holds(spool, column) : spool->shelves[type].holds[column];
    wanted[COLUMN_ID] = wanted[COLUMN_POSITION] = wanted[COLUMN_VELOCITY] = true;
    wanted[COLUMN_MASS] = gadget->masses[type] == 0;
    int energy = gadget_energy_column(header);
    if (type == TUMBLE_TYPE_GAS && energy != NO_COLUMN)
        wanted[energy] = true;
    group_name group = group_of(type);
    hdf5_columns_free(&output->columns);
    TRY(hdf5_make_group(output->file, group.text));
    TRY(hdf5_columns_make(&output->columns, output->file, group.text, names_for(gadget), gadget->counts[type], header,
                          wanted));
    return spool_visit(spool, type, ALL_COLUMNS, write_rows, output);
}

static tumble_status write_contents(gadget_hdf5_output *output, const snapshot_header *header, body_spool *spool) {
    gadget_header gadget = gadget_header_of(header, spool);
    TRY(write_header(output->file, &gadget));
    if (header_has(header, COLUMN_GROUP))
        TRY(hdf5_write_group_names(output->file, header));
    for (uint32_t type = 0; type < MAX_TYPES; type++)
        if (gadget.counts[type] > 0)
            TRY(write_type(output, header, spool, &gadget, type));
    return TUMBLE_OK;
}

static tumble_status write_gadget_hdf5(const snapshot_header *header, body_spool *spool) {
    gadget_hdf5_output output = {0};
    TRY(hdf5_create(header->path, HDF5_COMPATIBLE, &output.file));
    tumble_status status = write_contents(&output, header, spool);
    hdf5_columns_free(&output.columns);
    if (!status)
        return hdf5_commit(output.file);
    hdf5_close(output.file);
    return status;
}

const sorted_writer gadget_hdf5_writer = {shelve_by_type, write_gadget_hdf5};
