// Whether storing a snapshot's columns as floats would only round them, or would mangle them. Start from {0}.
#pragma once

#include "formats/columns.h"

typedef struct float_fit {
    double largest[MAX_COLUMNS], largest_error[MAX_COLUMNS];
    bool mass_is_lost;
    double last_position[3];
    uint64_t bodies, blurred_pairs;
} float_fit;

void float_fit_add(float_fit *fit, const body_rows *rows);

// What float would do to the column ("is outside float's range"), or NULL if it fits.
const char *float_fit_fault(const float_fit *fit, int column);
