// `tumble convert`: from one snapshot format to another.
#include "command.h"

#include <limits.h>
#include <sys/stat.h>

// Says so if it is.
static bool is_in_the_way(const char *name, const char *ending) {
    char path[PATH_MAX];
    struct stat existing;
    if (snprintf(path, sizeof path, "%s%s", name, ending) >= (int)sizeof path || lstat(path, &existing) != 0)
        return false;
    (void)report_error(EXIT_BAD_INPUT, "%s already exists; pass --overwrite to replace it", path);
    return true;
}

int command_convert(int argc, char **argv) {
    bool overwrite = false;
    const char *format_name = NULL;
    const command_option options[] = {
        {"--format", "NAME", "of OUT (default: from its extension)", .value = &format_name},
        {"--overwrite", NULL, "replace OUT if it exists", .flag = &overwrite},
        {0},
    };
    const command_usage usage = {"IN OUT", 2, 2,
                                 "Converts a snapshot, keeping all that the new format can hold. The formats are:\n"
                                 "  vtkhdf, csv, gadget-hdf5, lammps (a dump)\n"
                                 "  tipsy, tipsy-double, tipsy-ascii, tipsy-bonsai\n"
                                 "  gadget, gadget-double, gadget2, gadget2-double",
                                 options};
    word_list operands = {0};
    int exit_status;
    if (!read_arguments(&usage, argc, argv, &operands, &exit_status))
        return exit_status;

    const char *from = operands.words[0], *to = operands.words[1];
    tumble_format format;
    if (format_name && tumble_format_from_name(format_name, &format))
        return report_status(TUMBLE_BAD_INPUT);
    if (!format_name && tumble_format_from_extension(to, &format))
        return report_error(EXIT_BAD_INPUT, "%s, with --format", tumble_last_error());
    bool is_tipsy = strncmp(tumble_format_name(format), "tipsy", strlen("tipsy")) == 0;
    if (!overwrite && (is_in_the_way(to, "") || (is_tipsy && is_in_the_way(to, ".iord"))))
        return EXIT_BAD_INPUT;
    return report_status(tumble_convert_snapshot(from, TUMBLE_FORMAT_AUTO, to, format));
}
