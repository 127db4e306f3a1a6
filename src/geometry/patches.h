// Any number of contacts, sorted by normal into a few patches. Lengths are a pair_frame's.
#pragma once

#include "geometry/spread.h"

#define SAME_NORMAL ((real)0.9999)  // the cosine between normals that always share a patch
#define SIMILAR_NORMAL ((real)0.97) // and between those that may, when patches run out
#define SHALLOW ((real)0.05)        // an overlap this small is taken at face value

// A contact is doubtful if it pushes the figure much farther than it overlaps the triangle. That is right for a figure
// sunk in a floor, and wrong for one pressed against the side of a step.
typedef struct patch_set {
    spread spreads[MOST_PATCHES + 1];
    bool is_doubtful[MOST_PATCHES + 1];
    u32 count;
    real doubtful_gap; // the deepest true overlap among doubtful contacts
} patch_set;

SHARED_CODE void spread_join(spread *kept, const spread *other) {
    if (spread_least_gap(other) < spread_least_gap(kept) - GAP_TOLERANCE / 16)
        kept->normal = other->normal;
    NO_UNROLL
    for (u32 i = 0; i < SPREAD_POINTS; i++)
        if (i == 0 || other->points[i].x != other->points[i - 1].x || other->points[i].y != other->points[i - 1].y ||
            other->points[i].z != other->points[i - 1].z)
            spread_offer(kept, real4_xyz(other->points[i]), other->points[i].w);
}

PORTABLE void patches_remove(patch_set *set, u32 place) {
    if (place == --set->count)
        return;
    set->spreads[place] = set->spreads[set->count];
    set->is_doubtful[place] = set->is_doubtful[set->count];
}

// Where the next contacts are to be put, before patches_take.
PORTABLE spread *patches_spare(patch_set *set) {
    return set->spreads + set->count;
}

// When there are too many patches, the two most alike are joined, or else the shallowest is dropped.
SHARED_CODE void patches_take(patch_set *set, bool is_doubtful) {
    u32 newest = set->count++, kept = newest, lost = newest, shallowest = newest;
    bool is_full = set->count > MOST_PATCHES;
    real closest = is_full ? SIMILAR_NORMAL : SAME_NORMAL;
    set->is_doubtful[newest] = is_doubtful;
    for (u32 i = newest; i > 0 && (is_full || i == newest) && closest <= SAME_NORMAL; i--)
        for (u32 j = 0; j < i; j++) {
            real cosine = real3_dot(set->spreads[i].normal, set->spreads[j].normal);
            if (cosine > closest && set->is_doubtful[i] == set->is_doubtful[j])
                closest = cosine, kept = j, lost = i;
            if (spread_least_gap(set->spreads + j) > spread_least_gap(set->spreads + shallowest))
                shallowest = j;
        }
    if (kept != lost)
        spread_join(set->spreads + kept, set->spreads + lost);
    if (kept != lost || is_full)
        patches_remove(set, kept != lost ? lost : shallowest);
}

PORTABLE void patches_add_point(patch_set *set, const convex *first, real3 normal, real3 point, real gap) {
    spread_start(patches_spare(set), first, normal);
    spread_offer(patches_spare(set), point, gap);
    patches_take(set, false);
}

// A doubtful patch is dropped if a sure one with another normal accounts for its overlap, unless one with its own
// normal is as deep.
PORTABLE void patches_settle_doubts(patch_set *set) {
    for (u32 i = set->count; i-- > 0;) {
        u32 partner = i;
        bool is_explained = false;
        for (u32 j = 0; j < set->count && set->is_doubtful[i]; j++) {
            if (set->is_doubtful[j])
                continue;
            if (real3_dot(set->spreads[i].normal, set->spreads[j].normal) > SAME_NORMAL)
                partner = j;
            else
                is_explained |= spread_least_gap(set->spreads + j) <= set->doubtful_gap / 2 + GAP_TOLERANCE;
        }
        if (partner != i &&
            (!is_explained || spread_least_gap(set->spreads + partner) <= spread_least_gap(set->spreads + i) + SHALLOW))
            spread_join(set->spreads + partner, set->spreads + i);
        if (partner != i || is_explained)
            patches_remove(set, i);
    }
}
