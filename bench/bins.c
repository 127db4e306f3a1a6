// Benchmarks of grains in a box: a settled Hertz-Mindlin bed, and the balls of NVIDIA's particles sample.
#include "grains.h"

#include <math.h>
#include <stdlib.h>

static const double RADIUS = 0.005, MILLION_WIDTH = 1.66, STEP = 2e-5, SIZE_RATIO = 20;
enum { SETTLING_STEPS = 15000 };

static tumble_shape_def box_of(double width, double height) {
    tumble_shape_def box = tumble_default_shape(TUMBLE_SHAPE_BOX);
    box.sides[0] = box.sides[1] = width, box.sides[2] = height;
    box.position[2] = height / 2;
    box.inside = true;
    return box;
}

static tumble_status add_bin(tumble_world *world, const tumble_shape_def *box) {
    tumble_body_def def = tumble_default_body();
    def.shapes = box;
    def.motion = TUMBLE_MOTION_FIXED;
    return tumble_add_body(world, &def, NULL);
}

static tumble_status fill_bin(tumble_world *world, const tumble_shape_def *box, const grain_case *chosen) {
    // In the mixture a third of the mass is in grains twenty times the size.
    double small = 2 * RADIUS, large = small * SIZE_RATIO;
    const double sieve[] = {small, 0, 1.001 * small, 2.0 / 3, 0.999 * large, 2.0 / 3, large, 1};
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    fill.shape = box;
    fill.count = chosen->count;
    if (chosen->scene == SCENE_MIXTURE)
        fill.sieve = sieve, fill.sieve_count = 4;
    else
        fill.min_radius = fill.max_radius = RADIUS;
    tumble_filling filling = tumble_default_filling();
    tumble_status status = tumble_fill(&fill, &filling);
    tumble_grains_def def = tumble_default_grains();
    def.count = filling.count;
    def.positions = filling.positions, def.radii = filling.radii;
    if (!status)
        status = tumble_add_grains(world, &def, NULL);
    tumble_filling_free(&filling);
    return status;
}

tumble_status build_bed(tumble_world *world, const grain_case *chosen) {
    tumble_material_def sand = tumble_default_material();
    sand.name = "default";
    sand.density = 2600, sand.young = 1e8, sand.poisson = 0.3, sand.restitution = 0.3, sand.friction = 0.5;
    sand.rolling_friction = chosen->has_rolling ? 0.1 : 0;
    tumble_shape_def box = box_of(MILLION_WIDTH * sqrt(1e-6 * (double)chosen->count), 1);
    tumble_status status;
    if ((status = tumble_set_material(world, &sand)) || (status = tumble_set_time_step(world, STEP)) ||
        (status = tumble_set_uniform_gravity(world, 0, (const double[]){0, 0, -9.81})) ||
        (status = fill_bin(world, &box, chosen)) || (status = add_bin(world, &box)))
        return status;
    return tumble_step(world, SETTLING_STEPS);
}

// The sample's cube of side 2 holds 64^3 balls; for more it is doubled until they fit. The sample adds its forces
// straight to velocities, so at its step of 0.5 each constant here is twice its own.
tumble_status build_balls(tumble_world *world, const grain_case *chosen) {
    const double radius = 1.0 / 64;
    size_t count = chosen->count, across = (size_t)ceil(cbrt((double)count) - 1e-9);
    double side = fmax(2, exp2(ceil(log2(2 * radius * (double)across)))), *memory = calloc(5 * count, sizeof *memory);
    if (!memory)
        return TUMBLE_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const size_t cell[] = {i % across, i / (across * across), i / across % across};
        for (size_t axis = 0; axis < 3; axis++) {
            double jitter = 0.01 * sin(12.9898 * (double)(i % 100003) * (double)(i % 1009 + axis + 1));
            memory[3 * i + axis] = radius * (2 * (double)cell[axis] + 1 + jitter) - (axis < 2 ? side / 2 : 0);
        }
        memory[3 * count + i] = radius, memory[4 * count + i] = 1;
    }
    tumble_grains_def def = tumble_default_grains();
    def.count = count;
    def.positions = memory, def.radii = memory + 3 * count, def.masses = memory + 4 * count;
    tumble_contact_def contact = tumble_default_contact();
    contact.model = TUMBLE_CONTACT_SPRING;
    contact.stiffness = 1, contact.damping = 0.04, contact.shear = 0.2;
    tumble_shape_def box = box_of(side, side);
    tumble_status status;
    if (!(status = tumble_set_contact(world, &contact)) && !(status = tumble_set_time_step(world, 0.5)) &&
        !(status = tumble_set_uniform_gravity(world, 0, (const double[]){0, 0, -0.0003})) &&
        !(status = tumble_add_grains(world, &def, NULL)))
        status = add_bin(world, &box);
    free(memory);
    return status;
}
