// Direct sums with images and for listed rows, against an independent sum.
#include "core/memory.h"
#include "support/gravity.h"

enum { COUNT = 700, WORLDS = 3 };

static void check_rows(gravity_case chosen, u32 stride) {
    chosen.def.gravity.method = TUMBLE_METHOD_DIRECT;
    gravity_found found = evaluate_case(&chosen);
    double bound = chosen.def.precision == TUMBLE_PRECISION_DOUBLE ? 1e-13 : 2e-6;
    for (u32 world = 0; world < (u32)chosen.def.worlds; world++) {
        bodies sources = tiled_sources(&chosen, world);
        for (u32 row = 0; row < COUNT; row += 7) {
            if (chosen.worlds && chosen.worlds[row] != world)
                continue;
            exact_force exact = row % stride ? (exact_force){0} : exact_force_on(&sources, row, &chosen.def.gravity);
            assert_below(vec3_length(vec3_sub(found.accelerations[row], exact.acceleration)), bound * exact.pulls);
            assert_relative(found.potentials[row], exact.potential, bound);
        }
        free_bodies(&sources);
    }
    free_found(&found);
}

static void images_pull_on_every_body(void **state) {
    (void)state;
    const vec3 images[] = {{3, 0.25, 0}, {-3, -0.25, 0}, {0, 1e3, 0}};
    bodies cluster = random_cluster(COUNT, 1);
    cluster.masses[14] = 0;
    FOR_EACH_PRECISION(precision) {
        gravity_case chosen = {&cluster, gravity_def(precision, 0), .images = images, .image_count = COUNT_OF(images)};
        check_rows(chosen, 1);
        chosen.def.device.kernels = TUMBLE_KERNELS_PORTABLE;
        check_rows(chosen, 1);
    }
    free_bodies(&cluster);
}

static void only_wanted_rows_get_results_from_their_own_worlds(void **state) {
    (void)state;
    bodies cluster = random_cluster(COUNT, 2);
    u32 worlds[COUNT], wanted[COUNT / 2];
    for (u32 row = 0; row < COUNT; row++) {
        worlds[row] = row / 5 % WORLDS;
        wanted[(COUNT - 1 - row) / 2] = row / 2 * 2;
        cluster.softenings[row] = 0.02 * (row % 4);
    }
    for (tumble_softening_kernel kernel = 0; kernel <= TUMBLE_KERNEL_SPLINE; kernel++) {
        gravity_case chosen = {&cluster, gravity_def(TUMBLE_PRECISION_MIXED, 0), worlds, wanted,
                               .wanted_count = COUNT_OF(wanted)};
        chosen.def.worlds = WORLDS, chosen.def.gravity.kernel = kernel;
        check_rows(chosen, 2);
    }
    free_bodies(&cluster);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_pull_on_every_body),
        cmocka_unit_test(only_wanted_rows_get_results_from_their_own_worlds),
    };
    return run_on_backend(argc, argv, tests);
}
