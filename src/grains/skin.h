// Choosing the skin, and guessing when lists will next be stale. Neither changes any result, so both may follow how
// the run has gone.
#pragma once

#include "core/portable.h"

// Lengths are in diameters of the lowest level. Start from zero.
typedef struct skin_tuner {
    double skin;
    double pace;   // how far the fastest thing moved in a step, as last seen
    u64 age;       // of the lists, in steps
    double travel; // of the fastest things since spheres were sorted
    u32 rebuilds;  // likewise
    bool steps_in_lanes, is_rolling_on_gpu;
} skin_tuner;

#define THICKEST_SKIN 0.5

// Once something has moved `displacement`, which is past the leeway.
void skin_note_stale(skin_tuner *tuner, double displacement);

// For the lists about to be built.
double skin_choose(skin_tuner *tuner);

bool skin_wants_sort(const skin_tuner *tuner);

// How many steps to queue: those after the lists go stale are launched for nothing.
u64 skin_steps_ahead(const skin_tuner *tuner);
