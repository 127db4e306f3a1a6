// A whole model in memory, and the measurements that several tests make on one.
#pragma once

#include "core/memory.h"
#include "core/vector.h"
#include "support/testing.h"

typedef struct sample {
    size_t count;
    double particle_mass;
    vec3 *positions, *velocities;
    double *masses;
} sample;

static inline tumble_generator_def unit_model(tumble_model model, uint64_t count) {
    tumble_generator_def def = tumble_default_generator(model);
    def.count = count;
    def.G = 1;
    return def;
}

static inline tumble_field_def unit_field(tumble_field_model model, double mass, double scale_radius) {
    tumble_field_def def = tumble_default_field();
    def.model = model;
    def.G = 1;
    def.mass = mass;
    def.scale_radius = scale_radius;
    return def;
}

static inline sample sample_of(const tumble_generator_def *def) {
    sample made = {.count = def->count, .particle_mass = def->mass / (double)def->count};
    tumble_generator *generator;
    assert_ok(tumble_generator_create(def, &generator));
    assert_ok(ALLOCATE(made.positions, made.count, "a test"));
    assert_ok(ALLOCATE(made.velocities, made.count, "a test"));
    assert_ok(ALLOCATE(made.masses, made.count, "a test"));
    assert_ok(tumble_generate(generator, 0, made.count, &made.positions->x, &made.velocities->x, made.masses));
    tumble_generator_destroy(generator);
    return made;
}

static inline void sample_free(sample *model) {
    free(model->positions);
    free(model->velocities);
    free(model->masses);
}

static inline double mean_square_speed(const sample *model) {
    double sum = 0;
    for (size_t i = 0; i < model->count; i++)
        sum += vec3_dot(model->velocities[i], model->velocities[i]);
    return sum / (double)model->count;
}

static inline double share_within(const sample *model, double radius) {
    size_t inside = 0;
    for (size_t i = 0; i < model->count; i++)
        inside += vec3_length(model->positions[i]) < radius;
    return (double)inside / (double)model->count;
}

static inline double axis_distance(vec3 position) {
    return hypot(position.x, position.y);
}

// The softened pull between two unit masses, over their distance.
static inline double pull_per_length(tumble_softening_kernel kernel, double distance, double softening) {
    if (kernel == TUMBLE_KERNEL_PLUMMER) {
        double square = distance * distance + softening * softening;
        return 1 / (square * sqrt(square));
    }
    double reach = 2.8 * softening, u = distance / reach, u3 = u * u * u;
    if (u >= 1)
        return 1 / (distance * distance * distance);
    double shape =
        u < 0.5 ? 32.0 / 3 - 38.4 * u * u + 32 * u3 : 64.0 / 3 - 48 * u + 38.4 * u * u - 32.0 / 3 * u3 - 1 / (15 * u3);
    return shape / (reach * reach * reach);
}

// The mean over the targets of -x a_x, -y a_y and -z a_z, by a direct sum with G = 1. In equilibrium these add up, over
// all sources, to the mean squares of the velocity's components. Every other target is skipped, as a mirror image.
static inline vec3 virial_by_axis(const sample *targets, const sample *sources, tumble_softening_kernel kernel,
                                  double softening) {
    vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < targets->count; i += 2) {
        vec3 here = targets->positions[i], inwards = {0, 0, 0};
        for (size_t j = 0; j < sources->count; j++) {
            vec3 offset = vec3_sub(here, sources->positions[j]);
            inwards = vec3_add_scaled(inwards, offset, pull_per_length(kernel, vec3_length(offset), softening));
        }
        sum = vec3_add(sum, vec3_of(here.x * inwards.x, here.y * inwards.y, here.z * inwards.z));
    }
    return vec3_scale(sum, 2 * sources->particle_mass / (double)targets->count);
}
