#include "formats/format.h"

#include "core/memory.h"

#include <stdio.h>
#include <strings.h>

// clang-format off
static const format_entry formats[] = {
    [TUMBLE_FORMAT_VTKHDF]          = {"vtkhdf",         ".vtkhdf", TUMBLE_FORMAT_VTKHDF,      &vtkhdf_reader,      &vtkhdf_writer, NULL},
    [TUMBLE_FORMAT_CSV]             = {"csv",            ".csv",    TUMBLE_FORMAT_CSV,         &csv_reader,         &csv_writer,    NULL},
    [TUMBLE_FORMAT_TIPSY]           = {"tipsy",          ".tipsy",  TUMBLE_FORMAT_TIPSY,       &tipsy_reader,       NULL, &tipsy_writer},
    [TUMBLE_FORMAT_TIPSY_DOUBLE]    = {"tipsy-double",   ".tipsy",  TUMBLE_FORMAT_TIPSY,       &tipsy_reader,       NULL, &tipsy_writer},
    [TUMBLE_FORMAT_TIPSY_ASCII]     = {"tipsy-ascii",    ".ascii",  TUMBLE_FORMAT_TIPSY,       &tipsy_reader,       NULL, &tipsy_writer},
    [TUMBLE_FORMAT_TIPSY_BONSAI]    = {"tipsy-bonsai",   ".tipsy",  TUMBLE_FORMAT_TIPSY,       &tipsy_reader,       NULL, &tipsy_writer},
    [TUMBLE_FORMAT_GADGET]          = {"gadget",         ".gadget", TUMBLE_FORMAT_GADGET,      &gadget_reader,      NULL, &gadget_writer},
    [TUMBLE_FORMAT_GADGET_DOUBLE]   = {"gadget-double",  ".gadget", TUMBLE_FORMAT_GADGET,      &gadget_reader,      NULL, &gadget_writer},
    [TUMBLE_FORMAT_GADGET_2]        = {"gadget2",        ".gadget", TUMBLE_FORMAT_GADGET,      &gadget_reader,      NULL, &gadget_writer},
    [TUMBLE_FORMAT_GADGET_2_DOUBLE] = {"gadget2-double", ".gadget", TUMBLE_FORMAT_GADGET,      &gadget_reader,      NULL, &gadget_writer},
    [TUMBLE_FORMAT_GADGET_HDF5]     = {"gadget-hdf5",    ".hdf5",   TUMBLE_FORMAT_GADGET_HDF5, &gadget_hdf5_reader, NULL, &gadget_hdf5_writer},
    [TUMBLE_FORMAT_LAMMPS]          = {"lammps",         ".dump",   TUMBLE_FORMAT_LAMMPS,      &lammps_reader,      NULL, &lammps_writer},
};
// clang-format on

static const struct {
    const char *extension;
    tumble_format format;
} other_extensions[] = {
    {".std", TUMBLE_FORMAT_TIPSY},        {".h5", TUMBLE_FORMAT_GADGET_HDF5},   {".hdf", TUMBLE_FORMAT_VTKHDF},
    {".gadget2", TUMBLE_FORMAT_GADGET_2}, {".lammpstrj", TUMBLE_FORMAT_LAMMPS}, {".lammps", TUMBLE_FORMAT_LAMMPS},
};

const format_entry *format_entry_of(tumble_format format) {
    return format > TUMBLE_FORMAT_AUTO && (size_t)format < COUNT_OF(formats) ? &formats[format] : NULL;
}

const char *tumble_format_name(tumble_format format) {
    return format_entry_of(format) ? formats[format].name : NULL;
}

const char *tumble_format_extension(tumble_format format) {
    return format_entry_of(format) ? formats[format].extension : NULL;
}

enum { NAMES_BYTES = 256 };

static const char *list_names(char names[NAMES_BYTES]) {
    int length = 0;
    for (size_t i = 1; i < COUNT_OF(formats); i++)
        length += snprintf(names + length, NAMES_BYTES - (size_t)length, "%s%s", i > 1 ? ", " : "", formats[i].name);
    return names;
}

tumble_status tumble_format_from_name(const char *name, tumble_format *format) {
    REQUIRE(name && format, "the format's name, or the place for the result, is NULL");
    for (size_t i = 1; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0) {
            *format = (tumble_format)i;
            return TUMBLE_OK;
        }
    char names[NAMES_BYTES];
    return FAIL(TUMBLE_BAD_INPUT, "unknown format '%s'; the formats are %s", name, list_names(names));
}

static tumble_format format_with_extension(const char *extension) {
    for (size_t i = 1; i < COUNT_OF(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0)
            return (tumble_format)i;
    for (size_t i = 0; i < COUNT_OF(other_extensions); i++)
        if (strcasecmp(extension, other_extensions[i].extension) == 0)
            return other_extensions[i].format;
    return TUMBLE_FORMAT_AUTO;
}

tumble_status tumble_format_from_extension(const char *path, tumble_format *format) {
    REQUIRE(path && format, "the path, or the place for the result, is NULL");
    const char *extension = strrchr(path, '.');
    *format = format_with_extension(extension ? extension : "");
    char names[NAMES_BYTES];
    REQUIRE(*format, "%s: the extension does not say which format to use; name one of %s", path, list_names(names));
    return TUMBLE_OK;
}
