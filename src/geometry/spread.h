// Any number of contact points with one normal, cut down to four that are deep and far apart. Lengths are a
// pair_frame's.
#pragma once

#include "geometry/feature.h"

enum { SPREAD_WAYS = 8, SPREAD_POINTS = SPREAD_WAYS + 1 };

#define GAP_TOLERANCE ((real)0.002) // gaps that differ by less are as good as equal
#define POINT_SPACING ((real)0.01)  // and so are points that are nearer

// The farthest point offered in each of eight directions, and then the deepest.
typedef struct spread {
    real3 normal, x, y;
    real reaches[SPREAD_WAYS];
    real4 points[SPREAD_POINTS];
} spread;

// The directions turn with the first figure, so that it keeps its points, and are skewed, so that no usual pose makes a
// tie.
PORTABLE void spread_start(spread *kept, const convex *first, real3 normal) {
    real3 axis =
        real3_unit(real3_without(real_abs(real3_dot(first->x, normal)) < (real)0.8 ? first->x : first->y, normal));
    kept->normal = normal;
    kept->x = real3_add_scaled(axis, real3_cross(normal, axis), (real)0.19);
    kept->y = real3_cross(normal, kept->x);
    UNROLL
    for (u32 i = 0; i < SPREAD_WAYS; i++)
        kept->reaches[i] = -REAL_LARGEST;
    UNROLL
    for (u32 i = 0; i < SPREAD_POINTS; i++)
        kept->points[i] = real4_of(real3_all(0), REAL_LARGEST);
}

// REAL_LARGEST if it has no point.
PORTABLE real spread_least_gap(const spread *kept) {
    return kept->points[SPREAD_WAYS].w;
}

PORTABLE bool spread_is_empty(const spread *kept) {
    return spread_least_gap(kept) == REAL_LARGEST;
}

PORTABLE real spread_width(const spread *kept) {
    return real_larger(kept->reaches[0] + kept->reaches[4], kept->reaches[2] + kept->reaches[6]);
}

SHARED_CODE void spread_offer(spread *kept, real3 point, real gap) {
    real x = real3_dot(point, kept->x), y = real3_dot(point, kept->y);
    UNROLL
    for (u32 i = 0; i < SPREAD_WAYS; i++) {
        real reach = x * cosine_of_eighths(i) + y * cosine_of_eighths(i + 6);
        if (reach > kept->reaches[i]) {
            kept->reaches[i] = reach;
            kept->points[i] = real4_of(point, gap);
        }
    }
    if (gap < spread_least_gap(kept))
        kept->points[SPREAD_WAYS] = real4_of(point, gap);
}

// How far `point` lies to the left of the line from one point to another, times their distance.
PORTABLE real area_left_of(real3 normal, real4 from, real4 to, real3 point) {
    return real3_dot(real3_cross(normal, real3_sub(real4_xyz(to), real4_xyz(from))), real3_sub(point, real4_xyz(from)));
}

// What a point would add to those that are chosen: its distance from the first, or the area that it adds.
PORTABLE real spread_gain(const manifold *chosen, real3 point) {
    real3 normal = chosen->normal;
    if (chosen->count == 1)
        return real3_length(real3_without(real3_sub(point, real4_xyz(chosen->points[0])), normal));
    real beside = area_left_of(normal, chosen->points[0], chosen->points[1], point);
    if (chosen->count == 2)
        return real_abs(beside);
    real outwards =
        -real_sign(area_left_of(normal, chosen->points[0], chosen->points[1], real4_xyz(chosen->points[2])));
    return real_larger(outwards * beside,
                       real_larger(outwards * area_left_of(normal, chosen->points[1], chosen->points[2], point),
                                   outwards * area_left_of(normal, chosen->points[2], chosen->points[0], point)));
}

// Earlier directions win ties, and points that touch are preferred to those that only might.
SHARED_CODE manifold spread_choose(const spread *kept) {
    manifold chosen = manifold_empty(kept->normal);
    real least = spread_least_gap(kept), needed = POINT_SPACING;
    if (spread_is_empty(kept))
        return chosen;
    real4 next = kept->points[SPREAD_WAYS];
    UNROLL
    for (u32 i = SPREAD_WAYS; i > 0; i--)
        next = kept->points[i - 1].w <= least + GAP_TOLERANCE ? kept->points[i - 1] : next;
    for (real best = 1; best > 0;) {
        manifold_add(&chosen, real4_xyz(next), next.w, REAL_LARGEST);
        if (chosen.count == MOST_POINTS)
            break;
        if (chosen.count == 2)
            needed *= real3_length(real3_sub(real4_xyz(next), real4_xyz(chosen.points[0])));
        best = 0;
        NO_UNROLL
        for (u32 i = 0; i < SPREAD_WAYS; i++) {
            real gain = spread_gain(&chosen, real4_xyz(kept->points[i]));
            real worth =
                gain * (1 - (real)0.01 * (real)i) * (kept->points[i].w < least + 5 * GAP_TOLERANCE ? 1 : (real)0.1);
            if (gain > needed && worth > best)
                best = worth, next = kept->points[i];
        }
    }
    return chosen;
}
