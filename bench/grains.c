// Naming and timing the benchmarks of grains.
#include "benchmark.h"

#include <stdlib.h>

enum { LEAST_GPU_STEPS = 1000, LEAST_CPU_STEPS = 200, CHUTE_CHECK_STEP = 1000, BALL_STEPS = 300 };

static bool take(const char **text, const char *word) {
    bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

bool grains_parse(const char *name, grain_case *parsed) {
    const char *const scenes[] = {"chute-", "bed-", "balls-", "mixture-"};
    *parsed = (grain_case){0};
    while (parsed->scene <= SCENE_MIXTURE && !take(&name, scenes[parsed->scene]))
        parsed->scene++;
    if (parsed->scene > SCENE_MIXTURE)
        return false;
    char *rest;
    parsed->count = strtoull(name, &rest, 10);
    name = rest;
    parsed->has_rolling = parsed->scene == SCENE_BED && take(&name, "-rolling");
    parsed->precision = take(&name, "-double") ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED;
    return !*name && parsed->count >= 1000 && parsed->count <= TUMBLE_MAX_PARTICLES &&
           (parsed->scene != SCENE_CHUTE || parsed->count % CHUTE_GRAINS == 0);
}

tumble_world_def grains_world_def(const grain_case *chosen, const tumble_device_def *device) {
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

tumble_status grains_run(const grain_case *chosen, const tumble_device_def *device, grain_result *result) {
    tumble_world_def def = grains_world_def(chosen, device);
    tumble_world *world;
    tumble_status status = tumble_world_create(&def, &world);
    if (!status)
        status = (chosen->scene == SCENE_CHUTE   ? build_chute
                  : chosen->scene == SCENE_BALLS ? build_balls
                                                 : build_bed)(world, chosen);
    if (!status)
        status = measure(world, chosen, result);
    tumble_world_destroy(world);
    return status;
}
