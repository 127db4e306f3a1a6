// Spheres as generated, against closed forms and the virial theorem.
#include "generate/sample.h"

enum { MANY = 100000 };

static const double HENON_RADIUS = 3 * PI / 16;

static double plummer_radial_variance(double r) {
    return 1 / (6 * sqrt(1 + r * r));
}

static double hernquist_radial_variance(double r) {
    return r * pow(1 + r, 3) * log1p(1 / r) - r / (12 * (1 + r)) * (25 + 52 * r + 42 * r * r + 12 * r * r * r);
}

// In shells, the speeds must follow the Jeans equation's solution, with a third of their square in the radial part.
static void check_dispersions(const sample *model, double (*radial_variance)(double)) {
    static const double edges[] = {0.15, 0.4, 1, 2.5, 8};
    for (size_t shell = 0; shell + 1 < COUNT_OF(edges); shell++) {
        double expected = 0, total = 0, radial = 0;
        for (size_t i = 0; i < model->count; i++) {
            double radius = vec3_length(model->positions[i]);
            if (radius < edges[shell] || radius >= edges[shell + 1])
                continue;
            expected += radial_variance(radius);
            total += vec3_dot(model->velocities[i], model->velocities[i]);
            radial += pow(vec3_dot(model->velocities[i], model->positions[i]) / radius, 2);
        }
        assert_relative(total / 3, expected, 0.005);
        assert_relative(radial, expected, 0.035); // three standard errors in the emptiest shell
    }
}

static void plummer_has_its_mass_profile_and_kinetic_energy(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_PLUMMER, MANY);
    def.scale_radius = HENON_RADIUS;
    sample model = sample_of(&def);
    assert_near(share_within(&model, 0.76857), 0.5, 2e-4);
    for (int power = -3; power <= 5; power++) {
        double x = ldexp(1, power);
        assert_near(share_within(&model, x * HENON_RADIUS), pow(x / hypot(1, x), 3), 2e-4);
    }
    assert_relative(mean_square_speed(&model) / 2, 0.25, 2e-3);
    assert_true(model.masses[0] == 1.0 / MANY && model.masses[MANY - 1] == 1.0 / MANY);
    sample_free(&model);
}

// With f ~ E^(7/2), the square of speed over escape speed has the distribution Beta(3/2, 9/2).
static void plummer_speeds_follow_its_distribution_function(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_PLUMMER, 4 * MANY);
    sample model = sample_of(&def);
    double moments[3] = {0};
    for (size_t i = 0; i < model.count; i++) {
        double x = vec3_dot(model.velocities[i], model.velocities[i]) * hypot(1, vec3_length(model.positions[i])) / 2;
        assert_true(x < 1);
        for (int order = 0; order < 3; order++)
            moments[order] += pow(x, order + 1) / (double)model.count;
    }
    assert_relative(moments[0], 1.0 / 4, 3e-3);
    assert_relative(moments[1], 5.0 / 56, 3e-3);
    assert_relative(moments[2], 5.0 / 128, 3e-3);
    check_dispersions(&model, plummer_radial_variance);
    sample_free(&model);
}

static void hernquist_has_its_profile_energy_and_dispersions(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_HERNQUIST, 4 * MANY);
    sample model = sample_of(&def);
    for (int power = -4; power <= 8; power++) {
        double x = ldexp(1, power);
        assert_near(share_within(&model, x), pow(x / (1 + x), 2), 2e-4);
    }
    assert_relative(mean_square_speed(&model) / 2, 1.0 / 12, 2e-3);
    check_dispersions(&model, hernquist_radial_variance);
    sample_free(&model);
}

// Hernquist's mass and potential with the density lowered by its value at r = 5, and the total mass kept at 1.
static const double CUTOFF = 5, LOWERING = 2.0 / (3 * 5 * 216), KEPT = 25.0 / 36 - 125 * (2.0 / (3 * 5 * 216));

static double cut_mass_within(double r) {
    return (pow(r / (1 + r), 2) - LOWERING * r * r * r) / KEPT;
}

static double cut_potential(double r) {
    return (-1 / (1 + r) - LOWERING * r * r / 2) / KEPT;
}

static void no_orbit_crosses_the_cutoff(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_HERNQUIST, MANY);
    def.cutoff = CUTOFF;
    sample model = sample_of(&def);
    double virial = 0;
    for (size_t i = 0; i < model.count; i++) {
        double radius = vec3_length(model.positions[i]);
        double depth = cut_potential(CUTOFF) - cut_potential(radius);
        assert_true(vec3_dot(model.velocities[i], model.velocities[i]) / 2 < 1.01 * depth);
        virial += cut_mass_within(radius) / radius / MANY;
    }
    for (int radius = 1; radius <= 5; radius++)
        assert_near(share_within(&model, radius), cut_mass_within(radius), 2e-4);
    assert_relative(mean_square_speed(&model), virial, 2e-3);
    sample_free(&model);
}

// The softening is so large that ignoring it would give speeds whose squares are a fifth or more too high.
static void speeds_allow_for_either_softening_kernel(void **state) {
    (void)state;
    for (int kernel = TUMBLE_KERNEL_PLUMMER; kernel <= TUMBLE_KERNEL_SPLINE; kernel++) {
        tumble_generator_def def = unit_model(TUMBLE_MODEL_HERNQUIST, 6000);
        def.cutoff = CUTOFF;
        def.softening = 0.6;
        def.kernel = (tumble_softening_kernel)kernel;
        sample model = sample_of(&def);
        vec3 virial = virial_by_axis(&model, &model, def.kernel, def.softening);
        assert_relative(mean_square_speed(&model), virial.x + virial.y + virial.z, 0.015);
        sample_free(&model);
    }
}

// The virial theorem for each component: the mean square speed is the mean of G M(<r) / r.
static void check_virial(const tumble_generator_def *def, double (*joint_mass_within)(double), double tolerance) {
    sample model = sample_of(def);
    double virial = 0;
    for (size_t i = 0; i < model.count; i++)
        virial += joint_mass_within(vec3_length(model.positions[i])) / vec3_length(model.positions[i]);
    assert_relative(mean_square_speed(&model), virial / (double)model.count, tolerance);
    sample_free(&model);
}

static double bulge_and_halo_mass(double r) {
    return pow(r / (1 + r), 2) + 20 * pow(r / hypot(r, 4), 3);
}

static void a_companion_may_be_a_model_a_field_or_particles(void **state) {
    (void)state;
    tumble_generator_def halo = unit_model(TUMBLE_MODEL_PLUMMER, 20000);
    halo.mass = 20;
    halo.scale_radius = 4;
    tumble_generator_def bulge = unit_model(TUMBLE_MODEL_HERNQUIST, MANY / 2), in_field = bulge, in_particles = bulge;
    bulge.companion_models = (const tumble_generator_def *[]){&halo};
    bulge.companion_model_count = 1;
    check_virial(&bulge, bulge_and_halo_mass, 3e-3);

    tumble_field_def field = unit_field(TUMBLE_FIELD_PLUMMER, 20, 4);
    in_field.companion_fields = (const tumble_field_def *[]){&field};
    in_field.companion_field_count = 1;
    check_virial(&in_field, bulge_and_halo_mass, 3e-3);

    sample halo_sample = sample_of(&halo);
    tumble_particles_def particles = tumble_default_particles();
    particles.count = halo_sample.count;
    particles.positions = &halo_sample.positions->x;
    particles.masses = halo_sample.masses;
    in_particles.companion_particles = (const tumble_particles_def *[]){&particles};
    in_particles.companion_particles_count = 1;
    check_virial(&in_particles, bulge_and_halo_mass, 5e-3);
    sample_free(&halo_sample);
}

static double bulge_and_black_hole_mass(double r) {
    return pow(r / (1 + r), 2) + 0.1;
}

static void a_cusp_holds_a_black_hole(void **state) {
    (void)state;
    tumble_particles_def hole = tumble_default_particles();
    hole.count = 1;
    hole.positions = (double[]){0, 0, 0};
    hole.masses = (double[]){0.1};
    tumble_generator_def def = unit_model(TUMBLE_MODEL_HERNQUIST, MANY);
    def.companion_particles = (const tumble_particles_def *[]){&hole};
    def.companion_particles_count = 1;
    check_virial(&def, bulge_and_black_hole_mass, 0.01);
}

static double nfw_and_hernquist_mass(double r) {
    return 7 * (log1p(r / 3) - r / (3 + r)) + 2 * pow(r / (r + 2), 2);
}

static void test_particles_trace_fixed_potentials(void **state) {
    (void)state;
    tumble_field_def nfw = unit_field(TUMBLE_FIELD_NFW, 7, 3), bulge = unit_field(TUMBLE_FIELD_HERNQUIST, 2, 2);
    tumble_generator_def def = unit_model(TUMBLE_MODEL_HERNQUIST, MANY / 2);
    def.mass = 0;
    def.companion_fields = (const tumble_field_def *[]){&nfw, &bulge};
    def.companion_field_count = 2;
    check_virial(&def, nfw_and_hernquist_mass, 3e-3);
}

static void cold_spheres_and_shells_are_uniform_and_at_rest(void **state) {
    (void)state;
    tumble_generator_def ball = unit_model(TUMBLE_MODEL_COLD_SPHERE, 20000), thin = ball;
    ball.scale_radius = thin.scale_radius = 2;
    thin.model = TUMBLE_MODEL_SHELL;
    tumble_generator_def thick = thin;
    thick.cutoff = 4;
    sample models[] = {sample_of(&ball), sample_of(&thin), sample_of(&thick)};
    assert_near(share_within(&models[0], 1), 1.0 / 8, 1e-3);
    assert_true(share_within(&models[0], 2) == 1);
    assert_true(share_within(&models[1], 2 - 1e-12) == 0 && share_within(&models[1], 2 + 1e-12) == 1);
    assert_true(share_within(&models[2], 2) == 0 && share_within(&models[2], 4) == 1);
    assert_near(share_within(&models[2], 3), (27.0 - 8) / (64 - 8), 1e-3);

    double polar = 0;
    for (size_t i = 0; i < models[1].count; i++)
        polar += pow(models[1].positions[i].z / 2, 2) / (double)models[1].count;
    assert_near(polar, 1.0 / 3, 0.01);
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        assert_true(mean_square_speed(&models[i]) == 0);
        sample_free(&models[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plummer_has_its_mass_profile_and_kinetic_energy),
        cmocka_unit_test(plummer_speeds_follow_its_distribution_function),
        cmocka_unit_test(hernquist_has_its_profile_energy_and_dispersions),
        cmocka_unit_test(no_orbit_crosses_the_cutoff),
        cmocka_unit_test(speeds_allow_for_either_softening_kernel),
        cmocka_unit_test(a_companion_may_be_a_model_a_field_or_particles),
        cmocka_unit_test(a_cusp_holds_a_black_hole),
        cmocka_unit_test(test_particles_trace_fixed_potentials),
        cmocka_unit_test(cold_spheres_and_shells_are_uniform_and_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
