// A batch of Unitree A1s that trot on flat ground, each at its own phase of the stride.
#include "benchmark.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// New targets come 50 times a second, and a stride takes 0.4 s.
enum { STEPS_A_TARGET = 10, TARGETS_A_STRIDE = 20, LEGS = 4, JOINTS = 3 * LEGS, WARM_STRIDES = 3 };
enum { MOST_WORLDS = 500000 };

static const char *const LEG_NAMES[LEGS] = {"FR", "FL", "RR", "RL"}, *const PART_NAMES[] = {"hip", "upper", "lower"};
static const double STANCE[] = {0, 0.9, -1.6}, STANDING_HEIGHT = 0.305;

typedef struct herd {
    tumble_world *world;
    uint64_t count, next_target;
    size_t rows[JOINTS]; // of each leg's joints in turn, among a world's
    tumble_array targets[TARGETS_A_STRIDE];
} herd;

static uint64_t count_in(const char *name) {
    uint64_t count = take_word(&name, "quadrupeds-") ? take_count(&name) : 0;
    return *name || count > MOST_WORLDS ? 0 : count;
}

static bool knows(const char *name) {
    return count_in(name) > 0;
}

static tumble_status estimate(const bench_request *request, uint64_t *bytes) {
    tumble_world_def def = tumble_default_world();
    def.device = request->device;
    return tumble_estimate_body_memory(&def, count_in(request->name) * 8, count_in(request->name) * JOINTS, bytes);
}

static tumble_status add_robot(herd *own, const tumble_robot *robot) {
    char names[JOINTS][32];
    tumble_joint_start starts[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        (void)snprintf(names[i], sizeof names[i], "%s_%s_joint", LEG_NAMES[i / 3], PART_NAMES[i % 3]);
        starts[i] = (tumble_joint_start){names[i], STANCE[i % 3]};
    }
    tumble_robot_def def = tumble_default_robot(robot);
    tumble_placed_robot placed;
    def.starts = starts, def.start_count = JOINTS, def.position[2] = STANDING_HEIGHT;
    tumble_status status = tumble_add_robot(own->world, &def, &placed);
    for (int i = 0; i < JOINTS && !status; i++) {
        tumble_joint_id id = 0;
        tumble_motor motor = tumble_default_motor(TUMBLE_MOTOR_POSITION, STANCE[i % 3]);
        motor.stiffness = 80, motor.damping = 2;
        if (!(status = tumble_find_joint(&placed, names[i], &id)))
            status = tumble_set_robot_motor(own->world, &placed, names[i], &motor);
        own->rows[i] = id;
    }
    return status;
}

static tumble_status build(const bench_request *request, herd *own) {
    tumble_world_def def = tumble_default_world();
    def.device = request->device, def.worlds = (int32_t)own->count, def.time_step = 0.002;
    def.gravity.uniform[2] = -9.81;
    tumble_material_def rubber = tumble_default_material();
    rubber.name = "default", rubber.friction = 1;
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_body_def floor = tumble_default_body();
    floor.shapes = &plane;
    tumble_robot *robot = NULL;
    tumble_status status;
    if (!(status = tumble_robot_read(request->robot_file, NULL, &robot)) &&
        !(status = tumble_world_create(&def, &own->world)) && !(status = tumble_set_material(own->world, &rubber)) &&
        !(status = tumble_add_body(own->world, &floor, NULL)) && !(status = add_robot(own, robot)) &&
        !(status = tumble_copy_first_world(own->world)))
        status = tumble_mark_start(own->world);
    tumble_robot_destroy(robot);
    return status;
}

// Diagonal legs move together: each swings forward bent, and back straight.
static void fill_targets(const herd *own, size_t number, float *targets) {
    for (size_t world = 0; world < own->count; world++)
        for (size_t leg = 0; leg < LEGS; leg++) {
            double phase = M_PI * (2.0 * (double)number / TARGETS_A_STRIDE + scattered(world) + (leg == 1 || leg == 2));
            double lift = fmax(sin(phase), 0);
            const double angles[] = {0, 0.2 * cos(phase) + 0.25 * lift, -0.5 * lift};
            for (size_t part = 0; part < 3; part++)
                targets[world * JOINTS + own->rows[3 * leg + part]] = (float)(STANCE[part] + angles[part]);
        }
}

// On CUDA they are kept on the device, where a policy would make them.
static tumble_status make_targets(herd *own) {
    tumble_status status = TUMBLE_OK;
    for (size_t i = 0; i < TARGETS_A_STRIDE && !status; i++) {
        tumble_array host = tumble_default_array(calloc(own->count * JOINTS, sizeof(float)), own->count * JOINTS);
        if (!host.data)
            return TUMBLE_NO_MEMORY;
        host.type = TUMBLE_FLOAT32;
        fill_targets(own, i, host.data);
        tumble_array *kept = &own->targets[i];
        *kept = host;
        if (!tumble_world_stream(own->world))
            continue;
        kept->is_on_device = true, kept->data = NULL;
        if (!(status = tumble_allocate_device_memory(own->world, host.count * sizeof(float), &kept->data)) &&
            !(status = tumble_set_array(own->world, TUMBLE_MOTOR_TARGETS, &host, NULL)))
            status = tumble_get_array(own->world, TUMBLE_MOTOR_TARGETS, kept);
        free(host.data);
    }
    return status;
}

static tumble_status trot(void *context, uint64_t steps) {
    herd *own = context;
    tumble_status status = TUMBLE_OK;
    for (uint64_t taken = 0; taken < steps && !status; taken += STEPS_A_TARGET) {
        const tumble_array *targets = &own->targets[own->next_target++ % TARGETS_A_STRIDE];
        if (!(status = tumble_set_array(own->world, TUMBLE_MOTOR_TARGETS, targets, NULL)))
            status = tumble_step(own->world, STEPS_A_TARGET);
    }
    return status;
}

static tumble_status describe(const herd *own, bench_row *row) {
    uint64_t shape[3] = {0};
    tumble_status status = tumble_get_array_shape(own->world, TUMBLE_BODY_POSITIONS, shape);
    size_t each = shape[1] * shape[2], count = own->count * each;
    double *places = calloc(count + 1, sizeof *places), travel = 0, upright = 0, worlds = (double)own->count;
    tumble_array array = tumble_default_array(places, count);
    if (!status)
        status = places ? tumble_get_array(own->world, TUMBLE_BODY_POSITIONS, &array) : TUMBLE_NO_MEMORY;
    for (size_t i = 0; i < count && !status; i += each)
        travel += hypot(places[i], places[i + 1]), upright += places[i + 2] > 0.7 * STANDING_HEIGHT;
    free(places);
    row->checks[0] = (figure){"speed", travel / worlds / tumble_time(own->world)};
    row->checks[1] = (figure){"upright", upright / worlds};
    row->checks[2] = (figure){"bytes_per_world", round((double)tumble_memory_in_use(own->world) / worlds)};
    return status;
}

static tumble_status run(const bench_request *request, bench_row *row) {
    enum { STRIDE = STEPS_A_TARGET * TARGETS_A_STRIDE };
    herd own = {.count = count_in(request->name)};
    *row = (bench_row){"world-steps/s", .work = (double)own.count};
    tumble_status status;
    if (!(status = build(request, &own)) && !(status = make_targets(&own)) &&
        !(status = trot(&own, (uint64_t)WARM_STRIDES * STRIDE)) &&
        !(status = time_work((work){trot, &own}, STRIDE, &row->timing)))
        status = describe(&own, row);
    for (size_t i = 0; i < TARGETS_A_STRIDE; i++)
        (own.targets[i].is_on_device ? tumble_free_device_memory : free)(own.targets[i].data);
    tumble_world_destroy(own.world);
    return status;
}

const bench_family QUADRUPED_BENCHMARKS = {knows, estimate, run};
