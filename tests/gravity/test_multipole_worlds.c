// Worlds that use the multipole method: real snapshots and models, the choice of method, reports, and restarts.
#include "support/files.h"
#include "support/gravity.h"
#include "support/worlds.h"

enum { SAMPLES = 400 };

static tumble_gravity_report report_of(tumble_world *world) {
    tumble_gravity_report report = {.size = sizeof report};
    assert_ok(tumble_measure_gravity(world, 0, &report));
    return report;
}

// The world's own report must tell the same story as the independent sum. Destroys the world.
static void check_tolerance(tumble_world *world, const tumble_world_def *def) {
    bodies copy = make_bodies(tumble_count(world));
    assert_ok(tumble_get_positions(world, tumble_all(world), (double *)copy.positions));
    assert_ok(tumble_get_masses(world, tumble_all(world), copy.masses));
    vec3 *found = accelerations_of(world);
    double errors[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        size_t row = (copy.count - 1) * i / (SAMPLES - 1);
        vec3 exact = exact_force_on(&copy, row, &def->gravity).acceleration;
        errors[i] = vec3_length(vec3_sub(found[row], exact)) / vec3_length(exact);
    }
    double error = percentile_of(errors, SAMPLES, 90);
    tumble_gravity_report report = report_of(world);
    assert_below(error, def->gravity.tolerance);
    assert_true(report.method == TUMBLE_METHOD_FMM && report.samples == 1024);
    assert_relative(report.error_90, error, 0.3);
    free(found);
    free_bodies(&copy);
    tumble_world_destroy(world);
}

static void the_tolerance_holds_on_the_snapshots(void **state) {
    (void)state;
    const char *names[] = {"data/snapshots/galaxy_20K.bin", "data/snapshots/model3_child_compact.tipsy",
                           "data/snapshots/king_soft.bin"};
    tumble_world_def def = multipole_def(1e-3, 0.01);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check_tolerance(read_world(shared_file(names[i]), &def), &def);
}

static void the_tolerance_holds_on_the_models(void **state) {
    (void)state;
    const tumble_model models[] = {TUMBLE_MODEL_PLUMMER, TUMBLE_MODEL_HERNQUIST, TUMBLE_MODEL_DISC,
                                   TUMBLE_MODEL_COLD_SPHERE};
    tumble_world_def def = multipole_def(1e-3, 0.001);
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        bodies made = make_bodies(15000);
        tumble_generator_def model = tumble_default_generator(models[i]);
        tumble_generator *generator;
        model.count = made.count, model.G = 1;
        assert_ok(tumble_generator_create(&model, &generator));
        assert_ok(tumble_generate(generator, 0, made.count, (double *)made.positions, (double *)made.velocities,
                                  made.masses));
        check_tolerance(world_of(&def, &made), &def);
        tumble_generator_destroy(generator);
        free_bodies(&made);
    }
}

// A flat sheet needs a narrower angle than the cluster that the world was tuned to.
static void moving_bodies_by_hand_tunes_again(void **state) {
    (void)state;
    bodies cluster = random_cluster(10000, 1);
    tumble_world_def def = multipole_def(1e-3, 0.01);
    tumble_world *world = world_of(&def, &cluster);
    assert_ok(tumble_step(world, 1));
    for (size_t i = 0; i < cluster.count; i++)
        cluster.positions[i] = vec3_of(fmod((double)i * M_SQRT2, 1), (double)i / (double)cluster.count, 0);
    assert_ok(tumble_set_positions(world, tumble_all(world), (double *)cluster.positions));
    check_tolerance(world, &def);
    free_bodies(&cluster);
}

static tumble_gravity_method method_for(size_t count, size_t massive) {
    bodies cluster = random_cluster(count, 2);
    for (size_t i = massive; i < count; i++)
        cluster.masses[i] = 0;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0.01);
    tumble_world *world = world_of(&def, &cluster);
    tumble_gravity_method method = report_of(world).method;
    tumble_world_destroy(world);
    free_bodies(&cluster);
    return method;
}

static void auto_takes_multipoles_for_many_sources(void **state) {
    (void)state;
    assert_int_equal(method_for(1000, 1000), TUMBLE_METHOD_DIRECT);
    assert_int_equal(method_for(150000, 10), TUMBLE_METHOD_DIRECT);
    size_t many = is_on_gpu() ? 300000 : 150000;
    assert_int_equal(method_for(many, many), TUMBLE_METHOD_FMM);
}

static tumble_world *small_world(int32_t threads, uint64_t every, int32_t levels) {
    bodies cluster = random_cluster(500, 3);
    tumble_world_def def = multipole_def(3e-3, 0.02);
    tumble_blocks_def blocks = tumble_default_blocks();
    def.device.threads = threads, def.gravity.every = every, def.time_step = 0.01, blocks.levels = levels;
    tumble_world *world = world_of(&def, &cluster);
    assert_ok(tumble_set_blocks(world, &blocks));
    free_bodies(&cluster);
    return world;
}

static void outputs_threads_and_restarts_change_no_bit_across_a_tuning(void **state) {
    (void)state;
    const struct {
        uint64_t every;
        int32_t levels;
    } ways[] = {{1, 1}, {2, 1}, {1, 2}};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        uint64_t tuning = TUMBLE_TUNING_INTERVAL * ways[way].every;
        const uint64_t stops[] = {0, 3, tuning - 1, tuning, tuning + 1, tuning + 5};
        tumble_world *plain = small_world(1, ways[way].every, ways[way].levels);
        tumble_world *busy = small_world(2, ways[way].every, ways[way].levels);
        assert_ok(tumble_step(plain, tuning + 5));
        for (size_t i = 0; i < COUNT_OF(stops); i++) {
            assert_ok(tumble_step(busy, stops[i] - tumble_steps_taken(busy)));
            busy = reloaded(busy);
            assert_true(report_of(busy).tolerance == 3e-3);
            (void)diagnostics_of(busy);
            busy = reloaded(busy);
        }
        assert_same_state(busy, plain);
        tumble_world_destroy(plain), tumble_world_destroy(busy);
    }
}

static void bad_settings_and_bodies_are_refused(void **state) {
    (void)state;
    tumble_world *world;
    const double tolerances[] = {0.1, 1e-7, -1, NAN};
    for (size_t i = 0; i < COUNT_OF(tolerances); i++) {
        tumble_world_def def = multipole_def(tolerances[i], 0);
        assert_refused(tumble_world_create(&def, &world), TUMBLE_BAD_INPUT, "tolerance must be from 1e-06 to 0.01");
    }
    tumble_world_def def = multipole_def(1e-3, 0);
    def.worlds = 257;
    assert_refused(tumble_world_create(&def, &world), TUMBLE_BAD_INPUT, "at most 256 worlds");

    def.worlds = 1;
    bodies heap = random_cluster(20000, 4);
    for (size_t i = 0; i < heap.count; i++)
        heap.positions[i] = vec3_of(1, 2, 3);
    world = world_of(&def, &heap);
    assert_refused(tumble_step(world, 1), TUMBLE_BAD_INPUT, "same");
    tumble_world_destroy(world);
    free_bodies(&heap);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tolerance_holds_on_the_snapshots),
        cmocka_unit_test(the_tolerance_holds_on_the_models),
        cmocka_unit_test(moving_bodies_by_hand_tunes_again),
        cmocka_unit_test(auto_takes_multipoles_for_many_sources),
        cmocka_unit_test(outputs_threads_and_restarts_change_no_bit_across_a_tuning),
        cmocka_unit_test(bad_settings_and_bodies_are_refused),
    };
    return run_on_backend(argc, argv, tests);
}
