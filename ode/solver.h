// Tumble's solver on one device, with the arrays that go to it and come back.
#pragma once

#include "settings.h"
#include "vectors.h"

// The members of tumble_lcp_problem and tumble_lcp_solution, by what they count.
typedef enum array_name {
    INVERSE_MASS,
    INVERSE_INERTIA,
    ACCELERATIONS,
    ROW_BODIES,
    JACOBIAN,
    RHS,
    CFM,
    LO,
    HI,
    FRICTION_INDEX,
    MULTIPLIERS,
    CONTACT_BODIES,
    NORMAL,
    TANGENT,
    ARMS,
    CONTACT_RHS,
    CONTACT_CFM,
    FRICTION,
    GRIP,
    CONTACT_MULTIPLIERS,
    ARRAY_COUNT
} array_name;

typedef struct counts {
    size_t bodies, rows, contacts;
} counts;

typedef struct solver {
    tumble_lcp *lcp;
    bool doubles;
    void *arrays[ARRAY_COUNT];
    size_t rooms[ARRAY_COUNT];
} solver;

// A world's solvers, in float and in double. None is made until it is needed.
typedef struct solvers {
    solver first[2]; // the back end that was named or, for `auto`, the CPU
    solver gpu[2];   // for `auto`
    bool lacks_gpu;
} solvers;

// The solver for a problem of this size, with room for it.
tumble_status choose_solver(solvers *solvers, const settings *settings, counts counts, solver **chosen);
tumble_status run_solver(solver *solver, counts counts, const tumble_lcp_options *options);
void destroy_solvers(solvers *solvers);

static inline void put(const solver *solver, array_name name, size_t place, double value) {
    if (solver->doubles)
        ((double *)solver->arrays[name])[place] = value;
    else
        ((float *)solver->arrays[name])[place] = (float)value;
}

static inline double get(const solver *solver, array_name name, size_t place) {
    return solver->doubles ? ((double *)solver->arrays[name])[place] : ((float *)solver->arrays[name])[place];
}

static inline void put_index(const solver *solver, array_name name, size_t place, int32_t index) {
    ((int32_t *)solver->arrays[name])[place] = index;
}

// These two count places in vectors.
static inline void put_vector(const solver *solver, array_name name, size_t place, vector value) {
    put(solver, name, 3 * place, value.x);
    put(solver, name, 3 * place + 1, value.y);
    put(solver, name, 3 * place + 2, value.z);
}

static inline vector get_vector(const solver *solver, array_name name, size_t place) {
    return (vector){get(solver, name, 3 * place), get(solver, name, 3 * place + 1), get(solver, name, 3 * place + 2)};
}
