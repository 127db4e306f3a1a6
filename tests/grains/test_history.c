// Springs outlast whatever happens around their contact.
#include "support/grains.h"
#include "world/world.h"

static const vec3 FAR = {0, 50, 50};

static void add_a_larger_grain(tumble_world *world) {
    add_grain(world, (grain){FAR, .radius = 3});
}

// The pair then lies across two levels, or no longer does.
static void add_a_smaller_grain(tumble_world *world) {
    add_grain(world, (grain){FAR, .radius = 0.6});
}

static void remove_an_earlier_grain(tumble_world *world) {
    assert_ok(tumble_remove_grains(world, tumble_range(0, 1)));
}

static void add_a_crowd(tumble_world *world) {
    for (int i = 0; i < 200; i++)
        add_grain(world, (grain){{-2.1 * i, 50, 50}, .radius = 1});
}

// It has the lists rebuilt, and the grains sorted, many times.
static void hurl_a_grain(tumble_world *world) {
    assert_ok(tumble_set_velocities(world, tumble_range(0, 1), (const double[]){0, 1e3, 0}));
}

static void add_a_wall(tumble_world *world) {
    tumble_shape_def cube = box_shape(vec3_of(1, 1, 1), FAR);
    add_wall(world, wall_of(&cube, TUMBLE_MOTION_FIXED, 0));
}

static void set_a_domain(tumble_world *world) {
    tumble_domain_def domain = periodic_domain(vec3_of(0.5, -99, 0), vec3_of(99, 99, 0), "xy");
    assert_ok(tumble_set_domain(world, &domain));
}

// Each contact then keeps more words.
static void bring_in_rolling(tumble_world *world) {
    tumble_material_def material = soft_material();
    material.name = "rolling", material.rolling_friction = 1e-9;
    assert_ok(tumble_set_material(world, &material));
    add_grain(world, (grain){FAR, .radius = 1, .material = "rolling"});
}

// Grains too heavy to be turned aside slide past each other and over a floor, so friction grows with the distance.
static void check_springs(tumble_precision precision, double other_radius, void (*disturb)(tumble_world *)) {
    const double stiffness = 7e3, speed = 0.01;
    tumble_world *world = grain_world(precision, 1, 1e-3, soft_material());
    tumble_contact_def contact = tumble_default_contact();
    contact.model = TUMBLE_CONTACT_HOOKE, contact.stiffness = stiffness, contact.damping = 0;
    assert_ok(tumble_set_contact(world, &contact));
    add_grain(world, (grain){{0, 20, 20}, .radius = 1});
    tumble_id pair = add_grain(world, (grain){{0, 0, 9}, {0, speed, 0}, .radius = 1, .mass = 1e12});
    add_grain(world, (grain){{0.9 + other_radius, 0, 9}, .radius = other_radius, .mass = 1e12});
    tumble_id slider = add_grain(world, (grain){{0, 0, 0.9}, {0, speed, 0}, .radius = 1, .mass = 1e12});
    add_floor(world, 0, NULL);
    assert_ok(tumble_step(world, 50));
    disturb(world);
    assert_ok(tumble_step(world, 50));
    tumble_contact between = contact_of(world, pair);
    double expected = -2 * stiffness / 7 * speed * 0.1;
    assert_relative(between.force[1] - stiffness * between.overlap * between.normal[1], expected, 1e-3);
    assert_relative(contact_of(world, slider).force[1], expected, 1e-3);
    assert_vec3_near(vec3_scale(vec3_add(acceleration_of(world, pair), acceleration_of(world, pair + 1)), 1e12),
                     vec3_of(0, 0, 0), 2e-3);
    tumble_world_destroy(world);
}

static void springs_outlast_every_disturbance(void **state) {
    (void)state;
    void (*const disturbances[])(tumble_world *) = {add_a_larger_grain, add_a_smaller_grain, remove_an_earlier_grain,
                                                    add_a_crowd,        hurl_a_grain,        add_a_wall,
                                                    set_a_domain,       bring_in_rolling};
    for (size_t i = 0; i < COUNT_OF(disturbances); i++) {
        check_springs(TUMBLE_PRECISION_MIXED, 1.5, disturbances[i]);
        check_springs(TUMBLE_PRECISION_DOUBLE, 2.6, disturbances[i]);
    }
}

// Grains too heavy to move press on each other and on a floor.
static void a_ramp_of_constants_acts_at_once_and_keeps_the_lists(void **state) {
    (void)state;
    tumble_material_def material = soft_material();
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-3, material);
    tumble_id upper = add_grain(world, (grain){{0, 0, 2.8}, .radius = 1, .mass = 1e24});
    add_grain(world, (grain){{0, 0, 0.9}, .radius = 1, .mass = 1e24});
    tumble_id floor = add_floor(world, 0, NULL);
    for (u64 step = 1; step <= 6; step++) {
        material.young *= 10;
        assert_ok(tumble_set_material(world, &material));
        assert_ok(tumble_step(world, 1));
        double on_floor = 4.0 / 3 * hertz_modulus(&material) * pow(0.1, 1.5);
        assert_relative(contact_of(world, upper).force[2], on_floor * sqrt(0.5), 1e-4);
        assert_relative(state_of_wall(world, floor).force[2], -on_floor, 1e-4);
        assert_int_equal(world->granular.solver.skin.age, step);
    }
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(springs_outlast_every_disturbance),
        cmocka_unit_test(a_ramp_of_constants_acts_at_once_and_keeps_the_lists),
    };
    return run_on_backend(argc, argv, tests);
}
