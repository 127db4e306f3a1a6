// The multipole method against an independent sum: every kernel, both laws, and input that is hard for a tree.
#include "core/memory.h"
#include "support/gravity.h"

#include <string.h>

enum { SAMPLES = 400, COUNT = 4000 };

static size_t sampled_row(const bodies *bodies, size_t i) {
    return bodies->count <= SAMPLES ? i : (bodies->count - 1) * i / (SAMPLES - 1);
}

static double relative_miss(double miss, double size) {
    assert_true(isfinite(miss));
    return miss != 0 ? miss / size : 0;
}

// Of the last world. Gives the work a body.
static double check_case(gravity_case chosen) {
    const bodies *cluster = chosen.bodies;
    double tolerance = chosen.def.gravity.tolerance, errors[SAMPLES], potential_errors[SAMPLES], pulls = 0;
    gravity_found found = evaluate_case(&chosen);
    bodies sources = tiled_sources(&chosen, 0);
    size_t samples = MIN(cluster->count, SAMPLES);
    for (size_t i = 0; i < samples; i++) {
        size_t row = sampled_row(cluster, i);
        exact_force exact = exact_force_on(&sources, row, &chosen.def.gravity);
        errors[i] = relative_miss(vec3_length(vec3_sub(found.accelerations[row], exact.acceleration)),
                                  vec3_length(exact.acceleration));
        potential_errors[i] = relative_miss(fabs(found.potentials[row] - exact.potential), -exact.potential);
    }
    assert_below(percentile_of(errors, samples, 90), tolerance);
    assert_below(percentile_of(potential_errors, samples, 90), tolerance);
    assert_below(potential_errors[samples - 1], 10 * tolerance);

    vec3 force = vec3_of(0, 0, 0);
    for (size_t row = 0; row < cluster->count; row++) {
        force = vec3_add_scaled(force, found.accelerations[row], cluster->masses[row]);
        pulls += cluster->masses[row] * vec3_length(found.accelerations[row]);
    }
    assert_below(vec3_length(force), 1e-6 * pulls);
    free_bodies(&sources);
    free_found(&found);
    return found.work;
}

static double check_bodies(const bodies *cluster, double softening, tumble_softening_kernel kernel) {
    gravity_case chosen = {cluster, .def = multipole_def(1e-3, softening)};
    chosen.def.gravity.kernel = kernel;
    return check_case(chosen);
}

// OpenCL on a CPU takes long to compile each order in each precision, so there it gets two of the four.
static void every_kernel_keeps_every_tolerance(void **state) {
    (void)state;
    const double tolerances[] = {1e-2, 1e-3, 1e-4, 1e-6};
    bodies cluster = random_cluster(COUNT, 1);
    for (tumble_kernels kernels = 0; kernels <= TUMBLE_KERNELS_AVX512; kernels++) {
        FOR_EACH_PRECISION(precision) {
            gravity_case chosen = {&cluster, .def = multipole_def(0, 0)};
            tumble_device_info info = {.size = sizeof info};
            chosen.def.device.kernels = kernels, chosen.def.precision = precision;
            if (tumble_choose_device(&chosen.def.device, &info) != TUMBLE_OK ||
                (kernels == TUMBLE_KERNELS_FASTEST && !info.is_gpu))
                continue;
            bool is_sparing = info.backend == TUMBLE_BACKEND_OPENCL && !info.is_gpu;
            for (size_t i = 0; i < COUNT_OF(tolerances); i++) {
                chosen.def.gravity.tolerance = tolerances[i];
                if (!is_sparing || (i >= 2) == (precision == TUMBLE_PRECISION_DOUBLE))
                    check_case(chosen);
            }
        }
    }
    free_bodies(&cluster);
}

static void any_count_is_right(void **state) {
    (void)state;
    const size_t counts[] = {1, 2, 3, 32, 33, 128, 129, 600};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        bodies cluster = random_cluster(counts[i], i);
        check_bodies(&cluster, i % 2 ? 0 : 0.01, TUMBLE_KERNEL_PLUMMER);
        free_bodies(&cluster);
    }
}

static void softening_gives_the_direct_law(void **state) {
    (void)state;
    for (tumble_softening_kernel kernel = 0; kernel <= TUMBLE_KERNEL_SPLINE; kernel++) {
        bodies cluster = random_cluster(COUNT, 2);
        check_bodies(&cluster, 0.02, kernel);
        check_bodies(&cluster, 0.5, kernel);
        for (size_t i = 0; i < COUNT; i += 2)
            cluster.softenings[i] = 0.1;
        check_bodies(&cluster, 0.01, kernel);
        for (size_t i = 0; i < COUNT; i++)
            cluster.softenings[i] = 0.1 * fmod((double)i * M_SQRT2, 1);
        check_bodies(&cluster, 0, kernel);
        free_bodies(&cluster);
    }
}

typedef enum hard_shape { POINT, LINE, PLANE, OUTLIER, TWO_CLUSTERS, HEAVY, TRACERS, BINARIES, HARD_SHAPES } hard_shape;

static bodies hard_bodies(hard_shape shape, size_t count) {
    bodies made = random_cluster(count, 3);
    for (size_t i = 0; i < count; i++) {
        vec3 *place = &made.positions[i];
        double along = fmod((double)i * M_SQRT2, 1);
        if (shape == POINT && i >= 5)
            *place = vec3_of(1, 2, 3);
        else if (shape == LINE)
            *place = vec3_of(along, 2 * along, -along);
        else if (shape == PLANE)
            place->z = 0;
        else if ((shape == OUTLIER && i == 0) || (shape == TWO_CLUSTERS && i % 2))
            place->x += shape == OUTLIER ? 1e9 : 1e7;
        else if (shape == HEAVY && i == 0)
            made.masses[i] *= 1e12;
        else if (shape == TRACERS && i % 8)
            made.masses[i] = 0;
        else if (shape == BINARIES && i % 2)
            *place = vec3_add(place[-1], vec3_of(1e-8, -2e-8, 0));
    }
    return made;
}

// All pairs would be 30,000 a body, and a plain cluster takes about 2,500.
static void hard_input_is_right_and_quick(void **state) {
    (void)state;
    for (hard_shape shape = 0; shape < HARD_SHAPES; shape++) {
        bodies made = hard_bodies(shape, 30000);
        double softening = shape == POINT || shape == LINE ? 1e-3 : 0;
        assert_below(check_bodies(&made, softening, TUMBLE_KERNEL_PLUMMER), 5000);
        if (shape == POINT)
            assert_below(check_bodies(&made, softening, TUMBLE_KERNEL_SPLINE), 5000);
        free_bodies(&made);
    }
}

// Each clump is a chain of leaves of one body, far more than a tree has room for.
static void leaves_grow_when_they_would_not_fit(void **state) {
    (void)state;
    enum { CLUMP = 48, CHAIN = 15 };
    bodies made = random_cluster(CLUMP * 100, 4);
    for (size_t i = 0; i < made.count; i++) {
        int link = (int)(i % CLUMP);
        vec3 offset = link < CHAIN ? vec3_of(ldexp(0.1, -link), 0, 0) : vec3_of(0, 1e-9 * link, 0);
        made.positions[i] = link ? vec3_add(made.positions[i - link], offset) : made.positions[i];
    }
    gravity_case chosen = {&made, .def = multipole_def(1e-3, 1e-4)};
    gravity_found found = evaluate_case(&chosen);
    assert_true(found.leaf_size > 32);
    check_case(chosen);
    free_found(&found);
    free_bodies(&made);
}

static void lists_that_do_not_fit_lose_nothing(void **state) {
    (void)state;
    bodies cluster = random_cluster(3000, 5);
    const u32 rooms[] = {0, 2500, 8000};
    gravity_found found[COUNT_OF(rooms)];
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        found[i] = evaluate_case(&(gravity_case){&cluster, multipole_def(1e-3, 0), .list_room = rooms[i]});
        for (size_t row = 0; row < cluster.count; row++)
            assert_relative(found[i].potentials[row], found[0].potentials[row], 1e-6);
        assert_true(found[i].work == found[0].work);
    }
    for (size_t i = 0; i < COUNT_OF(rooms); i++)
        free_found(&found[i]);
    free_bodies(&cluster);
}

static void a_sheared_box_sums_its_images(void **state) {
    (void)state;
    bodies box = random_cluster(3000, 6);
    for (size_t i = 0; i < box.count; i++) {
        random_stream random = random_start(7, i);
        double x = random_uniform(&random), y = random_uniform(&random);
        box.positions[i] = vec3_of(100 + x, y, 0.05 * random_uniform(&random));
    }
    const vec3 images[] = {{0, 1, 0},   {0, -1, 0},    {1, 0.3, 0},  {-1, -0.3, 0},
                           {1, 1.3, 0}, {-1, -1.3, 0}, {1, -0.7, 0}, {-1, 0.7, 0}};
    check_case((gravity_case){&box, multipole_def(1e-3, 0), .images = images, .image_count = COUNT_OF(images)});
    free_bodies(&box);
}

// So many are wanted that direct sums would be slower.
static void a_row_gets_the_same_bits_whatever_else_is_wanted(void **state) {
    (void)state;
    bodies cluster = random_cluster(is_on_gpu() ? 240000 : 30000, 8);
    u32 *wanted, count = (u32)cluster.count * 2 / 3;
    assert_ok(ALLOCATE(wanted, count, "a test"));
    for (u32 i = 0; i < count; i++)
        wanted[i] = (u32)cluster.count - 1 - i;
    gravity_case chosen = {&cluster, .def = multipole_def(1e-3, 0)};
    gravity_found all = evaluate_case(&chosen);
    chosen.wanted = wanted, chosen.wanted_count = count;
    gravity_found some = evaluate_case(&chosen);
    size_t first = cluster.count - count;
    memset(all.accelerations, 0, first * sizeof(vec3));
    assert_memory_equal(some.accelerations, all.accelerations, cluster.count * sizeof(vec3));
    free_found(&all), free_found(&some);
    free(wanted);
    free_bodies(&cluster);
}

static void a_world_gets_the_same_bits_in_a_batch(void **state) {
    (void)state;
    enum { ALONE = 2000, TOGETHER = 3 * ALONE };
    bodies alone = random_cluster(ALONE, 9), batch = random_cluster(TOGETHER, 10);
    u32 worlds[TOGETHER] = {0};
    for (size_t i = 0; i < ALONE; i++)
        worlds[3 * i] = 2, batch.positions[3 * i] = alone.positions[i], batch.masses[3 * i] = alone.masses[i];
    gravity_case chosen = {&alone, .def = multipole_def(1e-3, 0.01)};
    gravity_found one = evaluate_case(&chosen);
    chosen.bodies = &batch, chosen.worlds = worlds, chosen.def.worlds = 3;
    gravity_found many = evaluate_case(&chosen);
    for (size_t i = 0; i < ALONE; i++)
        assert_memory_equal(&one.accelerations[i], &many.accelerations[3 * i], sizeof(vec3));
    free_found(&one), free_found(&many);
    free_bodies(&alone), free_bodies(&batch);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_keeps_every_tolerance),
        cmocka_unit_test(any_count_is_right),
        cmocka_unit_test(softening_gives_the_direct_law),
        cmocka_unit_test(hard_input_is_right_and_quick),
        cmocka_unit_test(leaves_grow_when_they_would_not_fit),
        cmocka_unit_test(lists_that_do_not_fit_lose_nothing),
        cmocka_unit_test(a_sheared_box_sums_its_images),
        cmocka_unit_test(a_row_gets_the_same_bits_whatever_else_is_wanted),
        cmocka_unit_test(a_world_gets_the_same_bits_in_a_batch),
    };
    return run_on_backend(argc, argv, tests);
}
