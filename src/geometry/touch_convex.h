// Any two convex figures, or one and a plane.
#pragma once

#include "geometry/convex_points.h"

PORTABLE manifold touch_convex(const figure_data *data, GLOBAL const figure *first, GLOBAL const figure *second,
                               placement at, real margin) {
    pair_frame frame = frame_of_pair(first, second, at);
    convex own = convex_of_first(data, first, &frame, at);
    convex other = convex_of_second(data, second, &frame, 2 * first->reach + margin);
    margin *= (real)frame.scale;
    parting found = {other.size, real3_all(0), 0};
    if (other.kind != SOLID_PLANE)
        found = find_parting(&own, &other, margin);
    if (found.gap > margin)
        return manifold_empty(found.normal);
    spread kept;
    manifold made = convex_points(&own, &other, found, other.kind == SOLID_PLANE, margin, &kept);
    return manifold_from_frame(&frame, spread_is_empty(&kept) ? made : spread_choose(&kept));
}
