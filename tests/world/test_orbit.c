// Hill's frame and its sliding boundaries, for particles and grains.
#include "support/domains.h"

static const double ORBIT = 2;

static phase epicycle_at(double time) {
    const double guide = 0.7, size = 3, height = 0.4, angle = ORBIT * time + 1.4;
    return (phase){
        {guide + size * cos(angle), 6 - 1.5 * ORBIT * guide * time - 2 * size * sin(angle), height * sin(angle)},
        vec3_scale(vec3_of(-size * sin(angle), -1.5 * guide - 2 * size * cos(angle), height * cos(angle)), ORBIT)};
}

static tumble_id add_dumbbell(tumble_world *world, phase start, double angle, size_t world_index) {
    const double spheres[] = {-0.05, 0, 0, 0.05, 0.05, 0, 0, 0.05}, turned[] = {cos(angle / 2), 0, 0, sin(angle / 2)};
    tumble_grains_def def = tumble_default_grains();
    tumble_id id;
    assert_ok(tumble_add_clump(world, spheres, 2, &def.clump));
    def.count = 1, def.positions = &start.position.x, def.velocities = &start.velocity.x, def.orientations = turned;
    def.world_index = (int32_t)world_index;
    assert_ok(tumble_add_grains(world, &def, &id));
    return id;
}

static tumble_world *orbiting_world(tumble_precision precision, size_t worlds, double step,
                                    tumble_material_def material) {
    tumble_world *world = grain_world(precision, worlds, step, material);
    tumble_domain_def patch = ring_patch(ORBIT);
    assert_ok(tumble_set_domain(world, &patch));
    return world;
}

// The epicycle is wider than the box. Its phase is off by (orbit step)^2 / 24 a radian.
static void a_particle_a_grain_and_a_clump_follow_an_epicycle(void **state) {
    (void)state;
    enum { STEPS_AN_ORBIT = 1400 };
    const tumble_domain_def patch = ring_patch(ORBIT);
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = orbiting_world(precision, 2, 2 * PI / ORBIT / STEPS_AN_ORBIT, soft_material());
        phase start = epicycle_at(0);
        add_body(world, "dust", start.position, start.velocity, 1);
        add_grain(world, (grain){start.position, start.velocity, {5, 0, 1}, .radius = 0.1});
        add_dumbbell(world, start, 0, 1);
        for (int look = 0; look < 7; look++) {
            assert_ok(tumble_step(world, STEPS_AN_ORBIT / 7));
            double time = tumble_time(world);
            phase expected = image_in(&patch, time, epicycle_at(time));
            for (tumble_id id = 0; id < 3; id++) {
                assert_vec3_near(position_of(world, id), expected.position, 2e-4);
                assert_vec3_near(velocity_of(world, id), expected.velocity, 2e-4 * ORBIT);
            }
            // A spin stays fixed among the stars.
            assert_vec3_near(spin_of_grain(world, 1), vec3_of(5 * cos(ORBIT * time), -5 * sin(ORBIT * time), 1), 5e-4);
            assert_near(tumble_shear_offset(world), 3 - fmod(1.5 * ORBIT * 2.5 * time, 3), 1e-12);
        }
        tumble_world_destroy(world);
    }
}

static void the_jacobi_energy_holds_in_an_open_frame(void **state) {
    (void)state;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_DOUBLE, 0.3);
    tumble_domain_def frame = tumble_default_domain();
    def.time_step = 1e-3, frame.orbit = ORBIT;
    tumble_world *world = empty_world(def);
    assert_ok(tumble_set_domain(world, &frame));
    add_body(world, "pair", vec3_of(0.2, 0, 0.1), vec3_of(0, 1, 0), 2);
    add_body(world, "pair", vec3_of(-0.2, 0, 0.1), vec3_of(0.5, 0, 0), 2);
    double energy = 1.25 - 4 / 0.5 + 4 * ORBIT * ORBIT * (0.01 - 3 * 0.04) / 2;
    for (int look = 0; look < 3; look++, (void)tumble_step(world, 300))
        assert_relative(diagnostics_of(world).kinetic + diagnostics_of(world).potential, energy, 1e-5);
    assert_int_equal(tumble_steps_taken(world), 900);
    tumble_world_destroy(world);
}

// About the line to the planet, at sqrt(3 (B - A) / C) times the orbit's frequency: A is 0.4 r^2, and B and C 1.4 r^2.
static void a_dumbbell_librates(void **state) {
    (void)state;
    enum { STEPS = 300 };
    const double angle = 0.01, frequency = ORBIT * sqrt(3 / 1.4);
    tumble_world *world = orbiting_world(TUMBLE_PRECISION_MIXED, 1, PI / 2 / frequency / STEPS, soft_material());
    add_dumbbell(world, (phase){0}, angle, 0);
    assert_ok(tumble_step(world, STEPS));
    assert_vec3_near(spin_of_grain(world, 0), vec3_of(0, 0, -angle * frequency), 5e-3 * angle * frequency);
    tumble_world_destroy(world);
}

enum { CROWD_SIDE = 8, CROWD = CROWD_SIDE * CROWD_SIDE };

// Rough grains of several levels, pressed together, in each world but moved outward by `shift` times its number.
static tumble_world *crowded_patch(tumble_precision precision, size_t worlds, double shift) {
    tumble_material_def material = soft_material();
    material.young = 1e5, material.restitution_speed = 0.1, material.restitution_exponent = -0.3;
    tumble_world *world = orbiting_world(precision, worlds, 1e-3, material);
    const tumble_domain_def patch = ring_patch(ORBIT);
    for (size_t i = 0; i < worlds * CROWD; i++) {
        random_stream random = random_start(5, i % CROWD);
        size_t column = i % CROWD_SIDE, row = i % CROWD / CROWD_SIDE, index = i / CROWD;
        double x = 2.5 * (double)column / CROWD_SIDE + shift * (double)index,
               radius = 0.07 + 0.14 * random_uniform(&random);
        phase start = image_in(&patch, 0,
                               (phase){{x, 3.0 * (double)row / CROWD_SIDE, 0.01 * radius},
                                       {0.3 * random_normal(&random), -1.5 * ORBIT * x, 0}});
        if (i % CROWD % 9 == 0)
            add_dumbbell(world, start, radius, index);
        else
            add_grain(world, (grain){start.position, start.velocity, .radius = radius, .world = index});
    }
    return world;
}

// Hill's equations do not change under a shift outward with the shear, but other contacts then cross the boundary.
static void the_sliding_boundary_leaves_no_trace(void **state) {
    (void)state;
    const double shift = 1.1;
    const tumble_domain_def patch = ring_patch(ORBIT);
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = crowded_patch(precision, 2, shift);
        double tolerance = precision == TUMBLE_PRECISION_DOUBLE ? 1e-9 : 2e-3;
        assert_ok(tumble_step(world, 300));
        assert_true(diagnostics_in(world, 0).contacts > 10 && diagnostics_in(world, 0).rotational > 0);
        for (tumble_id id = 0; id < CROWD; id++) {
            double time = tumble_time(world), drift = -1.5 * ORBIT * shift;
            phase expected = image_in(&patch, time,
                                      (phase){vec3_add(position_of(world, id), vec3_of(shift, drift * time, 0)),
                                              vec3_add(velocity_of(world, id), vec3_of(0, drift, 0))});
            assert_vec3_near(position_of(world, CROWD + id), expected.position, tolerance);
            assert_vec3_near(velocity_of(world, CROWD + id), expected.velocity, 10 * tolerance);
            assert_vec3_near(spin_of_grain(world, CROWD + id), spin_of_grain(world, id), 100 * tolerance);
        }
        tumble_world_destroy(world);
    }
}

static void a_patch_of_grains_restarts_exactly(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision)
    assert_restarts_exactly(crowded_patch(precision, 1, 0), crowded_patch(precision, 1, 0), 150);
}

static void impossible_frames_are_refused(void **state) {
    (void)state;
    tumble_world *world = empty_world(test_world_def());
    tumble_domain_def def = ring_patch(NAN);
    assert_refused(tumble_set_domain(world, &def), TUMBLE_BAD_INPUT, "must be finite and not negative");
    def.orbit = def.strain_rate = 1;
    assert_refused(tumble_set_domain(world, &def), TUMBLE_BAD_INPUT, "takes no strain rate");
    def.strain_rate = 0, def.periodic[1] = false;
    assert_refused(tumble_set_domain(world, &def), TUMBLE_BAD_INPUT, "periodic in y too");
    def = ring_patch(1);
    assert_ok(tumble_set_domain(world, &def));
    tumble_shape_def box = box_shape(vec3_of(1, 1, 1), vec3_of(0, 0, 0));
    tumble_body_def body = wall_of(&box, TUMBLE_MOTION_DYNAMIC, 0);
    body.mass = 1;
    assert_ok(tumble_add_body(world, &body, NULL));
    assert_refused(tumble_step(world, 1), TUMBLE_BAD_INPUT, "dynamic bodies cannot be in an orbiting domain");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_particle_a_grain_and_a_clump_follow_an_epicycle),
        cmocka_unit_test(the_jacobi_energy_holds_in_an_open_frame),
        cmocka_unit_test(a_dumbbell_librates),
        cmocka_unit_test(the_sliding_boundary_leaves_no_trace),
        cmocka_unit_test(a_patch_of_grains_restarts_exactly),
        cmocka_unit_test(impossible_frames_are_refused),
    };
    return run_on_backend(argc, argv, tests);
}
