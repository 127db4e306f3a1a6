// Uniform gravity and fixed fields, as kernels take them.
#pragma once

#include "gravity/fields.h"

// By world. In a buffer, so that a recorded step survives a change.
typedef struct step_settings {
    vec3 uniform;
    double time_step;
} step_settings;

BUFFER_ELEMENT(step_settings)

#define OUTSIDE_FORCES IN(u32, worlds), IN(step_settings, settings), IN(fixed_field, fields), VALUE(u32, field_count)
