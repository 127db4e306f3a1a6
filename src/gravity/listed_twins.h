// The parameters of the kernel that sums for listed targets, and its twin.
#pragma once

#include "gravity/frame.h"

// An item is a share of the sources for this many targets.
enum { LISTED_PORTABLE_GROUP = 4, LISTED_SIMD_GROUP = 32 };

#define LISTED_TARGETS IN(u32, wanted), VALUE(u32, has_wanted), VALUE(u32, first_target), VALUE(u32, target_count)
#define LISTED_PARAMETERS                                                                                     \
    BODY_SIZES, IN(double, masses), IN(u32, worlds), ROSTER_ROWS, IN(world_span, spans), IN(frame, frames),   \
        IN(vec3, images), VALUE(u32, image_count), LISTED_TARGETS, VALUE(u32, shares), VALUE(u32, is_spline), \
        VALUE(u32, wants_depth), OUT(vec3, partial)

SIMD_TWIN(gravity_sum_listed_simd, 1, LISTED_PARAMETERS)
