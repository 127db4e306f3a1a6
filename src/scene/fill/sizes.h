// Distributions of radius, all held as pieces of power laws.
#pragma once

#include "core/error.h"
#include "tumble/fill.h"

enum { MOST_SIEVES = 128 };

typedef struct size_band {
    double low, high, slope; // dN/dr goes as r^slope
    double share;            // of all grains, by number
} size_band;

typedef struct sizes {
    size_band bands[MOST_SIEVES];
    size_t band_count;
    double largest, mean_volume;
    uint64_t seed, first_id;
} sizes;

// `own_radius` is a clump's, for a definition that gives no radii; or 0.
tumble_status sizes_from_def(const tumble_fill_def *def, double own_radius, sizes *made);

// Of the grain at this place in the fill.
double sizes_radius(const sizes *spread, uint64_t place);

// How many grains, from the first, come nearest to this volume; no more than `most`.
uint64_t sizes_count_for(const sizes *spread, double volume, uint64_t most);

double sphere_volume(double radius);
