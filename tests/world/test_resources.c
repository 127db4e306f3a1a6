// Missing devices, too little memory, and limits on size.
#include "support/worlds.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static void a_world_runs_on_the_device_asked_for(void **state) {
    (void)state;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_DOUBLE, 0);
    tumble_world *world = empty_world(def);
    tumble_device_info chosen = {.size = sizeof chosen}, found = chosen;
    assert_ok(tumble_choose_device(&def.device, &chosen));
    assert_ok(tumble_world_device(world, &found));
    assert_true(found.backend == def.device.backend && found.index == chosen.index);
    assert_string_equal(found.name, chosen.name);
    assert_int_equal(tumble_world_precision(world), TUMBLE_PRECISION_DOUBLE);
    tumble_world_destroy(world);
}

static void a_missing_device_is_named(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    tumble_world *world = empty_world(def);
    assert_ok(tumble_world_save(world, scratch_file("world.h5")));
    tumble_world_destroy(world);
    char words[64];
    def.device.index = 999;
    (void)snprintf(words, sizeof words, "there is no %s device 999", tumble_backend_name(def.device.backend));
    assert_refused(tumble_world_create(&def, &world), TUMBLE_NO_DEVICE, words);
    assert_null(world);
    assert_refused(tumble_world_load(scratch_file("world.h5"), &def.device, &world), TUMBLE_NO_DEVICE, words);
    assert_refused(tumble_estimate_memory(&def, 1, &(uint64_t){0}), TUMBLE_NO_DEVICE, words);
}

static void a_missing_back_end_is_named(void **state) {
    (void)state;
    bool is_listed[TUMBLE_BACKEND_OPENCL + 1] = {0};
    for (int32_t i = 0; i < tumble_device_count(); i++) {
        tumble_device_info info = {.size = sizeof info};
        assert_ok(tumble_get_device(i, &info));
        is_listed[info.backend] = true;
    }
    assert_true(is_listed[TUMBLE_BACKEND_CPU]);
    tumble_world_def def = tumble_default_world();
    for (def.device.backend = TUMBLE_BACKEND_CPU; def.device.backend < COUNT_OF(is_listed); def.device.backend++) {
        tumble_world *world;
        if (!is_listed[def.device.backend])
            assert_refused(tumble_world_create(&def, &world), TUMBLE_NO_DEVICE,
                           tumble_backend_name(def.device.backend));
    }
}

static long peak_resident_megabytes(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss / 1024;
}

static void too_many_particles_are_refused_before_memory_is_taken(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    tumble_device_info info = {.size = sizeof info};
    assert_ok(tumble_choose_device(&def.device, &info));
    for (def.device.memory = 0; def.device.memory <= TUMBLE_MEMORY_MAPPED; def.device.memory++) {
        uint64_t room = def.device.memory == TUMBLE_MEMORY_DEVICE
                            ? info.memory_bytes
                            : (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
        // Each array would fit alone, but not the 152 bytes or more that a particle needs in all.
        tumble_particles_def particles = tumble_default_particles();
        particles.count = room / 152;
        if (particles.count >= TUMBLE_MAX_PARTICLES)
            continue;
        void *zeros = mmap(NULL, particles.count * sizeof(vec3), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        assert_true(zeros != MAP_FAILED); // NOLINT(performance-no-int-to-ptr)
        particles.positions = zeros;
        tumble_world *world = empty_world(def);
        add_body(world, NULL, vec3_of(0, 0, 0), vec3_of(1, 0, 0), 1);
        long before = peak_resident_megabytes();
        assert_refused(tumble_add_particles(world, &particles, NULL), TUMBLE_NO_MEMORY, "out of memory on");
        assert_non_null(strstr(tumble_last_error(), "particles"));
        assert_below(peak_resident_megabytes() - before, 64);
        assert_ok(tumble_step(world, 2));
        assert_int_equal(tumble_count(world), 1);
        assert_near(position_of(world, 0).x, 2e-3, 0);
        assert_int_equal(munmap(zeros, particles.count * sizeof(vec3)), 0);
        tumble_world_destroy(world);
    }
}

static void the_estimate_covers_the_state_and_grows_in_proportion(void **state) {
    (void)state;
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0);
    uint64_t million, ten_million;
    assert_ok(tumble_estimate_memory(&def, 1000000, &million));
    assert_ok(tumble_estimate_memory(&def, 10000000, &ten_million));
    assert_in_range(million / 1000000, 152, 2000);
    assert_in_range(ten_million / million, 3, 10);
    assert_refused(tumble_estimate_memory(&def, UINT64_MAX, &million), TUMBLE_BAD_INPUT, "limit");
}

static void the_group_that_would_pass_the_limit_is_refused(void **state) {
    (void)state;
    tumble_world_def def = test_world_def();
    def.worlds = 1 << 16;
    tumble_world *world = empty_world(def);
    tumble_particles_def none = tumble_default_particles();
    char name[16];
    none.group = name;
    for (int i = 0; i < 1 << 10; i++) {
        (void)snprintf(name, sizeof name, "%d", i);
        assert_ok(tumble_add_particles(world, &none, NULL));
    }
    none.group = "one more";
    assert_refused(tumble_add_particles(world, &none, NULL), TUMBLE_BAD_INPUT, "65536 worlds times 1025 groups");
    assert_int_equal(tumble_group_count(world), 1 << 10);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_runs_on_the_device_asked_for),
        cmocka_unit_test(a_missing_device_is_named),
        cmocka_unit_test(a_missing_back_end_is_named),
        cmocka_unit_test(too_many_particles_are_refused_before_memory_is_taken),
        cmocka_unit_test(the_estimate_covers_the_state_and_grows_in_proportion),
        cmocka_unit_test(the_group_that_would_pass_the_limit_is_refused),
    };
    return run_on_backend(argc, argv, tests);
}
