// Worlds that cannot start or cannot go on say at which step, and name a body.
#include "support/worlds.h"

#include <float.h>

static const vec3 ZERO = {0};

static void unsoftened_bodies_at_one_point_are_named(void **state) {
    (void)state;
    const size_t counts[] = {40, crowd_size()};
    FOR_EACH_PRECISION(precision) {
        for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
            bodies cluster = random_cluster(counts[i / 2], 1);
            cluster.positions[5] = cluster.positions[37] = vec3_of(0.5, 0.25, -1);
            tumble_world_def def = gravity_def(precision, 0);
            def.gravity.kernel = i % 2 ? TUMBLE_KERNEL_SPLINE : TUMBLE_KERNEL_PLUMMER;
            tumble_world *world = world_of(&def, &cluster);
            assert_refused(tumble_step(world, 1), TUMBLE_BAD_INPUT,
                           "particle 5 (group \"particles\") and particle 37 (group \"particles\") are at the same "
                           "point, (0.5, 0.25, -1)");
            assert_refused(tumble_get_potentials(world, tumble_range(0, 1), &(double){0}), TUMBLE_BAD_INPUT,
                           "same point");
            assert_int_equal(tumble_steps_taken(world), 0);
            assert_vec3_near(velocity_of(world, 5), cluster.velocities[5], 0);
            assert_ok(tumble_set_softenings(world, tumble_range(37, 1), &(double){0.01}));
            assert_ok(tumble_step(world, 1));
            free_bodies(&cluster);
            tumble_world_destroy(world);
        }
    }
}

static void a_body_too_far_for_mixed_precision_is_named(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = empty_world(gravity_def(precision, 0.01));
        add_body(world, "stars", ZERO, ZERO, 1);
        add_body(world, "stars", vec3_of(1, 0, 0), ZERO, 1);
        add_body(world, "stray", vec3_of(0, 1e20, 0), ZERO, 1);
        if (precision == TUMBLE_PRECISION_MIXED)
            assert_refused(tumble_step(world, 1), TUMBLE_BAD_INPUT,
                           "and from particle 2 (group \"stray\"), 1e+20; use double precision, or move");
        else
            assert_ok(tumble_step(world, 1));
        tumble_world_destroy(world);
    }
}

static void a_body_on_a_fixed_point_mass_is_named(void **state) {
    (void)state;
    tumble_world *world = empty_world(test_world_def());
    tumble_field_def point = field_of(TUMBLE_FIELD_POINT_MASS, 1, 0, 0);
    assert_ok(tumble_add_field(world, &point, NULL));
    add_body(world, "stars", vec3_of(1, 0, 0), ZERO, 1);
    add_body(world, "hole", ZERO, ZERO, 1);
    assert_refused(tumble_step(world, 1), TUMBLE_BAD_INPUT,
                   "particle 1 (group \"hole\") is not finite: it may be at the centre of a fixed potential");
    tumble_world_destroy(world);
}

// Gravity is too weak to bend the path of a probe that lands exactly on a mass at `step`.
static tumble_world *collision_at(tumble_precision precision, int step) {
    tumble_world_def def = gravity_def(precision, 0);
    def.time_step = 1;
    def.gravity.G = 1e-30;
    tumble_world *world = empty_world(def);
    add_body(world, "sun", ZERO, ZERO, 1);
    add_body(world, "probes", vec3_of(0, 5, 0), vec3_of(0, 1, 0), 0);
    add_body(world, "probes", vec3_of(-step, 0, 0), vec3_of(1, 0, 0), 0);
    return world;
}

static void a_collision_stops_the_run_at_its_step(void **state) {
    (void)state;
    const struct {
        int step;
        const char *words;
    } cases[] = {{1, "step 1: particle 2 (group \"probes\") and particle 0 (group \"sun\") are at the same point"},
                 {21, "step 21: particle 2"},
                 {1030, "step 1030: particle 2"}};
    FOR_EACH_PRECISION(precision) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            tumble_world *world = collision_at(precision, cases[i].step);
            assert_refused(tumble_step(world, UINT64_MAX), TUMBLE_NON_FINITE, cases[i].words);
            assert_int_equal(tumble_steps_taken(world), cases[i].step - 1);
            assert_near(position_of(world, 1).y, 5 + cases[i].step, 0); // no later step ran
            tumble_world_destroy(world);
        }
    }
}

static void an_overflowing_position_or_velocity_is_named(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.time_step = 1;
    tumble_world *world = empty_world(def);
    add_body(world, NULL, ZERO, ZERO, 1);
    add_body(world, "fast", ZERO, vec3_of(0, DBL_MAX / 4.5, 0), 1);
    assert_refused(tumble_step(world, 100), TUMBLE_NON_FINITE, "step 5: the position of particle 1 (group \"fast\")");
    tumble_world_destroy(world);

    def.time_step = 0.1;
    def.gravity.uniform[0] = 0.9 * DBL_MAX;
    world = empty_world(def);
    add_body(world, "fast", ZERO, vec3_of(0.84 * DBL_MAX, 0, 0), 1);
    assert_refused(tumble_step(world, 2), TUMBLE_NON_FINITE, "step 2: the velocity of particle 0 (group \"fast\")");
    tumble_world_destroy(world);
}

static void an_overflow_in_damping_stops_its_own_step(void **state) {
    (void)state;
    tumble_world *world = empty_world(test_world_def());
    add_body(world, NULL, ZERO, vec3_of(0.9 * DBL_MAX, 0, 0), 1);
    add_body(world, NULL, ZERO, vec3_of(-0.9 * DBL_MAX, 0, 0), 1);
    set_damping(world, 0, 1, true, NULL);
    assert_refused(tumble_step(world, 1), TUMBLE_NON_FINITE, "step 1: the velocity of particle 0");
    tumble_world_destroy(world);
}

static void a_broken_world_stays_stopped_until_it_is_mended(void **state) {
    (void)state;
    const char *path = scratch_file("good.h5");
    tumble_world_def def = test_world_def();
    tumble_world *world = collision_at(TUMBLE_PRECISION_MIXED, 5), *saved;
    assert_ok(tumble_step(world, 2));
    assert_ok(tumble_world_save(world, path));
    assert_refused(tumble_step(world, 10), TUMBLE_NON_FINITE, "step 5");
    tumble_diagnostics diagnostics = {.size = sizeof diagnostics};
    assert_refused(tumble_step(world, 1), TUMBLE_NON_FINITE, "particle 2");
    assert_refused(tumble_get_diagnostics(world, 0, &diagnostics), TUMBLE_NON_FINITE, "particle 2");
    assert_refused(tumble_world_save(world, path), TUMBLE_NON_FINITE, "particle 2");
    assert_ok(tumble_world_load(path, &def.device, &saved));
    assert_int_equal(tumble_steps_taken(saved), 2);

    assert_ok(tumble_set_positions(world, tumble_range(2, 1), (const double[]){1, 0, 0}));
    assert_ok(tumble_set_velocities(world, tumble_range(2, 1), (const double[]){1, 0, 0}));
    assert_ok(tumble_step(world, 3));
    assert_vec3_near(position_of(world, 2), vec3_of(4, 0, 0), 0);
    tumble_world_destroy(world);
    tumble_world_destroy(saved);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unsoftened_bodies_at_one_point_are_named),
        cmocka_unit_test(a_body_too_far_for_mixed_precision_is_named),
        cmocka_unit_test(a_body_on_a_fixed_point_mass_is_named),
        cmocka_unit_test(a_collision_stops_the_run_at_its_step),
        cmocka_unit_test(an_overflowing_position_or_velocity_is_named),
        cmocka_unit_test(an_overflow_in_damping_stops_its_own_step),
        cmocka_unit_test(a_broken_world_stays_stopped_until_it_is_mended),
    };
    return run_on_backend(argc, argv, tests);
}
