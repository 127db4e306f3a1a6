// `tumble info`: what a snapshot, a mesh or a robot holds.
#include "command.h"

#include <inttypes.h>
#include <strings.h>

// LAMMPS's types are mere numbers.
static void print_type_name(tumble_format format, int type) {
    static const char *const names[] = {"gas", "dark", "disc", "bulge", "star"};
    if (type <= TUMBLE_TYPE_STAR && format != TUMBLE_FORMAT_LAMMPS)
        (void)fputs(names[type], stdout);
    else
        printf("type%d", type);
}

static void print_json_types(const tumble_snapshot_summary *summary) {
    (void)fputs(", \"types\": {", stdout);
    const char *separator = "";
    for (int type = 0; type < TUMBLE_COUNTED_TYPES; type++) {
        if (summary->type_counts[type] == 0)
            continue;
        printf("%s\"", separator);
        print_type_name(summary->format, type);
        printf("\": %" PRIu64, summary->type_counts[type]);
        separator = ", ";
    }
    putchar('}');
}

// Keys that do not apply to the file are left out.
static void print_as_json(const tumble_snapshot_summary *summary) {
    printf("{\"format\": \"%s\", \"layout\": ", tumble_format_name(summary->format));
    print_json_string(summary->layout);
    printf(", \"count\": %" PRIu64, summary->count);
    if (summary->columns & TUMBLE_COLUMN_MASS) {
        (void)fputs(", \"mass\": ", stdout);
        print_json_number(summary->mass);
    }
    if (summary->has_time) {
        (void)fputs(", \"time\": ", stdout);
        print_json_number(summary->time);
    }
    if (summary->count > 0)
        print_json_bounds(summary->min, summary->max);
    if (summary->columns & TUMBLE_COLUMN_TYPE)
        print_json_types(summary);
    puts("}");
}

static void print_as_text(const tumble_snapshot_summary *summary) {
    printf("format  %s (%s)\n", tumble_format_name(summary->format), summary->layout);
    printf("count   %" PRIu64 "\n", summary->count);
    for (int type = 0; type < TUMBLE_COUNTED_TYPES && (summary->columns & TUMBLE_COLUMN_TYPE); type++) {
        if (summary->type_counts[type] == 0)
            continue;
        printf("        %" PRIu64 " ", summary->type_counts[type]);
        print_type_name(summary->format, type);
        putchar('\n');
    }
    if (summary->columns & TUMBLE_COLUMN_MASS)
        printf("mass    %.10g\n", summary->mass);
    if (summary->has_time)
        printf("time    %.10g\n", summary->time);
    for (int axis = 0; axis < 3 && summary->count > 0; axis++)
        printf("%c       %.10g to %.10g\n", 'x' + axis, summary->min[axis], summary->max[axis]);
}

int command_info(int argc, char **argv) {
    bool json = false;
    const char *format_name = NULL, *packages[2] = {0};
    const command_option options[] = {
        {"--json", NULL, "print one JSON object", .flag = &json},
        {"--format", "NAME", "the file's format (default: a mesh's or robot's extension, or else the content)",
         .value = &format_name},
        {"--packages", "DIR", "a folder in which to look for a robot's package:// meshes", .value = &packages[0]},
        {0},
    };
    const command_usage usage = {
        "FILE", 1, 1,
        "Checks a snapshot, a mesh or a robot, and prints its format, counts, mass or volume, and bounds.", options};
    word_list operands = {0};
    int exit_status;
    if (!read_arguments(&usage, argc, argv, &operands, &exit_status))
        return exit_status;

    const char *dot = strrchr(operands.words[0], '.'), *extension = dot ? dot + 1 : "";
    if (strcasecmp(format_name ? format_name : extension, "urdf") == 0 ||
        (!format_name && strcasecmp(extension, "xacro") == 0))
        return report_status(describe_robot(operands.words[0], packages, json));
    if (packages[0])
        return report_error(EXIT_BAD_INPUT, "--packages is for a robot; name a .urdf file, or give --format urdf");

    tumble_mesh_format mesh_format = tumble_mesh_format_of_path(operands.words[0]);
    if (format_name ? !tumble_mesh_format_from_name(format_name, &mesh_format) : mesh_format != TUMBLE_MESH_AUTO)
        return report_status(describe_mesh(operands.words[0], mesh_format, json));

    tumble_format format = TUMBLE_FORMAT_AUTO;
    tumble_snapshot_summary summary = tumble_default_snapshot_summary();
    tumble_status status = format_name ? tumble_format_from_name(format_name, &format) : TUMBLE_OK;
    if (!status)
        status = tumble_summarise_snapshot(operands.words[0], format, &summary);
    if (!status)
        (json ? print_as_json : print_as_text)(&summary);
    return report_status(status);
}
