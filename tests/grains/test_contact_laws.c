// The force of one contact, against each model's formula, and how materials mix.
#include "support/grains.h"

static void the_spring_model_follows_its_formula(void **state) {
    (void)state;
    enum { CASES = 20 };
    tumble_contact_def law = tumble_default_contact();
    law.model = TUMBLE_CONTACT_SPRING;
    law.stiffness = 0.5, law.damping = 0.02, law.shear = 0.1, law.attraction = 0.03;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, CASES, 0.01, soft_material());
        assert_ok(tumble_set_contact(world, &law));
        vec3 expected[CASES];
        for (size_t i = 0; i < CASES; i++) {
            random_stream random = random_start(1, i);
            vec3 normal = random_direction(&random), own = random_direction(&random), other = random_direction(&random);
            double other_radius = 1 + 4 * random_uniform(&random), overlap = 0.5 * random_uniform(&random) - 0.1;
            vec3 offset = vec3_scale(normal, 1 + other_radius - overlap), relative = vec3_sub(other, own);
            add_grain(world, (grain){{0, 0, 0}, own, {1, 2, 3}, .radius = 1, .mass = 2, .world = i});
            add_grain(world, (grain){offset, other, .radius = other_radius, .mass = 5, .world = i});
            vec3 force = vec3_add_scaled(vec3_scale(normal, -law.stiffness * overlap), relative, law.damping);
            force = vec3_add_scaled(force, vec3_add_scaled(relative, normal, -vec3_dot(relative, normal)), law.shear);
            expected[i] = vec3_scale(vec3_add_scaled(force, offset, law.attraction), overlap > 0);
        }
        double tolerance = precision == TUMBLE_PRECISION_DOUBLE ? 1e-14 : 1e-6;
        for (size_t i = 0; i < CASES; i++) {
            assert_vec3_near(vec3_scale(acceleration_of(world, 2 * i), 2), expected[i], tolerance);
            assert_vec3_near(vec3_scale(acceleration_of(world, 2 * i + 1), -5), expected[i], tolerance);
        }
        assert_ok(tumble_step(world, 20));
        for (size_t i = 0; i < CASES; i++)
            assert_vec3_near(spin_of_grain(world, 2 * i), vec3_of(1, 2, 3), 0);
        tumble_world_destroy(world);
    }
}

// Grains too heavy to be slowed are pressed together and shifted sideways, by less than it takes to slip.
static void unlike_materials_mix_as_hertz_and_mindlin_say(void **state) {
    (void)state;
    const double overlap = 1e-4, shift = 1e-6, radius = 0.01 * 0.03 / (0.01 + 0.03);
    tumble_material_def a = soft_material(), b = soft_material();
    a.restitution = b.restitution = 1;
    b.name = "other", b.young = 5e7, b.poisson = 0.1;
    double modulus = 1 / ((1 - 0.3 * 0.3) / 1e7 + (1 - 0.1 * 0.1) / 5e7);
    double shear_modulus = 1 / ((2 - 0.3) / (1e7 / 2.6) + (2 - 0.1) / (5e7 / 2.2));
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 1e-5, a);
        assert_ok(tumble_set_material(world, &b));
        add_grain(world, (grain){{0, 0, 0.04 - overlap}, {shift / 1e-4, 0, 0}, .radius = 0.01, .mass = 1e6});
        add_grain(world, (grain){{0, 0, 0}, .radius = 0.03, .mass = 1e6, .material = "other"});
        assert_ok(tumble_step(world, 10));
        tumble_contact contact = contact_of(world, 0);
        double pressing = vec3_dot(vec3_load(contact.force), vec3_load(contact.normal));
        assert_relative(pressing, 4.0 / 3 * modulus * sqrt(radius) * pow(overlap, 1.5), 1e-3);
        assert_relative(contact.force[0] - pressing * contact.normal[0],
                        -8 * shear_modulus * sqrt(radius * overlap) * shift, 1e-3);
        tumble_world_destroy(world);
    }
}

static void set_pair(tumble_world *world, const char *first, const char *second, double restitution, double friction) {
    tumble_pair_def pair = tumble_default_pair();
    pair.materials[0] = first, pair.materials[1] = second;
    pair.restitution = restitution, pair.friction = friction;
    assert_ok(tumble_set_pair(world, &pair));
}

// A glancing impact shows both restitution and friction.
static void a_pair_overrides_only_what_it_states(void **state) {
    (void)state;
    const struct {
        const char *floor;
        double restitution, friction;
    } cases[] = {{"default", 0.9, 0.4}, {"mixed", 0.6, 0.2}, {"bouncy", 0.8, 0.2}, {"rough", 0.6, 0.7}};
    tumble_material_def material = soft_material();
    material.young = 1e10, material.restitution = 0.9, material.friction = 0.4;
    double duration = hertz_duration(&material, mass_of_sphere(&material, 0.01), 0.01, 1);
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, COUNT_OF(cases), duration / 300, material);
    material.restitution = 0.4, material.friction = 0.1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        material.name = cases[i].floor;
        if (i)
            assert_ok(tumble_set_material(world, &material));
        add_grain(world, (grain){{0, 0, 0.01}, {10, 0, -1}, .radius = 0.01, .world = i});
        add_floor(world, i, cases[i].floor);
    }
    set_pair(world, "default", "bouncy", 0.1, 0.9);
    set_pair(world, "bouncy", "default", 0.8, TUMBLE_UNSTATED);
    set_pair(world, "default", "rough", TUMBLE_UNSTATED, 0.7);
    assert_ok(tumble_step(world, 450));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        vec3 velocity = velocity_of(world, 2 * i);
        assert_relative(velocity.z, cases[i].restitution, 0.01);
        assert_relative(10 - velocity.x, cases[i].friction * (1 + cases[i].restitution), 0.01);
    }
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spring_model_follows_its_formula),
        cmocka_unit_test(unlike_materials_mix_as_hertz_and_mindlin_say),
        cmocka_unit_test(a_pair_overrides_only_what_it_states),
    };
    return run_on_backend(argc, argv, tests);
}
