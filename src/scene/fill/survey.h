// Sampling a region: points in it, its free volume, and the height that holds a given part of that.
#pragma once

#include "scene/fill/region.h"

// Halton's sequence in the unit cube: any run of it is spread evenly, yet it forms no lattice.
vec3 halton_point(u64 index);

// The point at these fractions of the region's box, and whether it is within the shape and under the lid.
bool survey_point(const region *space, vec3 fractions, vec3 *point);

// The side of a closed mesh that holds most of the shape.
mesh_side survey_main_side(const region *space, shape wall);

typedef struct survey {
    double volume;     // that is free; obstacles count as wider by a grain's radius, since gaps among them are no use
    double free_share; // of the region's box
    double bottom;     // the height of the lowest free point
} survey;

// For grains of about this radius.
survey survey_region(const region *space, double radius);

// Lowers the lid until the free volume under it is `volume`, or its depth is `least_depth`.
tumble_status survey_lower_lid(region *space, double radius, double volume, double least_depth, survey *found);
