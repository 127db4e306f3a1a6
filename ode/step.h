// One step of a world: its working arrays, which the next step reuses, and its stages in order.
#pragma once

#include "records.h"
#include "solver.h"

// A joint or contact as ODE has it attached. If it has only one body, that comes first.
typedef struct attachment {
    union {
        joint *joint;
        const contact *contact;
    };
    const surface *surface; // of a contact
    dJointFeedback *feedback;
    int32_t bodies[2];
    int32_t pair;  // of a contact
    bool reversed; // attached as (NULL, body)
    bool active, fits_block;
} attachment;

// Where a row's multiplier is kept between steps: as part of its joint's load, or alone.
typedef enum row_memory { NOT_KEPT, IN_FORCE, IN_TORQUE, ALONE } row_memory;

typedef struct row {
    vector linear; // on the first body; the second has its opposite
    vector angular[2];
    double speed; // that the row asks for
    double cfm, lo, hi;
    double push;      // a force along the row that is applied whatever the solver finds
    bool is_friction; // the constraint's first multiplier scales the bounds
    int memory;       // a row_memory; ALONE has the place among the lone loads added
} row;

// A joint, or a contact that does not fit the solver's blocks.
typedef struct constraint {
    const attachment *attachment;
    load *load;         // NULL for a contact
    double *lone_loads; // a joint's three motors', or a contact's along its normal
    double erp;         // the largest among its rows
    size_t first_row, row_count;
    row rows[6];
} constraint;

// An active contact.
typedef struct touch {
    uint32_t attachment;
    uint32_t slot; // among the solver's contacts, or the step's constraints
    float normal[3];
    bool fits_block;
    double load; // along the normal
} touch;

typedef struct pair {
    uint64_t key;
    uint32_t first, count; // of its touches
} pair;

// One step's contacts, in order of the pairs of bodies that they join.
typedef struct touches {
    ARRAY(touch) all;
    ARRAY(pair) pairs;
    map pair_places;
} touches;

typedef struct step {
    world *world;
    body ground; // stands in for a missing second body
    int threads;
    double duration, rate, erp, cfm, surface_layer, max_correction;
    double load_scale; // keeps the large forces of a short step from giving a longer one more impulse
    vector gravity;
    double mass_unit; // a power of two that keeps the solver's numbers within float's range

    ARRAY(attachment) attachments; // joints, then contacts
    size_t joint_count;
    bool has_feedback;
    ARRAY(constraint) constraints; // likewise
    size_t active_joint_count;
    touches touches, past_touches;
    bool goes_backwards;

    counts counts;
    solvers solvers;
    solver *solver; // NULL when there is nothing to solve
} step;

// False when ODE is to take the step instead.
bool take_step(world *world, double duration);
// Comes before a step that ODE takes.
void yield_step(world *world, double duration);
void destroy_step(step *step);
void warn_of_handover(const char *reason);

// Runs `work` on parts of a range, on several threads if it is long, and joins the flags that the parts return.
typedef unsigned range_work(step *step, size_t begin, size_t end);
unsigned share_work(step *step, size_t count, range_work *work);

// ODE's records lie far apart, and its getters would wait for each in turn. The sizes are only hints.
enum { FETCH_AHEAD = 8, JOINT_HEAD_BYTES = 128, BODY_BYTES = 768 };
static inline void fetch_record(const void *handle, size_t bytes) {
    for (size_t offset = 0; offset <= bytes; offset += 64)
        __builtin_prefetch((const char *)handle + offset);
}

static inline body *body_at(step *step, int32_t index) {
    return index == TUMBLE_LCP_NONE ? &step->ground : &step->world->bodies.at[index];
}

// The part of its last load that a joint or contact starts from. With too few sweeps to converge, a carried load sums
// the position errors of past steps, and sets tall stacks swaying more and more unless it fades by at least
// 1 / (1 + erp) a step. Fading faster damps them.
static inline double carried_share(const step *step, const body *first, const body *second, double erp) {
    if (first->was_put_elsewhere || second->was_put_elsewhere)
        return 0;
    return step->load_scale / (1 + 2 * (erp > 0.1 ? erp : 0.1));
}

// bodies.c
enum { SOME_ASLEEP = 1, SOME_AUTO_DISABLE = 2 };
unsigned read_bodies(step *step, size_t begin, size_t end);
double choose_mass_unit(const world *world);
unsigned pack_bodies(step *step, size_t begin, size_t end);

// attachments.c; gives the reason for a failure, or NULL
const char *read_attachments(step *step);

// sleep.c
void restart_idle_count(body *body);
void disable_idle_bodies(step *step);
void wake_islands(step *step);
void suspend_own_disabling(world *world);

// pairs.c
bool sort_contacts(step *step);
void forget_touches(touches *touches);
void inherit_loads(step *step, const pair *pair);

// constraints.c
unsigned build_joints(step *step, size_t begin, size_t end);
void number_rows(step *step);
unsigned pack_constraints(step *step, size_t begin, size_t end);
unsigned unpack_constraints(step *step, size_t begin, size_t end);
void report_constraint(const step *step, const constraint *constraint);
void write_feedback(const attachment *attachment, vector force, const vector *torques);

// advance.c
void advance_bodies(step *step);
