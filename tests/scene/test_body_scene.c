// Scenes of dynamic bodies through the C API.
#include "scene/scene_text.h"
#include "support/backend.h"

static void the_estimate_of_memory_covers_a_solid_stack(void **unused) {
    (void)unused;
    static const char text[] =
        TEN_STEPS "gravity: {uniform: [0, 0, -0.1]}\n"
                  "materials: {default: {density: 1, friction: 0.5, rolling_friction: 0.1}}\n"
                  "bodies:\n"
                  "  - {name: floor, shape: {plane: [0, 0, 1]}, position: [0, 0, -0.5]}\n"
                  "  - {name: box, shape: {box: [1, 1, 1]}, repeat: {count: [12, 12, 12], spacing: [1, 1, 1]}}\n";
    for (int is_double = 0; is_double < 2; is_double++) {
        tumble_scene *scene;
        tumble_world *world;
        tumble_scene_report report = {.size = sizeof report};
        tumble_device_def device = test_world_def().device;
        assert_ok(load_text(text, is_double ? "precision=double" : NULL, &scene));
        assert_ok(tumble_scene_build(scene, &device, &world));
        assert_ok(tumble_scene_check(scene, world, &report));
        assert_true(report.bodies == 1728 && report.walls == 1);
        assert_ok(tumble_scene_step(scene, world, 3));
        assert_in_range(tumble_memory_in_use(world), report.memory_bytes / 4, report.memory_bytes);
        tumble_world_destroy(world);
        tumble_scene_destroy(scene);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_estimate_of_memory_covers_a_solid_stack)};
    return run_on_backend(argc, argv, tests);
}
