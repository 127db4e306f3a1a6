// Saving and restoring a world, and files that must not be restored.
#include "support/files.h"
#include "support/worlds.h"

#include <hdf5.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static const char *save(tumble_world *world, const char *name) {
    const char *path = scratch_file(name);
    assert_ok(tumble_world_save(world, path));
    return path;
}

static tumble_world *load(const char *path) {
    tumble_world_def def = test_world_def();
    tumble_world *world;
    assert_ok(tumble_world_load(path, &def.device, &world));
    return world;
}

// On the CPU, where a world is quickest to make.
static tumble_status try_to_load(const char *path, tumble_world **world) {
    tumble_device_def cpu = tumble_default_device();
    cpu.backend = TUMBLE_BACKEND_CPU;
    *world = (tumble_world *)world;
    tumble_status status = tumble_world_load(path, &cpu, world);
    assert_true(!status == !!*world);
    return status;
}

#define assert_not_loaded(path, words) assert_refused(try_to_load(path, &(tumble_world *){0}), TUMBLE_BAD_INPUT, words)

static const char *save_example(void) {
    tumble_world *world = busy_world(gravity_def(TUMBLE_PRECISION_MIXED, 0.02), 10);
    assert_ok(tumble_attach(world, "note", "a note", 7));
    const char *path = save(world, "example.h5");
    tumble_world_destroy(world);
    return path;
}

static void a_restored_world_goes_on_bit_for_bit(void **state) {
    (void)state;
    const size_t counts[] = {100, crowd_size()};
    FOR_EACH_PRECISION(precision) {
        for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
            tumble_world_def def = gravity_def(precision, 0.02);
            def.gravity.kernel = i % 2 ? TUMBLE_KERNEL_SPLINE : TUMBLE_KERNEL_PLUMMER;
            uint64_t steps = i < 2 ? 19 : 1;
            tumble_world *world = busy_world(def, counts[i / 2]);
            assert_ok(tumble_step(world, steps));
            assert_ok(tumble_set_time_step(world, 0.007));
            assert_ok(tumble_step(world, steps));
            tumble_world *restored = load(save(world, "half.h5")), *both[] = {world, restored};
            for (size_t which = 0; which < 2; which++) {
                assert_ok(tumble_step(both[which], steps));
                bodies late = random_cluster(3, 9); // damped only in the world that damps every group
                add_bodies(both[which], &late, "late", 0);
                add_bodies(both[which], &late, "late", 1);
                free_bodies(&late);
                assert_ok(tumble_step(both[which], steps));
            }
            assert_same_state(restored, world);
            contents expected = read_file(save(world, "unbroken.h5"));
            assert_file_holds(save(restored, "restored.h5"), expected);
            free(expected.bytes);
            tumble_world_destroy(world);
            tumble_world_destroy(restored);
        }
    }
}

static void labels_and_attachments_are_restored(void **state) {
    (void)state;
    tumble_world *world = empty_world(test_world_def());
    tumble_particles_def def = tumble_default_particles();
    def.group = "nobody";
    assert_ok(tumble_add_particles(world, &def, NULL));
    def.count = 1;
    def.positions = (const double[3]){0};
    def.types = &(uint32_t){TUMBLE_TYPE_BULGE};
    def.source_ids = &(uint64_t){UINT64_MAX - 1};
    def.group = "a/b ünï";
    assert_ok(tumble_add_particles(world, &def, NULL));
    assert_ok(tumble_attach(world, "../names", "a\0b", 3));
    assert_ok(tumble_attach(world, "", NULL, 0));
    tumble_world *restored = load(save(world, "labels.h5"));
    uint32_t type, group;
    uint64_t source_id;
    size_t bytes;
    assert_ok(tumble_get_types(restored, tumble_all(restored), &type));
    assert_ok(tumble_get_groups(restored, tumble_all(restored), &group));
    assert_ok(tumble_get_source_ids(restored, tumble_all(restored), &source_id));
    assert_true(type == TUMBLE_TYPE_BULGE && group == 1 && source_id == UINT64_MAX - 1);
    assert_string_equal(tumble_group_name(restored, 1), def.group);
    assert_memory_equal(tumble_attachment(restored, "../names", &bytes), "a\0b", 3);
    assert_int_equal(bytes, 3);
    assert_non_null(tumble_attachment(restored, "", &bytes));
    assert_int_equal(bytes, 0);
    tumble_world_destroy(world);
    tumble_world_destroy(restored);
}

static void any_size_is_restored_on_any_device(void **state) {
    (void)state;
    const size_t counts[] = {0, 1, (1 << 18) + 3}; // the last is more than is copied at a time
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        bodies cluster = random_cluster(counts[i], 1);
        tumble_world_def def = test_world_def();
        tumble_world *world = world_of(&def, &cluster), *restored;
        assert_ok(try_to_load(save(world, "sized.h5"), &restored));
        assert_same_state(restored, world);
        free_bodies(&cluster);
        tumble_world_destroy(world);
        tumble_world_destroy(restored);
    }
}

static void other_files_are_refused(void **state) {
    (void)state;
    assert_not_loaded(NULL, "needs a path");
    assert_not_loaded(scratch_file("absent.h5"), "absent.h5: No such file");
    assert_not_loaded(write_file("x,y,z\n", 6), "damaged.h5");
    const char *path = scratch_file("other.h5");
    assert_true(H5Fclose(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) >= 0);
    assert_not_loaded(path, "other.h5: not a Tumble checkpoint");
}

static void a_cut_file_is_refused(void **state) {
    (void)state;
    contents whole = read_file(save_example());
    for (size_t size = 0; size < whole.size; size += 211)
        assert_not_loaded(write_file(whole.bytes, size), "damaged.h5");
    assert_not_loaded(write_file(whole.bytes, whole.size - 1), "cut short");
    free(whole.bytes);
}

// Damage may fall on bytes that nothing uses. Then the world must be the one that was saved.
static bool is_refused_or_harmless(contents whole, size_t first, size_t count, int fill) {
    unsigned char *damaged;
    assert_ok(ALLOCATE(damaged, whole.size, "a test"));
    memcpy(damaged, whole.bytes, whole.size);
    memset(damaged + first, fill, MIN(count, whole.size - first));
    tumble_world *world;
    tumble_status status = try_to_load(write_file(damaged, whole.size), &world);
    free(damaged);
    if (status)
        assert_refused(status, TUMBLE_BAD_INPUT, "damaged.h5");
    else
        assert_file_holds(save(world, "again.h5"), whole);
    tumble_world_destroy(world);
    return status != TUMBLE_OK;
}

static void a_flipped_bit_is_refused(void **state) {
    (void)state;
    contents whole = read_file(save_example());
    size_t tried = 0, refused = 0;
    for (size_t place = 0; place < whole.size; place += 53, tried++)
        refused += is_refused_or_harmless(whole, place, 1, whole.bytes[place] ^ 1 << tried % 8);
    assert_true(refused > tried / 2);
    free(whole.bytes);
}

// Fletcher's checksum passes a chunk that is all zeros, and cannot tell 0x0000 from 0xffff.
static void zeroed_data_is_refused(void **state) {
    (void)state;
    const char *path = save_example();
    contents whole = read_file(path);
    const char *const datasets[] = {
        "/particles/velocity", "/particles/source_id", "/particles/mass", "/worlds", "/fields", "/groups",
        "/attachments/0",      "/attachments/names"};
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    for (size_t i = 0; i < COUNT_OF(datasets); i++) {
        hid_t dataset = H5Dopen2(file, datasets[i], H5P_DEFAULT);
        size_t size = H5Dget_storage_size(dataset);
        unsigned char *stored;
        uint32_t filters;
        assert_ok(ALLOCATE(stored, size, "a test"));
        assert_true(H5Dread_chunk(dataset, H5P_DEFAULT, (hsize_t[2]){0}, &filters, stored) >= 0);
        size_t first = 0;
        while (first + size < whole.size && memcmp(whole.bytes + first, stored, size) != 0)
            first++;
        assert_true(is_refused_or_harmless(whole, first, size, 0));
        (void)is_refused_or_harmless(whole, first, 8, 0);
        assert_true(H5Dclose(dataset) >= 0);
        free(stored);
    }
    assert_true(H5Fclose(file) >= 0);
    free(whole.bytes);
}

static const char *example_with(const char *name, double value) {
    const char *path = save_example();
    hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT), attribute = H5Aopen(file, name, H5P_DEFAULT);
    assert_true(H5Awrite(attribute, H5T_NATIVE_DOUBLE, &value) >= 0 && H5Aclose(attribute) >= 0 && H5Fclose(file) >= 0);
    return path;
}

static void a_future_version_is_refused(void **state) {
    (void)state;
    assert_not_loaded(example_with("version", 1000), "example.h5: the checkpoint's format is version 1000");
}

static void an_inconsistent_header_is_refused(void **state) {
    (void)state;
    assert_not_loaded(example_with("time_step", NAN), "example.h5: the time step must be");
    assert_not_loaded(example_with("worlds", 1), "example.h5: the world of particle 10 does not exist");
    assert_not_loaded(example_with("worlds", 3), "a row for each world");
    assert_not_loaded(example_with("softening_kernel", 9), "9 is not a softening kernel");
    assert_not_loaded(example_with("epoch_step", 1), "before its epoch");
}

static void a_failed_save_keeps_the_earlier_file(void **state) {
    (void)state;
    const char *path = save_example();
    contents earlier = read_file(path);
    tumble_world *world = busy_world(test_world_def(), 2000);
    assert_refused(tumble_world_save(world, scratch_file("absent/world.h5")), TUMBLE_IO_ERROR, "No such file");
    assert_refused(tumble_world_save(world, scratch_file("")), TUMBLE_BAD_INPUT, "a folder");

    // A limit on the size of files stands in for a full disk.
    struct rlimit usual, tight;
    assert_true(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    tight = (struct rlimit){50000, usual.rlim_max};
    void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
    assert_true(setrlimit(RLIMIT_FSIZE, &tight) == 0);
    tumble_status status = tumble_world_save(world, path);
    assert_true(setrlimit(RLIMIT_FSIZE, &usual) == 0);
    (void)signal(SIGXFSZ, handler);
    assert_refused(status, TUMBLE_IO_ERROR, "example.h5: File too large");
    assert_file_holds(path, earlier);
    assert_true(access(scratch_file(".example.h5.partial"), F_OK) != 0);
    free(earlier.bytes);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_world_goes_on_bit_for_bit),
        cmocka_unit_test(labels_and_attachments_are_restored),
        cmocka_unit_test(any_size_is_restored_on_any_device),
        cmocka_unit_test(other_files_are_refused),
        cmocka_unit_test(a_cut_file_is_refused),
        cmocka_unit_test(a_flipped_bit_is_refused),
        cmocka_unit_test(zeroed_data_is_refused),
        cmocka_unit_test(a_future_version_is_refused),
        cmocka_unit_test(an_inconsistent_header_is_refused),
        cmocka_unit_test(a_failed_save_keeps_the_earlier_file),
    };
    return run_on_backend(argc, argv, tests);
}
