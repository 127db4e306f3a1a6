// Worlds that are built, stepped, saved and loaded on several threads at once.
#include "core/memory.h"
#include "core/portable.h"
#include "support/backend.h"
#include "support/files.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, ROUNDS = 3, STEPS = 25 };

static const char SCENE[] =
    "time: {step: 1e-3, steps: 100}\n"
    "gravity: {mutual: {G: 1e-3, softening: 0.02, every: 5}}\n"
    "materials: {default: {density: 1000, young: 1e5, poisson: 0.3, restitution: 0.5, friction: 0.5}}\n"
    "particles: [{name: dust, generate: {model: plummer, count: 20}}]\n"
    "grains: [{name: rubble, radius: 0.06, fill: {shape: {sphere: 0.35}, count: 24, velocity_dispersion: 2}}]\n"
    "bodies:\n"
    "  - {name: hub, shape: {box: [0.3, 0.1, 0.1]}}\n"
    "  - {name: blade, shape: {box: [0.1, 0.3, 0.1]}, position: [0, 0, 0.1]}\n"
    "joints: [{name: axle, type: hinge, bodies: [hub, blade], anchor: [0, 0, 0], axis: [0, 0, 1], motor: {speed: "
    "9}}]\n";

typedef struct life {
    char seed[16], path[PATH_MAX];
    char error[256]; // cmocka cannot fail a test from another thread
} life;

static tumble_status go_through(const life *own, tumble_scene **scene, tumble_world **world) {
    tumble_device_def device = test_world_def().device;
    device.threads = 1;
    tumble_scene_def def = tumble_default_scene(NULL);
    const char *seed = own->seed;
    def.text = SCENE, def.settings = &seed, def.setting_count = 1;
    TRY(tumble_scene_load(&def, scene));
    TRY(tumble_scene_build(*scene, &device, world));
    for (int round = 0; round < ROUNDS; round++) {
        TRY(tumble_scene_step(*scene, *world, STEPS));
        TRY(tumble_world_save(*world, own->path));
        tumble_world_destroy(*world);
        *world = NULL;
        TRY(tumble_world_load(own->path, &device, world));
    }
    return TUMBLE_OK;
}

static void *live(void *context) {
    life *own = context;
    tumble_scene *scene = NULL;
    tumble_world *world = NULL;
    if (go_through(own, &scene, &world))
        (void)snprintf(own->error, sizeof own->error, "%s", tumble_last_error());
    tumble_world_destroy(world);
    tumble_scene_destroy(scene);
    return NULL;
}

// The threads go first, so that they also race for whatever a process sets up once.
static void each_saves_the_bytes_that_it_would_alone(void **state) {
    (void)state;
    life lives[THREADS] = {0};
    pthread_t threads[THREADS];
    contents together[THREADS];
    for (int i = 0; i < THREADS; i++) {
        (void)snprintf(lives[i].seed, sizeof lives[i].seed, "seed=%d", i);
        (void)snprintf(lives[i].path, sizeof lives[i].path, "%s", scratch_file(lives[i].seed));
        assert_int_equal(pthread_create(threads + i, NULL, live, lives + i), 0);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < THREADS; i++) {
        assert_string_equal(lives[i].error, "");
        together[i] = read_file(lives[i].path);
        assert_int_equal(remove(lives[i].path), 0);
        live(lives + i);
        assert_file_holds(lives[i].path, together[i]);
    }
    assert_memory_not_equal(together[0].bytes, together[1].bytes, MIN(together[0].size, together[1].size));
    for (int i = 0; i < THREADS; i++)
        free(together[i].bytes);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_saves_the_bytes_that_it_would_alone)};
    return run_on_backend(argc, argv, tests);
}
