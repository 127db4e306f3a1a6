// What a constraint problem's answer must be, from its dense matrix and with no sweeps.
#pragma once

#include "support/constraints.h"

// By principal pivoting with Murty's least-index rule, repeated until the friction bounds agree with the answer.
double *solve_by_pivoting(const constraints *problem);

typedef struct audit {
    double out_of_bounds; // the furthest that a multiplier is
    double residual;      // as tumble/lcp.h defines it
    double force_gap, velocity_gap;
} audit;

// Holds an answer to the complementarity conditions. It takes time in proportion to the rows.
audit audit_answer(const constraints *problem, const answer *found);
