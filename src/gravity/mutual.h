// Mutual gravity, by whichever method was asked for or costs least.
#pragma once

#include "gravity/direct.h"
#include "gravity/listed.h"

// Start from zero.
typedef struct mutual_gravity {
    gravity_roster roster;
    direct_gravity direct;
    listed_gravity listed;
} mutual_gravity;

// To be called whenever bodies come or go, or masses, softenings or the number of images change.
tumble_status mutual_prepare(mutual_gravity *mutual, device *device, const gravity_census *census);
void mutual_release(mutual_gravity *mutual);

// These only queue work, and write the targets' results by row. A potential is per unit mass.
tumble_status mutual_queue_accelerations(const mutual_gravity *mutual, const gravity_bodies *bodies,
                                         vec3_buffer accelerations);
tumble_status mutual_queue_potentials(const mutual_gravity *mutual, const gravity_bodies *bodies,
                                      double_buffer potentials);
