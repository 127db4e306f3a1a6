// `tumble convert`: from one snapshot format to another.
#include "command.h"

#include <sys/stat.h>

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
                                 "  vtkhdf, csv, gadget-hdf5\n"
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
    struct stat existing;
    if (!overwrite && lstat(to, &existing) == 0)
        return report_error(EXIT_BAD_INPUT, "%s already exists; pass --overwrite to replace it", to);
    return report_status(tumble_convert_snapshot(from, TUMBLE_FORMAT_AUTO, to, format));
}
