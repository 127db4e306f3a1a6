// `tumble bench`: chooses benchmarks, runs them and prints their figures.
#include "../bench/benchmark.h"
#include "command.h"

static const char *const GPU_SET[] = {"all-pairs-4096",    "all-pairs-65536",         "all-pairs-262144",
                                      "all-pairs-1048576", "all-pairs-262144-double", NULL};
static const char *const CPU_SET[] = {"all-pairs-20000", "all-pairs-20000-double", NULL};

static bool read_kernels(const char *text, tumble_kernels *kernels) {
    const char *const names[] = {"fastest", "portable", "avx2", "avx512"};
    for (*kernels = 0; *kernels <= TUMBLE_KERNELS_AVX512; (*kernels)++)
        if (!text || strcmp(text, names[*kernels]) == 0)
            return true;
    report_error(EXIT_BAD_INPUT, "--kernels takes fastest, portable, avx2 or avx512, not \"%s\"", text);
    return false;
}

static void print_json_result(const char *name, double rate, const all_pairs_result *result) {
    const struct {
        const char *key;
        double value;
    } figures[] = {{"rate", rate},
                   {"seconds_per_step", result->timing.median},
                   {"least_seconds_per_step", result->timing.least},
                   {"most_seconds_per_step", result->timing.most},
                   {"median_error", result->median_error}};
    printf("\n  {\"name\": ");
    print_json_string(name);
    printf(", \"unit\": \"interactions/s\", \"runs\": %d, \"steps_per_run\": %llu", TIMED_RUNS,
           (unsigned long long)result->timing.steps);
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        printf(", \"%s\": ", figures[i].key);
        print_json_number(figures[i].value);
    }
    putchar('}');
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
        printf("%-32s %12s %18s %8s %12s\n", "benchmark", "ms a step", "G interactions/s", "spread", "force error");
    }
}

static tumble_status run_all(const word_list *names, const tumble_device_def *device, bool as_json) {
    for (size_t i = 0; i < names->count; i++) {
        all_pairs_case chosen;
        all_pairs_result result;
        all_pairs_parse(names->words[i], &chosen);
        tumble_status status = all_pairs_run(&chosen, device, &result);
        if (status)
            return status;
        const timing *timing = &result.timing;
        double rate = (double)chosen.count * (double)chosen.count / timing->median;
        if (as_json && i)
            putchar(',');
        if (as_json)
            print_json_result(names->words[i], rate, &result);
        else
            printf("%-32s %12.4f %18.2f %7.1f%% %12.1e\n", names->words[i], 1e3 * timing->median, 1e-9 * rate,
                   100 * (timing->most - timing->least) / timing->median, result.median_error);
        (void)fflush(stdout);
    }
    return TUMBLE_OK;
}

// Refuses at once what would otherwise fill the memory chunk by chunk. Gives an exit status.
static int require_room(const char *name, const tumble_device_def *device, const tumble_device_info *info) {
    const double gibibyte = 1 << 30;
    all_pairs_case chosen;
    all_pairs_parse(name, &chosen);
    tumble_world_def def = all_pairs_world_def(&chosen, device);
    uint64_t needed;
    tumble_status status = tumble_estimate_memory(&def, chosen.count, &needed);
    if (!status && needed > info->memory_bytes)
        return report_error(EXIT_FAILED, "too little memory: %s needs %.1f GiB, and %s has %.1f GiB", name,
                            (double)needed / gibibyte, info->name, (double)info->memory_bytes / gibibyte);
    return report_status(status);
}

int command_bench(int argc, char **argv) {
    bool as_json = false;
    const char *kernels = NULL;
    device_options typed = {0};
    const command_option options[] = {
        DEVICE_OPTIONS(typed),
        {"--kernels", "NAME", "fastest (default), portable, avx2 or avx512", .value = &kernels},
        {"--json", NULL, "print JSON", .flag = &as_json},
        {0}};
    const command_usage usage = {
        "[NAME...]", 0, MAX_WORDS,
        "Times whole steps. A name is all-pairs-COUNT, then any of -double, -spline, -varied (softening\n"
        "by body) and -equal (masses), in that order. With no name it runs a set that suits the device.",
        options};
    word_list names;
    int exit_status;
    tumble_device_def device;
    if (!read_arguments(&usage, argc, argv, &names, &exit_status))
        return exit_status;
    if (!read_device_options(&typed, &device) || !read_kernels(kernels, &device.kernels))
        return EXIT_BAD_INPUT;
    for (size_t i = 0; i < names.count; i++) {
        all_pairs_case chosen;
        if (!all_pairs_parse(names.words[i], &chosen))
            return report_error(EXIT_BAD_INPUT, "there is no benchmark \"%s\"; `tumble bench --help` gives the names",
                                names.words[i]);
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
    status = run_all(&names, &device, as_json);
    if (as_json)
        puts("\n]}");
    return report_status(status);
}
