// The velocities in a disc, from the Jeans equations in the joint potential.
#pragma once

#include "scene/generate/sources.h"

typedef struct disc_motions disc_motions;
extern const size_t DISC_MOTIONS_BYTES; // it holds no pointers

typedef struct disc_motion {
    double rotation; // the mean speed round the axis
    double radial_dispersion, azimuthal_dispersion, vertical_dispersion;
} disc_motion;

// The caller releases `*motions` with free(), even on failure.
tumble_status disc_solve(const source_list *sources, double toomre_q, disc_motions **motions);

disc_motion disc_motion_at(const disc_motions *motions, double radius, double z);
