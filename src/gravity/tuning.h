// Finding the cheapest tuning of a tree that keeps a sample's errors within the tolerance.
//
// No fixed opening angle will do: a force that is the small difference of large pulls, as in a uniform box or along a
// line, needs a narrower one than a star cluster's. The search reads no clock, so its result depends on the bodies
// alone.
#pragma once

#include "gravity/samples.h"

// Leaves the tuning that it finds in force.
tumble_status tuning_search(const gravity_trial *trial, double tolerance);

// Whether the tuning in force still keeps the tolerance.
tumble_status tuning_check(const gravity_trial *trial, double tolerance, bool *holds);
