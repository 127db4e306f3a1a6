// Mutual gravity that is worked out only every so many steps. G is 1.
#include "support/files.h"
#include "support/grains.h"

static const vec3 STILL = {0, 0, 0};

static tumble_world *held_world(tumble_precision precision, double step, uint64_t every) {
    tumble_world_def def = gravity_def(precision, 0.05);
    def.time_step = step, def.gravity.every = every;
    tumble_world *world = empty_world(def);
    tumble_material_def material = soft_material();
    material.density = 1, material.young = 1e4;
    assert_ok(tumble_set_material(world, &material));
    return world;
}

static double energy_of(tumble_world *world) {
    tumble_diagnostics totals = diagnostics_of(world);
    return totals.kinetic + totals.potential;
}

// GM = a = 1 and e = 0.6, from pericentre.
static tumble_world *kepler_pair(double step, uint64_t every, bool of_grains) {
    tumble_world *world = held_world(TUMBLE_PRECISION_DOUBLE, step, every);
    assert_ok(tumble_set_softening(world, TUMBLE_ALL_WORLDS, 0));
    add_body(world, NULL, vec3_of(-0.1, 0, 0), vec3_of(0, -0.5, 0), 0.75);
    if (of_grains)
        add_grain(world, (grain){vec3_of(0.3, 0, 0), vec3_of(0, 1.5, 0), .radius = 0.1, .mass = 0.25});
    else
        add_body(world, NULL, vec3_of(0.3, 0, 0), vec3_of(0, 1.5, 0), 0.25);
    return world;
}

static void the_error_of_an_orbit_falls_as_the_interval_squared(void **state) {
    (void)state;
    for (int of_grains = 0; of_grains < 2; of_grains++) {
        double errors[2];
        for (int i = 0; i < 2; i++) {
            tumble_world *world = kepler_pair(i ? 1e-3 : 2e-3, 10, of_grains);
            assert_ok(tumble_step(world, i ? 1000 : 500));
            vec3 apart = vec3_sub(position_of(world, 1), position_of(world, 0));
            errors[i] = vec3_length(vec3_sub(apart, vec3_of(-0.6289481768, 0.7996647310, 0)));
            assert_below(vec3_length(vec3_load(diagnostics_of(world).momentum)), 1e-14);
            tumble_world_destroy(world);
        }
        assert_below(errors[1], 1e-3); // a leapfrog's bound of 1e-5, for a step of a tenth of this interval
        assert_near(errors[0] / errors[1], 4, 0.2);
    }
}

// A pull that lagged, or led by the wrong time, would change it by as much in every orbit.
static void energy_does_not_drift(void **state) {
    (void)state;
    tumble_world *world = kepler_pair(2 * PI / 450, 3, false);
    assert_ok(tumble_step(world, 225));
    double at_first_apocentre = energy_of(world);
    assert_ok(tumble_step(world, 4500));
    assert_relative(energy_of(world), at_first_apocentre, 1e-4);
    tumble_world_destroy(world);
}

// Whole kicks would have the contact ring, most of all when the interval is its period.
static void a_resting_contact_bears_a_steady_weight_whatever_the_interval(void **state) {
    (void)state;
    tumble_material_def material = soft_material();
    material.density = 1, material.young = 1e4;
    double mass = mass_of_sphere(&material, 1), overlap = hertz_overlap(&material, 0.5, mass * mass / 4);
    double period = 2 * PI * sqrt(mass / 2 / (1.5 * mass * mass / 4 / overlap));
    for (uint64_t every = 10; every <= 40; every *= 2) {
        tumble_world *world = held_world(TUMBLE_PRECISION_MIXED, period / 20, every);
        assert_ok(tumble_set_softening(world, TUMBLE_ALL_WORLDS, 0));
        add_grain(world, (grain){STILL, .radius = 1});
        add_grain(world, (grain){vec3_of(2 - overlap, 0, 0), .radius = 1});
        assert_ok(tumble_step(world, 120));
        for (int i = 0; i < 8; i++) {
            assert_ok(tumble_step(world, 7));
            assert_relative(contact_of(world, 0).force[0], -pow(mass / (2 - overlap), 2), 1e-3);
        }
        tumble_world_destroy(world);
    }
}

// Spheres and clumps that collide, particles, a fixed potential and damping.
static tumble_world *crowd(void) {
    static const double pair[2][4] = {{0, 0, 0, 1}, {1, 0, 0, 0.8}};
    tumble_world *world = held_world(TUMBLE_PRECISION_MIXED, 5e-4, 5);
    add_body(world, "dust", vec3_of(0, 3, 0), vec3_of(1, 0, 0), 2);
    tumble_shape_def ball = tumble_default_shape(TUMBLE_SHAPE_SPHERE);
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    tumble_grains_def def = tumble_default_grains();
    ball.radius = 1, fill.shape = &ball, fill.min_radius = 0.15, fill.max_radius = 0.35;
    add_fill(world, &fill, def, 4);
    ball.position[0] = 2, fill.min_radius = fill.max_radius = 0.3;
    fill.clump_spheres = pair[0], fill.clump_sphere_count = 2;
    assert_ok(tumble_add_clump(world, pair[0], 2, &def.clump));
    add_fill(world, &fill, def, 4);
    return world;
}

static void change(tumble_world *world, int round) {
    tumble_field_def field = field_of(TUMBLE_FIELD_PLUMMER, 3, 1, 0);
    switch (round) {
    case 0:
    case 4:
        assert_ok(tumble_set_velocities(world, tumble_range(0, 2), (double[6]){round, 9, 0, 0, 0, 3}));
        break;
    case 1:
        assert_ok(tumble_set_gravitational_constant(world, TUMBLE_ALL_WORLDS, 2));
        break;
    case 2:
        assert_ok(tumble_remove_grains(world, tumble_range(3, 2)));
        break;
    case 3:
        assert_ok(tumble_add_field(world, &field, NULL));
        break;
    case 5:
        set_damping(world, TUMBLE_ALL_WORLDS, 3, true, NULL);
        break;
    default:
        add_grain(world, (grain){vec3_of(0, 0, round), .radius = 0.2});
    }
}

static void looks_splits_and_restarts_change_no_bit(void **state) {
    (void)state;
    tumble_world *straight = crowd(), *broken = crowd();
    for (int round = 0; round < 7; round++) {
        diagnostics_of(broken);
        change(straight, round), change(broken, round);
        assert_ok(tumble_step(straight, 7));
        for (uint64_t steps = 1; steps <= 4; steps *= 2) {
            broken = steps == 2 ? broken : reloaded(broken);
            free(accelerations_of(broken));
            assert_ok(tumble_step(broken, steps));
        }
        assert_same_state(straight, broken);
    }
    assert_int_equal(tumble_gravity_every(broken), 5);
    assert_true(energy_of(straight) == energy_of(broken));
    tumble_world_destroy(straight), tumble_world_destroy(broken);
}

// Loose grains that cross the sides of a sheared box, and leave by its top.
static tumble_world *sheared_cloud(uint64_t every) {
    tumble_world *world = held_world(TUMBLE_PRECISION_MIXED, 2e-3, every);
    tumble_domain_def domain = periodic_domain(vec3_of(-1, -1, 0), vec3_of(1, 1, 0), "xy");
    domain.orbit = 2, domain.ghosts = 1, domain.remove_outside = true, domain.min[2] = -1, domain.max[2] = 0.45;
    for (int i = 0; i < 6; i++) {
        vec3 place = {0.95 - 0.37 * i, 0.9 * cos(2 * i), 0.4 - 0.15 * i};
        add_grain(world, (grain){place, vec3_of(1, -3 * place.x, i == 0), .radius = 0.02, .mass = 0.2});
    }
    assert_ok(tumble_set_domain(world, &domain));
    return world;
}

static void images_slide_and_grains_leave_within_an_interval(void **state) {
    (void)state;
    tumble_world *straight = sheared_cloud(6), *broken = sheared_cloud(6), *every_step = sheared_cloud(1);
    assert_ok(tumble_step(straight, 100));
    assert_ok(tumble_step(every_step, 100));
    for (int step = 0; step < 100; step++) {
        diagnostics_of(broken);
        broken = step % 25 == 1 ? reloaded(broken) : broken;
        assert_ok(tumble_step(broken, 1));
    }
    assert_int_equal(tumble_count(straight), 5);
    assert_same_state(straight, broken);
    for (tumble_id id = 1; id < 6; id++)
        assert_vec3_near(velocity_of(straight, id), velocity_of(every_step, id), 5e-4);
    tumble_world_destroy(straight), tumble_world_destroy(broken), tumble_world_destroy(every_step);
}

static void a_change_of_members_acts_at_once_and_one_of_g_at_the_next_interval(void **state) {
    (void)state;
    tumble_world *world = held_world(TUMBLE_PRECISION_DOUBLE, 1e-6, 4);
    assert_ok(tumble_set_softening(world, TUMBLE_ALL_WORLDS, 0));
    add_body(world, NULL, STILL, STILL, 0);
    add_body(world, NULL, vec3_of(1, 0, 0), STILL, 1);
    assert_ok(tumble_step(world, 1));
    add_body(world, NULL, vec3_of(2, 0, 0), STILL, 4);
    assert_relative(acceleration_of(world, 0).x, 2, 1e-9);
    assert_ok(tumble_step(world, 1));
    assert_ok(tumble_set_positions(world, tumble_range(2, 1), (double[]){4, 0, 0}));
    assert_relative(acceleration_of(world, 0).x, 1.25, 1e-9);
    assert_ok(tumble_step(world, 1));
    assert_ok(tumble_set_gravitational_constant(world, TUMBLE_ALL_WORLDS, 2));
    assert_relative(acceleration_of(world, 0).x, 1.25, 1e-9);
    assert_relative(potential_of(world, 0), -4, 1e-9);
    assert_ok(tumble_step(world, 1));
    assert_relative(acceleration_of(world, 0).x, 2.5, 1e-9);
    assert_ok(tumble_set_gravitational_constant(world, TUMBLE_ALL_WORLDS, 4));
    assert_relative(acceleration_of(world, 0).x, 5, 1e-9);
    tumble_world_destroy(world);
}

static void a_new_field_acts_where_grains_are_now(void **state) {
    (void)state;
    const double step = 0.1;
    tumble_world *world = held_world(TUMBLE_PRECISION_DOUBLE, step, 100);
    add_grain(world, (grain){vec3_of(1, 0, 0), vec3_of(1, 0, 0), .radius = 1});
    assert_ok(tumble_step(world, 10));
    tumble_field_def field = field_of(TUMBLE_FIELD_POINT_MASS, 1, 0, 0);
    assert_ok(tumble_add_field(world, &field, NULL));
    assert_ok(tumble_step(world, 1));
    assert_relative(position_of(world, 0).x, 2 + step - step * step / 4, 1e-9);
    tumble_world_destroy(world);
}

// The body's new velocity moves the place that it is foreseen at, once the pull is worked out again.
static void a_wall_that_comes_after_a_restart_renews_the_pulls_too(void **state) {
    (void)state;
    for (int restarts = 0; restarts < 2; restarts++) {
        tumble_world *world = held_world(TUMBLE_PRECISION_DOUBLE, 1e-6, 4);
        tumble_shape_def ball = tumble_default_shape(TUMBLE_SHAPE_SPHERE);
        tumble_body_def def = wall_of(&ball, TUMBLE_MOTION_DYNAMIC, 0);
        ball.radius = 0.1, def.mass = 1, def.position[0] = 1;
        add_body(world, NULL, STILL, STILL, 0);
        tumble_id body = add_wall(world, def);
        assert_ok(tumble_step(world, 1));
        world = restarts ? reloaded(world) : world;
        assert_ok(tumble_set_body_velocity(world, body, (double[]){16e6 / 15, 0, 0}, NULL));
        add_wall(world, wall_of(&ball, TUMBLE_MOTION_FIXED, 0));
        assert_relative(acceleration_of(world, 0).x, 0.25, 1e-9);
        tumble_world_destroy(world);
    }
}

static void a_particle_that_takes_the_row_of_a_removed_clump_is_itself(void **state) {
    (void)state;
    tumble_world *world = crowd();
    assert_ok(tumble_step(world, 1));
    assert_ok(tumble_remove_grains(world, tumble_range(1, 1)));
    add_body(world, NULL, vec3_of(0, 0, 1e6), vec3_of(1, 0, 0), 0);
    assert_ok(tumble_step(world, 10));
    vec3 position, acceleration;
    assert_ok(tumble_get_positions(world, tumble_range(tumble_count(world) - 1, 1), &position.x));
    assert_ok(tumble_get_accelerations(world, tumble_range(tumble_count(world) - 1, 1), &acceleration.x));
    assert_vec3_near(position, vec3_of(10 * tumble_time_step(world), 0, 1e6), 1e-9);
    assert_relative(acceleration.z, -diagnostics_of(world).mass / 1e12, 1e-4);
    tumble_world_destroy(world);
}

static void the_safe_interval_is_a_fifth_of_a_radian_of_the_quickest_orbit(void **state) {
    (void)state;
    double interval;
    tumble_world *world = held_world(TUMBLE_PRECISION_DOUBLE, 1e-9, 2);
    assert_ok(tumble_set_softening(world, TUMBLE_ALL_WORLDS, 0));
    add_body(world, NULL, STILL, STILL, 8);
    assert_ok(tumble_safe_gravity_interval(world, &interval));
    assert_true(isinf(interval));
    add_body(world, NULL, vec3_of(2, 0, 0), STILL, 0);
    assert_ok(tumble_safe_gravity_interval(world, &interval));
    assert_relative(interval, 0.2, 1e-9);
    add_grain(world, (grain){vec3_of(0, 1e3, 0), .radius = 1, .mass = 16});
    assert_ok(tumble_safe_gravity_interval(world, &interval));
    assert_relative(interval, 0.05, 1e-9);
    tumble_shape_def ball = tumble_default_shape(TUMBLE_SHAPE_SPHERE);
    tumble_body_def wall = wall_of(&ball, TUMBLE_MOTION_FIXED, 0);
    ball.radius = 0.5, wall.position[2] = 1e3, wall.attracts = 1, wall.mass = 8;
    add_wall(world, wall);
    assert_ok(tumble_safe_gravity_interval(world, &interval));
    assert_relative(interval, 0.025, 1e-9);
    assert_refused(tumble_set_gravity_every(world, 0), TUMBLE_BAD_INPUT, "from 1 to 1000000000, not 0");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_error_of_an_orbit_falls_as_the_interval_squared),
        cmocka_unit_test(energy_does_not_drift),
        cmocka_unit_test(a_resting_contact_bears_a_steady_weight_whatever_the_interval),
        cmocka_unit_test(looks_splits_and_restarts_change_no_bit),
        cmocka_unit_test(images_slide_and_grains_leave_within_an_interval),
        cmocka_unit_test(a_change_of_members_acts_at_once_and_one_of_g_at_the_next_interval),
        cmocka_unit_test(a_new_field_acts_where_grains_are_now),
        cmocka_unit_test(a_wall_that_comes_after_a_restart_renews_the_pulls_too),
        cmocka_unit_test(a_particle_that_takes_the_row_of_a_removed_clump_is_itself),
        cmocka_unit_test(the_safe_interval_is_a_fifth_of_a_radian_of_the_quickest_orbit),
    };
    return run_on_backend(argc, argv, tests);
}
