// Grains that stick: by JKR's theory, and by a constant pull.
#include "support/grains.h"

static const double RADIUS = 1e-3, SURFACE_ENERGY = 0.5, STRENGTH = 3000;

static tumble_material_def sticky(bool is_jkr) {
    tumble_material_def def = soft_material();
    *(is_jkr ? &def.surface_energy : &def.cohesion_strength) = is_jkr ? SURFACE_ENERGY : STRENGTH;
    return def;
}

static double pull_off(bool is_jkr, double effective_radius) {
    return is_jkr ? 3 * PI * SURFACE_ENERGY * effective_radius : STRENGTH * PI * effective_radius * effective_radius;
}

static void slow_impacts_stick_and_fast_ones_leave(void **state) {
    (void)state;
    enum { CASES = 16 };
    FOR_EACH_PRECISION(precision) {
        for (int is_jkr = 0; is_jkr < 2; is_jkr++) {
            tumble_world *world = grain_world(precision, CASES, 4e-6, sticky(is_jkr));
            for (size_t i = 0; i < CASES; i++) {
                double speed = pow(10, -(double)i / 2), start = RADIUS + 2e-5 * speed;
                add_grain(world, (grain){{-start, 0, 0}, {speed, 0.1 * speed, 0}, .radius = RADIUS, .world = i});
                add_grain(world, (grain){{start, 0, 0}, {-speed, -0.1 * speed, 0}, .radius = RADIUS, .world = i});
            }
            assert_ok(tumble_step(world, 1500));
            for (size_t i = 0; i < CASES; i++) {
                double speed = pow(10, -(double)i / 2);
                vec3 offset = vec3_sub(position_of(world, 2 * i + 1), position_of(world, 2 * i));
                double parting = 2 * vec3_dot(velocity_of(world, 2 * i + 1), offset) / vec3_length(offset);
                bool is_stuck = diagnostics_in(world, i).contacts == 1;
                assert_true(i == 0 ? !is_stuck : is_stuck || speed > 2e-3);
                assert_below(parting, is_stuck ? 1e-4 : 2 * 0.55 * speed);
            }
            tumble_world_destroy(world);
        }
    }
}

// A sphere hangs from a fixed one, or from a ceiling, while gravity rises to 2% under or over the pull-off force.
static void check_pull_off(tumble_precision precision, bool is_jkr) {
    const double ratios[] = {1, 3, INFINITY}, shares[] = {0.98, 1.02};
    enum { CASES = COUNT_OF(ratios) * COUNT_OF(shares), STAGES = 24 };
    tumble_material_def material = sticky(is_jkr);
    material.restitution = 0.1;
    tumble_world *world = grain_world(precision, CASES, 1e-5, material);
    for (size_t i = 0; i < CASES; i++) {
        double above = RADIUS * ratios[i / 2];
        add_grain(world, (grain){{0, 0, 0.999 * RADIUS}, .radius = RADIUS, .world = i});
        if (isinf(above))
            add_floor(world, i, NULL);
        else
            add_grain(world, (grain){{0, 0, -above}, .radius = above, .world = i, .fixed = true});
    }
    for (int stage = 0; stage < STAGES; stage++) {
        for (size_t i = 0; i < CASES; i++) {
            double force = shares[i % 2] * pull_off(is_jkr, RADIUS / (1 + 1 / ratios[i / 2])) * (1 - pow(0.7, stage));
            set_gravity(world, (int32_t)i, vec3_of(0, 0, force / mass_of_sphere(&material, RADIUS)));
        }
        assert_ok(tumble_step(world, 80));
    }
    for (size_t i = 0; i < CASES; i++)
        assert_int_equal(diagnostics_in(world, i).contacts, shares[i % 2] < 1);
    tumble_world_destroy(world);
}

static void spheres_part_at_the_pull_off_force(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        check_pull_off(precision, true);
        check_pull_off(precision, false);
    }
}

// Grains too heavy to be slowed trace the whole curve, which ends at 5/9 of the pull-off force.
static void a_jkr_neck_stretches_until_it_snaps(void **state) {
    (void)state;
    tumble_material_def material = sticky(true);
    material.restitution = 1;
    double radius = RADIUS / 2, most = pull_off(true, radius);
    double snap = cbrt(3 * most * most / (16 * radius * pow(hertz_modulus(&material), 2)));
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, 1e-5, material);
        add_grain(world, (grain){{0, 0, 0}, .radius = RADIUS, .fixed = true});
        add_grain(world, (grain){{2 * RADIUS - snap / 10, 0, 0}, {snap / 200 / 1e-5, 0, 0}, .radius = RADIUS, 1e3});
        double strongest = 0;
        tumble_contact last = {0};
        while (contact_count_of(world) && tumble_steps_taken(world) < 400) {
            last = contact_of(world, 0);
            strongest = fmax(strongest, last.force[0]);
            assert_ok(tumble_step(world, 1));
        }
        assert_relative(strongest, most, 0.002);
        assert_relative(last.overlap, -snap, 0.01);
        assert_near(last.force[0] / most, 5.0 / 9, 0.08); // the curve is vertical there
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_impacts_stick_and_fast_ones_leave),
        cmocka_unit_test(spheres_part_at_the_pull_off_force),
        cmocka_unit_test(a_jkr_neck_stretches_until_it_snaps),
    };
    return run_on_backend(argc, argv, tests);
}
