// Mutual gravity, by whichever method was asked for or costs least.
#pragma once

#include "gravity/costs.h"
#include "gravity/direct.h"
#include "gravity/samples.h"

// Start from zero.
typedef struct mutual_gravity {
    bool uses_multipoles;
    bool is_tuned; // The trees' tunings are state while this holds. Whoever changes bodies by hand clears it.
    gravity_size size;
    gravity_roster roster;
    direct_gravity direct;
    listed_gravity listed;
    multipole_gravity *multipole;
    gravity_samples samples;
} mutual_gravity;

// Whether the method for a census's whole is one that can be prepared with a share. The calls below then do not apply:
// see multipole/essential/essential.h.
bool mutual_takes_shares(const device *device, const gravity_census *census);

// To be called whenever bodies come or go, or masses, softenings or the number of images change.
tumble_status mutual_prepare(mutual_gravity *mutual, device *device, const gravity_census *census);
void mutual_release(mutual_gravity *mutual);

// Tunes the multipole method to its tolerance, if that is due. It waits for the device.
tumble_status mutual_tune(mutual_gravity *mutual, const gravity_bodies *bodies);

// Makes a tuning due if the errors have grown to the tolerance since the last.
tumble_status mutual_check_tuning(mutual_gravity *mutual, const gravity_bodies *bodies);

// Only queues work, and writes the targets' results by row. A potential is per unit mass.
tumble_status mutual_queue(const mutual_gravity *mutual, const gravity_bodies *bodies, gravity_results results);

// For the multipole method, once tuned.
tumble_status mutual_measure(mutual_gravity *mutual, const gravity_bodies *bodies, u32 world, gravity_errors *errors);

// Device memory for worlds that each have the census's count of bodies. Its arrays are not read.
u64 mutual_bytes(const tumble_device_info *device, tumble_precision precision, const gravity_census *census);
