// Bodies deep in grains: how far they get, and the limits on their steps.
#include "crowd.h"

static void fill_box(tumble_world *world, vec3 sides, const char *periodic, double radius, double speed) {
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), sides, periodic);
    tumble_shape_def region = box_shape(sides, vec3_scale(sides, 0.5));
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    fill.shape = &region, fill.domain = &domain, fill.min_radius = radius * 5 / 6, fill.max_radius = radius * 7 / 6;
    assert_ok(tumble_set_domain(world, &domain));
    add_fill(world, &fill, tumble_default_grains(), speed);
}

// Uehara, Ambroso, Ojha and Durian (2003). A ball only four grains wide, in so small a bed, follows their powers
// more closely than their factor.
static void a_dropped_ball_stops_at_the_depth_of_the_law(void **state) {
    (void)state;
    const double width = 0.036, diameter = 0.012, drops[][2] = {{7800, 0.05}, {15000, 0.05}, {7800, 0.2}};
    const double bulk_friction = 0.354; // of these grains, by LAMMPS
    const char *bed = scratch_file("bed.h5");
    tumble_material_def material = soft_material();
    material.young = 2e6, material.friction = 0.3, material.restitution = 0.9;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 5e-5, material);
    set_gravity(world, 0, vec3_of(0, 0, -GRAVITY));
    add_floor(world, 0, NULL);
    fill_box(world, vec3_of(width, width, 0.048), "xy", 0.0015, 0);
    set_damping(world, 0, 30, false, NULL);
    run_for(world, 0.06);
    set_damping(world, 0, 0, false, NULL);
    tumble_diagnostics totals = diagnostics_of(world);
    double surface = 2 * totals.centre_of_mass[2], bed_density = totals.mass / (width * width * surface);
    assert_ok(tumble_world_save(world, bed));
    tumble_world_destroy(world);

    double shares[COUNT_OF(drops)];
    for (size_t i = 0; i < COUNT_OF(drops); i++) {
        tumble_world_def def = test_world_def();
        assert_ok(tumble_world_load(bed, &def.device, &world));
        tumble_shape_def sphere = ball_shape(diameter / 2);
        tumble_body_def ball = body_at(&sphere, vec3_of(0, 0, surface + diameter / 2 + 0.002));
        ball.mass = drops[i][0] * PI / 6 * pow(diameter, 3);
        ball.velocity[2] = -sqrt(2 * GRAVITY * (drops[i][1] - 0.002));
        tumble_id id = place_body(world, ball);
        run_for(world, 0.09);
        assert_below(view_of(world, id).velocity.z, 0.05);
        double depth = surface + diameter / 2 - view_of(world, id).position.z;
        shares[i] = depth / (sqrt(drops[i][0] / bed_density) * cbrt(diameter * diameter * (drops[i][1] + depth)));
        tumble_world_destroy(world);
    }
    double mean = (shares[0] + shares[1] + shares[2]) / 3;
    assert_relative(mean, 0.14 / bulk_friction, 1.0 / 3);
    for (size_t i = 0; i < COUNT_OF(drops); i++)
        assert_relative(shares[i], mean, 0.15);
}

// The worst case: a plate of foam, pressed on both sides to overlaps of about 1%, and welded to another mass.
// Gives what is left of the energy with which all is shaken.
static double energy_left(double share_of_limit, double mass_ratio) {
    const double radius = 1e-3, width = 10 * radius;
    tumble_material_def material = soft_material();
    material.restitution = 0.9;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1, material);
    fill_box(world, vec3_of(width, width, 8 * radius), "xy", radius, 0);
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, -radius), vec3_of(width, width, 8 * radius), "xyz");
    assert_ok(tumble_set_domain(world, &domain));
    tumble_shape_def slab = brick_shape(width, width, radius);
    tumble_body_def def = body_at(&slab, vec3_of(0, 0, -radius / 2));
    def.mass = 250 * width * width * radius;
    def.prescribed[3] = def.prescribed[4] = def.prescribed[5] = 0;
    tumble_id plate = place_body(world, def);
    def = body_at(NULL, vec3_of(0, 0, -radius / 2));
    def.shape_count = 0, def.mass = 250 * mass_ratio * width * width * radius;
    for (int i = 0; i < 6; i++)
        def.inertia[i] = i < 3 ? def.mass * width * width : 0;
    tumble_id weight = place_body(world, def);
    place_joint(world, joint_between(TUMBLE_JOINT_FIXED, plate, weight, vec3_load(def.position), vec3_of(0, 0, 1)));
    assert_ok(tumble_set_time_step(world, stable_step_of(world) / 2));
    set_damping(world, 0, 2000, false, NULL);
    while (diagnostics_of(world).max_overlap_ratio < 0.025) {
        domain.max[2] -= 0.01 * radius;
        assert_ok(tumble_set_domain(world, &domain));
        assert_ok(tumble_step(world, 40));
    }
    assert_ok(tumble_step(world, 500));
    set_damping(world, 0, 0, false, NULL);
    double limit;
    assert_ok(tumble_stable_body_step(world, &limit));
    assert_ok(tumble_set_time_step(world, limit / 6));
    set_every(world, (uint64_t)(6 * share_of_limit), false);
    set_moving(world, plate, vec3_of(0.01, 0, 0.01), vec3_of(0, 0, 0));
    set_moving(world, weight, vec3_of(0.01, 0, 0.01), vec3_of(0, 0, 0));
    tumble_diagnostics before = diagnostics_of(world);
    assert_ok(tumble_step(world, 3000));
    tumble_diagnostics after = diagnostics_of(world);
    double drift = pow(vec3_length(vec3_load(after.momentum)), 2) / (2 * after.mass);
    tumble_world_destroy(world);
    return (after.kinetic - drift) / (before.kinetic - drift);
}

static void a_light_buried_body_is_stable_within_its_limits(void **state) {
    (void)state;
    assert_below(energy_left(1, 0.1), 0.1);
    assert_below(energy_left(0.5, 20), 0.1); // as long as a chosen one can be
    assert_below(energy_left(0.5, 1.2), 0.1);
}

// They are many times a word of the slabs, and far enough apart for those to repeat.
static void every_grain_finds_its_body_among_many(void **state) {
    (void)state;
    enum { BODIES = 100 };
    tumble_world *world = empty_for_crowds(TUMBLE_PRECISION_MIXED, 2, 10);
    tumble_domain_def domain = periodic_domain(vec3_of(-1, 0, 0), vec3_of(2, 0, 0), "x");
    assert_ok(tumble_set_domain(world, &domain));
    random_stream random = random_start(3, 0);
    for (int i = 0; i < BODIES; i++) {
        double size = 0.01 + 0.03 * random_uniform(&random);
        tumble_shape_def ball = ball_shape(size);
        vec3 place = random_point(&random, 10), way = random_direction(&random);
        place.z = i - 50;
        tumble_body_def def = body_at(&ball, place);
        def.world_index = i % 3 == 0;
        vec3_store(def.velocity, way);
        place_body(world, def);
        add_grain(world, (grain){vec3_add_scaled(place, way, size + 0.01 + 0.004 * random_uniform(&random)),
                                 .radius = 0.01, .world = (size_t)def.world_index});
    }
    double deepest = 0;
    for (int look = 0; look < 10; look++) {
        assert_ok(tumble_step(world, 15));
        deepest = fmax(deepest, diagnostics_of(world).max_overlap);
    }
    assert_below(deepest, 1e-3);
    for (tumble_id i = 0; i < BODIES; i++)
        assert_true(vec3_length(velocity_of(world, 2 * i + 1)) > 0.5);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dropped_ball_stops_at_the_depth_of_the_law),
        cmocka_unit_test(a_light_buried_body_is_stable_within_its_limits),
        cmocka_unit_test(every_grain_finds_its_body_among_many),
    };
    return run_on_backend(argc, argv, tests);
}
