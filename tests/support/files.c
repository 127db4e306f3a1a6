#include "support/files.h"

#include "core/memory.h"
#include "support/backend.h"

#include <stdio.h>
#include <unistd.h>

// For the leak sanitizer: HDF5 1.10 loses each object header whose checksum is wrong.
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libhdf5";
}

contents read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_true(file && fseek(file, 0, SEEK_END) == 0);
    contents found = {.size = (size_t)ftell(file)};
    assert_ok(ALLOCATE(found.bytes, found.size, "a test"));
    assert_true(fseek(file, 0, SEEK_SET) == 0 && fread(found.bytes, 1, found.size, file) == found.size);
    assert_int_equal(fclose(file), 0);
    return found;
}

const char *write_file(const void *bytes, size_t size) {
    const char *path = scratch_file("damaged.h5");
    (void)unlink(path);
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

void assert_file_holds(const char *path, contents expected) {
    contents found = read_file(path);
    assert_int_equal(found.size, expected.size);
    assert_memory_equal(found.bytes, expected.bytes, expected.size);
    free(found.bytes);
}

tumble_world *reloaded(tumble_world *world) {
    const char *path = scratch_file("reloaded.h5");
    tumble_world_def def = test_world_def();
    assert_ok(tumble_world_save(world, path));
    tumble_world_destroy(world);
    assert_ok(tumble_world_load(path, &def.device, &world));
    return world;
}
