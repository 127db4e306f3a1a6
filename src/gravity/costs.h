// Which method is quicker, by a model fitted to an H100 and to x86 cores. Changing it changes results within the
// tolerance, so it reads no clock and no thread count.
#pragma once

#include "tumble/device.h"

#include <stdbool.h>

// Of the largest world.
typedef struct gravity_size {
    double sources, bodies, images; // the last counts the bodies themselves as one
    double tolerance;
} gravity_size;

bool costs_favour_multipoles(const tumble_device_info *device, tumble_precision precision, gravity_size size);

// Whether direct sums for this many of its bodies are quicker than building a tree.
bool costs_favour_listing(const tumble_device_info *device, gravity_size size, double wanted);
