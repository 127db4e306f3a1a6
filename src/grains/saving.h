// What a checkpoint needs of the solver beyond the world's table, as host arrays. Spheres are numbered in order of
// addition, so the arrays do not depend on how they lie on the device.
#pragma once

#include "grains/members.kernels.h"
#include "grains/solver.h"

typedef struct saved_contact {
    u32 sphere, other; // or WALL_KEY plus a feature
} saved_contact;

typedef struct saved_grains {
    saved_sphere *spheres;
    clump_state *clumps;     // one for each clump, in order
    saved_contact *contacts; // by sphere, and then by other
    double *springs;
    bool *are_ghosts; // by sphere; only from saving
    size_t sphere_count, clump_count, contact_count, spring_words;
} saved_grains;

// None may be gone. Rows after the `owned` ones are ghosts, which have no clumps or contacts here. Release the arrays
// even when this fails.
tumble_status grains_save(grain_solver *solver, u32 owned, saved_grains *saved);

// Straight after every grain has been appended, to a new solver, with a state for each sphere and clump. Takes only the
// velocity, spin and momentum of a clump.
tumble_status grains_restore(grain_solver *solver, u32 row_count, const saved_grains *saved);

void grains_release_saved(saved_grains *saved);
