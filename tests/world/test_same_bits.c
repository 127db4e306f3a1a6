// What must never change a bit of a run.
#include "support/worlds.h"

#include <pthread.h>

// Calls `check` with a world that has run undisturbed, in each precision: a small one for long, a large one briefly.
static void for_each_run(void (*check)(tumble_world *expected, tumble_world_def def, size_t count)) {
    const size_t counts[] = {100, crowd_size()};
    FOR_EACH_PRECISION(precision) {
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            tumble_world_def def = gravity_def(precision, 0.02);
            def.device.threads = 1;
            tumble_world *expected = busy_world(def, counts[i]);
            assert_ok(tumble_step(expected, i == 0 ? 40 : 3));
            check(expected, def, counts[i]);
            tumble_world_destroy(expected);
        }
    }
}

#define SAME_BITS_TEST(name)                                                           \
    static void name##_in(tumble_world *expected, tumble_world_def def, size_t count); \
    static void name(void **state) {                                                   \
        (void)state;                                                                   \
        for_each_run(name##_in);                                                       \
    }                                                                                  \
    static void name##_in(tumble_world *expected, tumble_world_def def, size_t count)

static void finish_and_compare(tumble_world *world, tumble_world *expected) {
    assert_ok(tumble_step(world, tumble_steps_taken(expected) - tumble_steps_taken(world)));
    assert_same_state(world, expected);
    tumble_diagnostics found = diagnostics_of(world), wanted = diagnostics_of(expected);
    assert_memory_equal(&found, &wanted, sizeof found);
    tumble_world_destroy(world);
}

SAME_BITS_TEST(mapped_memory) {
    def.device.memory = TUMBLE_MEMORY_MAPPED;
    finish_and_compare(busy_world(def, count), expected);
}

SAME_BITS_TEST(the_thread_count) {
    for (def.device.threads = 2; def.device.threads <= 5; def.device.threads += 3)
        finish_and_compare(busy_world(def, count), expected);
}

SAME_BITS_TEST(reading_and_saving_between_steps) {
    tumble_world *world = busy_world(def, count);
    for (uint64_t steps = 0; tumble_steps_taken(world) + steps < tumble_steps_taken(expected); steps = 2 * steps + 1) {
        assert_ok(tumble_step(world, steps));
        (void)diagnostics_of(world);
        (void)acceleration_of(world, 1);
        assert_ok(tumble_get_potentials(world, tumble_list((const tumble_id[]){9, 2}, 2), (double[2]){0}));
        assert_ok(tumble_world_save(world, scratch_file("between.h5")));
    }
    finish_and_compare(world, expected);
}

// This makes the world work out again all that a step would have left behind.
SAME_BITS_TEST(writing_back_what_was_read) {
    tumble_world *world = busy_world(def, count);
    assert_ok(tumble_step(world, 2));
    vec3 *positions = positions_of(world), *velocities = velocities_of(world);
    assert_ok(tumble_set_positions(world, tumble_all(world), (double *)positions));
    assert_ok(tumble_set_velocities(world, tumble_all(world), (double *)velocities));
    assert_ok(tumble_set_softenings(world, tumble_range(0, 1), &(double){TUMBLE_WORLD_SOFTENING}));
    assert_ok(tumble_set_time_step(world, tumble_time_step(world)));
    free(positions);
    free(velocities);
    finish_and_compare(world, expected);
}

static void the_split_of_steps_between_calls(void **state) {
    (void)state;
    const uint64_t parts[] = {1, 0, 15, 16, 17, 2, 1024, 25}; // around the lengths of replays and batches
    FOR_EACH_PRECISION(precision) {
        tumble_world_def def = gravity_def(precision, 0.02);
        tumble_world *whole = busy_world(def, 10), *split = busy_world(def, 10);
        assert_ok(tumble_step(whole, 1100));
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            assert_ok(tumble_step(split, parts[i]));
        finish_and_compare(split, whole);
        tumble_world_destroy(whole);
    }
}

static void adding_particles_in_chunks(void **state) {
    (void)state;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0.02);
    bodies all = random_cluster(crowd_size(), 1);
    tumble_world *at_once = world_of(&def, &all), *in_chunks = empty_world(def);
    for (size_t first = 0; first < all.count; first = 3 * first + 1) {
        size_t count = MIN(2 * first + 1, all.count - first);
        bodies chunk = {count, all.positions + first, all.velocities + first, all.masses + first, NULL};
        add_bodies(in_chunks, &chunk, NULL, 0);
        (void)diagnostics_of(in_chunks);
    }
    assert_ok(tumble_step(at_once, 2));
    finish_and_compare(in_chunks, at_once);
    tumble_world_destroy(at_once);
    free_bodies(&all);
}

enum { THREADED_STEPS = 60 };

// A failure shows as missing steps, since cmocka cannot fail a test from another thread.
static void *step_in_threes(void *world) {
    for (int i = 0; i < THREADED_STEPS / 3; i++)
        (void)tumble_step(world, 3);
    return NULL;
}

static void other_worlds_running_on_other_threads(void **state) {
    (void)state;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0.02);
    tumble_world *expected = busy_world(def, 100), *worlds[3];
    pthread_t threads[COUNT_OF(worlds)];
    assert_ok(tumble_step(expected, THREADED_STEPS));
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        worlds[i] = busy_world(def, 100);
        assert_int_equal(pthread_create(&threads[i], NULL, step_in_threes, worlds[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_same_state(worlds[i], expected);
        tumble_world_destroy(worlds[i]);
    }
    tumble_world_destroy(expected);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mapped_memory),
        cmocka_unit_test(the_thread_count),
        cmocka_unit_test(reading_and_saving_between_steps),
        cmocka_unit_test(writing_back_what_was_read),
        cmocka_unit_test(the_split_of_steps_between_calls),
        cmocka_unit_test(adding_particles_in_chunks),
        cmocka_unit_test(other_worlds_running_on_other_threads),
    };
    return run_on_backend(argc, argv, tests);
}
