// `tumble bench`: chooses benchmarks, runs them and prints their figures.
#include "../bench/benchmark.h"
#include "command.h"

static const char *const GPU_SET[] = {"all-pairs-4096",
                                      "all-pairs-65536",
                                      "all-pairs-262144",
                                      "all-pairs-1048576",
                                      "all-pairs-262144-double",
                                      "multipole-8388608",
                                      "bed-1000000",
                                      "balls-1048576",
                                      "sweeps-97336",
                                      "boxes-100000",
                                      NULL};
static const char *const CPU_SET[] = {"all-pairs-20000", "all-pairs-20000-double", "balls-16384",
                                      "sweeps-10648",    "columns-10125",          NULL};

static bool read_kernels(const char *text, tumble_kernels *kernels) {
    const char *const names[] = {"fastest", "portable", "avx2", "avx512", "tuned"};
    for (*kernels = 0; *kernels <= TUMBLE_KERNELS_TUNED; (*kernels)++)
        if (!text || strcmp(text, names[*kernels]) == 0)
            return true;
    report_error(EXIT_BAD_INPUT, "--kernels takes fastest, portable, avx2, avx512 or tuned, not \"%s\"", text);
    return false;
}

static const bench_family *family_of(const char *name) {
    const bench_family *const families[] = {
        &GRAVITY_BENCHMARKS, &GRAIN_BENCHMARKS,     &SWEEP_BENCHMARKS,   &BODY_BENCHMARKS,
        &RUBBLE_BENCHMARKS,  &QUADRUPED_BENCHMARKS, &PICTURE_BENCHMARKS, NULL};
    const bench_family *const *family = families;
    while (*family && !(*family)->knows(name))
        family++;
    return *family;
}

static void print_json_figures(const figure *figures, size_t count) {
    for (size_t i = 0; i < count && figures[i].key; i++) {
        printf(", \"%s\": ", figures[i].key);
        print_json_number(figures[i].value);
    }
}

static void print_row(const char *name, const bench_row *row, bool as_json) {
    const size_t most_checks = sizeof row->checks / sizeof *row->checks;
    const timing *timing = &row->timing;
    const figure times[] = {{"rate", row->work / timing->median},
                            {"seconds_per_step", timing->median},
                            {"least_seconds_per_step", timing->least},
                            {"most_seconds_per_step", timing->most}};
    if (as_json) {
        printf("\n  {\"name\": ");
        print_json_string(name);
        printf(", \"unit\": \"%s\", \"runs\": %d, \"steps_per_run\": %llu", row->unit, TIMED_RUNS,
               (unsigned long long)timing->steps);
        print_json_figures(times, sizeof times / sizeof *times);
        print_json_figures(row->checks, most_checks);
        putchar('}');
        return;
    }
    printf("%-36s %10.4f %10.4g %-14s %5.1f%% ", name, 1e3 * timing->median, 1e-9 * times[0].value, row->unit,
           100 * (timing->most - timing->least) / timing->median);
    for (size_t i = 0; i < most_checks && row->checks[i].key; i++)
        printf(" %s %.*g", row->checks[i].key, i < 2 ? 3 : 7, row->checks[i].value);
    putchar('\n');
}

static void print_heading(const tumble_device_info *device, bool as_json) {
    const char *backend = tumble_backend_name(device->backend);
    if (as_json) {
        printf("{\"backend\": \"%s\", \"kernels\": \"%s\", \"compute_units\": %d, \"device\": ", backend,
               device->kernels, device->compute_units);
        print_json_string(device->name);
        printf(", \"results\": [");
    } else {
        printf("%s (%s, %d %s, %s kernels); medians of %d runs\n", device->name, backend, device->compute_units,
               device->backend == TUMBLE_BACKEND_CPU ? "threads" : "units", device->kernels, TIMED_RUNS);
        printf("%-36s %10s %10s %-14s %6s  %s\n", "benchmark", "ms a step", "billion", "", "spread", "checks");
    }
}

static tumble_status run_all(const word_list *names, bench_request request, bool as_json) {
    for (size_t i = 0; i < names->count; i++) {
        bench_row row;
        request.name = names->words[i];
        tumble_status status = family_of(request.name)->run(&request, &row);
        if (status)
            return status;
        if (as_json && i)
            putchar(',');
        print_row(names->words[i], &row, as_json);
        (void)fflush(stdout);
    }
    return TUMBLE_OK;
}

// Refuses at once what would otherwise fill the memory chunk by chunk. Gives an exit status.
static int require_room(const char *name, const tumble_device_def *device, const tumble_device_info *info) {
    const double gibibyte = 1 << 30;
    uint64_t needed;
    tumble_status status = family_of(name)->estimate(&(bench_request){name, .device = *device}, &needed);
    if (!status && needed > info->memory_bytes)
        return report_error(EXIT_FAILED, "too little memory: %s needs %.1f GiB, and %s has %.1f GiB", name,
                            (double)needed / gibibyte, info->name, (double)info->memory_bytes / gibibyte);
    return report_status(status);
}

int command_bench(int argc, char **argv) {
    bool as_json = false;
    const char *kernels = NULL, *chute_file = NULL, *robot_file = NULL;
    device_options typed = {0};
    const command_option options[] = {
        DEVICE_OPTIONS(typed),
        {"--kernels", "NAME", "fastest (default), portable, avx2, avx512 or tuned", .value = &kernels},
        {"--chute", "FILE", "data.chute, from LAMMPS's benchmarks", .value = &chute_file},
        {"--robot", "FILE", "Unitree's a1.urdf", .value = &robot_file},
        {"--json", NULL, "print JSON", .flag = &as_json},
        {0}};
    const command_usage usage = {
        "[NAME...]", 0, MAX_WORDS,
        "Times whole steps. A name is all-pairs-COUNT, then any of -double, -spline, -varied (softening\n"
        "by body) and -equal (masses), in that order. multipole-COUNT takes the same, and then -to-TOLERANCE\n"
        "(7e-4 by default). For grains it is chute-COUNT (a multiple of 32000),\n"
        "bed-COUNT (then -rolling), mixture-COUNT or balls-COUNT, and then -double. For constraints it is\n"
        "sweeps-COUNT (a cube), then any of -rows, a schedule (-batched, -atomic, -serial), a reduction\n"
        "(-strided, -sequential, -compact), -fresh (a new problem each time) and -settle (to a residual of\n"
        "0.05, not 20 sweeps). For bodies it is boxes-COUNT, spheres-COUNT or shapes-COUNT (piles) or\n"
        "columns-COUNT, and then -double. A pile under its own gravity is rubble-COUNT, or rubble-FILE.yaml\n"
        "for a scene. A batch of walking robots is quadrupeds-COUNT. A picture of grains is picture-COUNT,\n"
        "then any of -particles and -samples-N. With no name it runs a set that suits the device.",
        options};
    word_list names;
    int exit_status;
    tumble_device_def device;
    if (!read_arguments(&usage, argc, argv, &names, &exit_status))
        return exit_status;
    if (!read_device_options(&typed, &device) || !read_kernels(kernels, &device.kernels))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.words[i];
        if (!family_of(name))
            return report_error(EXIT_BAD_INPUT, "there is no benchmark \"%s\"; `tumble bench --help` gives the names",
                                name);
        if (take_word(&name, "chute-") && !chute_file)
            return report_error(EXIT_BAD_INPUT, "%s needs --chute FILE", names.words[i]);
        if (take_word(&name, "quadrupeds-") && !robot_file)
            return report_error(EXIT_BAD_INPUT, "%s needs --robot FILE", names.words[i]);
    }
    tumble_device_info info = {.size = sizeof info};
    tumble_status status = tumble_choose_device(&device, &info);
    if (status)
        return report_status(status);
    if (names.count == 0)
        for (const char *const *name = info.is_gpu ? GPU_SET : CPU_SET; *name; name++)
            names.words[names.count++] = *name;
    for (size_t i = 0; i < names.count; i++)
        if ((exit_status = require_room(names.words[i], &device, &info)) != EXIT_DONE)
            return exit_status;
    print_heading(&info, as_json);
    status = run_all(&names, (bench_request){NULL, chute_file, robot_file, device}, as_json);
    if (as_json)
        puts("\n]}");
    return report_status(status);
}
