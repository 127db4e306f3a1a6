// What the subcommands share: reading arguments, reporting errors and printing JSON.
#pragma once

#include "tumble/tumble.h"

#include <stdio.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

// Subcommands take their own name as argv[0] and return the exit status. Each has a row in main.c.
int command_run(int argc, char **argv);
int command_check(int argc, char **argv);
int command_info(int argc, char **argv);
int command_convert(int argc, char **argv);
int command_render(int argc, char **argv);
int command_view(int argc, char **argv);
int command_devices(int argc, char **argv);
int command_bench(int argc, char **argv);

// What `tumble info` prints for a mesh (info_mesh.c).
tumble_status describe_mesh(const char *path, tumble_mesh_format format, bool json);

// And for a robot (info_robot.c).
tumble_status describe_robot(const char *path, const char *const *packages, bool json);

// Arguments (arguments.c)

enum { MAX_WORDS = 256 };

typedef struct word_list {
    const char *words[MAX_WORDS];
    size_t count;
} word_list;

// Exactly one of the last three says where the option goes.
typedef struct command_option {
    const char *name;       // "--output"
    const char *value_name; // "DIR"; NULL for a flag
    const char *help;
    bool *flag;
    const char **value;
    word_list *values; // for an option that may be repeated
} command_option;

typedef struct command_usage {
    const char *operands; // "IN OUT"
    size_t least_operands, most_operands;
    const char *about;
    const command_option *options; // ends with a row that has no name
} command_usage;

// Takes "--name VALUE" and "--name=VALUE" anywhere before "--". Returns false when the command should return
// `*exit_status` at once, because help or a usage error has been printed.
bool read_arguments(const command_usage *usage, int argc, char **argv, word_list *operands, int *exit_status);

// These print a usage error and return false when `text` is not what `option` takes.
bool read_whole_number(const char *option, const char *text, long least, long most, long *number);
bool read_precision(const char *text, tumble_precision *precision);

// The options that choose a device, as typed.
typedef struct device_options {
    const char *backend, *device, *threads;
} device_options;

// clang-format off
#define DEVICE_OPTIONS(typed)                                                                            \
    {"--backend", "NAME", "auto (default), cpu, cuda or opencl", .value = &(typed).backend},             \
    {"--device", "N", "which of the back end's devices; see `tumble devices`", .value = &(typed).device}, \
    {"--threads", "N", "CPU threads (default: all)", .value = &(typed).threads}
// clang-format on

bool read_device_options(const device_options *typed, tumble_device_def *device);

enum { MOST_DEVICES = 1024 };

typedef struct device_list {
    int32_t indices[MOST_DEVICES], count;
} device_list;

bool read_device_list(const char *text, device_list *list); // as "0,1"

// Output (report.c)

// Prints "tumble: MESSAGE" on standard error and returns `exit_status`.
int report_error(int exit_status, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Prints the library's message unless `status` is TUMBLE_OK, and returns the exit status that goes with it.
int report_status(tumble_status status);

// To standard output. The string is quoted and escaped; the number reads back exactly, or is null when not finite.
void print_json_string(const char *text);
void print_json_number(double number);
void print_json_vector(const char *key, const double *vector);
void print_json_bounds(const double *min, const double *max); // after a comma, with its key

// "1.5 GiB", to standard output.
void print_bytes(uint64_t bytes);
