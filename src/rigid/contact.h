// Contacts between steps. A step finds *fresh* ones, each in the slot of its candidate, and starts them from the *kept*
// ones of the step before. Those are replaced only at the step's end, so a halted step can be run again.
#pragma once

#include "geometry/figure.h"
#include "lcp/colouring.h"
#include "rigid/shapes.h"

// A manifold as it was found, in the second shape's axes, and the first's pose there.
typedef struct memo {
    real4 normal; // then the margin
    real4 position, turn, points[MOST_POINTS];
} memo;

// In the world's axes. Forces and torques are on the first body, in the last sub-step.
typedef struct contact {
    real4 normal;  // from the second to the first; then the torque of friction about it
    real4 between; // the first's centre from the second's; then how much of the overlap is not yet pushed against
    real4 drag;    // the force of friction; then 1 if it has a memo
    real4 pushes;  // the force at each point
    real4 roll;    // the torque of rolling and twisting friction; then the radius that they act at
    real4 points[MOST_POINTS]; // from the first's centre, then the gap
    struct memo memo;
} contact;

enum { CONTACT_REALS = 64 };

// Each shape heads a chain of the kept contacts in which it is first. One with no tag has been dropped.
typedef struct __attribute__((aligned(16))) kept_link {
    u32 shapes[2], tag, next;
} kept_link;

#define NO_CONTACT 0xffffffffU

// For each pair of materials.
typedef struct surface {
    real friction, restitution, rolling_friction, twisting_friction;
    real reference_speed, restitution_exponent, unused[2];
} surface;

PORTABLE real rebound_of(GLOBAL const surface *surface, real impact) {
    real restitution = surface->restitution, exponent = surface->restitution_exponent;
    if (exponent != 0)
        restitution *= REAL_FUNCTION(pow)(impact / surface->reference_speed, exponent);
    return real_smaller(restitution, (real)1) * impact;
}

BUFFER_OF_REALS(contact, CONTACT_REALS)
BUFFER_OF_REALS(surface, 8)
BUFFER_ELEMENT(kept_link)

// What a contact's solution involves. Contacts alike in this are solved side by side.
enum { HAS_POINTS = 1, HAS_TENSORS = 2, HAS_EXTRAS = 4, FEATURE_SETS = 8 };

// A tag is zero for an empty slot. Its fields, from the lowest bit:
enum { TAG_COLOUR = 0, TAG_POINTS = 6, TAG_PATCH = 9, TAG_FEATURES = 12, TAG_GATHERED = 15, TAG_SURFACE = 16 };

PORTABLE u32 tag_colour(u32 tag) {
    return tag % (1U << TAG_POINTS);
}

PORTABLE u32 tag_points(u32 tag) {
    return (tag >> TAG_POINTS) % 8;
}

PORTABLE u32 tag_patch(u32 tag) {
    return (tag >> TAG_PATCH) % 8;
}

PORTABLE u32 tag_features(u32 tag) {
    return (tag >> TAG_FEATURES) % FEATURE_SETS;
}

// Contacts between two dynamic bodies leave the last few colours to those with a wall, which hold everything else up.
enum { CONTACT_COLOURS = 24, PAIR_COLOURS = 20, SHARED_BATCH = CONTACT_COLOURS };

PORTABLE u32 node_of(u32 marked) {
    return marked & WALL_MARK ? COLOURING_NONE : marked;
}

PORTABLE real quad_part(real4 quad, u32 part) {
    return part == 0 ? quad.x : part == 1 ? quad.y : part == 2 ? quad.z : quad.w;
}

// Only the points in use are touched.
PORTABLE void copy_places(GLOBAL contact *to, GLOBAL const contact *from, u32 points) {
    to->between = from->between, to->points[0] = from->points[0];
    for (u32 i = 1; i < points; i++)
        to->points[i] = from->points[i];
    if (from->drag.w > 0)
        to->memo = from->memo;
}

PORTABLE void copy_contact(GLOBAL contact *to, GLOBAL const contact *from, u32 points) {
    to->normal = from->normal, to->drag = from->drag, to->pushes = from->pushes, to->roll = from->roll;
    copy_places(to, from, points);
}

PORTABLE real deepest_gap(GLOBAL const contact *own, u32 points) {
    real gap = own->points[0].w;
    for (u32 i = 1; i < points; i++)
        gap = real_smaller(gap, own->points[i].w);
    return gap;
}
