// Test particles feel gravity and pull nothing.
#include "support/worlds.h"

static void test_particles_change_no_massive_body(void **state) {
    (void)state;
    const size_t counts[] = {20, crowd_size()};
    bodies dust = random_cluster(300, 2);
    memset(dust.masses, 0, dust.count * sizeof *dust.masses);
    FOR_EACH_PRECISION(precision) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            bodies stars = random_cluster(counts[i], 1);
            tumble_world_def def = gravity_def(precision, 0.05);
            def.time_step = 0.02;
            tumble_world *plain = world_of(&def, &stars), *dusty = world_of(&def, &dust);
            add_bodies(dusty, &stars, NULL, 0);
            assert_ok(tumble_step(plain, 2));
            assert_ok(tumble_step(dusty, 2));
            vec3 *expected = velocities_of(plain), *found = velocities_of(dusty);
            double tolerance = precision == TUMBLE_PRECISION_MIXED ? 1e-6 : 1e-14;
            for (size_t star = 0; star < stars.count; star++)
                assert_vec3_near(found[dust.count + star], expected[star], tolerance);
            assert_near(diagnostics_of(dusty).potential, diagnostics_of(plain).potential, tolerance);
            free(expected);
            free(found);
            free_bodies(&stars);
            tumble_world_destroy(plain);
            tumble_world_destroy(dusty);
        }
    }
    free_bodies(&dust);
}

// A hundred thousand of them would take minutes if they cost as much as masses.
static void a_ring_of_them_circles_a_mass_that_stays_put(void **state) {
    (void)state;
    bodies ring = make_bodies(100000);
    for (size_t i = 0; i < ring.count; i++) {
        double angle = (double)(i % 1000); // so a hundred share each point
        ring.positions[i] = vec3_of(cos(angle), sin(angle), 0);
        ring.velocities[i] = vec3_of(-sin(angle), cos(angle), 0);
    }
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0);
    def.time_step = 0.01;
    tumble_world *world = world_of(&def, &ring);
    add_body(world, "sun", vec3_of(0, 0, 0), vec3_of(0, 0, 0), 1);
    assert_ok(tumble_step(world, 10));
    vec3 *positions = positions_of(world);
    for (size_t i = 0; i < ring.count; i++) {
        double angle = (double)(i % 1000) + 0.1;
        assert_vec3_near(positions[i], vec3_of(cos(angle), sin(angle), 0), 3e-6);
    }
    assert_below(vec3_length(positions[ring.count]), 0);
    assert_relative(potential_of(world, 0), -1, 1e-6);
    assert_below(potential_of(world, ring.count), 0);
    free(positions);
    free_bodies(&ring);
    tumble_world_destroy(world);
}

static void without_mutual_gravity_masses_pull_nothing_either(void **state) {
    (void)state;
    tumble_world *world = empty_world(test_world_def());
    for (int i = 0; i < 3; i++)
        add_body(world, NULL, vec3_of(i == 2, 0, 0), vec3_of(0, 0, 0), 1e30);
    assert_ok(tumble_step(world, 3));
    tumble_diagnostics found = diagnostics_of(world);
    assert_true(found.max_speed == 0 && found.potential == 0);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_particles_change_no_massive_body),
        cmocka_unit_test(a_ring_of_them_circles_a_mass_that_stays_put),
        cmocka_unit_test(without_mutual_gravity_masses_pull_nothing_either),
    };
    return run_on_backend(argc, argv, tests);
}
