// The multipole method's true error, sampled at a run's first and last steps and at log rows between.
#include "scene/run/run.h"
#include "tumble/gravity.h"

// A sample costs about two steps, and its 90th percentile scatters by a tenth.
enum { SAMPLINGS = 20, LEAST_STEPS_APART = 50 };
static const double WARNS_ABOVE = 1.25;

tumble_status run_sample_force_error(scene_run *run) {
    const tumble_scene *scene = run->scene;
    tumble_run_report *report = &run->report;
    uint64_t step = tumble_steps_taken(run->world);
    bool is_due = step >= run->next_sampling && output_is_due(scene, scene->output.log, step);
    if (!scene->mutual || !(is_due || step == report->first_step || step == scene->steps))
        return TUMBLE_OK;
    run->next_sampling = step + MAX(scene->steps / SAMPLINGS, LEAST_STEPS_APART * scene->gravity_every);
    tumble_gravity_report found = {.size = sizeof found};
    TRY(run_measure_gravity(run, &found));
    if (found.method != TUMBLE_METHOD_FMM)
        return TUMBLE_OK;
    double limit = WARNS_ABOVE * found.tolerance;
    if (found.error_90 > limit && report->force_error <= limit)
        scene_notify(scene, TUMBLE_WARNING, node_find(node_find(scene->root, "gravity"), "mutual"),
                     "at step %llu a tenth of the sampled forces were off by over %.2e, against a tolerance of %g; "
                     "if the shape is changing fast, lower the tolerance; where pulls nearly cancel, try precision: "
                     "double or method: direct",
                     (unsigned long long)step, found.error_90, found.tolerance);
    report->force_samplings++;
    report->force_error = fmax(report->force_error, found.error_90), report->tolerance = found.tolerance;
    return TUMBLE_OK;
}
