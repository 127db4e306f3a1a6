// The portable kernels of listed.h.
#pragma once

#include "gravity/listed_sum.h"

COSTLY_KERNEL(gravity_sum_listed, 4, LISTED_PARAMETERS) {
    listed_job job = {EACH(LISTED, LISTED_PARAMETERS)};
    sum_listed(&job, item);
}

// An item is a target. Shares are added in a fixed order.
COSTLY_KERNEL(gravity_collect_listed, 256, IN(vec3, partial), VALUE(u32, shares), LISTED_TARGETS, IN(u32, worlds),
              IN(world_span, spans), IN(frame, frames), IN(gravity_law, laws), VALUE(u32, wants_depth),
              VALUE(u32, is_by_row), OUT(double, results)) {
    u32 place = first_target + item, row = has_wanted ? wanted[place] : place, world = worlds[row];
    vec3 sum = vec3_of(0, 0, 0);
    for (u32 share = 0; share < shares; share++)
        sum = vec3_add(sum, partial[share * target_count + item]);
    store_result(results, is_by_row ? row : place, sum, frames[world], spans[world], laws[world], wants_depth);
}
