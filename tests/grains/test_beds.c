// Many grains at rest, and flowing from a hopper.
#include "support/grains.h"

static void check_bed(tumble_precision precision, vec3 corner) {
    const double radius = 1e-3, width = 10 * radius, gravity = 9.81;
    tumble_material_def material = soft_material();
    material.young = 1e6, material.restitution = 0.2, material.rolling_friction = material.twisting_friction = 0.1;
    tumble_world *world = grain_world(precision, 1, 2e-5, material);
    tumble_domain_def domain = periodic_domain(corner, vec3_add(corner, vec3_of(width, width, 0)), "xy");
    assert_ok(tumble_set_domain(world, &domain));
    set_gravity(world, 0, vec3_of(0, 0, -gravity));
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    vec3_store(plane.position, corner);
    tumble_id floor = add_wall(world, wall_of(&plane, TUMBLE_MOTION_FIXED, 0));
    tumble_shape_def region =
        box_shape(vec3_of(width, width, width), vec3_add_scaled(corner, vec3_of(1, 1, 1), width / 2));
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    fill.shape = &region, fill.domain = &domain;
    fill.min_radius = 0.8 * radius, fill.max_radius = 1.2 * radius;
    assert_true(add_fill(world, &fill, tumble_default_grains(), 0) > 100);
    assert_ok(tumble_step(world, 9000));
    tumble_body_state before = state_of_wall(world, floor);
    assert_ok(tumble_step(world, 1000));
    tumble_body_state after = state_of_wall(world, floor);
    double weight = gravity * diagnostics_of(world).mass;
    assert_vec3_near(vec3_load(after.force), vec3_of(0, 0, -weight), 1e-3 * weight);
    assert_relative((before.impulse[2] - after.impulse[2]) / (1000 * tumble_time_step(world)), weight, 1e-3);
    tumble_world_destroy(world);
}

static void the_floor_carries_a_settled_bed(void **state) {
    (void)state;
    check_bed(TUMBLE_PRECISION_MIXED, vec3_of(0, 0, 0));
    check_bed(TUMBLE_PRECISION_MIXED, vec3_of(1000, -1000, 1000));
    check_bed(TUMBLE_PRECISION_DOUBLE, vec3_of(1000, -1000, 1000));
}

// A flat-bottomed silo of grains of mean diameter 1 and bulk density near 1, under unit gravity. What leaves it comes
// back at the top.
static tumble_world *silo(double outlet) {
    tumble_material_def material = soft_material();
    material.density = 1 / 0.58, material.restitution = 0.4;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1, material);
    use_hooke(world, 400 * outlet);
    set_gravity(world, 0, vec3_of(0, 0, -1));
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, -3), vec3_of(0, 0, 2 * outlet), "z");
    assert_ok(tumble_set_domain(world, &domain));
    tumble_shape_def parts[] = {tumble_default_shape(TUMBLE_SHAPE_CYLINDER), tumble_default_shape(TUMBLE_SHAPE_CONE)};
    parts[0].open = parts[1].open = true;
    parts[0].radius = 1.25 * outlet, parts[0].length = 10 * outlet;
    parts[1].radius = outlet / 2, parts[1].top_radius = 1.5 * outlet, parts[1].length = 0.01;
    tumble_body_def walls = wall_of(parts, TUMBLE_MOTION_FIXED, 0);
    walls.shape_count = COUNT_OF(parts);
    add_wall(world, walls);
    tumble_shape_def region = tumble_default_shape(TUMBLE_SHAPE_CYLINDER);
    region.radius = parts[0].radius, region.length = 1.6 * outlet, region.position[2] = 0.01 + region.length / 2;
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    fill.shape = &region;
    fill.min_radius = 0.45, fill.max_radius = 0.55;
    add_fill(world, &fill, tumble_default_grains(), 0);
    assert_ok(tumble_set_time_step(world, stable_step_of(world)));
    return world;
}

// The mass that leaves in unit time, which must be the same in two spells to within `unsteadiness`.
static double discharge_rate(double outlet, double unsteadiness) {
    tumble_world *world = silo(outlet);
    uint32_t plane;
    assert_ok(tumble_add_flow_plane(world, 0, (const double[]){0, 0, -1}, (const double[]){0, 0, -1}, &plane));
    uint64_t spell = (uint64_t)(4 * sqrt(outlet) / tumble_time_step(world));
    double masses[3];
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        int64_t count;
        assert_ok(tumble_step(world, spell));
        assert_ok(tumble_get_flow(world, plane, &count, &masses[i]));
    }
    double rate = (masses[2] - masses[0]) / (2 * (double)spell * tumble_time_step(world));
    print_message("outlet %g, %llu grains: rate %.4g, second spell over first %.3f\n", outlet,
                  (unsigned long long)tumble_count(world), rate, (masses[2] - masses[1]) / (masses[1] - masses[0]));
    assert_relative(masses[2] - masses[1], masses[1] - masses[0], unsteadiness);
    tumble_world_destroy(world);
    return rate;
}

// Fitted constants vary together from one material and rim to the next, so rates are compared rather than constants.
static double usual_rate(double outlet) {
    return 0.58 * pow(outlet - 1.5, 2.5);
}

// One outlet cannot show the exponent. It shows that the rate is steady, and near that of Beverloo's usual constants.
static void a_small_hopper_flows_at_about_beverloos_rate(void **state) {
    (void)state;
    assert_relative(discharge_rate(6, 0.2), usual_rate(6), 0.2);
}

// This takes minutes on a CPU, where it runs only if TUMBLE_LONG_TESTS is set.
static void hoppers_follow_beverloos_law(void **state) {
    (void)state;
    if (!is_on_gpu() && !getenv("TUMBLE_LONG_TESTS"))
        skip();
    const double outlets[] = {8, 12, 16, 20};
    // A line through rate^0.4, by least squares of its relative errors.
    double rates[COUNT_OF(outlets)], weights = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < COUNT_OF(outlets); i++) {
        rates[i] = discharge_rate(outlets[i], 0.1);
        double root = pow(rates[i], 0.4), weight = 1 / (root * root);
        weights += weight, x += weight * outlets[i], y += weight * root;
        xx += weight * outlets[i] * outlets[i], xy += weight * outlets[i] * root;
    }
    double slope = (weights * xy - x * y) / (weights * xx - x * x);
    double coefficient = pow(slope, 2.5), k = (x - y / slope) / weights;
    print_message("rate = %.3f (D - %.2f d)^2.5\n", coefficient, k);
    assert_near(k, 1.5, 1);
    for (size_t i = 0; i < COUNT_OF(outlets); i++) {
        assert_relative(rates[i], coefficient * pow(outlets[i] - k, 2.5), 0.04);
        assert_relative(rates[i], usual_rate(outlets[i]), 0.2);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_floor_carries_a_settled_bed),
        cmocka_unit_test(a_small_hopper_flows_at_about_beverloos_rate),
        cmocka_unit_test(hoppers_follow_beverloos_law),
    };
    return run_on_backend(argc, argv, tests);
}
