// Everything that pulls on a model: itself and its companions. The unit of length is the model's scale radius, and a
// source's strength is its share of the summed G M, so that no table depends on the caller's units.
#pragma once

#include "scene/generate/generator.h"
#include "scene/generate/profile.h"
#include "scene/generate/softening.h"

typedef enum source_kind { SOURCE_MODEL, SOURCE_PARTICLES, SOURCE_FIELD } source_kind;

typedef struct source {
    source_kind kind;
    double strength;
    double length; // the caller's scale radius for it; for particles, the caller's unit of length
    softening_law softening;
    profile shape;                  // of a model
    tumble_particles_def particles; // these borrow the caller's arrays
    const particle_walk *walk;      // NULL, or it gives them instead
    double mass;                    // of the particles
    tumble_field_model field;
    double field_height;
} source;

typedef struct source_list {
    source *items; // the model itself is first; release with free()
    size_t count;
    double speed_unit; // in the caller's units
} source_list;

// The caller releases `sources->items`, even on failure.
tumble_status sources_gather(source_list *sources, const tumble_generator_def *def, const particle_walk *walk);

tumble_status source_visit_particles(const source *item, particle_visitor *visit, void *context);

static inline bool source_is_disc(const source *item) {
    return item->kind == SOURCE_MODEL && item->shape.model == TUMBLE_MODEL_DISC;
}

// An acceleration towards the axis and towards the plane.
typedef struct pull {
    double radial, vertical;
} pull;

pull source_field_pull(const source *field, double radius, double z);
