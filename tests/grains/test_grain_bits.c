// What must not change a bit of a run of grains.
#include "busy_grains.h"
#include "support/files.h"

static void read_everything(tumble_world *world) {
    (void)diagnostics_of(world), (void)contact_count_of(world), (void)state_of_wall(world, 1);
    free(accelerations_of(world));
    assert_ok(tumble_world_save(world, scratch_file("between.h5")));
}

typedef enum interruption { NOTHING, PAUSES, READS, RESTARTS } interruption;

// Gives the last checkpoint, which holds the whole state.
static contents run(tumble_world_def def, busy_kind kind, interruption interruption) {
    tumble_world *world = busy_grains(def, kind);
    random_stream random = random_start(kind, interruption);
    while (tumble_steps_taken(world) < BUSY_STEPS) {
        uint64_t to_change = STEPS_BETWEEN_CHANGES - tumble_steps_taken(world) % STEPS_BETWEEN_CHANGES;
        uint64_t steps = interruption == NOTHING ? to_change : random_bits(&random) % (interruption == PAUSES ? 5 : 70);
        steps = MIN(steps, to_change);
        assert_ok(tumble_step(world, steps));
        if (steps == to_change)
            change_busy_grains(world);
        if (interruption == READS)
            read_everything(world);
        if (interruption == RESTARTS)
            world = reloaded(world);
    }
    assert_true(contact_count_of(world) > 10);
    const char *path = scratch_file("last.h5");
    assert_ok(tumble_world_save(world, path));
    tumble_world_destroy(world);
    return read_file(path);
}

static void check_interruptions(busy_kind kind) {
    FOR_EACH_PRECISION(precision) {
        tumble_world_def def = test_world_def();
        def.precision = precision, def.device.threads = 1;
        contents expected = run(def, kind, NOTHING);
        for (interruption each = PAUSES; each <= RESTARTS; each++) {
            def.device.threads = each == PAUSES ? 3 : 1;
            contents found = run(def, kind, each);
            if (found.size != expected.size || memcmp(found.bytes, expected.bytes, found.size) != 0)
                fail_test(__FILE__, __LINE__, "interruption %d changes the run in precision %d", each, precision);
            free(found.bytes);
        }
        free(expected.bytes);
    }
}

static void under_shear(void **state) {
    (void)state;
    check_interruptions(BUSY_SHEARED);
}

static void in_a_fixed_potential(void **state) {
    (void)state;
    check_interruptions(BUSY_PULLED);
}

static void under_mutual_gravity(void **state) {
    (void)state;
    check_interruptions(BUSY_GRAVITATING);
}

// Enough grains that each thread has a share.
static tumble_world *dense_gas(tumble_world_def def, tumble_contact_model model, bool has_rolling, double size_ratio) {
    def.time_step = 2e-3, def.gravity.uniform[2] = -10;
    tumble_world *world = empty_world(def);
    tumble_material_def material = soft_material();
    material.rolling_friction = material.twisting_friction = has_rolling ? 0.1 : 0;
    material.surface_energy = size_ratio > 2 && model == TUMBLE_CONTACT_HERTZ ? 100 : 0;
    assert_ok(tumble_set_material(world, &material));
    tumble_contact_def contact = tumble_default_contact();
    contact.model = model, contact.stiffness = model == TUMBLE_CONTACT_HERTZ ? TUMBLE_UNSTATED : 1e6;
    assert_ok(tumble_set_contact(world, &contact));
    tumble_domain_def domain = periodic_domain(vec3_of(-4, -4, 0), vec3_of(4, 4, 0), "xy");
    assert_ok(tumble_set_domain(world, &domain));
    tumble_shape_def region = box_shape(vec3_of(8, 8, 6), vec3_of(0, 0, 3));
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    fill.shape = &region, fill.domain = &domain, fill.slope = -4;
    fill.min_radius = 0.3, fill.max_radius = 0.3 * size_ratio;
    add_fill(world, &fill, tumble_default_grains(), 2);
    add_floor(world, 0, NULL);
    assert_ok(tumble_step(world, 40));
    return world;
}

static void with_any_count_of_threads(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    const double size_ratios[] = {1.2, 5};
    for (size_t i = 0; i < COUNT_OF(size_ratios); i++) {
        def.device.threads = 1;
        tumble_world *alone = dense_gas(def, TUMBLE_CONTACT_HERTZ, true, size_ratios[i]);
        def.device.threads = 5;
        tumble_world *shared = dense_gas(def, TUMBLE_CONTACT_HERTZ, true, size_ratios[i]);
        assert_same_state(alone, shared);
        assert_true(state_of_wall(alone, tumble_count(alone)).impulse[0] ==
                    state_of_wall(shared, tumble_count(shared)).impulse[0]);
        tumble_world_destroy(alone), tumble_world_destroy(shared);
    }
}

// Rounding may move the start of a contact by a step, so a few grains may differ by much more than the rest.
static void assert_close_velocities(tumble_world *a, tumble_world *b, double typical) {
    vec3 *first = velocities_of(a), *second = velocities_of(b);
    size_t count = tumble_count(a), strays = 0;
    for (size_t i = 0; i < count; i++) {
        assert_vec3_near(first[i], second[i], 0.1);
        strays += vec3_length(vec3_sub(first[i], second[i])) > typical;
    }
    assert_true(strays <= count / 20);
    free(first), free(second);
}

static void every_choice_of_kernels_agrees_to_rounding(void **state) {
    (void)state;
    const struct {
        tumble_contact_model model;
        bool has_rolling;
        double size_ratio;
    } cases[] = {{TUMBLE_CONTACT_HERTZ, false, 1.2}, {TUMBLE_CONTACT_HERTZ, true, 1.2},
                 {TUMBLE_CONTACT_HERTZ, true, 5},    {TUMBLE_CONTACT_HOOKE, false, 1.2},
                 {TUMBLE_CONTACT_HOOKE, true, 5},    {TUMBLE_CONTACT_SPRING, false, 1.2}};
    const tumble_kernels choices[] = {TUMBLE_KERNELS_FASTEST, TUMBLE_KERNELS_AVX2};
    FOR_EACH_PRECISION(precision) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            tumble_world_def def = test_world_def();
            def.precision = precision, def.device.kernels = TUMBLE_KERNELS_PORTABLE;
            tumble_world *portable = dense_gas(def, cases[i].model, cases[i].has_rolling, cases[i].size_ratio);
            for (size_t choice = 0; choice < COUNT_OF(choices); choice++) {
                def.device.kernels = choices[choice];
                tumble_world *other;
                if (tumble_world_create(&def, &other) != TUMBLE_OK && choice > 0)
                    continue;
                tumble_world_destroy(other);
                other = dense_gas(def, cases[i].model, cases[i].has_rolling, cases[i].size_ratio);
                assert_close_velocities(portable, other, precision == TUMBLE_PRECISION_DOUBLE ? 1e-10 : 1e-3);
                tumble_world_destroy(other);
            }
            tumble_world_destroy(portable);
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_shear),
        cmocka_unit_test(in_a_fixed_potential),
        cmocka_unit_test(under_mutual_gravity),
        cmocka_unit_test(with_any_count_of_threads),
        cmocka_unit_test(every_choice_of_kernels_agrees_to_rounding),
    };
    return run_on_backend(argc, argv, tests);
}
