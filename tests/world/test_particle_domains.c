// Particles in domains that wrap, shear and remove, and the images that pull on them.
#include "support/domains.h"

static void particles_wrap_with_the_shear(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_of(4, 2, 1), "xyz");
    def.time_step = 1e-3, domain.strain_rate = 0.25;
    tumble_world *world = empty_world(def);
    assert_ok(tumble_set_domain(world, &domain));
    add_body(world, "dust", vec3_of(5, 0.5, -0.25), vec3_of(3, 2, -1), 1);
    assert_vec3_near(position_of(world, 0), vec3_of(1, 0.5, 0.75), 1e-15);
    assert_ok(tumble_step(world, 2100));
    // Unwrapped it is at (7.3, 4.7, -1.35), two images up, and each has slid by 0.5 t.
    assert_vec3_near(position_of(world, 0), vec3_of(7.3 - 2.1 - 4, 0.7, 0.65), 1e-11);
    assert_vec3_near(velocity_of(world, 0), vec3_of(2, 2, -1), 1e-15);
    tumble_world_destroy(world);
}

// A sphere and a clump, then a fixed one of each, all one box above the domain in y.
static void add_outsiders(tumble_world *world) {
    const double members[] = {-0.05, 0, 0, 0.1, 0.05, 0, 0, 0.1};
    int32_t clump;
    assert_ok(tumble_add_clump(world, members, 2, &clump));
    for (int i = 0; i < 4; i++) {
        tumble_grains_def def = tumble_default_grains();
        def.count = 1, def.radii = (double[]){0.1}, def.fixed = i >= 2, def.clump = i % 2 ? clump : TUMBLE_NO_CLUMP;
        def.positions = (double[]){1, 2.5, i};
        def.velocities = (double[]){i < 2 ? 3 : 0, 0, 0};
        assert_ok(tumble_add_grains(world, &def, NULL));
    }
}

static void grains_put_outside_wrap_with_the_shear(void **state) {
    (void)state;
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_of(4, 2, 0), "xy");
    domain.strain_rate = 0.25;
    for (int domain_is_first = 0; domain_is_first < 2; domain_is_first++) {
        tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-4, soft_material());
        if (domain_is_first)
            assert_ok(tumble_set_domain(world, &domain));
        add_outsiders(world);
        (void)diagnostics_of(world);
        assert_ok(tumble_set_domain(world, &domain));
        for (int steps = 0; steps < 2; steps++) {
            assert_ok(tumble_step(world, steps));
            for (tumble_id id = 0; id < 4; id++) {
                double speed = id < 2 ? 2.5 : 0;
                assert_vec3_near(position_of(world, id), vec3_of(1 + speed * tumble_time(world), 0.5, id), 1e-9);
                assert_vec3_near(velocity_of(world, id), vec3_of(speed, 0, 0), 1e-6);
            }
        }
        assert_ok(tumble_set_positions(world, tumble_range(0, 2), (double[]){1, -1.5, 0, 1, -1.5, 1}));
        assert_ok(tumble_set_velocities(world, tumble_range(1, 1), (double[]){7, 0, 0}));
        assert_vec3_near(velocity_of(world, 0), vec3_of(3, 0, 0), 1e-6);
        assert_vec3_near(velocity_of(world, 1), vec3_of(7, 0, 0), 1e-6);
        tumble_world_destroy(world);
    }
}

static tumble_world *leaking_world(bool has_grain) {
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_DOUBLE, 0);
    tumble_domain_def domain = tumble_default_domain();
    tumble_material_def material = soft_material();
    def.time_step = 0.01, domain.max[0] = 1.005, domain.remove_outside = true;
    tumble_world *world = empty_world(def);
    assert_ok(tumble_set_material(world, &material));
    assert_ok(tumble_set_domain(world, &domain));
    add_body(world, "dust", vec3_of(2, 0, 0), vec3_of(0, 0, 0), 1);
    add_body(world, "dust", vec3_of(0.5, 0, 0), vec3_of(5, 0, 0), 1);
    if (has_grain)
        add_grain(world, (grain){.radius = 0.1, .mass = 1e-9});
    else
        add_body(world, "dust", vec3_of(0, 0, 0), vec3_of(0, 0, 0), 1e-9);
    return world;
}

static void a_particle_that_leaves_is_removed_and_stops_pulling(void **state) {
    (void)state;
    for (int has_grain = 0; has_grain < 2; has_grain++) {
        tumble_world *world = leaking_world(has_grain);
        assert_int_equal(tumble_count(world), 2);
        assert_ok(tumble_step(world, 10));
        assert_int_equal(tumble_count(world), 2);
        assert_ok(tumble_step(world, 1));
        assert_int_equal(tumble_count(world), 1);
        tumble_id left;
        vec3 early, late;
        assert_ok(tumble_get_ids(world, tumble_all(world), &left));
        assert_int_equal(left, 2);
        assert_ok(tumble_step(world, 1));
        assert_ok(tumble_get_velocities(world, tumble_all(world), &early.x));
        assert_ok(tumble_step(world, 20));
        assert_ok(tumble_get_velocities(world, tumble_all(world), &late.x));
        assert_relative(early.x, (1 / 0.5 - 1 / 1.05) / 5, 0.03); // the integral of 1 / r^2
        assert_vec3_near(late, early, 0);
        assert_ok(tumble_set_positions(world, tumble_all(world), (double[]){3, 0, 0}));
        assert_ok(tumble_step(world, 2));
        assert_int_equal(tumble_count(world), 0);
        tumble_world_destroy(world);
        assert_restarts_exactly(leaking_world(has_grain), leaking_world(has_grain), 14);
    }
}

enum { CLOUD = 40 };
static const double SOFTENING = 0.05;

static tumble_world *cloud_in(tumble_precision precision, const tumble_domain_def *domain) {
    tumble_world_def def = gravity_def(precision, SOFTENING);
    def.time_step = 0.01;
    bodies cloud = random_cluster(CLOUD, 3);
    tumble_world *world = world_of(&def, &cloud);
    assert_ok(tumble_set_domain(world, domain));
    free_bodies(&cloud);
    return world;
}

// Every image of every body, in a list of their own.
static bodies with_images(tumble_world *world, const tumble_domain_def *domain) {
    vec3 sides = vec3_sub(vec3_load(domain->max), vec3_load(domain->min));
    int rings = domain->ghosts, layers = domain->periodic[2] ? rings : 0, across = 2 * rings + 1;
    bodies all = make_bodies((size_t)CLOUD * across * across * (2 * layers + 1));
    double time = tumble_time(world);
    size_t next = 0;
    for (int i = -rings; i <= rings; i++)
        for (int j = -rings; j <= rings; j++)
            for (int k = -layers; k <= layers; k++, next += CLOUD) {
                vec3 shift = {i * sides.x + remainder(j * domain->strain_rate * sides.y * time, sides.x),
                              j * sides.y + remainder(-1.5 * i * domain->orbit * sides.x * time, sides.y),
                              k ? k * sides.z : 0};
                assert_ok(tumble_get_masses(world, tumble_all(world), all.masses + next));
                assert_ok(tumble_get_positions(world, tumble_all(world), &all.positions[next].x));
                for (size_t body = next; body < next + CLOUD; body++)
                    all.positions[body] = vec3_add(all.positions[body], shift);
            }
    return all;
}

static void check_images(tumble_precision precision, const tumble_domain_def *domain) {
    tumble_world *world = cloud_in(precision, domain);
    tumble_gravity_def gravity = gravity_def(precision, SOFTENING).gravity;
    double tolerance = precision == TUMBLE_PRECISION_DOUBLE ? 1e-12 : 1e-5, pulls = 0;
    assert_ok(tumble_step(world, 37));
    bodies all = with_images(world, domain);
    size_t middle = (all.count - CLOUD) / 2;
    vec3 total = {0};
    for (size_t i = 0; i < CLOUD; i++) {
        exact_force exact = exact_force_on(&all, middle + i, &gravity);
        vec3 at = all.positions[middle + i];
        double tide = domain->orbit * domain->orbit * (at.z * at.z / 2 - 1.5 * at.x * at.x);
        assert_vec3_near(acceleration_of(world, i), exact.acceleration, tolerance * exact.pulls);
        assert_relative(potential_of(world, i) - tide, exact.potential, tolerance);
        total = vec3_add_scaled(total, acceleration_of(world, i), all.masses[i]);
        pulls += all.masses[i] * exact.pulls;
    }
    assert_below(vec3_length(total), tolerance * pulls);
    free_bodies(&all);
    tumble_world_destroy(world);
}

static void images_pull_as_a_plain_sum_says(void **state) {
    (void)state;
    tumble_domain_def patch = ring_patch(2), cell = periodic_domain(vec3_of(-1, -1, -1), vec3_of(1, 2, 0.5), "xyz");
    patch.ghosts = 2, cell.ghosts = 1, cell.strain_rate = 1.3;
    FOR_EACH_PRECISION(precision) {
        check_images(precision, &patch);
        check_images(precision, &cell);
    }
}

static void a_patch_of_particles_restarts_exactly(void **state) {
    (void)state;
    tumble_domain_def patch = ring_patch(2);
    patch.ghosts = 1;
    tumble_world *world = cloud_in(TUMBLE_PRECISION_MIXED, &patch);
    assert_restarts_exactly(world, cloud_in(TUMBLE_PRECISION_MIXED, &patch), 60);
    world = cloud_in(TUMBLE_PRECISION_MIXED, &patch);
    patch.ghosts = TUMBLE_MAX_GHOSTS + 1;
    assert_refused(tumble_set_domain(world, &patch), TUMBLE_BAD_INPUT, "ghosts must be from 0 to 8");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(particles_wrap_with_the_shear),
        cmocka_unit_test(grains_put_outside_wrap_with_the_shear),
        cmocka_unit_test(a_particle_that_leaves_is_removed_and_stops_pulling),
        cmocka_unit_test(images_pull_as_a_plain_sum_says),
        cmocka_unit_test(a_patch_of_particles_restarts_exactly),
    };
    return run_on_backend(argc, argv, tests);
}
