// The softened pull of sources, averaged over spheres.
#pragma once

#include "scene/generate/log_grid.h"
#include "scene/generate/sources.h"

enum { SPHERICAL_NODES = 1024 };

typedef struct spherical_gravity {
    log_grid radii; // from the outside inwards
    double pulls[SPHERICAL_NODES];
} spherical_gravity;

// No pull yet, on a grid from `edge` to deep inside the model.
void spherical_gravity_start(spherical_gravity *gravity, double edge);
tumble_status spherical_gravity_add(spherical_gravity *gravity, const source *item);
