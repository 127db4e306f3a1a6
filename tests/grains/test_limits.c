// Units of any size, rounding, the stable step and the estimate of memory.
#include "support/grains.h"

// A small sphere glances off a large one and a wall. Gives its velocity in units of length over time.
static vec3 glance(tumble_precision precision, tumble_contact_model model, double length, double mass, double time) {
    double pressure = mass / (length * time * time), speed = length / time;
    tumble_material_def material = soft_material();
    material.density = mass / pow(length, 3), material.young = 1e4 * pressure;
    material.rolling_friction = material.twisting_friction = 0.1, material.cohesion_strength = pressure;
    material.surface_energy = model == TUMBLE_CONTACT_HERTZ ? 0.1 * pressure * length : 0;
    tumble_world *world = grain_world(precision, 1, 2e-3 * time, material);
    if (model == TUMBLE_CONTACT_HOOKE)
        use_hooke(world, 3e3 * pressure * length);
    add_grain(world, (grain){{0, 0, 1.2013 * length}, {speed, speed, -2 * speed}, {0, 0, 3 / time}, .radius = length});
    add_grain(world, (grain){{3.6 * length, 0, 3 * length}, .radius = 3 * length});
    tumble_id floor = add_floor(world, 0, NULL);
    assert_ok(tumble_step(world, 200));
    vec3 found = vec3_add_scaled(vec3_scale(velocity_of(world, 0), 1 / speed), velocity_of(world, 1), 10 / speed);
    found = vec3_add_scaled(found, vec3_load(state_of_wall(world, floor).impulse), 0.1 / (mass * speed));
    found = vec3_add_scaled(found, spin_of_grain(world, 0), time);
    tumble_world_destroy(world);
    return found;
}

static void units_make_no_difference(void **state) {
    (void)state;
    // Nanoparticles, powder and asteroids in SI, and boulders in astronomical units, solar masses and years.
    const double units[][3] = {
        {1e-8, 1e-21, 1e-9}, {1e-5, 1e-12, 1e-4}, {1e4, 1e15, 1e3}, {1e-10, 1e-24, 1e-7}, {1e7, 1e24, 1e4}};
    for (tumble_contact_model model = 0; model <= TUMBLE_CONTACT_HOOKE; model++) {
        vec3 expected = glance(TUMBLE_PRECISION_DOUBLE, model, 1, 1, 1);
        for (size_t i = 0; i < COUNT_OF(units); i++)
            assert_vec3_near(glance(TUMBLE_PRECISION_MIXED, model, units[i][0], units[i][1], units[i][2]), expected,
                             1e-3);
        assert_vec3_near(glance(TUMBLE_PRECISION_DOUBLE, model, 1e-20, 1e-50, 1e-15), expected, 1e-9);
        assert_vec3_near(glance(TUMBLE_PRECISION_DOUBLE, model, 1e20, 1e50, 1e15), expected, 1e-9);
    }
}

// Each kick is a tenth of the last digit of a float velocity.
static void tiny_kicks_add_up(void **state) {
    (void)state;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-6, soft_material());
    add_grain(world, (grain){{1e3, 0, 0}, {1.1, -1.1, 1.1}, .radius = 1});
    set_gravity(world, 0, vec3_of(0.012, 0.012, -0.012));
    assert_ok(tumble_step(world, 2000));
    vec3 gained = vec3_sub(velocity_of(world, 0), vec3_of(1.1, -1.1, 1.1));
    assert_vec3_near(gained, vec3_scale(vec3_of(1, 1, -1), 0.012 * 2e-3), 1e-3 * 0.012 * 2e-3);
    assert_relative(position_of(world, 0).x - 1e3, (1.1 + 0.012 * 1e-3) * 2e-3, 1e-6);
    tumble_world_destroy(world);
}

// A face-centred cubic crystal, the stiffest packing there is, with small random velocities.
static tumble_world *crystal(tumble_world_def def, tumble_material_def material, int cells, double overlap) {
    tumble_world *world = empty_world(def);
    double side = (2 - overlap) * sqrt(2);
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_scale(vec3_of(1, 1, 1), cells * side), "xyz");
    assert_ok(tumble_set_domain(world, &domain));
    assert_ok(tumble_set_material(world, &material));
    random_stream random = random_start(1, 0);
    for (int x = 0; x < 2 * cells; x++)
        for (int y = 0; y < 2 * cells; y++)
            for (int z = (x + y) % 2; z < 2 * cells; z += 2)
                add_grain(world, (grain){vec3_scale(vec3_of(x, y, z), side / 2),
                                         vec3_scale(random_direction(&random), 1e-3), .radius = 1});
    return world;
}

static double growth_of_energy(tumble_contact_model model, double restitution, bool has_rolling,
                               double share_of_stable_step) {
    tumble_material_def material = soft_material();
    material.restitution = restitution, material.rolling_friction = material.twisting_friction = has_rolling ? 0.3 : 0;
    tumble_world *world = crystal(test_world_def(), material, 2, 0.0099);
    tumble_contact_def contact = tumble_default_contact();
    contact.model = model;
    contact.stiffness = model == TUMBLE_CONTACT_HERTZ ? TUMBLE_UNSTATED : 1e6;
    if (model == TUMBLE_CONTACT_SPRING)
        contact.damping = contact.shear = 5e4 * (1 - restitution);
    assert_ok(tumble_set_contact(world, &contact));
    assert_ok(tumble_set_time_step(world, share_of_stable_step * stable_step_of(world)));
    double before = diagnostics_of(world).kinetic;
    assert_ok(tumble_step(world, 150));
    tumble_diagnostics after = diagnostics_of(world);
    tumble_world_destroy(world);
    return (after.kinetic + after.rotational) / before;
}

static void the_stable_step_is_stable_and_not_timid(void **state) {
    (void)state;
    const double restitutions[] = {1, 0.5, 0.05};
    for (tumble_contact_model model = 0; model <= TUMBLE_CONTACT_SPRING; model++) {
        for (size_t i = 0; i < 2 * COUNT_OF(restitutions); i++) {
            assert_below(growth_of_energy(model, restitutions[i / 2], i % 2, 1), 2);
            if (i == 0) // with dampers, friction caps the growth
                assert_true(growth_of_energy(model, 1, false, 1.3) > 2);
        }
    }
}

// The largest ratio of friction to normal force that is left in a damped crystal.
static double chatter_of_a_crystal(double share_of_stable_step) {
    tumble_material_def material = soft_material();
    material.restitution = 0.3;
    tumble_world *world = crystal(test_world_def(), material, 2, 0.0099);
    assert_ok(tumble_set_time_step(world, share_of_stable_step * stable_step_of(world)));
    assert_ok(tumble_step(world, 300));
    const tumble_contact *contacts;
    size_t count;
    assert_ok(tumble_get_contacts(world, &contacts, &count));
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        vec3 force = vec3_load(contacts[i].force), normal = vec3_load(contacts[i].normal);
        most = fmax(most, vec3_length(vec3_cross(force, normal)) / vec3_dot(force, normal));
    }
    tumble_world_destroy(world);
    return most;
}

// Past the limit spins reverse at every step. Friction caps them, and the energy, taken between steps, hides them.
static void dampers_chatter_just_past_the_stable_step(void **state) {
    (void)state;
    assert_below(chatter_of_a_crystal(1), 0.01 * soft_material().friction);
    assert_true(chatter_of_a_crystal(1.1) > 0.9 * soft_material().friction);
}

static void the_estimate_of_memory_is_near_and_above(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        for (int has_rolling = 0; has_rolling < 2; has_rolling++) {
            tumble_world_def def = test_world_def();
            tumble_material_def material = soft_material();
            def.precision = precision, material.rolling_friction = 0.1 * has_rolling;
            tumble_world *world = crystal(def, material, 14, 0.001);
            assert_ok(tumble_step(world, 2));
            assert_ok(tumble_world_save(world, scratch_file("crystal.h5")));
            (void)diagnostics_of(world);
            uint64_t estimate;
            assert_ok(tumble_estimate_grain_memory(&def, tumble_count(world), has_rolling, &estimate));
            assert_near((double)tumble_memory_in_use(world) / (double)estimate, 0.7, 0.3);
            tumble_world_destroy(world);
        }
    }
}

static void memory_does_not_follow_the_box(void **state) {
    (void)state;
    uint64_t bytes[2];
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-3, soft_material());
        tumble_domain_def domain =
            periodic_domain(vec3_of(0, 0, 0), vec3_scale(vec3_of(1, 1, 0), is_wide ? 1e12 : 9), "xy");
        assert_ok(tumble_set_domain(world, &domain));
        add_grain(world, (grain){{0.5, 0, 0}, .radius = 1});
        add_grain(world, (grain){{-1.25, 0, 0}, .radius = 1});
        add_grain(world, (grain){{0, 0, is_wide ? 1e15 : 5}, .radius = 1});
        assert_near(contact_of(world, 0).overlap, 0.25, 1e-3);
        bytes[is_wide] = tumble_memory_in_use(world);
        tumble_world_destroy(world);
    }
    assert_int_equal(bytes[0], bytes[1]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_make_no_difference),
        cmocka_unit_test(tiny_kicks_add_up),
        cmocka_unit_test(the_stable_step_is_stable_and_not_timid),
        cmocka_unit_test(dampers_chatter_just_past_the_stable_step),
        cmocka_unit_test(the_estimate_of_memory_is_near_and_above),
        cmocka_unit_test(memory_does_not_follow_the_box),
    };
    return run_on_backend(argc, argv, tests);
}
