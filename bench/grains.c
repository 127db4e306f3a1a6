// Naming and timing the benchmarks of grains.
#include "grains.h"

#include <stdlib.h>

enum { LEAST_GPU_STEPS = 1000, LEAST_CPU_STEPS = 200, CHUTE_CHECK_STEP = 1000, BALL_STEPS = 300 };

typedef struct grain_result {
    timing timing;
    uint64_t count;
    double bytes;                         // for each grain, while stepping
    double contacts, kinetic, rotational; // for each grain, at the end; for the chute, at step 1,000
} grain_result;

// Reads a name such as "bed-1000000-rolling-double".
static bool parse(const char *name, grain_case *parsed) {
    const char *const scenes[] = {"chute-", "bed-", "balls-", "mixture-"};
    *parsed = (grain_case){0};
    while (parsed->scene <= SCENE_MIXTURE && !take_word(&name, scenes[parsed->scene]))
        parsed->scene++;
    if (parsed->scene > SCENE_MIXTURE)
        return false;
    parsed->count = take_count(&name);
    parsed->has_rolling = parsed->scene == SCENE_BED && take_word(&name, "-rolling");
    parsed->precision = take_word(&name, "-double") ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED;
    return !*name && parsed->count >= 1000 && parsed->count <= TUMBLE_MAX_PARTICLES &&
           (parsed->scene != SCENE_CHUTE || parsed->count % CHUTE_GRAINS == 0);
}

static tumble_world_def world_def(const grain_case *chosen, const tumble_device_def *device) {
    tumble_world_def def = tumble_default_world();
    def.device = *device;
    def.precision = chosen->precision;
    return def;
}

static tumble_status take_figures(tumble_world *world, grain_result *result) {
    tumble_diagnostics totals = {.size = sizeof totals};
    tumble_status status = tumble_get_diagnostics(world, TUMBLE_ALL_WORLDS, &totals);
    result->contacts = (double)totals.contacts / (double)result->count;
    result->kinetic = totals.kinetic / (double)result->count;
    result->rotational = totals.rotational / (double)result->count;
    return status;
}

// `start` has the positions, and then as many zeros.
static tumble_status rewind_balls(tumble_world *world, const void *start) {
    tumble_status status = tumble_set_positions(world, tumble_all(world), start);
    return status ? status
                  : tumble_set_velocities(world, tumble_all(world), (const double *)start + 3 * tumble_count(world));
}

// As the sample does, it times the fall from the start.
static tumble_status time_balls(tumble_world *world, timing *timing) {
    double *start = calloc(6 * tumble_count(world), sizeof *start);
    tumble_status status = start ? tumble_get_positions(world, tumble_all(world), start) : TUMBLE_NO_MEMORY;
    if (!status)
        status = time_from_start(world, BALL_STEPS, rewind_balls, start, timing);
    free(start);
    return status;
}

static tumble_status measure(tumble_world *world, const grain_case *chosen, grain_result *result) {
    tumble_device_info device = {.size = sizeof device};
    tumble_status status = tumble_world_device(world, &device);
    bool is_chute = chosen->scene == SCENE_CHUTE;
    result->count = tumble_count(world);
    if (!status && is_chute)
        status = tumble_step(world, CHUTE_CHECK_STEP);
    result->bytes = (double)tumble_memory_in_use(world) / (double)result->count;
    if (!status && is_chute)
        status = take_figures(world, result);
    if (!status)
        status = chosen->scene == SCENE_BALLS
                     ? time_balls(world, &result->timing)
                     : time_steps(world, device.is_gpu ? LEAST_GPU_STEPS : LEAST_CPU_STEPS, &result->timing);
    if (status || is_chute)
        return status;
    result->bytes = (double)tumble_memory_in_use(world) / (double)result->count;
    return take_figures(world, result);
}

static bool knows(const char *name) {
    grain_case chosen;
    return parse(name, &chosen);
}

static tumble_status estimate(const bench_request *request, uint64_t *bytes) {
    grain_case chosen;
    parse(request->name, &chosen);
    tumble_world_def def = world_def(&chosen, &request->device);
    return tumble_estimate_grain_memory(&def, chosen.count, chosen.has_rolling, bytes);
}

static tumble_status run(const bench_request *request, bench_row *row) {
    grain_case chosen;
    grain_result result = {0};
    parse(request->name, &chosen);
    chosen.chute_file = request->chute_file;
    tumble_world_def def = world_def(&chosen, &request->device);
    tumble_world *world;
    tumble_status status = tumble_world_create(&def, &world);
    if (!status)
        status = (chosen.scene == SCENE_CHUTE   ? build_chute
                  : chosen.scene == SCENE_BALLS ? build_balls
                                                : build_bed)(world, &chosen);
    if (!status)
        status = measure(world, &chosen, &result);
    tumble_world_destroy(world);
    *row = (bench_row){"grain-steps/s",
                       (double)result.count,
                       result.timing,
                       {{"bytes", result.bytes},
                        {"contacts", result.contacts},
                        {"kinetic", result.kinetic},
                        {"rotational", result.rotational}}};
    return status;
}

const bench_family GRAIN_BENCHMARKS = {knows, estimate, run};
