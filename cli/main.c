// The `tumble` command: finds the subcommand and hands over.
#include "command.h"

#include <errno.h>
#include <signal.h>

static const struct command {
    const char *name, *operands, *about;
    int (*run)(int argc, char **argv);
} commands[] = {
    // clang-format off
    {"run", "SCENE", "simulates a scene", command_run},
    {"check", "SCENE", "validates a scene, and says what it needs", command_check},
    {"info", "FILE", "describes a snapshot, a mesh or a robot", command_info},
    {"convert", "IN OUT", "converts between snapshot formats", command_convert},
    {"render", "DIR", "draws a run as pictures or a film", command_render},
    {"view", "SCENE|DIR", "opens a window on a live scene or a finished run", command_view},
    {"devices", "", "lists the devices that a scene can run on", command_devices},
    {"bench", "[NAME...]", "runs benchmarks", command_bench},
    {NULL, NULL, NULL, NULL},
    // clang-format on
};

static void print_help(FILE *stream) {
    (void)fputs("Tumble simulates rigid bodies, grains and gravity.\n\nUsage: tumble COMMAND [OPTIONS]\n\n", stream);
    for (const struct command *command = commands; command->name; command++)
        (void)fprintf(stream, "  %-8s %-10s %s\n", command->name, command->operands, command->about);
    (void)fputs("\n`tumble COMMAND --help` lists a command's options; `tumble --version` prints the version.\n",
                stream);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *name = argv[1];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        printf("tumble %s\n", tumble_version());
        return EXIT_DONE;
    }
    for (const struct command *command = commands; command->name; command++)
        if (strcmp(name, command->name) == 0)
            return command->run(argc - 1, argv + 1);
    return report_error(EXIT_BAD_INPUT, "unknown command '%s' (see `tumble --help`)", name);
}

int main(int argc, char **argv) {
    // A write past the file size limit then fails like one to a full disk, and gets a message.
    (void)signal(SIGXFSZ, SIG_IGN);
    int exit_status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && exit_status == EXIT_DONE)
        return report_error(EXIT_FAILED, "cannot write to standard output: %s", strerror(errno));
    return exit_status;
}
