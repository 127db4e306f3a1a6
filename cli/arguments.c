// Reading a subcommand's options and operands, and printing its help, from one table.
#include "command.h"

#include <errno.h>
#include <stdlib.h>

static void print_help(const command_usage *usage, const char *command) {
    printf("Usage: tumble %s %s%s[OPTIONS]\n\n%s\n\nOptions:\n", command, usage->operands, *usage->operands ? " " : "",
           usage->about);
    for (const command_option *option = usage->options; option && option->name; option++) {
        char form[64];
        (void)snprintf(form, sizeof form, "%s %s", option->name, option->value_name ? option->value_name : "");
        printf("  %-22s %s\n", form, option->help);
    }
    printf("  %-22s %s\n", "--help", "print this");
}

static bool refuse(const char *command, const char *problem, const char *word) {
    report_error(EXIT_BAD_INPUT, "%s %s (see `tumble %s --help`)", problem, word, command);
    return false;
}

static const command_option *find_option(const command_usage *usage, const char *word) {
    size_t length = strcspn(word, "=");
    for (const command_option *option = usage->options; option && option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, word, length) == 0)
            return option;
    return NULL;
}

// Reads the option at argv[*position], and moves past its value if that is a word of its own.
static bool read_option(const command_usage *usage, int argc, char **argv, int *position) {
    const char *word = argv[*position], *equals = strchr(word, '=');
    const command_option *option = find_option(usage, word);
    if (!option)
        return refuse(argv[0], "unknown option", word);
    if (option->flag) {
        *option->flag = true;
        return !equals || refuse(argv[0], "no value goes with", option->name);
    }
    if (!equals && *position + 1 == argc)
        return refuse(argv[0], "a value must follow", option->name);
    const char *value = equals ? equals + 1 : argv[++*position];
    if (option->value)
        *option->value = value;
    else if (option->values->count < MAX_WORDS)
        option->values->words[option->values->count++] = value;
    else
        return refuse(argv[0], "too many uses of", option->name);
    return true;
}

bool read_arguments(const command_usage *usage, int argc, char **argv, word_list *operands, int *exit_status) {
    *exit_status = EXIT_BAD_INPUT;
    operands->count = 0;
    bool options_ended = false;
    for (int position = 1; position < argc; position++) {
        const char *word = argv[position];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            if (operands->count == usage->most_operands || operands->count == MAX_WORDS)
                return refuse(argv[0], "unexpected argument", word);
            operands->words[operands->count++] = word;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(usage, argv[0]);
            *exit_status = EXIT_DONE;
            return false;
        } else if (!read_option(usage, argc, argv, &position)) {
            return false;
        }
    }
    return operands->count >= usage->least_operands || refuse(argv[0], "expected", usage->operands);
}

bool read_whole_number(const char *option, const char *text, long least, long most, long *number) {
    char *end;
    errno = 0;
    *number = strtol(text, &end, 10);
    if (end != text && !*end && !errno && *number >= least && *number <= most)
        return true;
    report_error(EXIT_BAD_INPUT, "%s takes a whole number from %ld to %ld, not '%s'", option, least, most, text);
    return false;
}

bool read_precision(const char *text, tumble_precision *precision) {
    *precision = strcmp(text, "double") == 0 ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED;
    if (*precision == TUMBLE_PRECISION_DOUBLE || strcmp(text, "mixed") == 0)
        return true;
    report_error(EXIT_BAD_INPUT, "--precision takes mixed or double, not '%s'", text);
    return false;
}

static bool read_backend(const char *text, tumble_backend *backend) {
    static const char *const names[] = {[TUMBLE_BACKEND_AUTO] = "auto",
                                        [TUMBLE_BACKEND_CPU] = "cpu",
                                        [TUMBLE_BACKEND_CUDA] = "cuda",
                                        [TUMBLE_BACKEND_OPENCL] = "opencl"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(text, names[i]) == 0) {
            *backend = (tumble_backend)i;
            return true;
        }
    }
    report_error(EXIT_BAD_INPUT, "--backend takes auto, cpu, cuda or opencl, not '%s'", text);
    return false;
}

bool read_device_list(const char *text, device_list *list) {
    for (list->count = 0;; text++) {
        char word[24];
        long index;
        size_t length = strcspn(text, ",");
        (void)snprintf(word, sizeof word, "%.*s", (int)length, text);
        if (list->count == MOST_DEVICES) {
            report_error(EXIT_BAD_INPUT, "--device takes at most %d devices", MOST_DEVICES);
            return false;
        }
        if (!read_whole_number("--device", word, 0, MOST_DEVICES, &index))
            return false;
        list->indices[list->count++] = (int32_t)index;
        if (!*(text += length))
            return true;
    }
}

bool read_device_options(const device_options *typed, tumble_device_def *device) {
    enum { MOST_THREADS = 1024 };
    *device = tumble_default_device();
    long index = device->index, threads = device->threads;
    if (typed->backend && !read_backend(typed->backend, &device->backend))
        return false;
    if (typed->device && strchr(typed->device, ',')) {
        report_error(EXIT_BAD_INPUT, "--device %s: only `tumble run` takes several devices", typed->device);
        return false;
    }
    if ((typed->device && !read_whole_number("--device", typed->device, 0, MOST_DEVICES, &index)) ||
        (typed->threads && !read_whole_number("--threads", typed->threads, 1, MOST_THREADS, &threads)))
        return false;
    device->index = (int32_t)index;
    device->threads = (int32_t)threads;
    return true;
}
