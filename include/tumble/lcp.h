// The constraint solver on its own: projected Gauss-Seidel with over-relaxation. With J the Jacobian, M the masses and
//
//     slack = (J M^-1 J^T + cfm) multipliers - rhs,
//
// it seeks multipliers within their bounds whose slack is zero between the bounds, at least zero at the lower and at
// most zero at the upper. Solvers share no state; use each from one thread at a time.
#ifndef TUMBLE_LCP_H
#define TUMBLE_LCP_H

#include "device.h"

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tumble_lcp tumble_lcp;

// What every `void *` array below holds, and what the solver computes in.
typedef enum tumble_lcp_reals { TUMBLE_LCP_FLOAT = 0, TUMBLE_LCP_DOUBLE = 1 } tumble_lcp_reals;

typedef struct tumble_lcp_def {
    size_t size;
    tumble_device_def device;
    tumble_lcp_reals reals;
} tumble_lcp_def;

static inline tumble_lcp_def tumble_default_lcp(void) {
    tumble_lcp_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.device = tumble_default_device();
    return def;
}

tumble_status tumble_lcp_create(const tumble_lcp_def *def, tumble_lcp **lcp);
void tumble_lcp_destroy(tumble_lcp *lcp); // NULL is allowed
tumble_status tumble_lcp_device(const tumble_lcp *lcp, tumble_device_info *info);

// In place of a body, the world; in place of a friction index, none.
enum { TUMBLE_LCP_NONE = -1 };

// The most bodies, and the most rows and contacts together.
enum { TUMBLE_LCP_LIMIT = 1 << 27 };

// Each array has the given number of values for each body, row or contact. Vectors are in the world's axes.
typedef struct tumble_lcp_problem {
    size_t size;

    size_t body_count;           // one with no inverse mass or inertia does not move
    const void *inverse_mass;    // 1
    const void *inverse_inertia; // 9: symmetric

    size_t row_count;
    const int32_t *bodies; // 2
    const void *jacobian;  // 12: linear then angular for the first body, and the same for the second
    const void *rhs;       // 1
    const void *cfm;       // 1; NULL: zero
    const void *lo, *hi;   // 1, which may be infinite; NULL: no bound
    // 1: another row, the size of whose multiplier scales this row's bounds; NULL: none
    const int32_t *friction_index;

    // A contact is three rows in less memory and time. They push the first body along the normal, the tangent and
    // normal x tangent, and the second body the other way. The first multiplier is at least zero, and each of the
    // others at most friction x the first + grip in size.
    size_t contact_count;
    const int32_t *contact_bodies; // 2
    const void *contact_normal;    // 3: a unit vector
    const void *contact_tangent;   // 3: a unit vector across the normal; NULL: any
    const void *contact_arms;      // 6: to the point from the first body's centre of mass, and from the second's
    const void *contact_rhs;       // 3
    const void *contact_cfm;       // 3; NULL: zero
    const void *contact_friction;  // 2; NULL: zero
    const void *contact_grip;      // 2, which may be infinite; NULL: zero
} tumble_lcp_problem;

static inline tumble_lcp_problem tumble_default_lcp_problem(void) {
    tumble_lcp_problem problem;
    memset(&problem, 0, sizeof problem);
    problem.size = sizeof problem;
    return problem;
}

// Copies the problem to the device, into the buffers of the one before. A row that can move nothing is skipped: its
// multiplier is zero. A refusal names the first bad body, row or contact, and leaves the solver with no problem.
tumble_status tumble_lcp_set_problem(tumble_lcp *lcp, const tumble_lcp_problem *problem);

typedef enum tumble_lcp_schedule {
    TUMBLE_LCP_COLOURED = 0, // batches in which no two pairs share a moving body
    TUMBLE_LCP_BATCHED = 1,  // a set number of batches, whose updates meet through a reduction
    TUMBLE_LCP_ATOMIC = 2,   // one batch, with atomic adds; the only schedule whose bits vary from run to run
    TUMBLE_LCP_SERIAL = 3,   // one thread takes the rows in order, then the contacts
} tumble_lcp_schedule;

// Where a batch's updates to a body wait to be added up. All give the same bits.
typedef enum tumble_lcp_reduction {
    TUMBLE_LCP_STRIDED = 0,    // every body's first update, then every body's second
    TUMBLE_LCP_SEQUENTIAL = 1, // a body's updates side by side, with the same room for each body
    TUMBLE_LCP_COMPACT = 2,    // side by side with no gaps
} tumble_lcp_reduction;

typedef enum tumble_lcp_start {
    TUMBLE_LCP_COLD = 0,     // from zero
    TUMBLE_LCP_WARM = 1,     // from the multipliers in the solution's arrays
    TUMBLE_LCP_CONTINUE = 2, // from this solver's last multipliers; the counts must be the same
} tumble_lcp_start;

typedef struct tumble_lcp_options {
    size_t size;
    double tolerance;   // stops early at a residual this small; 0: never
    double relaxation;  // above 0 and below 2
    int32_t iterations; // the most sweeps
    tumble_lcp_start start;
    tumble_lcp_schedule schedule;
    int32_t batches;                // for TUMBLE_LCP_BATCHED: 1 to 32
    tumble_lcp_reduction reduction; // likewise
    int32_t skips_residual;         // not 0: saves about two sweeps' time, and leaves the residual NaN
    // The last so many of the iterations take this relaxation. A simulation whose every step ends on over-relaxed
    // sweeps in one order can gain energy; a few under-relaxed ones cure that.
    int32_t settling_iterations;
    double settling_relaxation;
} tumble_lcp_options;

static inline tumble_lcp_options tumble_default_lcp_options(void) {
    tumble_lcp_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.relaxation = options.settling_relaxation = 1;
    options.iterations = 20;
    options.batches = 4;
    return options;
}

typedef struct tumble_lcp_solution {
    size_t size;
    // The caller's arrays, any of which may be NULL. They are written only by a solve that succeeds.
    void *multipliers;         // 1 a row
    void *contact_multipliers; // 3 a contact
    void *forces;              // 6 a body: force and torque, J^T multipliers
    void *velocities;          // 6 a body: the changes that those make, M^-1 J^T multipliers
    // The largest, over rows, of the slack that one exact update of that row alone would take away.
    double residual;
    int32_t iterations; // taken
    int32_t batches;    // in a sweep
} tumble_lcp_solution;

static inline tumble_lcp_solution tumble_default_lcp_solution(void) {
    tumble_lcp_solution solution;
    memset(&solution, 0, sizeof solution);
    solution.size = sizeof solution;
    return solution;
}

// The batches are worked out at the first solve of a problem, and again when the schedule changes.
tumble_status tumble_lcp_solve(tumble_lcp *lcp, const tumble_lcp_options *options, tumble_lcp_solution *solution);

typedef enum tumble_lcp_memory {
    TUMBLE_LCP_PINNED = 0,         // a GPU copies it without the host's help
    TUMBLE_LCP_WRITE_COMBINED = 1, // pinned, and very slow for the host to read: for a problem's arrays only
} tumble_lcp_memory;

// Zeroed host memory for a problem's or a solution's arrays, though any memory will do. It goes with the solver.
tumble_status tumble_lcp_allocate(tumble_lcp *lcp, size_t bytes, tumble_lcp_memory kind, void **array);
tumble_status tumble_lcp_free(tumble_lcp *lcp, void *array); // NULL is allowed

#ifdef __cplusplus
}
#endif
#endif
