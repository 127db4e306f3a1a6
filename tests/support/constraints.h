// Constraint problems in double on the host, and solving them on the back end under test.
#pragma once

#include "core/random.h"
#include "support/backend.h"

// The arrays of a tumble_lcp_problem, all present.
typedef struct constraints {
    size_t body_count, row_count, contact_count;
    double *inverse_mass, *inverse_inertia;
    int32_t *bodies, *friction_index, *contact_bodies;
    double *jacobian, *rhs, *cfm, *lo, *hi;
    double *normal, *tangent, *arms, *contact_rhs, *contact_cfm, *friction, *grip;
} constraints;

// Unit masses and inertias, rows that are zero and unbounded, and contacts along z without friction.
constraints constraints_make(size_t bodies, size_t rows, size_t contacts);
void constraints_free(constraints *problem);

// Runs of items share a pair, either way round. Some bodies are fixed, and some rows have bounds or friction.
constraints random_constraints(u64 seed, size_t bodies, size_t rows, size_t contacts);

// The same problem with each contact written as three rows, after the others.
constraints contacts_as_rows(const constraints *problem);

// Rows, then three for each contact.
size_t multiplier_count(const constraints *problem);

typedef struct answer {
    double *multipliers, *forces, *velocities;
    double residual;
    int32_t iterations, batches;
} answer;

void answer_free(answer *found);

typedef struct test_solver {
    tumble_lcp *lcp;
    bool is_double;
} test_solver;

test_solver solver_on(tumble_device_def device, bool is_double);
test_solver solver_under_test(bool is_double);
tumble_status give_constraints(test_solver solver, const constraints *problem);

// Of the problem last given. `start` is for TUMBLE_LCP_WARM.
answer solve_given(test_solver solver, const constraints *problem, tumble_lcp_options options, const double *start);
answer solve_constraints(test_solver solver, const constraints *problem, tumble_lcp_options options);

tumble_lcp_options sweeps_of(tumble_lcp_schedule schedule, int32_t iterations);
double largest_gap(const double *a, const double *b, size_t count);
