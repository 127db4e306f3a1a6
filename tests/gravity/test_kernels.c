// Every all-pairs kernel and twin, in both precisions, against an independent sum on seeded clusters.
#include "core/memory.h"
#include "gravity/direct.h"
#include "gravity/direct_twins.h"
#include "space/hilbert.h"
#include "support/bodies.h"

enum { SAMPLES = 96 };

// Past the size at which this device sorts and, on CUDA, computes each pair once.
static size_t large_count(void) {
    tumble_world_def def = test_world_def();
    tumble_device_info info = {.size = sizeof info};
    assert_ok(tumble_choose_device(&def.device, &info));
    size_t count = 1;
    while (!gravity_choose_shape(&info, def.precision, count, count).key_bits)
        count++;
    return count + 77;
}

static tumble_world_def direct_def(tumble_precision precision, double softening) {
    tumble_world_def def = gravity_def(precision, softening);
    def.gravity.method = TUMBLE_METHOD_DIRECT;
    return def;
}

static void check_world(const bodies *bodies, const tumble_world_def *def, const exact_force *exact, size_t samples) {
    tumble_world *world = world_of(def, bodies);
    vec3 *accelerations = accelerations_of(world);
    double errors[SAMPLES], bound = def->precision == TUMBLE_PRECISION_DOUBLE ? 2e-14 : 2e-6;
    for (size_t i = 0; i < samples; i++) {
        size_t body = (bodies->count - 1) * i / MAX(samples - 1, 1);
        double potential, error = vec3_length(vec3_sub(accelerations[body], exact[i].acceleration));
        assert_ok(tumble_get_potentials(world, tumble_range(body, 1), &potential));
        assert_below(error, bound * exact[i].pulls);
        assert_relative(potential, exact[i].potential, bound);
        errors[i] = error != 0 ? error / vec3_length(exact[i].acceleration) : 0;
    }
    assert_below(median_of(errors, samples), bound / 2);
    for (size_t i = 0; i < bodies->count; i++)
        assert_true(vec3_is_finite(accelerations[i]));
    free(accelerations);
    tumble_world_destroy(world);
}

static void check_every_kernel(const bodies *bodies, tumble_softening_kernel kernel, double softening) {
    tumble_world_def def = direct_def(TUMBLE_PRECISION_MIXED, softening);
    def.gravity.kernel = kernel;
    def.gravity.G = 0.7;
    exact_force exact[SAMPLES];
    size_t samples = MIN(bodies->count, SAMPLES);
    for (size_t i = 0; i < samples; i++)
        exact[i] = exact_force_on(bodies, (bodies->count - 1) * i / MAX(samples - 1, 1), &def.gravity);
    char fastest[sizeof((tumble_device_info){0}).kernels] = "";
    for (def.device.kernels = 0; def.device.kernels <= TUMBLE_KERNELS_AVX512; def.device.kernels++) {
        tumble_device_info info = {.size = sizeof info};
        if (tumble_choose_device(&def.device, &info) != TUMBLE_OK || strcmp(info.kernels, fastest) == 0)
            continue;
        if (def.device.kernels == TUMBLE_KERNELS_FASTEST)
            memcpy(fastest, info.kernels, sizeof fastest);
        FOR_EACH_PRECISION(precision) {
            def.precision = precision;
            check_world(bodies, &def, exact, samples);
        }
    }
    assert_true(fastest[0]);
}

static void any_count_is_right(void **state) {
    (void)state;
    size_t large = large_count();
    // The large counts give an even and an odd number of strips, and a last strip of one body.
    const size_t counts[] = {1, 2, 3, 31, 32, 33, 65, 1000, large, large + 512, DIVIDE_UP(large, 512) * 512 + 1};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        bodies cluster = random_cluster(counts[i], i);
        check_every_kernel(&cluster, TUMBLE_KERNEL_PLUMMER, i % 2 ? 0.01 : 0);
        free_bodies(&cluster);
    }
}

static void many_launches_add_up(void **state) {
    (void)state;
    if (large_count() >= 10000) {
        bodies cluster = random_cluster(200003, 1);
        check_every_kernel(&cluster, TUMBLE_KERNEL_PLUMMER, 0);
        free_bodies(&cluster);
        return;
    }
    // A CPU has time only for the cheapest case that it splits: its twins in double, with an even number of strips.
    enum { STRIPS = 66, COUNT = STRIPS * STRIP_TILES(true) * TILE_SIZE - 5 };
    tumble_world_def def = direct_def(TUMBLE_PRECISION_DOUBLE, 0);
    tumble_device_info info = {.size = sizeof info};
    assert_ok(tumble_choose_device(&def.device, &info));
    u32 rows = gravity_choose_shape(&info, def.precision, COUNT, COUNT).paired_rows;
    if (rows == 0)
        skip();
    assert_true(rows < STRIPS / 2 + 1);
    bodies cluster = random_cluster(COUNT, 1);
    tumble_world *world = world_of(&def, &cluster);
    vec3 *accelerations = accelerations_of(world);
    for (size_t i = 0; i < COUNT; i += 101) {
        exact_force exact = exact_force_on(&cluster, i, &def.gravity);
        assert_below(vec3_length(vec3_sub(accelerations[i], exact.acceleration)), 2e-14 * exact.pulls);
    }
    free(accelerations);
    tumble_world_destroy(world);
    free_bodies(&cluster);
}

static void for_small_and_large(void (*check)(bodies *cluster)) {
    const size_t counts[] = {200, large_count()};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        bodies cluster = random_cluster(counts[i], 100 + i);
        check(&cluster);
        free_bodies(&cluster);
    }
}

#define CLUSTER_TEST(name)                  \
    static void name##_in(bodies *cluster); \
    static void name(void **state) {        \
        (void)state;                        \
        for_small_and_large(name##_in);     \
    }                                       \
    static void name##_in(bodies *cluster)

CLUSTER_TEST(equal_masses_are_right) {
    for (size_t i = 0; i < cluster->count; i++)
        cluster->masses[i] = 3e-4;
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0);
    for (size_t i = 0; i < cluster->count; i++)
        cluster->masses[i] *= i % 3 == 0 ? 17 : 1;
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0.01);
}

// Either side of the ratio at which CUDA changes kernel, with the light bodies as far off as the scaling allows.
CLUSTER_TEST(light_bodies_pull_each_other_from_afar) {
    const double ratios[] = {5e8, 1e15};
    for (size_t ratio = 0; ratio < COUNT_OF(ratios); ratio++) {
        for (size_t i = 0; i < cluster->count; i++)
            cluster->masses[i] = i == 1 ? ratios[ratio] : 1;
        cluster->positions[1].x = -1e6;
        cluster->positions[0].x = 1e6;
        check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0);
    }
}

CLUSTER_TEST(the_spline_is_gadgets) {
    cluster->positions[0] = cluster->positions[cluster->count - 1];
    check_every_kernel(cluster, TUMBLE_KERNEL_SPLINE, 0.1);
}

CLUSTER_TEST(a_pair_uses_the_larger_softening) {
    for (size_t i = 0; i < cluster->count; i += 2)
        cluster->softenings[i] = 0.02 * (double)(i % 7);
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0.03);
    check_every_kernel(cluster, TUMBLE_KERNEL_SPLINE, 0.03);
}

CLUSTER_TEST(test_particles_feel_and_do_not_pull) {
    for (size_t i = 1; i < cluster->count; i += cluster->count / 50)
        cluster->masses[i] = 0;
    cluster->masses[0] = cluster->masses[cluster->count - 1] = 0;
    cluster->positions[0] = cluster->positions[cluster->count - 1];
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0);
    for (size_t i = 3; i < cluster->count; i++)
        cluster->masses[i] = 0;
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0);
}

CLUSTER_TEST(tight_binaries_keep_their_digits) {
    random_stream random = random_start(5, 0);
    for (size_t i = 1; i < cluster->count; i += 2) {
        double separation = pow(10, -2 - 4 * random_uniform(&random));
        cluster->positions[i] = vec3_add_scaled(cluster->positions[i - 1], random_direction(&random), separation);
    }
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0);
}

CLUSTER_TEST(far_bodies_and_far_clusters_spoil_nothing) {
    for (size_t i = 0; i < cluster->count; i += 3)
        cluster->positions[i].y += 1e5;
    cluster->positions[0].x = 1e9;
    cluster->masses[cluster->count - 1] *= 1e12;
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0);
}

CLUSTER_TEST(units_of_any_size_work) {
    const double scales[] = {1e-40, 1e100};
    for (size_t scale = 0; scale < COUNT_OF(scales); scale++) {
        for (size_t i = 0; i < cluster->count; i++) {
            cluster->positions[i] = vec3_scale(cluster->positions[i], scales[scale]);
            cluster->masses[i] *= scales[scale];
        }
        check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0);
    }
}

CLUSTER_TEST(bodies_on_a_line_or_at_one_point_work) {
    for (size_t i = 0; i < cluster->count; i++)
        cluster->positions[i].y = cluster->positions[i].z = 3;
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0.001);
    for (size_t i = 0; i < cluster->count; i++)
        cluster->positions[i].x = 3;
    check_every_kernel(cluster, TUMBLE_KERNEL_PLUMMER, 0.001);
    check_every_kernel(cluster, TUMBLE_KERNEL_SPLINE, 0.001);
}

// The solver alone, as a world split between devices would call it.
static void ghosts_pull_and_are_left_alone(void **state) {
    (void)state;
    tumble_world_def def = direct_def(TUMBLE_PRECISION_MIXED, 0.01);
    u32 owned = (u32)large_count(), count = owned + 500, *worlds;
    bodies cluster = random_cluster(count, 9);
    cluster.masses[0] = cluster.masses[count - 1] = 0;
    device *device;
    direct_gravity direct = {0};
    gravity_bodies on_device = {0};
    vec3_buffer results = {0};
    assert_ok(ALLOCATE(worlds, count, "a test"));
    assert_ok(device_open(&def.device, def.precision, &device));
    assert_ok(UPLOAD(device, on_device.positions, cluster.positions, count, "a test"));
    assert_ok(UPLOAD(device, on_device.masses, cluster.masses, count, "a test"));
    assert_ok(UPLOAD(device, on_device.softenings, cluster.softenings, count, "a test"));
    assert_ok(UPLOAD(device, on_device.laws, (&(gravity_law){1, 0.01}), 1, "a test"));
    assert_ok(RESERVE(device, results, count, "a test"));
    gravity_census census = {cluster.masses, cluster.softenings, worlds, count, owned, .world_count = 1};
    assert_ok(direct_prepare(&direct, device, &census));
    assert_ok(direct_queue_accelerations(&direct, &on_device, results));
    vec3 *found = cluster.velocities;
    assert_ok(buffer_read(results.buffer, 0, count, found));
    for (u32 i = 0; i < count; i += 50) {
        exact_force exact = i < owned ? exact_force_on(&cluster, i, &def.gravity) : (exact_force){0};
        assert_below(vec3_length(vec3_sub(found[i], exact.acceleration)), 2e-6 * exact.pulls);
    }
    direct_release(&direct);
    device_close(device);
    free_bodies(&cluster);
    free(worlds);
}

static void the_curve_visits_every_cell_by_single_steps(void **state) {
    (void)state;
    enum { BITS = 4, SIDE = 1 << BITS, CELLS = SIDE * SIDE * SIDE };
    static vec3 cells[CELLS];
    for (u32 i = 0; i < CELLS; i++) {
        u32 x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        cells[hilbert_key(x, y, z, BITS)] = vec3_of(x + 9, y, z);
    }
    for (u32 i = 1; i < CELLS; i++)
        assert_near(vec3_length(vec3_sub(cells[i], cells[i - 1])), 1, 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_count_is_right),
        cmocka_unit_test(many_launches_add_up),
        cmocka_unit_test(equal_masses_are_right),
        cmocka_unit_test(light_bodies_pull_each_other_from_afar),
        cmocka_unit_test(the_spline_is_gadgets),
        cmocka_unit_test(a_pair_uses_the_larger_softening),
        cmocka_unit_test(test_particles_feel_and_do_not_pull),
        cmocka_unit_test(tight_binaries_keep_their_digits),
        cmocka_unit_test(far_bodies_and_far_clusters_spoil_nothing),
        cmocka_unit_test(units_of_any_size_work),
        cmocka_unit_test(bodies_on_a_line_or_at_one_point_work),
        cmocka_unit_test(ghosts_pull_and_are_left_alone),
        cmocka_unit_test(the_curve_visits_every_cell_by_single_steps),
    };
    return run_on_backend(argc, argv, tests);
}
