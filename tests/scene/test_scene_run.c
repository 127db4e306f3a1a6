// The run loop through the API, where a callback can stop it at a chosen step.
#include "scene_text.h"

#include "support/backend.h"

#include <stdio.h>
#include <stdlib.h>

static const char busy_scene[] = "time: {step: 0.01, steps: 12}\ngravity: {mutual: {G: 1, softening: 0.05}}\n"
                                 "particles: [{name: a, generate: {model: plummer, count: 300}}]\n"
                                 "events: [{at: 0.02, set: gravity.mutual.softening, to: 0.1, over: 0.03},\n"
                                 "  {at: 0.04, set: particles.a.spin, to: [0, 0, 1], over: 0.03},\n"
                                 "  {at: 0.09, set: particles.a.velocity, to: [1, 0, 0]},\n"
                                 "  {at: 0.1, set: damping.linear, to: 1}]\n"
                                 "output: {log: {every: 1}, snapshots: {every: 5}}";

static tumble_run_def run_into(const char *folder) {
    tumble_run_def def = tumble_default_run(scratch_file(folder));
    def.device = test_world_def().device;
    return def;
}

static void assert_same_file(const char *folder, const char *other_folder, const char *name) {
    FILE *files[2];
    for (int i = 0; i < 2; i++) {
        char path[128];
        (void)snprintf(path, sizeof path, "%s/%s", i ? other_folder : folder, name);
        files[i] = fopen(scratch_file(path), "rb");
        assert_non_null(files[i]);
    }
    for (int byte = 0; byte != EOF;) {
        byte = fgetc(files[0]);
        if (byte != fgetc(files[1]))
            fail_test(__FILE__, __LINE__, "%s differs", name);
    }
    assert_int_equal(fclose(files[0]) | fclose(files[1]), 0);
}

static bool stop_after_a_step(const tumble_world *world, const tumble_run_report *report, void *context) {
    (void)context;
    assert_int_equal(tumble_steps_taken(world), report->step);
    return report->step == report->first_step;
}

static void stopping_at_every_step_changes_no_byte(void **state) {
    (void)state;
    tumble_scene *scene = scene_of(busy_scene);
    tumble_run_def def = run_into("whole");
    assert_ok(tumble_run(scene, &def, NULL));

    def = run_into("broken");
    def.earlier_results = TUMBLE_EARLIER_RESUME;
    def.progress = stop_after_a_step;
    for (uint64_t step = 1; step <= 12; step++) {
        tumble_run_report report = {.size = sizeof report};
        assert_int_equal(tumble_run(scene, &def, &report), step < 12 ? TUMBLE_INTERRUPTED : TUMBLE_OK);
        assert_int_equal(report.first_step, step - 1);
        assert_int_equal(report.step, step);
    }
    static const char *const names[] = {"log.csv",
                                        "snapshots/000000005.vtkhdf",
                                        "snapshots/000000012.vtkhdf",
                                        "snapshots.vtkhdf.series",
                                        "scene.yaml",
                                        "checkpoint.h5"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_same_file("whole", "broken", names[i]);
    tumble_scene_destroy(scene);
}

static bool try_a_second_run(const tumble_world *world, const tumble_run_report *report, void *scene) {
    (void)world, (void)report;
    tumble_run_def def = run_into("shared");
    def.earlier_results = TUMBLE_EARLIER_OVERWRITE;
    assert_refused(tumble_run(scene, &def, NULL), TUMBLE_BAD_INPUT, "another run is writing to");
    return false;
}

static void two_runs_cannot_share_a_folder(void **state) {
    (void)state;
    tumble_scene *scene = scene_of(TEN_STEPS ONE_PARTICLE);
    tumble_run_def def = run_into("shared");
    def.progress = try_a_second_run;
    def.context = scene;
    assert_refused(tumble_run(scene, &def, NULL), TUMBLE_INTERRUPTED, "stopped at step 0");
    tumble_scene_destroy(scene);
}

static void assert_resume_refused(const char *run_state, const char *words) {
    tumble_scene *scene = scene_of(TEN_STEPS ONE_PARTICLE "output: {}");
    tumble_run_def def = run_into("foreign");
    def.earlier_results = TUMBLE_EARLIER_OVERWRITE;
    assert_ok(tumble_run(scene, &def, NULL));
    tumble_world *world;
    assert_ok(tumble_scene_build(scene, &def.device, &world));
    if (run_state) {
        assert_ok(tumble_attach(world, "run", run_state, strlen(run_state)));
        assert_ok(tumble_attach(world, "scene", tumble_scene_text(scene), strlen(tumble_scene_text(scene)) + 1));
    }
    assert_ok(tumble_world_save(world, scratch_file("foreign/checkpoint.h5")));
    def.earlier_results = TUMBLE_EARLIER_RESUME;
    assert_refused(tumble_run(scene, &def, NULL), TUMBLE_BAD_INPUT, words);
    tumble_world_destroy(world);
    tumble_scene_destroy(scene);
}

static void refuses_a_checkpoint_that_is_not_its_own(void **state) {
    (void)state;
    assert_resume_refused(NULL, "was not written by a run");
    assert_resume_refused("version: 2", "newer Tumble");
    assert_resume_refused("version: 1", "'log_bytes' is missing");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stopping_at_every_step_changes_no_byte),
        cmocka_unit_test(two_runs_cannot_share_a_folder),
        cmocka_unit_test(refuses_a_checkpoint_that_is_not_its_own),
    };
    return run_on_backend(argc, argv, tests);
}
