// Runs whose allocations and writes fail, and which are then resumed; see support/sweep.h.
#include "core/memory.h"
#include "support/sweep.h"

#include <stdio.h>

enum { SAMPLES = 2 };

#define SAND                                                                                             \
    "materials: {default: {density: 2500, young: 1e6, poisson: 0.3, restitution: 0.5, friction: 0.5}}\n" \
    "time: {step: 2e-4, steps: 4}\n"
#define DOWN "gravity: {uniform: [0, 0, -10]}\n"
#define BED                                                   \
    "  - {name: bed, radius: 0.01, position: [0, 0, 0.01],\n" \
    "     fill: {shape: {box: [0.12, 0.04, 0.02]}, packing: lattice, velocity_dispersion: 2}}\n"
#define MACHINE                                                                                         \
    "bodies:\n"                                                                                         \
    "  - {name: floor, shape: {plane: [0, 0, 1]}}\n"                                                    \
    "  - {name: wheel, shape: {mesh: {file: rock.obj}}, position: [0, 0, 0.02]}\n"                      \
    "  - {name: arm, shape: {box: [0.02, 0.02, 0.02]}, position: [0.04, 0, 0.03]}\n"                    \
    "joints: [{name: axle, type: hinge, bodies: [wheel, arm], anchor: [0, 0, 0.02], axis: [0, 1, 0],\n" \
    "          motor: {speed: 1}}]\n"                                                                   \
    "solver: {every: 2, substeps: 1}\n"
#define PICTURES "  pictures: {every: 4, size: [8, 8], samples: 1}\n"

static const char *const FILES[][2] = {
    {"rock.obj", "v 0 0 0\nv 0.02 0 0\nv 0 0.02 0\nv 0 0 0.02\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"},
    {"pair.csv", "x,y,z,r\n-1,0,0,1.5\n1,0,0,1.5\n"},
    {"stars.csv", "x,y,z,mass,group\n3,0,0,0.1,a\n0,3,0,0.1,b\n"},
    {"hills.csv", "0,0.01\n0.01,0\n"},
    {"arm.urdf",
     "<robot name='arm'><link name='world'/><link name='hand'><collision><geometry><mesh filename='rock.obj'/>"
     "</geometry></collision></link><joint name='wrist' type='continuous'><parent link='world'/>"
     "<child link='hand'/></joint></robot>"},
};

typedef struct tale {
    const char *text;
    int32_t ranks;
    tumble_sharding sharding;
    bool is_replayed;
} tale;

static const tale GALAXY = {
    .text = "time: {step: 0.01, steps: 4}\n"
            "gravity: {mutual: {G: 1, softening: 0.1}, fields: [{model: plummer, mass: 1, scale_radius: 1}]}\n"
            "particles:\n"
            "  - {name: read, file: stars.csv}\n"
            "  - {name: made, generate: {model: plummer, count: 8}}\n"
            "events: [{at: 0.01, set: particles.read.spin, to: [0, 0, 1]}]\n"
            "output: {log: {every: 2}, snapshots: {every: 4, format: tipsy}}\n"};

static const tale RIG = {.text = SAND DOWN MACHINE
                         "grains:\n" BED "events: [{at: 2e-4, over: 4e-4, set: joints.axle.motor.speed, to: 2}]\n"
                         "output:\n" PICTURES "  log: {every: 4}\n"
                         "  snapshots: {every: 4, fields: [stress, coordination]}\n"
                         "  contacts: {}\n"
                         "  track: {}\n"
                         "  probes:\n"
                         "    - {name: a, type: flow, normal: [0, 0, 1], position: [0, 0, 0.0101]}\n"
                         "    - {name: b, type: region, shape: {sphere: 0.05}}\n"
                         "    - {name: c, type: clusters}\n"
                         "    - {name: d, type: wheel, body: wheel, radius: 0.02, axis: [0, 1, 0]}\n",
                         .is_replayed = true};

static const tale POUR = {.text = SAND DOWN "bodies: [{name: floor, shape: {plane: [0, 0, 1]}}]\n"
                                            "grains:\n"
                                            "  - {name: bed, radius: 0.01, fill: {shape: {sphere: 0.025}, packing: "
                                            "dense, count: 2, settle: true}, position: [0, 0, 0.025]}\n"
                                            "  - {name: rain, radius: 0.005, clump: pair.csv, position: [0, 0, 0.1],\n"
                                            "     pour: {shape: {sphere: 0.03}, mass_rate: 5, every: 2}}\n"
                                            "output: {log: {every: 4}, snapshots: {every: 4, format: lammps}}\n"};

static const tale ROBOTS = {.text = SAND DOWN
                            "worlds: 2\n"
                            "bodies: [{name: hills, shape: {heightfield: {file: hills.csv, size: [1, 1]}}}]\n"
                            "robots: [{name: arm, file: arm.urdf, controls: {wrist: {speed: 1}}}]\n"
                            "output: {log: {every: 4}, snapshots: {format: csv, every: 4}, track: {}}\n",
                            .ranks = 2};

static const tale SHARED_BED = {.text =
                                    SAND DOWN MACHINE "grains:\n" BED "output:\n" PICTURES "  log: {every: 4}\n"
                                                      "  snapshots: {every: 4}\n"
                                                      "  contacts: {}\n"
                                                      "  probes: [{name: b, type: region, shape: {sphere: 0.05}}]\n",
                                .ranks = 2};

static const tale SHARED_GRAVITY = {.text = "time: {step: 0.01, steps: 4}\n"
                                            "gravity: {mutual: {G: 1, softening: 0.1, method: fmm}}\n"
                                            "particles: [{name: read, file: stars.csv}]\n"
                                            "output: {log: {every: 4}, snapshots: {every: 4}}\n",
                                    .ranks = 2,
                                    .sharding = TUMBLE_SHARD_ALWAYS};

static int write_inputs(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        FILE *file = fopen(scratch_file(FILES[i][0]), "w");
        assert_true(file && fputs(FILES[i][1], file) >= 0 && fclose(file) == 0);
    }
    return 0;
}

static bool stop_halfway(const tumble_world *world, const tumble_run_report *report, void *context) {
    (void)world, (void)context;
    return report->first_step || !report->step;
}

static tumble_status run_until_stopped(const tumble_scene *scene, const tumble_run_def *def) {
    tumble_status status = tumble_run(scene, def, NULL);
    return status == TUMBLE_INTERRUPTED ? TUMBLE_OK : status;
}

static void replay(const char *folder) {
    uint8_t pixels[8 * 8 * 4];
    tumble_picture_def look = tumble_default_picture();
    tumble_device_def device = story_device();
    tumble_painter *painter;
    INSIST(tumble_painter_open(folder, &device, &painter));
    INSIST(tumble_painter_look(painter, &look));
    INSIST(tumble_load_frame(painter, 1));
    INSIST(tumble_draw(painter, &look, pixels));
    tumble_painter_destroy(painter);
    note_bytes("the replayed picture", pixels, sizeof pixels);
}

static void run_in_two_goes(const tale *tale, const char *folder) {
    tumble_scene_def source = tumble_default_scene(scratch_file("scene.yaml"));
    source.text = tale->text;
    tumble_scene *scene;
    INSIST(tumble_scene_load(&source, &scene));
    tumble_run_def def = tumble_default_run(folder);
    def.device = story_device(), def.earlier_results = TUMBLE_EARLIER_RESUME, def.progress = stop_halfway;
    def.devices = (const int32_t[]){0, 0}, def.device_count = tale->ranks;
    def.pins_split = true, def.sharding = tale->sharding;
    INSIST(run_until_stopped(scene, &def));
    INSIST(tumble_run(scene, &def, NULL));
    tumble_scene_destroy(scene);
    if (tale->is_replayed)
        replay(folder);
}

static void run(const void *tale) {
    run_in_two_goes(tale, scratch_file("out"));
    note_and_remove_folder(scratch_file("out"));
}

static void sweep(void **tale) {
    sweep_faults(run, *tale, SAMPLES);
}

#define TALE(tale) \
    { .name = #tale, .test_func = sweep, .setup_func = write_inputs, .initial_state = (void *)&(tale) }

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TALE(GALAXY), TALE(RIG),        TALE(POUR),
                                       TALE(ROBOTS), TALE(SHARED_BED), TALE(SHARED_GRAVITY)};
    return run_on_backend(argc, argv, tests);
}
