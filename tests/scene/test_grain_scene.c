// A scene with grains, through the C API. tests/python has the rest; this puts it all under the sanitizers.
#include "scene/scene_text.h"

#include <stdio.h>

static const char SCENE[] =
    "time: {steps: 600}\n"
    "gravity: {uniform: [0, 0, -10]}\n"
    "domain: {min: [-1, -1, -1], max: [1, 1, 2], outside: remove}\n"
    "materials: {default: {density: 1000, young: 1.0e7, poisson: 0.3, restitution: 0.5, friction: 0.5}}\n"
    "grains:\n"
    "  - {name: bed, radius: 0.1, position: [0, 0, 0.2], fill: {shape: {box: [1, 1, 0.4]}, count: 8, settle: true}}\n"
    "  - {name: rain, radius: {min: 0.05, max: 0.1}, position: [0, 0, 1], velocity: [0, 0, -1],\n"
    "     pour: {shape: {sphere: 0.5}, mass_rate: 300, every: 70}}\n"
    "bodies:\n"
    "  - {name: floor, shape: {plane: [0, 0, 1]}}\n"
    "  - {name: peg, shape: {sphere: 0.1}, motion: driven, repeat: {count: [2, 1, 1], spacing: [0.5, 0, 0]}}\n"
    "events: [{at: 0.01, set: bodies.peg.velocity, to: [0, 1, 0], over: 0.002}]\n"
    "output:\n"
    "  snapshots: {every: 300, format: lammps, fields: [coordination, stress]}\n"
    "  contacts: {}\n"
    "  track: {}\n"
    "  probes: [{name: a, type: region}, {name: b, type: flow, normal: [0, 0, 1]}]\n";

static void keep_notice(tumble_notice_kind kind, const char *message, void *stream) {
    (void)fprintf(stream, "%d %s\n", kind, message);
}

static void notices_reach_the_callback(void **state) {
    (void)state;
    char heard[1024] = "";
    FILE *stream = fmemopen(heard, sizeof heard, "w");
    tumble_scene_def def = tumble_default_scene("s.yaml");
    def.text = SCENE;
    def.notice = keep_notice;
    def.notice_context = stream;
    tumble_scene *scene;
    assert_ok(tumble_scene_load(&def, &scene));
    assert_int_equal(fclose(stream), 0);
    assert_non_null(strstr(heard, "0 s.yaml: line 1: time: chose a step of "));
    tumble_scene_destroy(scene);
}

static void stepping_by_hand_pours_as_a_run_does(void **state) {
    (void)state;
    enum { MOST = 200 };
    tumble_scene *scene = scene_of(SCENE);
    char folder[4096], checkpoint[4200];
    (void)snprintf(folder, sizeof folder, "%s", scratch_file("run"));
    (void)snprintf(checkpoint, sizeof checkpoint, "%s/checkpoint.h5", folder);
    tumble_run_def run = tumble_default_run(folder);
    run.device.backend = TUMBLE_BACKEND_CPU;
    run.device.threads = 1;
    assert_ok(tumble_run(scene, &run, NULL));

    tumble_world *worlds[2];
    assert_ok(tumble_world_load(checkpoint, &run.device, &worlds[0]));
    assert_ok(tumble_scene_build(scene, &run.device, &worlds[1]));
    for (int part = 0; part < 24; part++)
        assert_ok(tumble_scene_step(scene, worlds[1], 25));
    double positions[2][3 * MOST] = {{0}};
    for (int i = 0; i < 2; i++) {
        assert_in_range(tumble_count(worlds[i]), 9, MOST);
        assert_ok(tumble_get_positions(worlds[i], tumble_all(worlds[i]), positions[i]));
        tumble_world_destroy(worlds[i]);
    }
    assert_memory_equal(positions[0], positions[1], sizeof positions[0]);
    tumble_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notices_reach_the_callback),
        cmocka_unit_test(stepping_by_hand_pours_as_a_run_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
