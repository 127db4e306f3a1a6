// Discs as generated, against closed forms and the virial theorem.
#include "generate/sample.h"

enum { MANY = 200000 };

// Along the radius, round the axis, and up.
static vec3 cylindrical_velocity(const sample *disc, size_t i) {
    vec3 x = disc->positions[i], v = disc->velocities[i];
    return vec3_of((x.x * v.x + x.y * v.y) / axis_distance(x), (x.x * v.y - x.y * v.x) / axis_distance(x), v.z);
}

static double surface_density(double radius) {
    return exp(-radius) / (2 * PI);
}

static void density_is_exponential_and_sech_squared(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_DISC, MANY / 4);
    def.scale_radius = 2;
    def.scale_height = 0.3;
    def.cutoff = 10;
    sample disc = sample_of(&def);
    for (int step = 1; step <= 5; step++) {
        double inside = 0, low = 0;
        for (size_t i = 0; i < disc.count; i++) {
            inside += axis_distance(disc.positions[i]) < 2 * step;
            low += fabs(disc.positions[i].z) < 0.15 * step;
        }
        assert_near(inside / (double)disc.count, (1 - (1 + step) * exp(-step)) / (1 - 6 * exp(-5)), 5e-4);
        assert_near(low / (double)disc.count, tanh(0.5 * step), 5e-4);
    }
    sample_free(&disc);
}

// The product I_n(y) K_n(y) of modified Bessel functions, from their integral forms.
static double bessel_product(int order, double y) {
    enum { POINTS = 200 };
    double first = 0, second = 0;
    for (int i = 0; i < POINTS; i++) {
        double angle = PI * (i + 0.5) / POINTS, t = 12 * (i + 0.5) / POINTS;
        first += exp(y * cos(angle)) * cos(order * angle) / POINTS;
        second += exp(-y * cosh(t)) * cosh(order * t) * 12 / POINTS;
    }
    return first * second;
}

static void a_thin_cold_disc_has_freemans_rotation_curve(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_DISC, 400);
    def.scale_height = 1e-5;
    def.toomre_q = 0;
    sample disc = sample_of(&def);
    for (size_t i = 0; i < disc.count; i++) {
        double y = axis_distance(disc.positions[i]) / 2;
        vec3 velocity = cylindrical_velocity(&disc, i);
        assert_relative(velocity.y, y * sqrt(2 * (bessel_product(0, y) - bessel_product(1, y))), 1e-3);
        assert_below(velocity.x, 1e-15);
    }
    sample_free(&disc);
}

static void a_thin_disc_is_an_isothermal_sheet(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_DISC, MANY);
    def.scale_height = 1e-3;
    sample disc = sample_of(&def);
    double sums[2] = {0}, counts[2] = {0}; // near the plane, and above a scale height
    for (size_t i = 0; i < disc.count; i++) {
        double variance = PI * surface_density(axis_distance(disc.positions[i])) * def.scale_height;
        int layer = fabs(disc.positions[i].z) > def.scale_height;
        sums[layer] += pow(disc.velocities[i].z, 2) / variance;
        counts[layer]++;
    }
    assert_near(sums[0] / counts[0], 1, 0.015); // three standard errors
    assert_near(sums[1] / counts[1], 1, 0.03);
    sample_free(&disc);
}

// Round a heavy point, kappa = Omega, so sigma_R = 3.36 Q Sigma / Omega and sigma_phi = sigma_R / 2. The Jeans equation
// then lowers the square of the mean rotation by sigma_R^2 (3 R - 15/4). The disc is too light to add to the pull.
static void dispersions_and_drift_follow_toomres_q(void **state) {
    (void)state;
    tumble_field_def star = unit_field(TUMBLE_FIELD_POINT_MASS, 1, 0);
    tumble_generator_def def = unit_model(TUMBLE_MODEL_DISC, 3 * MANY);
    def.mass = 1e-5;
    def.toomre_q = 4e4;
    def.scale_height = 1e-3;
    def.companion_fields = (const tumble_field_def *[]){&star};
    def.companion_field_count = 1;
    sample disc = sample_of(&def);
    double radial = 0, azimuthal = 0, lag = 0, expected_lag = 0, count = 0;
    for (size_t i = 0; i < disc.count; i++) {
        double radius = axis_distance(disc.positions[i]), circular = 1 / sqrt(radius);
        if (radius < 1.5 || radius > 4)
            continue;
        double sigma = 3.36 * def.toomre_q * def.mass * surface_density(radius) * radius / circular;
        double mean = sqrt(circular * circular - sigma * sigma * (3 * radius - 3.75));
        vec3 velocity = cylindrical_velocity(&disc, i);
        radial += pow(velocity.x / sigma, 2);
        azimuthal += pow((velocity.y - mean) / sigma, 2);
        lag += circular - velocity.y;
        expected_lag += circular - mean;
        count++;
    }
    assert_near(radial / count, 1, 0.012); // three standard errors, each
    assert_relative(azimuthal / count, 0.25, 0.012);
    assert_relative(lag, expected_lag, 0.03);
    sample_free(&disc);
}

static void test_particles_follow_a_flattened_field(void **state) {
    (void)state;
    tumble_field_def field = unit_field(TUMBLE_FIELD_MIYAMOTO_NAGAI, 1, 1.5);
    field.scale_height = 0.5;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_DISC, MANY / 2);
    def.mass = 0;
    def.scale_height = 1e-3;
    def.companion_fields = (const tumble_field_def *[]){&field};
    def.companion_field_count = 1;
    sample disc = sample_of(&def);
    double kinetic = 0, potential = 0;
    for (size_t i = 0; i < disc.count; i++) {
        double radius = axis_distance(disc.positions[i]), omega_squared = pow(radius * radius + 4, -1.5);
        assert_relative(cylindrical_velocity(&disc, i).y, radius * sqrt(omega_squared), 2e-3);
        kinetic += pow(disc.velocities[i].z, 2) / (omega_squared * 2 / 0.5);
        potential += pow(disc.positions[i].z, 2);
    }
    assert_relative(kinetic, potential, 0.025); // harmonic motion, at the frequency Omega^2 (a + b) / b
    sample_free(&disc);
}

// The softening equals the scale height, so ignoring it would make the vertical motion far too fast.
static void a_softened_disc_and_its_halo_obey_the_virial_theorem(void **state) {
    (void)state;
    for (int kernel = TUMBLE_KERNEL_PLUMMER; kernel <= TUMBLE_KERNEL_SPLINE; kernel++) {
        tumble_generator_def disc = unit_model(TUMBLE_MODEL_DISC, 5000),
                             halo = unit_model(TUMBLE_MODEL_HERNQUIST, 5000);
        halo.mass = 3;
        halo.scale_radius = 3;
        halo.cutoff = 15;
        halo.first_id = disc.count;
        disc.scale_height = disc.softening = halo.softening = 0.3;
        disc.kernel = halo.kernel = (tumble_softening_kernel)kernel;
        disc.companion_models = (const tumble_generator_def *[]){&halo};
        halo.companion_models = (const tumble_generator_def *[]){&disc};
        disc.companion_model_count = halo.companion_model_count = 1;
        sample stars = sample_of(&disc), dark = sample_of(&halo);
        vec3 on_stars =
            vec3_add(virial_by_axis(&stars, &stars, disc.kernel, 0.3), virial_by_axis(&stars, &dark, disc.kernel, 0.3));
        vec3 on_dark =
            vec3_add(virial_by_axis(&dark, &stars, disc.kernel, 0.3), virial_by_axis(&dark, &dark, disc.kernel, 0.3));
        assert_relative(mean_square_speed(&dark), on_dark.x + on_dark.y + on_dark.z, 0.02);

        disc.count = MANY / 2; // for less noise in the Gaussian velocities
        sample many = sample_of(&disc);
        double vertical = 0;
        for (size_t i = 0; i < many.count; i++)
            vertical += pow(many.velocities[i].z, 2) / (double)many.count;
        assert_relative(vertical, on_stars.z, 0.04);
        assert_relative(mean_square_speed(&many) - vertical, on_stars.x + on_stars.y, 0.02);
        sample_free(&many);
        sample_free(&stars);
        sample_free(&dark);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(density_is_exponential_and_sech_squared),
        cmocka_unit_test(a_thin_cold_disc_has_freemans_rotation_curve),
        cmocka_unit_test(a_thin_disc_is_an_isothermal_sheet),
        cmocka_unit_test(dispersions_and_drift_follow_toomres_q),
        cmocka_unit_test(test_particles_follow_a_flattened_field),
        cmocka_unit_test(a_softened_disc_and_its_halo_obey_the_virial_theorem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
