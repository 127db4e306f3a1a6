// The benchmark of drawing: a heap of grains on a floor, at 1920 by 1080, from the world's state to pixels on the host.
#include "benchmark.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 1920, HEIGHT = 1080, MOST_GRAINS = 100000000 };

typedef struct picture_case {
    uint64_t count, samples;
    bool has_particles;
} picture_case;

typedef struct drawing {
    tumble_painter *painter;
    tumble_picture_def def;
    uint8_t *pixels;
} drawing;

static bool read_case(const char *name, picture_case *chosen) {
    if (!take_word(&name, "picture-"))
        return false;
    chosen->count = take_count(&name);
    chosen->has_particles = take_word(&name, "-particles");
    chosen->samples = take_word(&name, "-samples-") ? take_count(&name) : (uint64_t)tumble_default_picture().samples;
    return !*name && chosen->count >= 1 && chosen->count <= MOST_GRAINS && chosen->samples >= 1 &&
           chosen->samples <= TUMBLE_MAX_PICTURE_SAMPLES;
}

static bool knows(const char *name) {
    picture_case chosen;
    return read_case(name, &chosen);
}

static tumble_status estimate(const bench_request *request, uint64_t *bytes) {
    picture_case chosen = {0};
    (void)read_case(request->name, &chosen);
    *bytes = 1000 * chosen.count + 140ULL * WIDTH * HEIGHT;
    return TUMBLE_OK;
}

// Shaken cells of side 1 within a cone as steep as sand stands, filled from the floor up. They slide faster outside.
static void heap_up(size_t count, double *positions, double *velocities, double *radii) {
    const double slope = 0.65, foot = cbrt((double)count / slope) + 2;
    size_t placed = 0;
    for (long z = 0, reach = (long)foot; placed < count; z++)
        for (long cell = 0; cell < 4 * reach * reach && placed < count; cell++) {
            long x = cell % (2 * reach) - reach, y = cell / (2 * reach) - reach;
            double out = hypot((double)x, (double)y), depth = slope * (foot - out) - (double)z;
            if (depth < 0 && out > 1)
                continue;
            radii[placed] = 0.42 + 0.05 * scattered(4 * placed + 3);
            const long place[] = {x, y, z};
            for (size_t axis = 0; axis < 3; axis++)
                positions[3 * placed + axis] =
                    (double)place[axis] + 0.5 + (0.5 - radii[placed]) * scattered(4 * placed + axis);
            velocities[3 * placed++] = out / foot * exp(-fmax(depth, 0) / 8);
        }
}

static tumble_status add_grains(tumble_world *world, tumble_grains_def *grains) {
    tumble_material_def sand = tumble_default_material();
    sand.name = "default";
    sand.density = 2600, sand.young = 1e8, sand.poisson = 0.3, sand.restitution = 0.3;
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_body_def floor = tumble_default_body();
    floor.shapes = &plane;
    tumble_status status;
    if ((status = tumble_set_material(world, &sand)) || (status = tumble_add_grains(world, grains, NULL)))
        return status;
    return tumble_add_body(world, &floor, NULL);
}

static tumble_status build_heap(tumble_world *world, const picture_case *chosen) {
    size_t count = chosen->count;
    double *memory = calloc(7 * count, sizeof *memory);
    if (!memory)
        return TUMBLE_NO_MEMORY;
    heap_up(count, memory, memory + 3 * count, memory + 6 * count);
    tumble_grains_def grains = tumble_default_grains();
    tumble_particles_def particles = tumble_default_particles();
    grains.count = particles.count = count;
    grains.positions = particles.positions = memory;
    grains.velocities = particles.velocities = memory + 3 * count;
    grains.radii = memory + 6 * count;
    tumble_status status =
        chosen->has_particles ? tumble_add_particles(world, &particles, NULL) : add_grains(world, &grains);
    free(memory);
    return status;
}

static tumble_status draw(void *context, uint64_t pictures) {
    drawing *self = context;
    tumble_status status = TUMBLE_OK;
    while (pictures-- && !status)
        status = tumble_draw(self->painter, &self->def, self->pixels);
    return status;
}

// Of the pixels that have a colour, which the floor and the background lack.
static double covered_share(const uint8_t *pixels) {
    size_t covered = 0;
    for (const uint8_t *pixel = pixels; pixel < pixels + 4 * WIDTH * HEIGHT; pixel += 4)
        covered += abs(pixel[0] - pixel[1]) + abs(pixel[1] - pixel[2]) > 12;
    return (double)covered / (WIDTH * HEIGHT);
}

static tumble_status run(const bench_request *request, bench_row *row) {
    picture_case chosen;
    if (!read_case(request->name, &chosen))
        return TUMBLE_BAD_INPUT;
    drawing self = {NULL, tumble_default_picture(), malloc(4 * WIDTH * HEIGHT)};
    self.def.width = WIDTH, self.def.height = HEIGHT, self.def.samples = (int32_t)chosen.samples;
    self.def.colouring = TUMBLE_COLOUR_SPEED;
    tumble_world_def def = tumble_default_world();
    def.device = request->device;
    tumble_world *world = NULL;
    *row = (bench_row){"pixels/s", .work = WIDTH * HEIGHT};
    tumble_status status = self.pixels ? tumble_world_create(&def, &world) : TUMBLE_NO_MEMORY;
    if (!status && !(status = build_heap(world, &chosen)) && !(status = tumble_painter_create(world, &self.painter)) &&
        !(status = time_work((work){draw, &self}, 1, &row->timing)))
        row->checks[0] = (figure){"covered", covered_share(self.pixels)};
    tumble_painter_destroy(self.painter);
    tumble_world_destroy(world);
    free(self.pixels);
    return status;
}

const bench_family PICTURE_BENCHMARKS = {knows, estimate, run};
