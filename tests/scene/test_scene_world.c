// The worlds that scenes make, and their events, against closed forms.
#include "scene_text.h"

#include "core/vector.h"
#include "support/backend.h"

#define SECOND "precision: double\ntime: {step: 0.01, end: 1}\n"
#define DUMBBELL(keys)                                                                                            \
    "particles: [{name: a, list: [{position: [3, 0, 0], mass: 1}, {position: [-1, 0, 0], mass: 3}], " keys "},\n" \
    "  {name: b, list: [{position: [0, 9, 0], velocity: [1, 0, 0]}]}]\n"

#define assert_vector(v, ex, ey, ez, tolerance) assert_below(vec3_reach(vec3_sub(v, vec3_of(ex, ey, ez))), tolerance)

static tumble_world *world_of(const tumble_scene *scene) {
    tumble_device_def device = test_world_def().device;
    tumble_world *world;
    assert_ok(tumble_scene_build(scene, &device, &world));
    return world;
}

typedef struct outcome {
    vec3 positions[3], velocities[3], accelerations[3];
} outcome;

// Of the first three particles at most.
static outcome after_batches(const char *text, uint64_t steps, uint64_t batch) {
    tumble_scene *scene = scene_of(text);
    tumble_world *world = world_of(scene);
    for (uint64_t done = 0; done < steps; done += batch)
        assert_ok(tumble_scene_step(scene, world, MIN(batch, steps - done)));
    outcome got = {0};
    tumble_selection first = tumble_range(0, MIN(tumble_count(world), 3));
    assert_ok(tumble_get_positions(world, first, (double *)got.positions));
    assert_ok(tumble_get_velocities(world, first, (double *)got.velocities));
    assert_ok(tumble_get_accelerations(world, first, (double *)got.accelerations));
    tumble_world_destroy(world);
    tumble_scene_destroy(scene);
    return got;
}

static outcome after(const char *text, uint64_t steps) {
    return after_batches(text, steps, UINT32_MAX);
}

static void a_group_is_scaled_then_turned_then_placed(void **state) {
    (void)state;
    outcome got = after(SECOND "particles: [{name: a, list: [{position: [1, 0, 0], velocity: [0, 1, 0]}],\n"
                               "  units: {length: 2, velocity: 3}, orientation: [1, 0, 0, 1],\n"
                               "  position: [10, 20, 30], velocity: [0, 0, 5]}]",
                        0);
    assert_vector(got.positions[0], 10, 22, 30, 1e-14);
    assert_vector(got.velocities[0], -3, 0, 5, 1e-14);
}

static void spin_is_about_the_centre_of_mass(void **state) {
    (void)state;
    outcome got = after(SECOND DUMBBELL("position: [7, 7, 7], spin: [0, 0, 2]"), 0);
    assert_vector(got.velocities[0], 0, 6, 0, 1e-14);
    assert_vector(got.velocities[1], 0, -2, 0, 1e-14);
    assert_vector(got.velocities[2], 1, 0, 0, 0);
}

static void a_group_has_its_own_mass_unit_and_softening(void **state) {
    (void)state;
    outcome got =
        after(SECOND "gravity: {mutual: {G: 1, softening: 1}}\n" DUMBBELL("units: {mass: 2}, softening: 3"), 0);
    assert_vector(got.accelerations[0], -6.0 * 4 / 125, 0, 0, 1e-14);
}

static void damping_reaches_only_its_groups(void **state) {
    (void)state;
    outcome got = after(SECOND "damping: {linear: 2, groups: [b]}\n" DUMBBELL("velocity: [0, 0, 1]"), 100);
    assert_vector(got.velocities[0], 0, 0, 1, 0);
    assert_vector(got.velocities[2], exp(-2), 0, 0, 1e-13);
}

static void gravity_switches_on(void **state) {
    (void)state;
    const char *text = SECOND ONE_PARTICLE "events: [{at: 0.4, set: gravity.uniform, to: [0, 0, -10]}]";
    assert_vector(after(text, 40).accelerations[0], 0, 0, 0, 0);
    outcome got = after(text, 100);
    assert_vector(got.velocities[0], 0, 0, -6, 1e-13);
    assert_vector(got.positions[0], 1, 0, -5 * 0.6 * 0.6, 1e-13);
}

static void gravity_ramps_to_second_order(void **state) {
    (void)state;
    outcome got = after(SECOND ONE_PARTICLE "events: [{at: 0, set: gravity.uniform, to: [0, 6, 0], over: 1}]", 100);
    assert_vector(got.accelerations[0], 0, 6, 0, 0);
    assert_vector(got.velocities[0], 0, 3, 0, 1e-13);
    assert_vector(got.positions[0], 1, 1, 0, 0.01 * 0.01);
}

static void a_later_event_takes_over_a_ramp(void **state) {
    (void)state;
    const char *text = SECOND ONE_PARTICLE "events: [{at: 0.5, set: gravity.uniform, to: [0, 0, 0], over: 0.25},\n"
                                           "  {at: 0, set: gravity.uniform, to: [8, 0, 0], over: 1}]";
    assert_vector(after(text, 100).velocities[0], 4 * 0.75 / 2, 0, 0, 1e-13);
}

static void damping_ramps(void **state) {
    (void)state;
    outcome got = after(SECOND DUMBBELL("") "events: [{at: 0.2, set: damping.linear, to: 4, over: 0.4}]", 100);
    assert_vector(got.velocities[2], exp(-(4 * 0.4 / 2 + 4 * 0.4)), 0, 0, 1e-13);
}

static void the_law_of_gravity_changes(void **state) {
    (void)state;
    outcome got = after("precision: double\ntime: {step: 1e-9, steps: 2}\ngravity: {mutual: {G: 1}}\n" DUMBBELL(
                            "") "events: [{at: 0, set: gravity.mutual.G, to: 9, over: 4e-9},\n"
                                "  {at: 1e-9, set: gravity.mutual.softening, to: 3}]",
                        2);
    assert_vector(got.accelerations[0], -5 * 3.0 * 4 / 125, 0, 0, 1e-12);
}

static void a_field_changes(void **state) {
    (void)state;
    outcome got = after("precision: double\ntime: {step: 1e-9, steps: 1}\n" ONE_PARTICLE
                        "gravity: {fields: [{model: point_mass, G: 1, mass: 0},\n"
                        "  {name: well, model: plummer, G: 1, mass: 1, scale_radius: 1}]}\n"
                        "events: [{at: 0, set: gravity.fields.well.mass, to: 5},\n"
                        "  {at: 0, set: gravity.fields.well.G, to: 2},\n"
                        "  {at: 0, set: gravity.fields.1.scale_radius, to: 3},\n"
                        "  {at: 0, set: gravity.fields.well.position, to: [1, 4, 0]}]",
                        1);
    assert_vector(got.accelerations[0], 0, 2 * 5 * 4.0 / 125, 0, 1e-12);
}

static void a_velocity_is_set_and_inner_motion_kept(void **state) {
    (void)state;
    outcome got = after(
        SECOND DUMBBELL(
            "velocity: [5, 0, 0], spin: [0, 0, 1]") "events: [{at: 0.5, set: particles.a.velocity, to: [0, 0, 2]}]",
        100);
    assert_vector(got.velocities[0], 0, 3, 2, 1e-13);
    assert_vector(got.positions[0], 5.5, 3, 1, 1e-12);
    assert_vector(got.velocities[2], 1, 0, 0, 0);
}

static void a_velocity_ramps(void **state) {
    (void)state;
    const char *text = SECOND ONE_PARTICLE "events: [{at: 0, set: particles.a.velocity, to: [0, 4, 0], over: 0.5}]";
    assert_vector(after(text, 25).velocities[0], 0, 2, 0, 1e-13);
    assert_vector(after(text, 100).positions[0], 1, 4 * 0.5 / 2 + 4 * 0.5, 0, 1e-12);
}

static void a_spin_is_set(void **state) {
    (void)state;
#define SPUN(list)                                                                                                 \
    "precision: double\ntime: {step: 1e-12, steps: 4}\nparticles: [{name: a, spin: [3, -2, 1], list: " list "}]\n" \
    "events: [{at: 0, set: particles.a.spin, to: [0, 0, 2], over: 4e-12}]"
    outcome got = after(SPUN("[{position: [1, 2, 0]}, {position: [-3, 1, 1]}, {position: [2, -3, -1]}]"), 4);
    assert_vector(got.velocities[0], -4, 2, 0, 1e-9);
    assert_vector(got.velocities[1], -2, -6, 0, 1e-9);
    outcome on_a_line = after(SPUN("[{position: [1, 2, 3]}, {position: [-1, -2, -3]}]"), 4);
    assert_vector(on_a_line.velocities[0], -4, 2, 0, 1e-9);
}

static void batching_changes_no_bit(void **state) {
    (void)state;
    const char *text = "time: {step: 0.01, steps: 60}\ngravity: {mutual: {G: 1, softening: 0.05}}\n"
                       "particles: [{name: a, generate: {model: plummer, count: 50}}]\n"
                       "events: [{at: 0.1, set: gravity.mutual.G, to: 2, over: 0.1},\n"
                       "  {at: 0.15, set: particles.a.spin, to: [0, 0, 1], over: 0.1},\n"
                       "  {at: 0.35, set: particles.a.velocity, to: [1, 0, 0]},\n"
                       "  {at: 0.5, set: damping.linear, to: 1}]";
    outcome whole = after(text, 60);
    for (uint64_t batch = 1; batch < 8; batch += 3) {
        outcome split = after_batches(text, 60, batch);
        assert_memory_equal(&whole, &split, sizeof whole);
    }
}

static tumble_scene_report report_on(const char *text) {
    tumble_scene *scene = scene_of(text);
    tumble_world *world = world_of(scene);
    tumble_scene_report report = {.size = sizeof report};
    assert_ok(tumble_scene_check(scene, world, &report));
    tumble_world_destroy(world);
    tumble_scene_destroy(scene);
    return report;
}

static void the_stable_step_is_two_over_the_orbital_frequency(void **state) {
    (void)state;
    tumble_scene_report orbit =
        report_on(SECOND ONE_PARTICLE "gravity: {uniform: [7, 0, 0], fields: [{model: point_mass, G: 1, mass: 25}]}");
    assert_near(orbit.stable_step, 2.0 / 5, 1e-12);
    assert_true(isinf(report_on(SECOND ONE_PARTICLE "gravity: {uniform: [7, 0, 0]}").stable_step));
    tumble_scene_report softened = report_on(SECOND "gravity: {mutual: {G: 1, softening: 3}}\n"
                                                    "particles: [{name: a, list: [{position: [0, 0, 0], mass: 1},"
                                                    "  {position: [4, 0, 0]}]}]");
    assert_near(softened.stable_step, 2 * sqrt(3 / (4.0 / 125)), 1e-10);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_is_scaled_then_turned_then_placed),
        cmocka_unit_test(spin_is_about_the_centre_of_mass),
        cmocka_unit_test(a_group_has_its_own_mass_unit_and_softening),
        cmocka_unit_test(damping_reaches_only_its_groups),
        cmocka_unit_test(gravity_switches_on),
        cmocka_unit_test(gravity_ramps_to_second_order),
        cmocka_unit_test(a_later_event_takes_over_a_ramp),
        cmocka_unit_test(damping_ramps),
        cmocka_unit_test(the_law_of_gravity_changes),
        cmocka_unit_test(a_field_changes),
        cmocka_unit_test(a_velocity_is_set_and_inner_motion_kept),
        cmocka_unit_test(a_velocity_ramps),
        cmocka_unit_test(a_spin_is_set),
        cmocka_unit_test(batching_changes_no_bit),
        cmocka_unit_test(the_stable_step_is_two_over_the_orbital_frequency),
    };
    return run_on_backend(argc, argv, tests);
}
