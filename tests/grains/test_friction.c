// A sphere that slides, rolls and twists on a floor.
#include "support/grains.h"

static const double RADIUS = 0.01, GRAVITY = 9.81, STEP = 1e-4;

// The sphere of world i has id i, and starts with the overlap that carries its weight.
static tumble_world *spheres_on_floors(tumble_precision precision, tumble_contact_model model,
                                       tumble_material_def material, size_t count, vec3 velocity, vec3 spin) {
    const double stiffness = 2e4, weight = GRAVITY * mass_of_sphere(&material, RADIUS);
    tumble_world *world = grain_world(precision, count, STEP, material);
    if (model == TUMBLE_CONTACT_HOOKE)
        use_hooke(world, stiffness);
    double sunk = model == TUMBLE_CONTACT_HOOKE ? weight / stiffness : hertz_overlap(&material, RADIUS, weight);
    for (size_t i = 0; i < count; i++)
        add_grain(world, (grain){{0, 0, RADIUS - sunk}, velocity, spin, RADIUS, .world = i});
    for (size_t i = 0; i < count; i++)
        add_floor(world, i, NULL);
    set_gravity(world, TUMBLE_ALL_WORLDS, vec3_of(0, 0, -GRAVITY));
    return world;
}

#define FOR_EACH_LAW(precision, model) \
    FOR_EACH_PRECISION(precision) for (tumble_contact_model model = 0; (model) <= TUMBLE_CONTACT_HOOKE; (model)++)

static void a_sliding_sphere_ends_rolling_at_five_sevenths(void **state) {
    (void)state;
    const vec3 start = {0.6, -0.8, 0};
    FOR_EACH_LAW(precision, model) {
        tumble_world *world = spheres_on_floors(precision, model, soft_material(), 1, start, vec3_of(0, 0, 0));
        assert_ok(tumble_step(world, 300));
        assert_relative(1 - vec3_length(velocity_of(world, 0)), 0.5 * GRAVITY * 300 * STEP, 0.005);
        assert_ok(tumble_step(world, 1200));
        assert_vec3_near(velocity_of(world, 0), vec3_scale(start, 5.0 / 7), 1e-3);
        assert_vec3_near(vec3_scale(spin_of_grain(world, 0), RADIUS), vec3_scale(vec3_of(0.8, 0.6, 0), 5.0 / 7), 2e-3);
        tumble_world_destroy(world);
    }
}

static void rolling_friction_holds_a_sphere_up_to_its_slope(void **state) {
    (void)state;
    const double coefficient = 0.1, shares[] = {0.5, 0.95, 1.05, 2};
    const vec3 downhill = {0.8, 0.6, 0}, none = {0, 0, 0};
    tumble_material_def material = soft_material();
    material.rolling_friction = coefficient;
    FOR_EACH_LAW(precision, model) {
        tumble_world *world = spheres_on_floors(precision, model, material, COUNT_OF(shares), none, none);
        vec3 before[COUNT_OF(shares)];
        for (size_t i = 0; i < COUNT_OF(shares); i++) {
            double angle = atan(shares[i] * coefficient);
            set_gravity(world, (int32_t)i,
                        vec3_add_scaled(vec3_of(0, 0, -GRAVITY * cos(angle)), downhill, GRAVITY * sin(angle)));
        }
        assert_ok(tumble_step(world, 1500));
        for (size_t i = 0; i < COUNT_OF(shares); i++)
            before[i] = velocity_of(world, i);
        assert_ok(tumble_step(world, 500));
        for (size_t i = 0; i < COUNT_OF(shares); i++) {
            double angle = atan(shares[i] * coefficient);
            double gain = 5.0 / 7 * GRAVITY * (sin(angle) - coefficient * cos(angle)) * 500 * STEP;
            if (shares[i] < 1)
                assert_vec3_near(velocity_of(world, i), none, 1e-6);
            else
                assert_vec3_near(vec3_sub(velocity_of(world, i), before[i]), vec3_scale(downhill, gain), 0.03 * gain);
        }
        tumble_world_destroy(world);
    }
}

static void twisting_friction_stops_a_top_at_a_steady_rate(void **state) {
    (void)state;
    tumble_material_def material = soft_material();
    material.twisting_friction = 0.2;
    const double rate = 0.2 * GRAVITY / (0.4 * RADIUS), start = rate * 600 * STEP;
    FOR_EACH_LAW(precision, model) {
        tumble_world *world = spheres_on_floors(precision, model, material, 1, vec3_of(0, 0, 0), vec3_of(0, 0, start));
        assert_ok(tumble_step(world, 300));
        assert_vec3_near(spin_of_grain(world, 0), vec3_of(0, 0, start / 2), 0.005 * start);
        assert_relative(state_of_wall(world, 1).torque[2], 0.2 * RADIUS * GRAVITY * mass_of_sphere(&material, RADIUS),
                        1e-3);
        assert_ok(tumble_step(world, 900));
        assert_below(vec3_length(spin_of_grain(world, 0)), 1e-5 * start);
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sliding_sphere_ends_rolling_at_five_sevenths),
        cmocka_unit_test(rolling_friction_holds_a_sphere_up_to_its_slope),
        cmocka_unit_test(twisting_friction_stops_a_top_at_a_steady_rate),
    };
    return run_on_backend(argc, argv, tests);
}
