// A settled rubble pile under its own gravity, beside the same grains without that cost.
#include "benchmark.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GPU_STEPS = 2000, CPU_STEPS = 100, TEXT_BYTES = 640 };

// Of Itokawa's boulders and proportions, and its spin.
#define PILE                                                                                          \
    "time: {step: 0.05, steps: 0}\n"                                                                  \
    "gravity: {mutual: {every: 20}}\n"                                                                \
    "materials:\n"                                                                                    \
    "  default: {density: 3200, friction: 0.8, rolling_friction: 0.3, restitution: 0.5, young: 1e6, " \
    "poisson: 0.25}\n"                                                                                \
    "grains:\n"                                                                                       \
    "  - {name: rubble, radius: {min: 2, max: 10, slope: -3}, spin: [1.4388e-4, 0, 0],\n"             \
    "     fill: {shape: {capsule: {radius: %.0f, length: %.0f}}, packing: dense, settle: true}}\n"

// "rubble-50000" has about that many grains; "rubble-FILE.yaml" is a scene of one's own, and has a count of 0.
static bool parse(const char *name, uint64_t *count, const char **file) {
    if (!take_word(&name, "rubble-"))
        return false;
    size_t length = strlen(name);
    *file = length > 5 && strcmp(name + length - 5, ".yaml") == 0 ? name : NULL;
    *count = *file ? 0 : take_count(&name);
    return *file || (!*name && *count >= 1000 && *count <= TUMBLE_MAX_PARTICLES);
}

static bool knows(const char *name) {
    uint64_t count;
    const char *file;
    return parse(name, &count, &file);
}

static tumble_status estimate(const bench_request *request, uint64_t *bytes) {
    uint64_t count = 0;
    const char *file;
    parse(request->name, &count, &file);
    tumble_world_def def = tumble_default_world();
    def.device = request->device, def.gravity.mutual = true;
    return tumble_estimate_grain_memory(&def, 2 * count, true, bytes);
}

static tumble_status build(const bench_request *request, bool has_gravity, tumble_world **world) {
    uint64_t count = 0;
    char text[TEXT_BYTES];
    tumble_scene_def def = tumble_default_scene(NULL);
    parse(request->name, &count, &def.path);
    double radius = 3.6 * cbrt((double)count);
    (void)snprintf(text, sizeof text, PILE, radius, 2 * radius);
    def.text = def.path ? NULL : text;
    def.settings = (const char *const[]){"gravity.mutual=null"};
    def.setting_count = def.skip_settling = !has_gravity;
    tumble_scene *scene = NULL;
    tumble_status status = tumble_scene_load(&def, &scene);
    if (!status)
        status = tumble_scene_build(scene, &request->device, world);
    tumble_scene_destroy(scene);
    return status;
}

static tumble_status copy_positions(tumble_world *from, tumble_world *to) {
    double *positions = calloc(3 * tumble_count(from), sizeof *positions);
    tumble_status status = positions ? tumble_get_positions(from, tumble_all(from), positions) : TUMBLE_NO_MEMORY;
    if (!status)
        status = tumble_set_positions(to, tumble_all(from), positions);
    free(positions);
    return status;
}

static tumble_status carry_on(tumble_world *world, const void *start) {
    (void)world, (void)start;
    return TUMBLE_OK;
}

// With no gravity the pile comes apart, and its steps get cheaper. Held for longer than they are timed, its pulls keep
// it pressed together at no cost.
static tumble_status measure(tumble_world *pile, tumble_world *loose, bench_row *row) {
    tumble_device_info device = {.size = sizeof device};
    tumble_diagnostics totals = {.size = sizeof totals};
    timing whole = {0}, pressed = {0}, apart = {0};
    tumble_status status = tumble_world_device(pile, &device);
    uint64_t steps = device.is_gpu ? GPU_STEPS : CPU_STEPS;
    if (!status && !(status = copy_positions(pile, loose)) && !(status = time_steps(loose, steps, &apart)) &&
        !(status = time_steps(pile, steps, &whole)) &&
        !(status = tumble_get_diagnostics(pile, TUMBLE_ALL_WORLDS, &totals)) &&
        !(status = tumble_set_gravity_every(pile, tumble_steps_taken(pile) + steps * (TIMED_RUNS + 1) + 1)))
        status = time_from_start(pile, steps, carry_on, NULL, &pressed);
    *row = (bench_row){"grain-steps/s",
                       (double)totals.count,
                       whole,
                       {{"grains", (double)totals.count},
                        {"contacts", (double)totals.contacts / (double)totals.count},
                        {"over_pressed", whole.median / pressed.median},
                        {"over_loose", whole.median / apart.median}}};
    return status;
}

static tumble_status run(const bench_request *request, bench_row *row) {
    tumble_world *pile = NULL, *loose = NULL;
    tumble_status status;
    if (!(status = build(request, true, &pile)) && !(status = build(request, false, &loose)))
        status = measure(pile, loose, row);
    tumble_world_destroy(pile);
    tumble_world_destroy(loose);
    return status;
}

const bench_family RUBBLE_BENCHMARKS = {knows, estimate, run};
