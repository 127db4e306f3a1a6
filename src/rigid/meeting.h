// From a candidate pair to its fresh contacts: what the kernels for all kinds of pair share.
#pragma once

#include "device/prefetch.h"
#include "rigid/contact.h"
#include "rigid/tally.h"

// A contact that begins deeper than this, over the thinner shape, is pushed out that much at a time.
#define GENTLE_OVERLAP ((real)0.1F)
// How far, over the thinner shape, a pair may move before its manifold is found afresh.
#define MEMO_RANGE (CONTACT_MARGIN / 2)
// A gap over the thinner shape from which a fast pair is looked at again further along its way.
#define FAR_GAP ((real)0.25F)
enum { MOST_LOOKS = 3, PAIRS_AHEAD = 4 };

#define MEETING_PARAMETERS                                                                                  \
    IN(candidate, candidates), IN(placed_shape, shapes), IN(rigid_state, states), IN(surface, surfaces),    \
        IN(u32, chain_heads), IN(kept_link, links), IN(contact, kept), OUT(u32, tags), OUT(contact, fresh), \
        OUT(u32, taken), OUT(u32, uncoloured), OUT(u32, tally), VALUE(u32, first_slot), VALUE(u32, material_count)

typedef struct meeting_room {
    EACH(MEMBER, MEETING_PARAMETERS)
} meeting_room;

#define GIVEN_ROOM \
    { EACH(LISTED, MEETING_PARAMETERS) }

// Vectors are in the second shape's axes.
typedef struct meeting {
    u32 slot;
    candidate pair;
    GLOBAL const placed_shape *shapes[2];
    GLOBAL const figure *figures[2];
    placement place;
    real4 axes, turn; // the second's in the world, and the first's in those
    real3 sweep;      // of the first, relative to the second
    real advanced;    // how much of that `place` has been moved by
    real thickness, slack, margin;
    u32 looks;
    bool has_memo;
} meeting;

// Gives the contact its place among the colours, and the traits that the solver sorts it by.
PORTABLE void tag_contact(const meeting_room *room, const meeting *met, u32 patch, u32 points, u32 colour) {
    u32 slot = met->slot + patch, traits = met->shapes[0]->traits | met->shapes[1]->traits;
    u32 surface_number = met->shapes[0]->material * room->material_count + met->shapes[1]->material;
    GLOBAL const surface *own = room->surfaces + surface_number;
    bool has_extras = traits & BODY_HAS_BELT || own->rolling_friction + own->twisting_friction > 0;
    u32 features = (points > 1 ? HAS_POINTS : 0) | (traits & BODY_IS_LOPSIDED ? HAS_TENSORS : 0) |
                   (has_extras ? HAS_EXTRAS | HAS_POINTS : 0);
    u32 is_gathered =
        traits & (BODY_IS_JOINTED | BODY_IS_PRESCRIBED) || (met->pair.bodies[0] | met->pair.bodies[1]) & WALL_MARK;
    room->tags[slot] = MIN(colour, COLOURS) << TAG_COLOUR | points << TAG_POINTS | patch << TAG_PATCH |
                       features << TAG_FEATURES | is_gathered << TAG_GATHERED | surface_number << TAG_SURFACE;
    if (colour >= COLOURS)
        room->uncoloured[atomic_add_u32(room->tally + TALLY_UNCOLOURED, 1)] = slot;
    for (u32 side = 0; side < 2 && colour < COLOURS; side++)
        if (!(met->pair.bodies[side] & WALL_MARK))
            atomic_add_u32(room->taken + met->pair.bodies[side], 1U << colour);
}

PORTABLE void keep_as_they_were(const meeting_room *room, const meeting *met) {
    for (u32 old = room->chain_heads[met->pair.shapes[0]]; old != NO_CONTACT; old = room->links[old].next) {
        u32 tag = room->links[old].tag;
        if (room->links[old].shapes[1] != met->pair.shapes[1])
            continue;
        copy_contact(room->fresh + met->slot + tag_patch(tag), room->kept + old, tag_points(tag));
        tag_contact(room, met, tag_patch(tag), tag_points(tag), tag_colour(tag));
    }
}

PORTABLE bool swept_boxes_overlap(GLOBAL const placed_shape *first, GLOBAL const placed_shape *second, vec3 offset) {
    const float along[] = {(float)offset.x, (float)offset.y, (float)offset.z};
    box moved = first->swept;
    UNROLL
    for (u32 axis = 0; axis < 3; axis++)
        moved.low[axis] += along[axis], moved.high[axis] += along[axis];
    return boxes_overlap(moved, second->swept);
}

// Each stage reads what the one before asked for.
PORTABLE void fetch_pairs_ahead(const meeting_room *room, u32 slot) {
    candidate later = room->candidates[slot + PAIRS_AHEAD];
    for (u32 side = 0; side < 2; side++)
        fetch_early(room->shapes + later.shapes[side], sizeof(placed_shape));
    fetch_early(room->chain_heads + later.shapes[0], 1),
        fetch_early(room->fresh + slot + 2, sizeof(contact) - sizeof(memo));
    u32 head = room->chain_heads[room->candidates[slot + PAIRS_AHEAD / 2].shapes[0]];
    if (head != NO_CONTACT)
        fetch_early(room->links + head, 1), fetch_early(room->kept + head, sizeof(contact));
}

// Empties the item's slots, and says whether its pair is to be looked at.
PORTABLE bool begin_meeting(const meeting_room *room, GLOBAL const figure *figures, u32 kind, u32 item, meeting *met) {
    u32 each = slots_of_pair(kind);
    met->slot = room->first_slot + item * each;
    for (u32 patch = 0; patch < each; patch++)
        room->tags[met->slot + patch] = 0;
    if (item * each >= room->tally[TALLY_PAIRS + kind])
        return false;
    if (FETCHES_EARLY && each == 1 && item + PAIRS_AHEAD < room->tally[TALLY_PAIRS + kind])
        fetch_pairs_ahead(room, met->slot);
    met->pair = room->candidates[met->slot];
    GLOBAL const placed_shape *first = room->shapes + met->pair.shapes[0], *second = room->shapes + met->pair.shapes[1];
    met->shapes[0] = first, met->shapes[1] = second;
    vec3 offset = vec3_sub(first->position, second->position);
    if (!swept_boxes_overlap(first, second, offset) || (first->traits | second->traits) & SHAPE_IS_ABSENT)
        return false;
    if (first->traits & second->traits & SHAPE_IS_STILL) {
        keep_as_they_were(room, met);
        return false;
    }
    met->figures[0] = figures + first->figure, met->figures[1] = figures + second->figure;
    // Spheres have no axes worth fetching.
    quaternion axes = met->figures[1]->solid.kind == SOLID_SPHERE ? quaternion_identity() : second->orientation;
    real4 turn = real4_of(real3_all(0), 1);
    if (met->figures[0]->solid.kind != SOLID_SPHERE)
        turn = rotation_narrow(quaternion_product(quaternion_inverse(axes), first->orientation));
    met->axes = rotation_narrow(axes), met->turn = turn;
    met->place.position = quaternion_turn_back(axes, offset);
    met->place.x = rotation_turn(turn, real3_of(1, 0, 0)), met->place.y = rotation_turn(turn, real3_of(0, 1, 0));
    met->place.z = rotation_turn(turn, real3_of(0, 0, 1));
    met->sweep =
        rotation_turn_back(met->axes, real3_of(first->sweep[0] - second->sweep[0], first->sweep[1] - second->sweep[1],
                                               first->sweep[2] - second->sweep[2]));
    met->thickness = (real)fmin(met->figures[0]->thickness, met->figures[1]->thickness);
    met->slack = CONTACT_MARGIN * met->thickness + first->slack + second->slack;
    met->margin = met->slack + REAL_FUNCTION(sqrt)(real3_dot(met->sweep, met->sweep));
    met->advanced = 0, met->looks = 1, met->has_memo = false;
    return true;
}

// Drops a manifold whose gap cannot close in this step.
PORTABLE bool is_in_reach(const meeting *met, const manifold *found) {
    real approach = -real3_dot(found->normal, met->sweep) * (1 - met->advanced);
    return found->count && manifold_least_gap(found) <= met->slack + real_larger(approach, (real)0);
}

// From afar, the plane between two shapes may lie across a path that misses. So the first is moved up to that plane,
// and the pair is looked at again. Says whether to.
PORTABLE bool looks_again(meeting *met, const manifold *found) {
    if (!is_in_reach(met, found) || met->looks == MOST_LOOKS)
        return false;
    real clear = manifold_least_gap(found) - met->slack, approach = -real3_dot(found->normal, met->sweep);
    if (clear <= FAR_GAP * met->thickness)
        return false;
    met->place.position = vec3_add(met->place.position, real3_widen(real3_scale(met->sweep, clear / approach)));
    met->advanced += clear / approach, met->looks++;
    return true;
}

// The kept contact of this pair whose normal is nearest, bar the patches that `claimed` marks.
PORTABLE u32 find_kept(const meeting_room *room, const meeting *met, real3 normal, bool has_patches, u32 *claimed) {
    u32 best = NO_CONTACT;
    real best_likeness = (real)0.5F;
    for (u32 old = room->chain_heads[met->pair.shapes[0]]; old != NO_CONTACT;) {
        kept_link link = room->links[old];
        if (link.shapes[1] == met->pair.shapes[1] && !(*claimed >> tag_patch(link.tag) & 1)) {
            if (!has_patches)
                return old;
            real likeness = real3_dot(normal, real4_xyz(room->kept[old].normal));
            if (likeness > best_likeness || (likeness == best_likeness && best != NO_CONTACT &&
                                             tag_patch(link.tag) < tag_patch(room->links[best].tag)))
                best = old, best_likeness = likeness;
        }
        old = link.next;
    }
    *claimed |= best == NO_CONTACT ? 0 : 1U << tag_patch(room->links[best].tag);
    return best;
}

PORTABLE bool is_faceted(GLOBAL const figure *own) {
    return own->solid.kind == SOLID_BOX || own->solid.kind == SOLID_MESH || own->solid.kind == SOLID_PLANE;
}

// Of more than four corners, which are chosen may flicker, and under load that keeps a pile trembling. So faceted
// shapes that have hardly moved keep the points that they had. Round ones must not, or they would roll as polygons.
PORTABLE bool recall_manifold(const meeting_room *room, meeting *met, manifold *found) {
    u32 claimed = 0;
    if (!is_faceted(met->figures[0]) || !is_faceted(met->figures[1]))
        return false;
    u32 old = find_kept(room, met, real3_all(0), false, &claimed);
    if (old == NO_CONTACT || !(room->kept[old].drag.w > 0))
        return false;
    memo then = room->kept[old].memo;
    real3 shift = real3_narrow(vec3_sub(met->place.position, real3_widen(real4_xyz(then.position))));
    real4 turn = rotation_product(met->turn, rotation_inverse(then.turn));
    real reach = (real)(vec3_length(met->figures[0]->middle) + met->figures[0]->reach);
    real moved = real3_length(shift) + 2 * reach * real3_length(real4_xyz(turn));
    if (!(moved + real_larger(met->margin - then.normal.w, (real)0) <= MEMO_RANGE * met->thickness))
        return false;
    found->normal = real4_xyz(then.normal), found->count = tag_points(room->links[old].tag);
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++) {
        real3 before = real4_xyz(then.points[i]), now = rotation_turn(turn, before);
        found->points[i] =
            real4_of(now, then.points[i].w + real3_dot(found->normal, real3_add(shift, real3_sub(now, before))));
    }
    room->fresh[met->slot].memo = then;
    return met->has_memo = true;
}

// Its position is rounded, and its gaps are moved to suit.
PORTABLE void note_manifold(const meeting_room *room, meeting *met, const manifold *found) {
    if (!is_faceted(met->figures[0]) || !is_faceted(met->figures[1]) || met->advanced > 0 || !is_in_reach(met, found))
        return;
    real3 position = real3_narrow(met->place.position);
    real rounding = real3_dot(found->normal, real3_narrow(vec3_sub(real3_widen(position), met->place.position)));
    GLOBAL memo *made = &room->fresh[met->slot].memo;
    made->normal = real4_of(found->normal, met->margin), made->position = real4_of(position, 0), made->turn = met->turn;
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++)
        made->points[i] = real4_of(i < found->count ? real4_xyz(found->points[i]) : real3_all(0),
                                   i < found->count ? found->points[i].w + rounding : 0);
    met->has_memo = true;
}

// Each old point's force goes to the nearest new one, so none is lost however the points change.
PORTABLE real4 inherit_pushes(GLOBAL const contact *old, u32 old_count, const real4 *points, u32 count) {
    real4 pushes = real4_of(real3_all(0), 0), old_pushes = old->pushes;
    for (u32 from = 0; from < old_count; from++) {
        real3 place = real4_xyz(old->points[from]);
        real least = REAL_LARGEST, push = quad_part(old_pushes, from);
        u32 nearest = 0;
        UNROLL
        for (u32 to = 0; to < MOST_POINTS; to++) {
            real square = real3_square_plus(real3_sub(real4_xyz(points[to]), place), 0);
            if (to < count && square < least)
                least = square, nearest = to;
        }
        pushes.x += nearest == 0 ? push : 0, pushes.y += nearest == 1 ? push : 0;
        pushes.z += nearest == 2 ? push : 0, pushes.w += nearest == 3 ? push : 0;
    }
    return pushes;
}

PORTABLE real curvature_of(GLOBAL const figure *own) {
    u32 kind = own->solid.kind;
    bool is_round = kind == SOLID_SPHERE || kind == SOLID_CAPSULE || kind == SOLID_CYLINDER || kind == SOLID_CONE;
    return is_round && isfinite(own->thickness) ? 2 / (real)(own->solid.size.x + own->solid.size.y) : 0;
}

PORTABLE vec3 centre_of_owner(const meeting_room *room, const meeting *met, u32 side) {
    return met->shapes[side]->traits & SHAPE_IS_CENTRED ? met->shapes[side]->position
                                                        : room->states[met->pair.bodies[side] & ~WALL_MARK].position;
}

PORTABLE void record_contact(const meeting_room *room, const meeting *met, const manifold *found, u32 patch,
                             bool has_patches, u32 *claimed) {
    vec3 centre = centre_of_owner(room, met, 0);
    real3 lever = real3_narrow(vec3_sub(met->shapes[0]->position, centre));
    real3 normal = rotation_turn(met->axes, found->normal);
    real3 advance = rotation_turn(met->axes, real3_scale(met->sweep, met->advanced));
    real closed = -real3_dot(normal, advance);
    real unpushed = real_larger(-manifold_least_gap(found) - closed - GENTLE_OVERLAP * met->thickness, (real)0);
    GLOBAL contact *made = room->fresh + met->slot + patch;
    real4 points[MOST_POINTS];
    UNROLL
    for (u32 i = 0; i < MOST_POINTS; i++) {
        real4 point = i < found->count ? found->points[i] : found->points[0];
        points[i] = real4_of(real3_add(lever, rotation_turn(met->axes, real4_xyz(point))), point.w + closed);
        if (i < found->count)
            made->points[i] = points[i];
    }
    real4 none = real4_of(real3_all(0), 0), drag = none, pushes = none, roll = none;
    real twist = 0, curvature = curvature_of(met->figures[0]) + curvature_of(met->figures[1]);
    u32 old = find_kept(room, met, normal, has_patches, claimed), colour = UNCOLOURED;
    if (old != NO_CONTACT) {
        GLOBAL const contact *before = room->kept + old;
        colour = tag_colour(room->links[old].tag);
        unpushed = real_smaller(unpushed, before->between.w);
        if (real3_dot(normal, real4_xyz(before->normal)) > (real)0.5F) {
            pushes = inherit_pushes(before, tag_points(room->links[old].tag), points, found->count);
            drag = before->drag, roll = before->roll, twist = before->normal.w;
        }
    }
    made->normal = real4_of(normal, twist);
    made->between =
        real4_of(real3_add(real3_narrow(vec3_sub(centre, centre_of_owner(room, met, 1))), advance), unpushed);
    made->drag = real4_of(real4_xyz(drag), met->has_memo ? 1 : 0), made->pushes = pushes;
    made->roll = real4_of(real4_xyz(roll), curvature > 0 ? 1 / curvature : 0);
    tag_contact(room, met, patch, found->count, colour);
}

// The kernel for a kind of pair that has one manifold. An item is a candidate.
#define MEETING_KERNEL(name, kind, touch, items_per_task)                                    \
    COSTLY_KERNEL(name, items_per_task, FIGURE_PARAMETERS, MEETING_PARAMETERS) {             \
        const figure_data data = GIVEN_FIGURES;                                              \
        const meeting_room room = GIVEN_ROOM;                                                \
        meeting met;                                                                         \
        manifold found;                                                                      \
        u32 claimed = 0;                                                                     \
        if (!begin_meeting(&room, figures, kind, item, &met))                                \
            return;                                                                          \
        if ((kind) == PAIR_ROUND || !recall_manifold(&room, &met, &found)) {                 \
            do                                                                               \
                found = touch(&data, met.figures[0], met.figures[1], met.place, met.margin); \
            while (looks_again(&met, &found));                                               \
            if ((kind) != PAIR_ROUND)                                                        \
                note_manifold(&room, &met, &found);                                          \
        }                                                                                    \
        if (is_in_reach(&met, &found))                                                       \
            record_contact(&room, &met, &found, 0, false, &claimed);                         \
    }
