// A convex figure with a mesh, height field, container or open shell. Not written yet: it finds nothing.
#pragma once

#include "geometry/figure.h"

PORTABLE u32 touch_concave(const figure_data *data, GLOBAL const figure *first, GLOBAL const figure *second,
                           placement at, real margin, manifold patches[MOST_PATCHES]) {
    (void)data, (void)first, (void)second, (void)at, (void)margin, (void)patches;
    return 0;
}
