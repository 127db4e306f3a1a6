// tumble run
#include "launch.h"
#include "progress.h"
#include "scene_options.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_AFTER_SIGNAL = 128 }; // plus the signal's number, as shells report it

static volatile sig_atomic_t stop_signal, stop_asked_at;

// Job launchers often deliver one request twice, so only a Ctrl-C that comes well after the first quits at once.
static void ask_to_stop(int number) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    if (!stop_signal) {
        stop_asked_at = (sig_atomic_t)now.tv_sec;
        stop_signal = number;
    } else if (number == SIGINT && now.tv_sec - stop_asked_at >= 2) {
        _exit(EXIT_AFTER_SIGNAL + number);
    }
}

static void catch_stop_signals(void) {
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
    struct sigaction earlier;
    if (sigaction(SIGHUP, NULL, &earlier) == 0 && earlier.sa_handler != SIG_IGN) // as under nohup
        (void)sigaction(SIGHUP, &action, NULL);
}

typedef struct watcher {
    bool on_terminal;
    progress_bar *bar;
    device_text device; // empty until the run has reached its first step
} watcher;

static bool watch(const tumble_world *world, const tumble_run_report *report, void *context) {
    watcher *self = context;
    if (!*self->device.text)
        self->device = describe_device(world);
    if (self->on_terminal)
        progress_draw(self->bar, report);
    return !stop_signal;
}

static void print_summary(const tumble_run_report *report, const char *device, const char *output) {
    double rate = steps_per_second(report), change = report->energy - report->initial_energy;
    uint64_t others = report->count - report->bodies;
    printf("Ran ");
    if (others || !report->bodies)
        printf("%" PRIu64 " %s%s%s", others, report->has_grains ? "grain" : "particle", others == 1 ? "" : "s",
               report->bodies ? " and " : "");
    if (report->bodies)
        printf("%" PRIu64 " %s", report->bodies, report->bodies == 1 ? "body" : "bodies");
    printf(" to step %" PRIu64 ", time %.10g", report->step, report->time);
    if (report->first_step)
        printf(", resuming at step %" PRIu64, report->first_step);
    printf("\n  device   %s", device);
    if (report->ranks > 1 && report->step > report->first_step)
        printf("\n  ranks    %d; the first sent %.0f bytes a step", report->ranks,
               (double)report->bytes_sent / (double)(report->step - report->first_step));
    printf("\n  took     %s", describe_duration(report->seconds).text);
    if (rate > 0)
        printf(", %.*f steps/s", rate < 100 ? 2 : 0, rate);
    printf("\n  energy   %.10g to %.10g", report->initial_energy, report->energy);
    if (report->initial_energy != 0 && !report->has_grains && !report->bodies)
        printf(", a relative drift of %.2e", change / fabs(report->initial_energy));
    if (report->force_samplings)
        printf("\n  gravity  multipoles; 90%% of sampled forces were within %.2e of direct sums, for a tolerance of %g",
               report->force_error, report->tolerance);
    printf("\n  results  %s\n", output);
}

static int run_scene(const tumble_scene *scene, tumble_run_def def, const scene_options *typed) {
    watcher self = {.on_terminal = !typed->quiet && isatty(STDERR_FILENO), .bar = typed->bar};
    tumble_run_report report = {.size = sizeof report};
    def.progress = watch;
    def.context = &self;
    catch_stop_signals();
    tumble_status status = tumble_run(scene, &def, &report);
    progress_erase(self.bar);
    if (status == TUMBLE_INTERRUPTED)
        return report_error(EXIT_AFTER_SIGNAL + stop_signal, "%s and wrote a checkpoint in %s; go on with --resume",
                            tumble_last_error(), def.output);
    if (status && *self.device.text)
        return report_error(EXIT_FAILED, "%s; the results up to step %" PRIu64 " are in %s", tumble_last_error(),
                            report.step, def.output);
    if (!status && !typed->quiet)
        print_summary(&report, self.device.text, def.output);
    return report_status(status);
}

// "scenes/galaxy.yaml" gives "galaxy.out".
static void name_output(const char *scene_path, char output[PATH_MAX]) {
    const char *slash = strrchr(scene_path, '/'), *name = slash ? slash + 1 : scene_path, *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    (void)snprintf(output, PATH_MAX, "%.*s.out", (int)length, name);
}

// A failure is rank 0's to report, and a signal is its to act on.
static int assist(tumble_run_def def) {
    def.device.index = def.device_count ? def.devices[0] : def.device.index;
    catch_stop_signals();
    (void)tumble_assist(def.team, &def.device);
    return EXIT_DONE;
}

static int lead(const char *path, tumble_run_def def, scene_options *typed) {
    tumble_scene *scene = NULL;
    int exit_status = load_scene(path, typed, &scene, &def.device);
    if (exit_status == EXIT_DONE)
        exit_status = run_scene(scene, def, typed);
    else if (def.team)
        (void)tumble_dismiss(def.team);
    tumble_scene_destroy(scene);
    return exit_status;
}

// The processes of one machine take the listed devices in turn.
static int run_as_launched(const launch *launch, const char *path, tumble_run_def def, scene_options *typed,
                           device_list *devices) {
    if (launch->is_joined && devices->count)
        devices->indices[0] = devices->indices[launch->team.local_rank % devices->count], devices->count = 1;
    def.team = launch->is_joined ? &launch->team : NULL;
    def.devices = devices->indices, def.device_count = devices->count;
    return def.team && def.team->rank ? assist(def) : lead(path, def, typed);
}

static bool read_sharding(const char *text, tumble_sharding *sharding) {
    *sharding = strcmp(text, "always") == 0  ? TUMBLE_SHARD_ALWAYS
                : strcmp(text, "never") == 0 ? TUMBLE_SHARD_NEVER
                                             : TUMBLE_SHARD_AUTO;
    return *sharding != TUMBLE_SHARD_AUTO || strcmp(text, "auto") == 0;
}

int command_run(int argc, char **argv) {
    progress_bar bar = {0};
    scene_options typed = {.bar = &bar};
    tumble_run_def def = tumble_default_run(NULL);
    bool resume = false, overwrite = false;
    const char *shards = "auto";
    const command_option options[] = {
        {"--output", "DIR", "where results go (default: the scene's name plus .out)", .value = &def.output},
        SCENE_OPTIONS(typed),
        {"--pin-split", NULL, "with --device 0,1 or mpirun, keep shares as they start", .flag = &def.pins_split},
        {"--shards", "WHEN", "with several ranks, each writes its own files: auto (default), always or never",
         .value = &shards},
        {"--resume", NULL, "go on from the checkpoint, or from the beginning if there is none", .flag = &resume},
        {"--overwrite", NULL, "replace earlier results", .flag = &overwrite},
        {"--quiet", NULL, "print nothing but warnings and errors", .flag = &typed.quiet},
        {0},
    };
    const command_usage usage = {"SCENE", 1, 1, "Simulates a scene. Ctrl-C writes a checkpoint and stops.", options};
    word_list operands;
    int exit_status;
    if (!read_arguments(&usage, argc, argv, &operands, &exit_status))
        return exit_status;
    if (resume && overwrite)
        return report_error(EXIT_BAD_INPUT, "give --resume or --overwrite, not both");
    if (!read_sharding(shards, &def.sharding))
        return report_error(EXIT_BAD_INPUT, "--shards takes auto, always or never, not '%s'", shards);
    def.earlier_results = resume ? TUMBLE_EARLIER_RESUME : overwrite ? TUMBLE_EARLIER_OVERWRITE : TUMBLE_EARLIER_REFUSE;
    char default_output[PATH_MAX];
    name_output(operands.words[0], default_output);
    if (!def.output)
        def.output = default_output;

    device_list devices = {.count = 0};
    if (typed.device.device && !read_device_list(typed.device.device, &devices))
        return EXIT_BAD_INPUT;
    typed.device.device = NULL;
    launch launch;
    if (!read_device_options(&typed.device, &def.device))
        return EXIT_BAD_INPUT;
    if (!launch_join(argc, argv, &launch))
        return EXIT_FAILED;
    exit_status = run_as_launched(&launch, operands.words[0], def, &typed, &devices);
    launch_leave(&launch);
    return exit_status;
}
