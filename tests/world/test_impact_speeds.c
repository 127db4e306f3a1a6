// Restitution that depends on the speed of impact, with Bridges' law for ice.
#include "support/grains.h"

static const double SPEEDS[] = {5e-5, 1e-3, 1e-2, 0.1}, RADIUS = 1;

static double bridges(double speed) {
    return fmin(0.32 * pow(100 * speed, -0.234), 1);
}

static tumble_material_def ice(void) {
    tumble_material_def def = soft_material();
    def.restitution = 0.32, def.restitution_speed = 0.01, def.restitution_exponent = -0.234;
    return def;
}

// Even worlds have two grains, and odd ones a grain and a floor.
static void check_grains(tumble_precision precision, tumble_contact_model model, bool allow_tension) {
    enum { CASES = 2 * COUNT_OF(SPEEDS), STEPS_A_CONTACT = 300 };
    tumble_material_def material = ice();
    double mass = mass_of_sphere(&material, RADIUS), duration = hertz_duration(&material, mass / 2, RADIUS / 2, 0.1);
    tumble_world *world = grain_world(precision, CASES, duration / STEPS_A_CONTACT, material);
    tumble_contact_def contact = tumble_default_contact();
    contact.model = model, contact.allow_tension = allow_tension;
    contact.stiffness = model == TUMBLE_CONTACT_HOOKE ? mass / 2 * pow(PI / duration, 2) : TUMBLE_UNSTATED;
    assert_ok(tumble_set_contact(world, &contact));
    for (size_t i = 0; i < CASES; i++)
        add_grain(world, (grain){{0, 0, RADIUS}, {0, 0, -SPEEDS[i / 2]}, .radius = RADIUS, .world = i});
    for (size_t i = 0; i < CASES; i += 2)
        add_grain(world, (grain){{0, 0, -RADIUS}, .radius = RADIUS, .world = i});
    for (size_t i = 1; i < CASES; i += 2)
        add_floor(world, i, NULL);
    assert_ok(tumble_step(world, (model == TUMBLE_CONTACT_HOOKE ? 2 : 6) * STEPS_A_CONTACT));
    for (size_t i = 0; i < CASES; i++) {
        double other = i % 2 ? 0 : velocity_of(world, CASES + i / 2).z;
        assert_relative((velocity_of(world, i).z - other) / SPEEDS[i / 2], bridges(SPEEDS[i / 2]), 0.015);
    }
    tumble_world_destroy(world);
}

static void grains_rebound_by_the_law(void **state) {
    (void)state;
    check_grains(TUMBLE_PRECISION_MIXED, TUMBLE_CONTACT_HERTZ, false);
    check_grains(TUMBLE_PRECISION_MIXED, TUMBLE_CONTACT_HOOKE, true);
    check_grains(TUMBLE_PRECISION_DOUBLE, TUMBLE_CONTACT_HOOKE, false);
}

// On floors of the same material, of another, and of one for which the pair has its own law.
static void bodies_rebound_by_the_mixed_law(void **state) {
    (void)state;
    const char *floors[] = {"default", "rock", "snow"};
    const double speed = 3, expected[] = {bridges(speed), sqrt(bridges(speed) * 0.5), 0.8 * 2 / speed};
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, COUNT_OF(floors), 1e-3, ice());
    tumble_material_def other = soft_material();
    for (size_t i = 1; i < COUNT_OF(floors); i++) {
        other.name = floors[i];
        assert_ok(tumble_set_material(world, &other));
    }
    tumble_pair_def pair = tumble_default_pair();
    pair.materials[1] = "snow", pair.restitution_speed = 2, pair.restitution_exponent = -1;
    assert_refused(tumble_set_pair(world, &pair), TUMBLE_BAD_INPUT, "needs a restitution");
    pair.restitution = 0.8;
    assert_ok(tumble_set_pair(world, &pair));
    tumble_shape_def ball = tumble_default_shape(TUMBLE_SHAPE_SPHERE);
    ball.radius = RADIUS;
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        tumble_body_def def = wall_of(&ball, TUMBLE_MOTION_DYNAMIC, i);
        def.position[2] = RADIUS + 0.01, def.velocity[2] = -speed;
        add_wall(world, def);
        add_floor(world, i, floors[i]);
    }
    tumble_device_def device = test_world_def().device;
    assert_ok(tumble_world_save(world, scratch_file("laws.h5")));
    tumble_world_destroy(world);
    assert_ok(tumble_world_load(scratch_file("laws.h5"), &device, &world));
    assert_ok(tumble_step(world, 8));
    for (size_t i = 0; i < COUNT_OF(floors); i++)
        assert_relative(state_of_wall(world, 2 * i).velocity[2] / speed, expected[i], 0.01);
    other.restitution_exponent = 0.2;
    assert_refused(tumble_set_material(world, &other), TUMBLE_BAD_INPUT, "0 or below");
    other.restitution_exponent = -0.2;
    assert_refused(tumble_set_material(world, &other), TUMBLE_BAD_INPUT, "restitution_speed must be above 0");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grains_rebound_by_the_law),
        cmocka_unit_test(bodies_rebound_by_the_mixed_law),
    };
    return run_on_backend(argc, argv, tests);
}
