// Models of clusters and galaxies, sampled as particles of equal mass. A model is centred on the origin, with no
// momentum, in any consistent units.
#ifndef TUMBLE_GENERATE_H
#define TUMBLE_GENERATE_H

#include "forces.h"
#include "particles.h"

#ifdef __cplusplus
extern "C" {
#endif

// With a the scale radius and h the scale height, the density goes as:
typedef enum tumble_model {
    TUMBLE_MODEL_PLUMMER = 0,     // (r^2 + a^2)^(-5/2); isotropic equilibrium
    TUMBLE_MODEL_HERNQUIST = 1,   // 1 / (r (r + a)^3); isotropic equilibrium
    TUMBLE_MODEL_COLD_SPHERE = 2, // uniform out to a; at rest
    TUMBLE_MODEL_DISC = 3,        // exp(-R / a) sech^2(z / h); in equilibrium, turning anticlockwise about +z
    TUMBLE_MODEL_SHELL = 4,       // all at radius a, or uniform from a to the cutoff; at rest
} tumble_model;

// A field that does not apply to the model must be zero, or the definition is refused.
typedef struct tumble_generator_def {
    size_t size;
    tumble_model model;
    uint64_t count;
    double mass; // of all the particles together; 0 makes test particles
    double scale_radius;
    double cutoff;       // all but the cold sphere: no particle starts beyond this radius; 0: none
    double scale_height; // disc only; 0: a tenth of the scale radius
    double toomre_q;     // disc only: the same at every radius; 0 gives circular orbits

    // A particle's random numbers come from the seed and its id, which is first_id plus its place in the model.
    uint64_t seed;
    tumble_id first_id;

    // The law of gravity that the particles will move under. Models at rest do not depend on it.
    double G;
    double softening;
    tumble_softening_kernel kernel;

    // Plummer, Hernquist and disc only: other mass about the same centre, whose pull the velocities allow for.
    // Of a model, only the shape, mass and softening are read. Discs share one plane.
    const struct tumble_generator_def *const *companion_models;
    size_t companion_model_count;
    // Positions (from the centre), masses and softenings are read, and averaged over spheres.
    const tumble_particles_def *const *companion_particles;
    size_t companion_particles_count;
    // Each must have its position at zero.
    const tumble_field_def *const *companion_fields;
    size_t companion_field_count;
} tumble_generator_def;

static inline tumble_generator_def tumble_default_generator(tumble_model model) {
    tumble_generator_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.model = model;
    def.mass = 1;
    def.scale_radius = 1;
    def.toomre_q = model == TUMBLE_MODEL_DISC ? 1.5 : 0;
    def.G = TUMBLE_G_SI;
    return def;
}

typedef struct tumble_generator tumble_generator;

// Checks the definition and solves for the equilibrium. Nothing that `def` points to is kept.
tumble_status tumble_generator_create(const tumble_generator_def *def, tumble_generator **generator);
void tumble_generator_destroy(tumble_generator *generator); // NULL is allowed

// Writes the model's particles `first` to `first + count - 1`, counted from 0. Any array may be NULL. The bits do not
// depend on how the model is split between calls or threads.
tumble_status tumble_generate(const tumble_generator *generator, uint64_t first, size_t count, double *positions,
                              double *velocities, double *masses);

// "plummer", "hernquist", "cold_sphere", "disc" or "shell"; NULL for any other value.
const char *tumble_model_name(tumble_model model);

#ifdef __cplusplus
}
#endif
#endif
