// Generators as scenes make them.
#pragma once

#include "team/dealing.h"
#include "tumble/generate.h"

typedef tumble_status particle_visitor(void *context, const tumble_particles_def *chunk);

// Particles that need not fit in memory. Each walk visits the same ones, a chunk at a time.
typedef struct particle_walk {
    tumble_status (*visit_all)(void *owner, particle_visitor *visit, void *context);
    void *owner;
} particle_walk;

// As tumble_generator_create. A `walk` gives the companion particles in place of their definition's arrays. In a team,
// rank 0 finds the equilibrium for all.
tumble_status generator_create(const tumble_generator_def *def, const particle_walk *walk, team *team,
                               tumble_generator **generator);
