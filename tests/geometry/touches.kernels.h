// The narrow phase and rays, run on lists of cases.
#pragma once

#include "geometry/figure_ray.h"
#include "geometry/touch_boxes.h"
#include "geometry/touch_concave.h"
#include "geometry/touch_convex.h"
#include "geometry/touch_round.h"

typedef struct touch_case {
    vec3 position, x, y, z;
    double margin;
    u32 first, second;
} touch_case;

typedef struct touch_patch {
    vec3 normal, points[MOST_POINTS];
    double gaps[MOST_POINTS];
    u64 count;
} touch_patch;

typedef struct touch_result {
    touch_patch patches[MOST_PATCHES];
    u64 count;
} touch_result;

BUFFER_ELEMENT(touch_case)
BUFFER_ELEMENT(touch_result)
BUFFER_ELEMENT(ray_hit)

COSTLY_KERNEL(sample_touches, 64, FIGURE_PARAMETERS, IN(touch_case, cases), OUT(touch_result, results)) {
    figure_data data = GIVEN_FIGURES;
    touch_case own = cases[item];
    GLOBAL const figure *first = figures + own.first, *second = figures + own.second;
    placement at = {own.position, real3_narrow(own.x), real3_narrow(own.y), real3_narrow(own.z)};
    manifold found[MOST_PATCHES];
    u32 kind = pair_kind(first, second), count = 0;
    if (kind == PAIR_CONCAVE) {
        count = touch_concave(&data, first, second, at, (real)own.margin, found);
    } else {
        found[0] = kind == PAIR_ROUND   ? touch_round(&data, first, second, at, (real)own.margin)
                   : kind == PAIR_BOXES ? touch_boxes(&data, first, second, at, (real)own.margin)
                                        : touch_convex(&data, first, second, at, (real)own.margin);
        count = found[0].count > 0;
    }
    results[item].count = count;
    for (u32 i = 0; i < count; i++) {
        GLOBAL touch_patch *patch = results[item].patches + i;
        patch->normal = real3_widen(found[i].normal);
        patch->count = found[i].count;
        for (u32 j = 0; j < found[i].count; j++) {
            patch->points[j] = real3_widen(real4_xyz(found[i].points[j]));
            patch->gaps[j] = found[i].points[j].w;
        }
    }
}

// A case's position is the origin, its z the direction and its margin the range.
COSTLY_KERNEL(sample_rays, 64, FIGURE_PARAMETERS, IN(touch_case, cases), OUT(ray_hit, hits)) {
    figure_data data = GIVEN_FIGURES;
    hits[item] =
        figure_cast_ray(&data, figures + cases[item].second, cases[item].position, cases[item].z, cases[item].margin);
}
