// A world's totals against plain sums.
#include "support/worlds.h"

static void totals_are_the_plain_sums(void **state) {
    (void)state;
    bodies cluster = random_cluster(1100, 1); // a reduction of three levels
    cluster.masses[7] = 0;
    cluster.velocities[7] = vec3_of(3, 0, 4);
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0.05);
    double mass = 0, kinetic = 0, potential = 0, strongest = 0;
    vec3 moment = {0}, momentum = {0}, angular_momentum = {0};
    for (size_t i = 0; i < cluster.count; i++) {
        vec3 x = cluster.positions[i], v = cluster.velocities[i];
        exact_force force = exact_force_on(&cluster, i, &def.gravity);
        mass += cluster.masses[i];
        moment = vec3_add_scaled(moment, x, cluster.masses[i]);
        momentum = vec3_add_scaled(momentum, v, cluster.masses[i]);
        angular_momentum = vec3_add_scaled(angular_momentum, vec3_cross(x, v), cluster.masses[i]);
        kinetic += cluster.masses[i] * vec3_dot(v, v) / 2;
        potential += cluster.masses[i] * force.potential / 2;
        strongest = fmax(strongest, vec3_length(force.acceleration));
    }
    FOR_EACH_PRECISION(precision) {
        def.precision = precision;
        tumble_world *world = world_of(&def, &cluster);
        tumble_diagnostics found = diagnostics_of(world);
        double tolerance = precision == TUMBLE_PRECISION_MIXED ? 1e-6 : 1e-13;
        assert_int_equal(found.count, cluster.count);
        assert_relative(found.mass, mass, 1e-13);
        assert_vec3_near(vec3_load(found.centre_of_mass), vec3_scale(moment, 1 / mass), 1e-13);
        assert_vec3_near(vec3_load(found.momentum), momentum, 1e-13);
        assert_vec3_near(vec3_load(found.angular_momentum), angular_momentum, 1e-13);
        assert_relative(found.kinetic, kinetic, 1e-13);
        assert_relative(found.potential, potential, tolerance);
        assert_relative(found.max_acceleration, strongest, tolerance);
        assert_near(found.max_speed, 5, 0);
        assert_true(found.rotational == 0 && found.contacts == 0 && found.max_overlap == 0);
        tumble_world_destroy(world);
    }
    free_bodies(&cluster);
}

static void totals_follow_steps_and_writes(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.time_step = 0.5;
    def.gravity.uniform[2] = -10;
    tumble_world *world = empty_world(def);
    add_body(world, NULL, vec3_of(0, 0, 100), vec3_of(0, 0, 0), 2);
    assert_near(diagnostics_of(world).potential, 2000, 0);
    assert_ok(tumble_step(world, 4));
    assert_near(diagnostics_of(world).potential, 1600, 0);
    assert_near(diagnostics_of(world).kinetic, 400, 0);
    assert_ok(tumble_set_velocities(world, tumble_all(world), (const double[]){3, 0, 0}));
    assert_near(diagnostics_of(world).kinetic, 9, 0);
    assert_ok(tumble_set_positions(world, tumble_all(world), (const double[]){0, 0, 1}));
    assert_near(diagnostics_of(world).potential, 20, 0);
    assert_near(diagnostics_of(world).angular_momentum[1], 6, 0);
    add_body(world, "late", vec3_of(0, 0, 6), vec3_of(0, 0, 0), 3);
    assert_near(diagnostics_of(world).centre_of_mass[2], 4, 1e-15);
    tumble_world_destroy(world);
}

static void an_empty_or_massless_world_has_zero_totals(void **state) {
    (void)state;
    tumble_world *world = empty_world(gravity_def(TUMBLE_PRECISION_MIXED, 0));
    for (uint64_t count = 0; count < 3; count++) {
        assert_ok(tumble_step(world, 2));
        tumble_diagnostics found = diagnostics_of(world);
        assert_int_equal(found.count, count);
        assert_true(found.mass == 0 && found.kinetic == 0 && found.potential == 0 && found.max_acceleration == 0);
        assert_near(found.max_speed, count ? 1 : 0, 0);
        assert_below(vec3_length(vec3_load(found.centre_of_mass)), 0);
        add_body(world, NULL, vec3_of(1, 2, 3), vec3_of(0, 1, 0), 0);
    }
    assert_int_equal(tumble_steps_taken(world), 6);
    tumble_world_destroy(world);
}

// Energy would not hold if the potential followed another law than the force.
static void energy_holds_under_every_force_together(void **state) {
    (void)state;
    bodies cluster = random_cluster(20, 2);
    cluster.softenings[3] = 0.4;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0.15);
    def.gravity.uniform[0] = 0.3;
    for (def.gravity.kernel = 0; def.gravity.kernel <= TUMBLE_KERNEL_SPLINE; def.gravity.kernel++) {
        tumble_world *world = world_of(&def, &cluster);
        tumble_field_def disc = field_of(TUMBLE_FIELD_MIYAMOTO_NAGAI, 1, 1, 0.5);
        assert_ok(tumble_add_field(world, &disc, NULL));
        tumble_diagnostics before = diagnostics_of(world);
        assert_ok(tumble_step(world, 1000));
        tumble_diagnostics after = diagnostics_of(world);
        assert_true(fabs(after.kinetic - before.kinetic) > 0.01);
        assert_near(after.kinetic + after.potential, before.kinetic + before.potential, 1e-6);
        tumble_world_destroy(world);
    }
    free_bodies(&cluster);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(totals_are_the_plain_sums),
        cmocka_unit_test(totals_follow_steps_and_writes),
        cmocka_unit_test(an_empty_or_massless_world_has_zero_totals),
        cmocka_unit_test(energy_holds_under_every_force_together),
    };
    return run_on_backend(argc, argv, tests);
}
