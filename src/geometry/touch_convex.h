// Any two convex figures, or one and a plane. Not written yet: it finds nothing.
#pragma once

#include "geometry/figure.h"

PORTABLE manifold touch_convex(const figure_data *data, GLOBAL const figure *first, GLOBAL const figure *second,
                               placement at, real margin) {
    (void)data, (void)first, (void)second, (void)margin;
    return manifold_empty(at.z);
}
