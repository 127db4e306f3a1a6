// What a dynamic body among grains keeps beside its state; coupling.kernels.h gives the scheme.
#pragma once

#include "rigid/bodies.h"

// Without its flag, a velocity or spin is that of now, and not of half a grain step ago.
enum { INTERVAL_IS_BEGUN = 1, VELOCITY_IS_BEHIND = 2, SPIN_IS_BEHIND = 4 };

typedef struct body_forecast {
    vec3 force, torque;           // that its joints and contacts are expected to give
    vec3 last_force, last_torque; // that they gave, blows included
    vec3 lag, lag_turn;           // from its pose to the one that grains meet
    u32 flags, unused;
} body_forecast;

BUFFER_ELEMENT(body_forecast)
