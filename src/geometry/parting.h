// The plane that parts two convex figures most, or along which they overlap least.
//
// Figures that are apart take the distance search of Gilbert, Johnson and Keerthi (1988). Those that overlap are drawn
// just clear of each other along a guess, and searched again; each such pass improves the guess. The first guess comes
// from shrunken figures, or if they too overlap, from a list of likely directions.
#pragma once

#include "geometry/convex.h"
#include "geometry/simplex.h"

#define CORE_DEPTH ((real)0.1) // by how much each figure is shrunk

enum { MOST_SEARCH_STEPS = 40, MOST_PASSES = 5, GUESS_GROUPS = 5, MOST_FACE_GUESSES = 48 };

typedef struct parting {
    real3 normal, point; // the point is on the first
    real gap;
} parting;

typedef struct search_plan {
    real3 normal;          // to start from
    real shrink;           // of each figure
    real clearance;        // the first is moved along the normal until the gap across it is at least this
    real tolerance, limit; // the search ends when the gap is known this well, or to be above the limit
} search_plan;

PORTABLE real3 shrink_of(const convex *own, real depth) {
    return depth > 0 ? real3_of(1 - depth / own->extent.x, 1 - depth / own->extent.y, 1 - depth / own->extent.z)
                     : real3_all(1);
}

// Radii are not counted. The gap is never above the true one. `start_gap` is the one along the plan's normal.
SHARED_CODE parting search_distance(const convex *first, const convex *second, search_plan plan, real *start_gap) {
    real3 normal = plan.normal, shift = real3_all(0);
    real3 first_shrink = shrink_of(first, plan.shrink), second_shrink = shrink_of(second, plan.shrink);
    parting best = {normal, shift, -REAL_LARGEST};
    simplex_corner none = {shift, shift};
    simplex kept = {none, none, none, 0, none, 0};
    real distance = REAL_LARGEST;
    for (u32 i = 0; i < MOST_SEARCH_STEPS; i++) {
        simplex_corner newest;
        newest.on_first = convex_farthest(first, real3_negated(normal), first_shrink);
        newest.difference = real3_sub(newest.on_first, convex_farthest(second, normal, second_shrink));
        if (i == 0) {
            *start_gap = real3_dot(newest.difference, normal);
            shift = real3_scale(normal, real_larger(plan.clearance - *start_gap, (real)0));
        }
        newest.difference = real3_add(newest.difference, shift);
        real gap = real3_dot(newest.difference, normal);
        bool is_done = distance - gap <= plan.tolerance || gap - real3_dot(shift, normal) > plan.limit;
        if (gap > best.gap || is_done)
            best.normal = normal, best.gap = gap;
        if (is_done)
            break;
        bool encloses = simplex_add(&kept, newest);
        real length = real3_length(kept.nearest.difference);
        if (length <= distance + plan.tolerance)
            best.point = kept.nearest.on_first;
        distance = length;
        if ((encloses && best.gap <= 0) || !(distance > plan.tolerance))
            break;
        normal = real3_scale(kept.nearest.difference, 1 / distance);
    }
    best.gap -= real3_dot(shift, best.normal);
    return best;
}

// One of its three axes or edges.
PORTABLE real3 edge_guess(const convex *own, u32 i) {
    real3 axis = i == 0 ? own->x : i == 1 ? own->y : own->z;
    return own->kind == CONVEX_TRIANGLE ? real3_sub(axis, i == 0 ? own->y : i == 1 ? own->z : own->x) : axis;
}

PORTABLE u32 face_guess_count(const convex *own) {
    return own->kind == SOLID_MESH        ? MIN(own->face_count, (u32)MOST_FACE_GUESSES)
           : own->kind == CONVEX_TRIANGLE ? 2
                                          : 6;
}

// The outward normal of a face. A round figure's sides are counted from the one that faces `towards`.
PORTABLE real3 face_guess(const convex *own, u32 i, real3 towards) {
    real side = i & 1 ? (real)-1 : (real)1;
    if (own->kind == SOLID_MESH)
        return convex_turned(own, hull_normal(own, (u32)((u64)i * own->face_count / face_guess_count(own))));
    if (own->kind == CONVEX_TRIANGLE || own->kind == SOLID_BOX || i >= 4)
        return real3_scale(own->kind == CONVEX_TRIANGLE ? own->size : edge_guess(own, i / 2), side);
    real3 radial = real3_scale(radial_of(convex_turned_back(own, towards), ROUNDING), side);
    radial = i < 2 ? radial : real3_of(-radial.y, radial.x, 0);
    return convex_turned(own, own->kind == SOLID_CONE ? cone_side_normal(own->size, radial) : radial);
}

// The best of the second's faces, of the first's, of the directions across an edge of each, or of those in one half of
// a cube's lattice.
SHARED_CODE real3 best_guess(const convex *first, const convex *second, u32 group, real3 apart) {
    real3 best = apart;
    real widest = -REAL_LARGEST;
    u32 count = group == 0 ? face_guess_count(second) : group == 1 ? face_guess_count(first) : group == 2 ? 19 : 32;
    for (u32 i = 0; i < count; i++) {
        real3 way = apart;
        if (group == 0)
            way = face_guess(second, i, apart);
        else if (group == 1)
            way = real3_negated(face_guess(first, i, real3_negated(apart)));
        else if (group > 2)
            way = real3_of((real)(i & 3) - (real)1.5, (real)(i >> 2 & 3) - (real)1.5,
                           (real)((i >> 4) + 2 * group) - (real)7.5);
        else if (i < 18)
            way = real3_scale(real3_cross(edge_guess(first, i % 3), edge_guess(second, i / 3 % 3)),
                              i < 9 ? (real)1 : (real)-1);
        if (!(real3_dot(way, way) > (real)1e-8))
            continue;
        way = real3_unit(way);
        real gap = gap_along(first, second, way);
        if (gap > widest + (real)1e-3)
            widest = gap, best = way;
    }
    return best;
}

// Only the gap is set if it is above the margin.
SHARED_CODE parting find_parting(const convex *first, const convex *second, real margin) {
    real radii = first->radius + second->radius, rounding = pair_rounding(first, second);
    real clearance = (real)0.004 + 16 * rounding, tolerance = (real)(REAL_IS_DOUBLE ? 1e-7 : 1e-6) + rounding;
    real3 apart = second->kind == CONVEX_TRIANGLE ? second->size : real3_sub(first->origin, second->origin);
    apart = real3_dot(apart, apart) > (real)1e-8 ? real3_unit(apart) : real3_of(0, 0, 1);
    // A sphere or capsule is shrunken already.
    search_plan plan = {apart, 0, -REAL_LARGEST, tolerance, margin + radii};
    if (radii == 0) {
        plan.shrink = CORE_DEPTH;
        plan.tolerance += (real)0.003;
        plan.limit += 7 * CORE_DEPTH;
    }
    parting best = {apart, apart, -REAL_LARGEST};
    for (u32 pass = 0, group = GUESS_GROUPS;; pass++) {
        real start_gap = 0;
        parting found = search_distance(first, second, plan, &start_gap);
        if (found.gap > plan.limit || (pass == 0 && radii > 0 && found.gap > clearance)) {
            best = found;
            break;
        }
        // The next pass would gain about this one's gain times the square of the depth.
        real moved = real_larger(clearance - start_gap, (real)0);
        bool ends =
            pass == MOST_PASSES || (found.gap - start_gap) * real_smaller(10 * moved * moved, (real)1) <= (real)1e-6;
        if (pass == 0) {
            ends = found.gap <= clearance;
            group = ends ? 0 : group;
        } else if (ends && found.gap > best.gap + (real)1e-3) {
            best = found;
        }
        if (ends && group == GUESS_GROUPS)
            break;
        search_plan next = {found.normal, 0, clearance, tolerance, margin + radii};
        plan = next;
        if (ends) {
            plan.normal = best_guess(first, second, group++, apart);
            pass = 0;
        }
    }
    best.gap -= radii;
    best.point = real3_add_scaled(best.point, best.normal, -first->radius);
    return best;
}
