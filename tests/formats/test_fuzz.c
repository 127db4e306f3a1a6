// Every reader on damaged files: each must give a result that can be used, or an error that names the file.
//
// TUMBLE_FUZZ=FIRST,COUNT[,NAME] runs COUNT rounds from the seed FIRST, on the files whose names hold NAME. An argument
// picks tests by a pattern. Each trial is printed before it is read, and a crash leaves its file behind.
#include "formats/damage_hdf5.h"
#include "formats/motion_path.h"
#include "formats/samples.h"
#include "support/files.h"

#include <dirent.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#else
#define __lsan_disable()
#define __lsan_enable()
#endif

enum { DEFAULT_ROUNDS = 2, MOST_KIB = 1500000, PATIENCE_SECONDS = 20 };

static unsigned long long first_round, round_count = DEFAULT_ROUNDS;
static const char *wanted_name = "";
static sample written, found;
static draft original, damaged;

typedef tumble_status file_user(const char *path);

static long peak_kib(void) {
    struct rusage usage;
    assert_int_equal(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

// Damages the scratch file `name` in many ways, and then puts it back.
static void fuzz(const char *name, file_user *use, unsigned trials_a_round) {
    static array_list arrays;
    char path[PATH_MAX];
    if (!strstr(name, wanted_name))
        return;
    (void)snprintf(path, sizeof path, "%s", scratch_file(name));
    assert_ok(use(path));
    original.size = file_bytes(path, original.bytes, sizeof original.bytes);
    bool is_hdf5 = memcmp(original.bytes, "\x89HDF", 4) == 0;
    if (is_hdf5)
        list_arrays(path, &arrays);
    for (u64 trial = first_round * trials_a_round; trial < (first_round + round_count) * trials_a_round; trial++) {
        random_stream random = random_start(digest_of(name, strlen(name), 0), trial);
        memcpy(damaged.bytes, original.bytes, damaged.size = original.size);
        (void)printf("round %llu, %s:", (unsigned long long)(trial / trials_a_round), path);
        if (!is_hdf5)
            damage_bytes(&damaged, &random);
        (void)unlink(path);
        (void)scratch_bytes(name, damaged.bytes, damaged.size);
        if (is_hdf5)
            damage_hdf5(path, &arrays, &random);
        (void)fflush(stdout);
        (void)alarm(getenv("TUMBLE_FUZZ") ? PATIENCE_SECONDS : 0);
        tumble_status status = use(path);
        (void)printf(" %s\n", status ? tumble_last_error() : "taken");
        if (status && (status != TUMBLE_BAD_INPUT || !strstr(tumble_last_error(), name)))
            fail_test(__FILE__, __LINE__, "%s gave status %d: %s", name, status, tumble_last_error());
        assert_true(peak_kib() < MOST_KIB);
    }
    (void)scratch_bytes(name, original.bytes, original.size);
}

// A world that was made may still blow up, or be too large.
static void require_stated_failure(tumble_status status) {
    assert_true(!status || *tumble_last_error());
}

static tumble_device_def one_thread(void) {
    return (tumble_device_def){TUMBLE_BACKEND_CPU, .threads = 1};
}

// What can be read and written must read back.
static tumble_status use_snapshot(const char *path) {
    const tumble_format formats[] = {TUMBLE_FORMAT_CSV,         TUMBLE_FORMAT_LAMMPS, TUMBLE_FORMAT_TIPSY_ASCII,
                                     TUMBLE_FORMAT_TIPSY,       TUMBLE_FORMAT_GADGET, TUMBLE_FORMAT_GADGET_2,
                                     TUMBLE_FORMAT_GADGET_HDF5, TUMBLE_FORMAT_VTKHDF};
    TRY(read_sample(path, &found));
    uint64_t count = found.def.count;
    tumble_format format = formats[digest_of(damaged.bytes, damaged.size, 0) % COUNT_OF(formats)];
    tumble_status status = tumble_convert_snapshot(path, TUMBLE_FORMAT_AUTO, scratch_file("copy"), format);
    assert_true(status == TUMBLE_OK || status == TUMBLE_BAD_INPUT);
    if (!status) {
        assert_ok(read_sample(scratch_file("copy"), &found));
        assert_int_equal(found.def.count, count);
    }
    (void)unlink(scratch_file("copy.iord"));
    return TUMBLE_OK;
}

static tumble_status use_ids(const char *path) {
    char snapshot[PATH_MAX];
    (void)snprintf(snapshot, sizeof snapshot, "%.*s", (int)(strlen(path) - strlen(".iord")), path);
    return read_sample(snapshot, &found);
}

static void snapshots(void **state) {
    (void)state;
    make_sample(&written, 3, 9);
    for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++) {
        assert_ok(write_sample(scratch_file(tumble_format_name(format)), format, &written));
        fuzz(tumble_format_name(format), use_snapshot, 5);
    }
    fuzz("tipsy.iord", use_ids, 5);
    fuzz("atoms.data", use_snapshot, 10);
    fuzz("frames.dump", use_snapshot, 10);
    fuzz("table.csv", use_snapshot, 10);
}

static tumble_status use_clump(const char *path) {
    static double spheres[4 * TUMBLE_MAX_CLUMP_SPHERES];
    size_t count;
    TRY(tumble_read_clump(path, spheres, &count));
    for (size_t i = 0; i < 4 * count; i++)
        assert_true(isfinite(spheres[i]) && (i % 4 < 3 || spheres[i] > 0));
    return TUMBLE_OK;
}

static tumble_status use_path(const char *path) {
    double *rows;
    size_t count;
    TRY(motion_path_read(path, &rows, &count));
    for (size_t i = 0; i < PATH_COLUMNS * count; i++)
        assert_true(isfinite(rows[i]));
    free(rows);
    return TUMBLE_OK;
}

static tumble_status use_mesh(const char *path) {
    tumble_mesh *mesh, *hull = NULL;
    TRY(strstr(path, "heights") ? tumble_mesh_read_heights(path, (double[]){1, 1, 1}, &mesh)
                                : tumble_mesh_read(path, TUMBLE_MESH_AUTO, 1, &mesh));
    double distance;
    assert_ok(tumble_mesh_distances(mesh, (double[]){0.1, 0.1, 0.1}, 1, &distance));
    assert_true(isfinite(distance));
    require_stated_failure(tumble_mesh_hull(mesh, &hull));
    tumble_mesh_destroy(hull);
    tumble_mesh_destroy(mesh);
    return TUMBLE_OK;
}

static void tables_and_meshes(void **state) {
    (void)state;
    fuzz("clump.csv", use_clump, 10);
    fuzz("path.csv", use_path, 10);
    const char *const names[] = {"heights.csv", "pyramid.obj", "corner.stl", "pyramid.ply"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fuzz(names[i], use_mesh, 10);
    // Assimp 5.2 loses the parts that it has made when it refuses a Collada file.
    __lsan_disable();
    fuzz("corner.dae", use_mesh, 10);
    __lsan_enable();
}

static tumble_status use_robot(const char *path) {
    tumble_robot *robot;
    tumble_world *world;
    TRY(tumble_robot_read(path, NULL, &robot));
    tumble_world_def def = tumble_default_world();
    def.device = one_thread(), def.time_step = 0.001;
    assert_ok(tumble_world_create(&def, &world));
    tumble_robot_def placing = tumble_default_robot(robot);
    tumble_status status = tumble_add_robot(world, &placing, NULL);
    require_stated_failure(status ? status : tumble_step(world, 2));
    tumble_world_destroy(world);
    tumble_robot_destroy(robot);
    return TUMBLE_OK;
}

static void robots(void **state) {
    (void)state;
    fuzz("arm.urdf", use_robot, 20);
}

static const char *const SCENES[] = {"stars.yaml", "ring.yaml", "sand.yaml", "rig.yaml"};

static tumble_status start_scene(const tumble_scene *scene, tumble_world **world) {
    tumble_device_def device = one_thread();
    TRY(tumble_scene_build(scene, &device, world));
    return tumble_scene_step(scene, *world, 3);
}

static tumble_status use_scene(const char *path) {
    tumble_scene_def def = tumble_default_scene(path);
    tumble_scene *scene;
    tumble_world *world = NULL;
    TRY(tumble_scene_load(&def, &scene));
    require_stated_failure(start_scene(scene, &world));
    tumble_world_destroy(world);
    tumble_scene_destroy(scene);
    return TUMBLE_OK;
}

static void scenes(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SCENES); i++)
        fuzz(SCENES[i], use_scene, 10);
}

static tumble_status use_checkpoint(const char *path) {
    tumble_device_def device = one_thread();
    tumble_world *world;
    tumble_diagnostics totals = {.size = sizeof totals};
    TRY(tumble_world_load(path, &device, &world));
    require_stated_failure(tumble_step(world, 3));
    require_stated_failure(tumble_get_diagnostics(world, 0, &totals));
    require_stated_failure(tumble_reset_worlds(world, NULL));
    require_stated_failure(tumble_step(world, 1));
    tumble_world_destroy(world);
    return TUMBLE_OK;
}

static void checkpoints(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        tumble_scene_def def = tumble_default_scene(scratch_file(SCENES[i]));
        tumble_scene *scene;
        tumble_world *world = NULL;
        char name[32];
        (void)snprintf(name, sizeof name, "%s.h5", SCENES[i]);
        assert_ok(tumble_scene_load(&def, &scene));
        assert_ok(start_scene(scene, &world));
        assert_ok(tumble_scene_step(scene, world, 1));
        (void)tumble_mark_start(world);
        assert_ok(tumble_scene_step(scene, world, 1));
        assert_ok(tumble_world_save(world, scratch_file(name)));
        tumble_world_destroy(world);
        tumble_scene_destroy(scene);
        fuzz(name, use_checkpoint, 5);
    }
}

static int copy_seeds(void **state) {
    (void)state;
    DIR *folder = opendir(SEED_FOLDER);
    assert_non_null(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s", SEED_FOLDER, entry->d_name);
        if (*entry->d_name == '.')
            continue;
        contents seed = read_file(path);
        (void)scratch_bytes(entry->d_name, seed.bytes, seed.size);
        free(seed.bytes);
    }
    return closedir(folder);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(snapshots, copy_seeds),   cmocka_unit_test_setup(tables_and_meshes, copy_seeds),
        cmocka_unit_test_setup(robots, copy_seeds),      cmocka_unit_test_setup(scenes, copy_seeds),
        cmocka_unit_test_setup(checkpoints, copy_seeds),
    };
    char *rounds = getenv("TUMBLE_FUZZ");
    if (rounds) {
        first_round = strtoull(rounds, &rounds, 10);
        round_count = *rounds == ',' ? strtoull(rounds + 1, &rounds, 10) : round_count;
        wanted_name = rounds + (*rounds == ',');
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
