// What goes into the gravity of solids, and what comes out.
#pragma once

#include "geometry/collider.h"

// Where a solid's model is.
typedef struct solid_place {
    struct pose pose;
    double G; // zero while it is absent
} solid_place;

// Per unit mass of what it acts on. The torque is about that one's centre.
typedef struct solid_pull {
    vec3 acceleration, torque;
    double potential;
} solid_pull;

BUFFER_ELEMENT(solid_place)
BUFFER_ELEMENT(solid_pull)
