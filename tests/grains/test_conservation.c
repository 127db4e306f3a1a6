// What closed systems of grains keep, and how damping and gravity act on them.
#include "support/grains.h"

static const double LUMPY[3][4] = {{0, 0, 0, 0.5}, {0.7, 0, 0, 0.4}, {0.1, 0.6, 0.1, 0.3}};

static tumble_id add_spinning_clump(tumble_world *world, const double *spheres, size_t count, vec3 spin) {
    tumble_grains_def def = tumble_default_grains();
    tumble_id id;
    assert_ok(tumble_add_clump(world, spheres, count, &def.clump));
    def.count = 1;
    def.positions = (const double[3]){0}, def.spins = (const double *)&spin;
    assert_ok(tumble_add_grains(world, &def, &id));
    return id;
}

// Spheres of sizes 1 to 5 in one ball, and clumps in another beside it, with speeds up to 1.
static void add_clouds(tumble_world *world) {
    tumble_shape_def ball = tumble_default_shape(TUMBLE_SHAPE_SPHERE);
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    tumble_grains_def def = tumble_default_grains();
    ball.radius = 0.04;
    fill.shape = &ball, fill.min_radius = 0.003, fill.max_radius = 0.015, fill.slope = -3;
    add_fill(world, &fill, def, 1);
    ball.position[0] = 0.08;
    fill.min_radius = fill.max_radius = 0.01;
    fill.clump_spheres = (const double *)LUMPY, fill.clump_sphere_count = COUNT_OF(LUMPY);
    assert_ok(tumble_add_clump(world, fill.clump_spheres, fill.clump_sphere_count, &def.clump));
    add_fill(world, &fill, def, 1);
}

static void assert_momenta_kept(tumble_diagnostics before, tumble_diagnostics after, double tolerance) {
    double momentum = sqrt(2 * before.mass * before.kinetic);
    assert_vec3_near(vec3_load(after.momentum), vec3_load(before.momentum), tolerance * momentum);
    assert_vec3_near(vec3_load(after.angular_momentum), vec3_load(before.angular_momentum),
                     tolerance * momentum * 0.04);
}

static void collisions_keep_momentum_and_angular_momentum(void **state) {
    (void)state;
    tumble_material_def material = soft_material();
    material.rolling_friction = material.twisting_friction = 0.1, material.surface_energy = 2;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 1e-5, material);
        add_clouds(world);
        tumble_diagnostics before = diagnostics_of(world);
        assert_ok(tumble_step(world, 600));
        tumble_diagnostics after = diagnostics_of(world);
        assert_true(after.kinetic + after.rotational < 0.8 * before.kinetic && after.rotational > 0);
        assert_momenta_kept(before, after, precision == TUMBLE_PRECISION_DOUBLE ? 1e-11 : 1e-6);
        tumble_world_destroy(world);
    }
}

// Each side keeps its own copy of the springs. With equal masses, any difference between them shows in the velocities.
static void both_sides_of_a_lasting_contact_feel_the_very_same_force(void **state) {
    (void)state;
    tumble_material_def material = soft_material();
    material.rolling_friction = 0.01, material.cohesion_strength = 1e4;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 2e-5, material);
    add_grain(world, (grain){.spin = {3, -7, 11}, .radius = 0.01, .mass = 0.02});
    add_grain(world, (grain){{0.0075, 0.01, 0.0216}, .spin = {-5, 13, 2}, .radius = 0.015, .mass = 0.02});
    assert_ok(tumble_step(world, 500));
    assert_int_equal(contact_count_of(world), 1);
    assert_true(vec3_length(velocity_of(world, 0)) > 0);
    assert_true(vec3_length(vec3_add(velocity_of(world, 0), velocity_of(world, 1))) == 0);
    tumble_world_destroy(world);
}

static void elastic_collisions_keep_energy(void **state) {
    (void)state;
    tumble_material_def material = soft_material();
    material.restitution = 1, material.friction = 0, material.young = 1e8;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 4e-6, material);
    add_clouds(world);
    double before = diagnostics_of(world).kinetic, stored = 0;
    assert_ok(tumble_step(world, 1000));
    const tumble_contact *contacts;
    size_t count;
    assert_ok(tumble_get_contacts(world, &contacts, &count));
    for (size_t i = 0; i < count; i++)
        stored += 0.4 * contacts[i].overlap * vec3_length(vec3_load(contacts[i].force));
    tumble_diagnostics after = diagnostics_of(world);
    assert_true(after.rotational > 0.01 * before);
    assert_relative(after.kinetic + after.rotational + stored, before, 1e-3);
    tumble_world_destroy(world);
}

static void a_free_clump_flips_about_its_middle_axis(void **state) {
    (void)state;
    const double cross[4][4] = {{2, 0, 0, 0.5}, {-2, 0, 0, 0.5}, {0, 1, 0, 0.5}, {0, -1, 0, 0.5}};
    const vec3 moments = {0.6, 2.1, 2.6}, spin = {0.05, 5, 0.05}; // per unit mass
    tumble_material_def material = soft_material();
    double mass = 4 * mass_of_sphere(&material, 0.5);
    vec3 momentum = vec3_scale(vec3_of(moments.x * spin.x, moments.y * spin.y, moments.z * spin.z), mass);
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 0.005, material);
        tumble_id clump = add_spinning_clump(world, (const double *)cross, COUNT_OF(cross), spin);
        tumble_diagnostics before = diagnostics_of(world);
        assert_vec3_near(vec3_load(before.angular_momentum), momentum, 1e-3 * vec3_length(momentum));
        double lowest = 1;
        for (int look = 0; look < 20; look++) {
            double orientation[4];
            assert_ok(tumble_step(world, 100));
            assert_ok(tumble_get_orientations(world, tumble_list(&clump, 1), orientation));
            lowest = fmin(lowest, quaternion_turn(quaternion_load(orientation), vec3_of(0, 1, 0)).y);
            tumble_diagnostics now = diagnostics_of(world);
            assert_relative(now.rotational, before.rotational, 1e-4);
            assert_vec3_near(vec3_load(now.angular_momentum), vec3_load(before.angular_momentum), 1e-9 * mass);
        }
        assert_true(lowest < -0.99);
        tumble_world_destroy(world);
    }
}

static void damping_shrinks_the_velocities_and_spins_of_its_groups(void **state) {
    (void)state;
    const double pair[2][4] = {{0, 0, 0.02, 0.01}, {0, 0, -0.02, 0.01}};
    const vec3 velocity = {1, -2, 3}, spin = {0, 0, 7};
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 1e-3, soft_material());
        tumble_id clump = add_spinning_clump(world, (const double *)pair, COUNT_OF(pair), spin);
        assert_ok(tumble_set_velocities(world, tumble_list(&clump, 1), (const double *)&velocity));
        tumble_id sphere = add_grain(world, (grain){{5, 0, 0}, velocity, spin, .radius = 0.1});
        tumble_id spared = add_grain(world, (grain){{9, 0, 0}, velocity, spin, .radius = 0.01, .group = "spared"});
        tumble_damping_def damping = tumble_default_damping();
        damping.linear = 3, damping.angular = 8;
        damping.groups = (const char *[]){"grains"}, damping.group_count = 1;
        assert_ok(tumble_set_damping(world, 0, &damping));
        assert_ok(tumble_step(world, 200));
        for (tumble_id id = clump; id <= sphere; id++) {
            assert_vec3_near(velocity_of(world, id), vec3_scale(velocity, exp(-3 * 0.2)), 1e-6);
            assert_vec3_near(spin_of_grain(world, id), vec3_scale(spin, exp(-8 * 0.2)), 1e-5);
        }
        assert_vec3_near(velocity_of(world, spared), velocity, 0);
        assert_vec3_near(spin_of_grain(world, spared), spin, 0);
        tumble_world_destroy(world);
    }
}

static void internal_damping_spares_rigid_motion(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 2e-5, soft_material());
        add_clouds(world);
        set_damping(world, 0, 1000, true, NULL);
        tumble_diagnostics before = diagnostics_of(world);
        assert_ok(tumble_step(world, 300));
        tumble_diagnostics after = diagnostics_of(world);
        assert_true(after.kinetic < 0.1 * before.kinetic);
        assert_momenta_kept(before, after, precision == TUMBLE_PRECISION_DOUBLE ? 1e-11 : 1e-6);
        tumble_world_destroy(world);
    }
}

// Half of them are particles in one world, and all are in the other.
static void grains_that_do_not_touch_orbit_as_particles_do(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        tumble_world_def def = gravity_def(precision, 0.05);
        def.time_step = 0.005, def.gravity.uniform[0] = 0.1;
        bodies cluster = random_cluster(40, 3);
        tumble_world *worlds[] = {empty_world(def), world_of(&def, &cluster)};
        tumble_material_def material = soft_material();
        assert_ok(tumble_set_material(worlds[0], &material));
        for (size_t i = 0; i < cluster.count; i++) {
            if (i % 2)
                add_body(worlds[0], NULL, cluster.positions[i], cluster.velocities[i], cluster.masses[i]);
            else
                add_grain(worlds[0], (grain){cluster.positions[i], cluster.velocities[i], .radius = i % 4 ? 1e-4 : 1e-3,
                                             cluster.masses[i]});
        }
        tumble_field_def halo = field_of(TUMBLE_FIELD_HERNQUIST, 2, 1, 0);
        for (size_t which = 0; which < 2; which++) {
            assert_ok(tumble_add_field(worlds[which], &halo, NULL));
            assert_ok(tumble_step(worlds[which], 100));
            assert_ok(tumble_set_time_step(worlds[which], 0.003));
            assert_ok(tumble_step(worlds[which], 100));
        }
        double tolerance = precision == TUMBLE_PRECISION_DOUBLE ? 1e-11 : 1e-4;
        for (tumble_id id = 0; id < cluster.count; id++) {
            assert_vec3_near(position_of(worlds[0], id), position_of(worlds[1], id), tolerance);
            assert_vec3_near(velocity_of(worlds[0], id), velocity_of(worlds[1], id), tolerance);
            assert_vec3_near(acceleration_of(worlds[0], id), acceleration_of(worlds[1], id), 30 * tolerance);
        }
        assert_relative(diagnostics_of(worlds[0]).potential, diagnostics_of(worlds[1]).potential, tolerance);
        tumble_world_destroy(worlds[0]), tumble_world_destroy(worlds[1]);
        free_bodies(&cluster);
    }
}

static void two_grains_rest_on_each_other_by_their_gravity(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = empty_world(gravity_def(precision, 0));
        tumble_material_def material = soft_material();
        assert_ok(tumble_set_material(world, &material));
        add_grain(world, (grain){{0, 0, 0}, .radius = 1, .mass = 20});
        add_grain(world, (grain){{0, 4, 0}, .radius = 3, .mass = 80});
        assert_ok(tumble_step(world, 500));
        double distance = position_of(world, 1).y - position_of(world, 0).y, pull = 20 * 80 / (distance * distance);
        assert_relative(-contact_of(world, 0).force[1], pull, 2e-3);
        assert_relative(4 - distance, hertz_overlap(&material, 0.75, pull), 2e-3);
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collisions_keep_momentum_and_angular_momentum),
        cmocka_unit_test(both_sides_of_a_lasting_contact_feel_the_very_same_force),
        cmocka_unit_test(elastic_collisions_keep_energy),
        cmocka_unit_test(a_free_clump_flips_about_its_middle_axis),
        cmocka_unit_test(damping_shrinks_the_velocities_and_spins_of_its_groups),
        cmocka_unit_test(internal_damping_spares_rigid_motion),
        cmocka_unit_test(grains_that_do_not_touch_orbit_as_particles_do),
        cmocka_unit_test(two_grains_rest_on_each_other_by_their_gravity),
    };
    return run_on_backend(argc, argv, tests);
}
