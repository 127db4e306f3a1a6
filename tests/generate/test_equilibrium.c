// Generated models, run under their own gravity on each back end.
#include "generate/sample.h"
#include "support/bodies.h"

#include <stdio.h>

static const double HENON_RADIUS = 3 * PI / 16;

static tumble_world *world_from(tumble_world_def def, double time_step) {
    def.time_step = time_step;
    tumble_world *world;
    assert_ok(tumble_world_create(&def, &world));
    return world;
}

static tumble_world *empty_world(double softening, double time_step) {
    return world_from(gravity_def(TUMBLE_PRECISION_MIXED, softening), time_step);
}

// Each kind of device gets as many particles as it can step in seconds.
static uint64_t count_for_device(uint64_t on_gpu, uint64_t on_cpu, uint64_t on_cpu_by_opencl) {
    tumble_world_def def = test_world_def();
    tumble_device_info device = {.size = sizeof device};
    assert_ok(tumble_choose_device(&def.device, &device));
    if (device.is_gpu)
        return on_gpu;
    return device.backend == TUMBLE_BACKEND_CPU ? on_cpu : on_cpu_by_opencl;
}

static sample add_model(tumble_world *world, const tumble_generator_def *def) {
    sample model = sample_of(def);
    tumble_particles_def particles = tumble_default_particles();
    particles.count = model.count;
    particles.positions = &model.positions->x;
    particles.velocities = &model.velocities->x;
    particles.masses = model.masses;
    assert_ok(tumble_add_particles(world, &particles, NULL));
    return model;
}

static void read_back(tumble_world *world, tumble_id first, sample *model) {
    assert_ok(tumble_get_positions(world, tumble_range(first, model->count), &model->positions->x));
    assert_ok(tumble_get_velocities(world, tumble_range(first, model->count), &model->velocities->x));
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double radius_holding(const sample *model, double share) {
    double *radii;
    assert_ok(ALLOCATE(radii, model->count, "a test"));
    for (size_t i = 0; i < model->count; i++)
        radii[i] = vec3_length(model->positions[i]);
    qsort(radii, model->count, sizeof *radii, compare_doubles);
    double radius = radii[(size_t)(share * (double)model->count)];
    free(radii);
    return radius;
}

// The relative noise in a sum over the model, whose particles are independent only in pairs.
static double noise_of(const sample *model) {
    return sqrt(2 / (double)model->count);
}

// Over 10 time units, which are 3.5 crossing times. One look may stray by three times the noise, and the mean by one.
static void a_plummer_sphere_keeps_its_energies_and_size(void **state) {
    (void)state;
    enum { LOOKS = 10 };
    tumble_generator_def def = unit_model(TUMBLE_MODEL_PLUMMER, count_for_device(65536, 6000, 2000));
    def.scale_radius = HENON_RADIUS;
    def.softening = 0.01;
    tumble_world *world = empty_world(def.softening, 1.0 / 50);
    sample model = add_model(world, &def);
    double noise = noise_of(&model), kinetic = 0, potential = 0, half_mass_radius = 0;
    for (int look = 0; look <= LOOKS; look++) {
        assert_ok(tumble_step(world, look ? 50 : 0));
        read_back(world, 0, &model);
        tumble_diagnostics totals = diagnostics_of(world);
        double radius = radius_holding(&model, 0.5);
        assert_relative(totals.kinetic, 0.25, 3 * noise);
        assert_relative(totals.potential, -0.5, 3 * noise);
        assert_relative(radius, 0.76857, 3 * noise);
        kinetic += totals.kinetic / (LOOKS + 1);
        potential += totals.potential / (LOOKS + 1);
        half_mass_radius += radius / (LOOKS + 1);
    }
    printf("Plummer, %zu particles, means: K %.5f, W %.5f, half-mass radius %.5f\n", model.count, kinetic, potential,
           half_mass_radius);
    assert_relative(kinetic, 0.25, noise);
    assert_relative(potential, -0.5, noise);
    assert_relative(half_mass_radius, 0.76857, noise);
    sample_free(&model);
    tumble_world_destroy(world);
}

// The collapse is self-similar, so the median particle stands for the whole sphere, and escapes the noise at its edge.
static void a_cold_sphere_halves_its_radius_on_time(void **state) {
    (void)state;
    enum { STEPS = 50 };
    const double halving_time = 0.908914;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_COLD_SPHERE, count_for_device(65536, 10000, 4000));
    tumble_world *world = empty_world(0.01, halving_time / STEPS);
    sample model = add_model(world, &def);
    assert_ok(tumble_step(world, STEPS));
    read_back(world, 0, &model);
    double shrunk = radius_holding(&model, 0.5) / cbrt(0.5);
    printf("Cold sphere, %zu particles: radius %.5f at t = %.6f\n", model.count, shrunk, tumble_time(world));
    assert_relative(shrunk, 0.5, noise_of(&model) + 0.002); // the softening and the step slow it by about 0.1%
    sample_free(&model);
    tumble_world_destroy(world);
}

// The radii that hold a fifth, a half and four fifths of the mass must each still hold that much.
typedef struct mass_marks {
    double radii[3];
} mass_marks;

static const double MARKED_SHARES[] = {0.2, 0.5, 0.8};

static mass_marks marks_of(const sample *model) {
    mass_marks marks;
    for (int mark = 0; mark < 3; mark++)
        marks.radii[mark] = radius_holding(model, MARKED_SHARES[mark]);
    return marks;
}

// Gives the largest change. A share's standard error is at most half the noise.
static double check_marks(const sample *model, const mass_marks *marks) {
    double worst = 0;
    for (int mark = 0; mark < 3; mark++)
        worst = fmax(worst, fabs(share_within(model, marks->radii[mark]) - MARKED_SHARES[mark]));
    assert_below(worst, 1.5 * noise_of(model));
    return worst;
}

static void a_hernquist_sphere_keeps_its_profile(void **state) {
    (void)state;
    tumble_generator_def def = unit_model(TUMBLE_MODEL_HERNQUIST, count_for_device(65536, 6000, 2000));
    def.cutoff = 10;
    def.softening = 0.1;
    tumble_world *world = empty_world(def.softening, 0.1);
    sample model = add_model(world, &def);
    mass_marks marks = marks_of(&model);
    double worst = 0;
    for (int look = 0; look < 5; look++) {
        assert_ok(tumble_step(world, 50));
        read_back(world, 0, &model);
        worst = fmax(worst, check_marks(&model, &marks));
    }
    printf("Hernquist, %zu particles: enclosed mass moves by at most %.4f\n", model.count, worst);
    sample_free(&model);
    tumble_world_destroy(world);
}

static void make_companions(tumble_generator_def *first, tumble_generator_def *second,
                            const tumble_generator_def *lists[2]) {
    lists[0] = second;
    lists[1] = first;
    first->companion_models = &lists[0];
    second->companion_models = &lists[1];
    first->companion_model_count = second->companion_model_count = 1;
    second->first_id = first->count;
    second->softening = first->softening;
}

static void a_bulge_and_its_halo_keep_their_profiles(void **state) {
    (void)state;
    uint64_t count = count_for_device(16384, 1500, 500);
    tumble_generator_def bulge = unit_model(TUMBLE_MODEL_HERNQUIST, count);
    tumble_generator_def halo = unit_model(TUMBLE_MODEL_PLUMMER, 3 * count);
    bulge.cutoff = 10;
    bulge.softening = 0.1;
    halo.mass = 3;
    halo.scale_radius = 2;
    const tumble_generator_def *lists[2];
    make_companions(&bulge, &halo, lists);
    tumble_world *world = empty_world(bulge.softening, 0.08);
    sample stars = add_model(world, &bulge), dark = add_model(world, &halo);
    mass_marks star_marks = marks_of(&stars), dark_marks = marks_of(&dark);
    double worst = 0;
    for (int look = 0; look < 5; look++) {
        assert_ok(tumble_step(world, 40));
        read_back(world, 0, &stars);
        read_back(world, count, &dark);
        worst = fmax(worst, fmax(check_marks(&stars, &star_marks), check_marks(&dark, &dark_marks)));
    }
    printf("Bulge in a halo, %zu particles: enclosed mass moves by at most %.4f\n", stars.count + dark.count, worst);
    sample_free(&stars);
    sample_free(&dark);
    tumble_world_destroy(world);
}

// From the median distance to the disc's plane, within which sech^2(z / h) has tanh(z / h) = 1/2 of its mass. The plane
// is the one through the centre of mass and normal to the spin, since the disc as a whole may drift and tilt.
static double scale_height_of(const sample *disc, double inner, double outer) {
    vec3 centre = {0, 0, 0}, spin = {0, 0, 0};
    for (size_t i = 0; i < disc->count; i++)
        centre = vec3_add_scaled(centre, disc->positions[i], 1 / (double)disc->count);
    for (size_t i = 0; i < disc->count; i++)
        spin = vec3_add(spin, vec3_cross(vec3_sub(disc->positions[i], centre), disc->velocities[i]));
    double *heights;
    size_t count = 0;
    assert_ok(ALLOCATE(heights, disc->count, "a test"));
    for (size_t i = 0; i < disc->count; i++) {
        vec3 offset = vec3_sub(disc->positions[i], centre);
        double radius = vec3_length(vec3_cross(offset, spin)) / vec3_length(spin);
        if (radius >= inner && radius < outer)
            heights[count++] = fabs(vec3_dot(offset, spin)) / vec3_length(spin);
    }
    double median = median_of(heights, count);
    free(heights);
    return median / atanh(0.5);
}

// Proportioned like the Milky Way's thin disc: the density falls by e in a tenth of the scale radius, far from the
// plane. A rotation is the period of a circular orbit at the disc's half-mass radius, 1.65 scale radii, where the disc
// (v^2 = 0.33) and the halo (0.64) give a speed of 0.98.
static void a_disc_in_its_live_halo_keeps_its_scale_height(void **state) {
    (void)state;
    enum { ROTATIONS = 3, STEPS_PER_ROTATION = 128 };
    uint64_t count = count_for_device(32768, 3000, 0);
    if (!count)
        skip(); // with as few particles as OpenCL can step on a CPU, their own scattering thickens the disc
    tumble_generator_def disc = unit_model(TUMBLE_MODEL_DISC, count);
    tumble_generator_def halo = unit_model(TUMBLE_MODEL_HERNQUIST, 4 * count);
    disc.scale_height = 0.2;
    disc.cutoff = 6;
    disc.softening = 0.1;
    halo.mass = 8;
    halo.scale_radius = 5;
    halo.cutoff = 15;
    const tumble_generator_def *lists[2];
    make_companions(&disc, &halo, lists);
    const double rotation = 2 * PI * 1.65 / 0.98;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, disc.softening);
    if (!is_on_gpu()) // where direct sums would take a minute
        def.gravity.method = TUMBLE_METHOD_FMM, def.gravity.tolerance = 5e-3;
    tumble_world *world = world_from(def, rotation / STEPS_PER_ROTATION);
    sample stars = add_model(world, &disc), dark = add_model(world, &halo);
    for (int half_turns = 1; half_turns <= 2 * ROTATIONS; half_turns++) {
        assert_ok(tumble_step(world, STEPS_PER_ROTATION / 2));
        read_back(world, 0, &stars);
        double whole = scale_height_of(&stars, 0, INFINITY);
        double inner = scale_height_of(&stars, 0, 1.65), outer = scale_height_of(&stars, 1.65, INFINITY);
        printf("Disc, %zu + %zu particles, %.1f rotations: scale height %.4f (inner half %.4f, outer %.4f)\n",
               stars.count, dark.count, half_turns / 2.0, whole, inner, outer);
        assert_relative(whole, disc.scale_height, 0.2);
    }
    sample_free(&stars);
    sample_free(&dark);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plummer_sphere_keeps_its_energies_and_size),
        cmocka_unit_test(a_cold_sphere_halves_its_radius_on_time),
        cmocka_unit_test(a_hernquist_sphere_keeps_its_profile),
        cmocka_unit_test(a_bulge_and_its_halo_keep_their_profiles),
        cmocka_unit_test(a_disc_in_its_live_halo_keeps_its_scale_height),
    };
    return run_on_backend(argc, argv, tests);
}
