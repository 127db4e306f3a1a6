// Rigid bodies: piles that have fallen into a bin, and columns of five on a floor.
#include "benchmark.h"

#include <math.h>
#include <stdlib.h>

typedef enum body_scene { SCENE_BOXES, SCENE_SPHERES, SCENE_SHAPES, SCENE_COLUMNS, BODY_SCENES } body_scene;

enum { COLUMN_HEIGHT = 5, LEAST_STEPS = 30, MOST_BODIES = 1 << 23 };
static const double PILE_STEP = 1.0 / 60, COLUMN_STEP = 0.005, FRICTION = 0.5, FALL_SECONDS = 8, COLUMN_SECONDS = 0.5;

typedef struct body_case {
    body_scene scene;
    uint64_t count; // 0: the name is not one of these
    tumble_precision precision;
} body_case;

// Reads a name such as "boxes-100000-double".
static body_case case_named(const char *name) {
    const char *const scenes[] = {"boxes-", "spheres-", "shapes-", "columns-"};
    body_case parsed = {0};
    while (parsed.scene < BODY_SCENES && !take_word(&name, scenes[parsed.scene]))
        parsed.scene++;
    parsed.count = take_count(&name);
    parsed.precision = take_word(&name, "-double") ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED;
    return *name || parsed.scene == BODY_SCENES || parsed.count > MOST_BODIES ? (body_case){0} : parsed;
}

static tumble_world_def world_def(const body_case *chosen, const tumble_device_def *device) {
    tumble_world_def def = tumble_default_world();
    def.device = *device;
    def.precision = chosen->precision;
    def.time_step = chosen->scene == SCENE_COLUMNS ? COLUMN_STEP : PILE_STEP;
    def.gravity.uniform[2] = -9.81;
    return def;
}

// A floor, and four walls about a square from the origin if it has a width.
static tumble_status add_bin(tumble_world *world, double width) {
    tumble_status status = TUMBLE_OK;
    for (int side = 0; side < (width > 0 ? 5 : 1) && !status; side++) {
        tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
        tumble_body_def wall = tumble_default_body();
        wall.shapes = &plane;
        if (side) {
            plane.normal[2] = 0, plane.normal[side % 2] = side > 2 ? -1 : 1;
            wall.position[side % 2] = side > 2 ? width : 0;
        }
        status = tumble_add_body(world, &wall, NULL);
    }
    return status;
}

// Each fits a sphere 1.42 across.
static tumble_shape_def shape_for(body_scene scene, uint64_t number) {
    const tumble_shape_kind kinds[] = {TUMBLE_SHAPE_BOX, TUMBLE_SHAPE_SPHERE, TUMBLE_SHAPE_CAPSULE,
                                       TUMBLE_SHAPE_CYLINDER, TUMBLE_SHAPE_CONE};
    tumble_shape_def shape = tumble_default_shape(kinds[scene == SCENE_SHAPES ? number % 5 : scene == SCENE_SPHERES]);
    bool is_cube = scene == SCENE_COLUMNS;
    shape.sides[0] = 1, shape.sides[1] = is_cube ? 1 : 0.8, shape.sides[2] = is_cube ? 1 : 0.6;
    shape.radius = shape.kind == TUMBLE_SHAPE_CAPSULE ? 0.3 : 0.5, shape.length = 0.8;
    return shape;
}

static tumble_status add_bodies(tumble_world *world, const body_case *chosen) {
    bool is_pile = chosen->scene != SCENE_COLUMNS;
    double count = (double)chosen->count, spacing = chosen->scene == SCENE_SPHERES ? 1.1 : is_pile ? 1.52 : 2;
    uint64_t side = (uint64_t)ceil(is_pile ? cbrt(count) - 1e-9 : sqrt(count / COLUMN_HEIGHT));
    tumble_material_def material = tumble_default_material();
    material.name = "default", material.density = 1000, material.friction = FRICTION;
    tumble_status status = tumble_set_material(world, &material);
    if (!status)
        status = add_bin(world, is_pile ? spacing * (double)side : 0);
    for (uint64_t i = 0; i < chosen->count && !status; i++) {
        tumble_shape_def shape = shape_for(chosen->scene, i);
        tumble_body_def def = tumble_default_body();
        const uint64_t cell[] = {i % side, i / side % side, i / side / side};
        def.shapes = &shape;
        for (uint64_t axis = 0; axis < 3; axis++)
            def.position[axis] = (axis == 2 && !is_pile ? 1 : spacing) * ((double)cell[axis] + 0.5) +
                                 (is_pile ? 0.05 * scattered(7 * i + axis) : 0);
        for (uint64_t part = 0; part < 4 && is_pile; part++)
            def.orientation[part] = scattered(7 * i + 3 + part);
        status = tumble_add_body(world, &def, NULL);
    }
    return status;
}

static bool knows(const char *name) {
    return case_named(name).count;
}

static tumble_status estimate(const bench_request *request, uint64_t *bytes) {
    body_case chosen = case_named(request->name);
    tumble_world_def def = world_def(&chosen, &request->device);
    return tumble_estimate_body_memory(&def, chosen.count, 0, bytes);
}

static tumble_status run(const bench_request *request, bench_row *row) {
    body_case chosen = case_named(request->name);
    tumble_world_def def = world_def(&chosen, &request->device);
    tumble_diagnostics totals = {.size = sizeof totals};
    timing timing = {0};
    tumble_world *world;
    tumble_status status = tumble_world_create(&def, &world);
    if (!status)
        status = add_bodies(world, &chosen);
    if (!status)
        status = tumble_step(
            world, (uint64_t)((chosen.scene == SCENE_COLUMNS ? COLUMN_SECONDS : FALL_SECONDS) / def.time_step));
    if (!status)
        status = time_steps(world, LEAST_STEPS, &timing);
    double count = (double)chosen.count, bytes = (double)tumble_memory_in_use(world) / count;
    if (!status)
        status = tumble_get_diagnostics(world, TUMBLE_ALL_WORLDS, &totals);
    tumble_world_destroy(world);
    *row = (bench_row){"body-steps/s",
                       count,
                       timing,
                       {{"bytes", bytes},
                        {"contacts", (double)totals.contacts / count},
                        {"max_overlap", totals.max_overlap},
                        {"rms_speed", sqrt(2 * totals.kinetic / totals.mass)}}};
    return status;
}

const bench_family BODY_BENCHMARKS = {knows, estimate, run};
