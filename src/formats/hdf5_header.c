#include "formats/hdf5_header.h"

#include "core/memory.h"

static const char GROUP_NAMES[] = "/Tumble/GroupNames";

static const struct {
    const char *name;
    size_t offset;
} reals[] = {
    {"Redshift", offsetof(tumble_snapshot_def, redshift)},
    {"BoxSize", offsetof(tumble_snapshot_def, box_size)},
    {"Omega0", offsetof(tumble_snapshot_def, omega_matter)},
    {"OmegaLambda", offsetof(tumble_snapshot_def, omega_lambda)},
    {"HubbleParam", offsetof(tumble_snapshot_def, hubble)},
};

static const char *const flags[] = {"Flag_Sfr",        "Flag_Feedback", "Flag_Cooling",
                                    "Flag_StellarAge", "Flag_Metals",   "Flag_Entropy_ICs"};

tumble_status hdf5_write_group_names(hdf5_file *file, const snapshot_header *header) {
    TRY(hdf5_make_group(file, "/Tumble"));
    if (!header_has(header, COLUMN_GROUP))
        return TUMBLE_OK;
    return hdf5_write_names(file, GROUP_NAMES, (const char *const *)header->groups.names, header->groups.count);
}

tumble_status hdf5_read_group_names(hdf5_file *file, snapshot_header *header) {
    if (header_has(header, COLUMN_GROUP) || !hdf5_has(file, GROUP_NAMES))
        return TUMBLE_OK;
    header_add(header, COLUMN_GROUP);
    return hdf5_read_names(file, GROUP_NAMES, &header->groups);
}

tumble_status hdf5_write_cosmology(hdf5_file *file, const char *object, const tumble_snapshot_def *def) {
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        TRY(hdf5_write_attribute(file, object, reals[i].name, HDF5_F64, 1, (const char *)def + reals[i].offset));
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        TRY(hdf5_write_attribute(file, object, flags[i], HDF5_I32, 1,
                                 &(int32_t){(int32_t)(def->gadget_flags >> i & 1)}));
    return TUMBLE_OK;
}

// Some codes give three box sizes, or a flag for each type.
static tumble_status read_first(hdf5_file *file, const char *object, const char *name, double *value) {
    double values[MAX_TYPES];
    size_t count = hdf5_attribute_count(file, object, name);
    if (count == 0 || count > COUNT_OF(values))
        return TUMBLE_OK;
    TRY(hdf5_read_attribute(file, object, name, HDF5_F64, count, values));
    *value = values[0];
    return TUMBLE_OK;
}

tumble_status hdf5_read_cosmology(hdf5_file *file, const char *object, tumble_snapshot_def *def) {
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        TRY(read_first(file, object, reals[i].name, (double *)((char *)def + reals[i].offset)));
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        double flag = 0;
        TRY(read_first(file, object, flags[i], &flag));
        def->gadget_flags |= (uint64_t)(flag != 0) << i;
    }
    return TUMBLE_OK;
}
