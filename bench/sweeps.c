// The constraint solver on a cubic lattice of unit spheres that stands on a floor, with random velocities.
#include "benchmark.h"

#include <math.h>
#include <stdlib.h>

static const float FRICTION = 0.5F, INVERSE_INERTIA = 10;
static const double SETTLED_RESIDUAL = 0.05;

enum { BYTES_A_BODY = 2000, BYTES_A_BODY_WITH_ROWS = 3000 };

typedef struct sweeps_case {
    size_t side;
    bool has_rows; // in place of contacts
    bool is_fresh; // whether each solve also sends the problem, plans it and fetches the velocities
    tumble_lcp_options options;
} sweeps_case;

// Reads a name such as "sweeps-97336-rows-batched-compact-fresh-settle".
static bool parse(const char *name, sweeps_case *parsed) {
    uint64_t count = take_word(&name, "sweeps-") ? take_count(&name) : 0;
    *parsed = (sweeps_case){.side = (size_t)round(cbrt((double)count)), .options = tumble_default_lcp_options()};
    parsed->has_rows = take_word(&name, "-rows");
    const char *const schedules[] = {"-coloured", "-batched", "-atomic", "-serial"};
    const char *const reductions[] = {"-strided", "-sequential", "-compact"};
    for (tumble_lcp_schedule schedule = 0; schedule <= TUMBLE_LCP_SERIAL; schedule++)
        if (take_word(&name, schedules[schedule]))
            parsed->options.schedule = schedule;
    for (tumble_lcp_reduction reduction = 0; reduction <= TUMBLE_LCP_COMPACT; reduction++)
        if (parsed->options.schedule == TUMBLE_LCP_BATCHED && take_word(&name, reductions[reduction]))
            parsed->options.reduction = reduction;
    parsed->is_fresh = take_word(&name, "-fresh");
    if (take_word(&name, "-settle"))
        parsed->options.tolerance = SETTLED_RESIDUAL, parsed->options.iterations = 3000;
    return !*name && count > 0 && count <= TUMBLE_LCP_LIMIT / 9 && parsed->side * parsed->side * parsed->side == count;
}

// The problem's arrays, in memory that the solver owns.
typedef struct lattice {
    size_t side;
    bool has_rows;
    float *inverse_mass, *inverse_inertia, *rhs, *normal, *tangent, *arms, *friction, *jacobian, *lo, *hi;
    int32_t *bodies, *friction_index;
} lattice;

static tumble_status allocate_lattice(tumble_lcp *lcp, lattice *made, size_t bodies, size_t contacts) {
    size_t rows = made->has_rows ? 3 * contacts : 0, blocks = made->has_rows ? 0 : contacts;
    const struct {
        void *array;
        size_t words;
    } arrays[] = {{&made->inverse_mass, bodies},
                  {&made->inverse_inertia, 9 * bodies},
                  {&made->rhs, 3 * contacts},
                  {&made->bodies, 2 * (rows + blocks)},
                  {&made->normal, 3 * blocks},
                  {&made->tangent, 3 * blocks},
                  {&made->arms, 6 * blocks},
                  {&made->friction, 2 * blocks},
                  {&made->jacobian, 12 * rows},
                  {&made->lo, rows},
                  {&made->hi, rows},
                  {&made->friction_index, rows}};
    tumble_status status = TUMBLE_OK;
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays && !status; i++)
        status = tumble_lcp_allocate(lcp, arrays[i].words * sizeof(float), TUMBLE_LCP_PINNED, arrays[i].array);
    return status;
}

static float starting_speed(int32_t body, size_t axis) {
    return body == TUMBLE_LCP_NONE ? 0 : (float)scattered(3 * (uint64_t)body + axis);
}

static void put_rows(const lattice *made, size_t contact, const int32_t pair[2], size_t axis) {
    for (size_t turn = 0; turn < 3; turn++) {
        size_t row = 3 * contact + turn, along = (axis + turn) % 3, about = (axis + 3 - turn) % 3;
        float *jacobian = made->jacobian + 12 * row;
        memcpy(made->bodies + 2 * row, pair, 2 * sizeof *pair);
        jacobian[along] = 1, jacobian[6 + along] = -1;
        if (turn)
            jacobian[3 + about] = jacobian[9 + about] = turn == 1 ? -0.5F : 0.5F;
        made->lo[row] = turn ? -FRICTION : 0, made->hi[row] = turn ? FRICTION : INFINITY;
        made->friction_index[row] = turn ? (int32_t)(3 * contact) : TUMBLE_LCP_NONE;
    }
}

// The normal, then the tangent and their cross product, run through the axes in turn.
static void put_contact(const lattice *made, size_t contact, const int32_t pair[2], size_t axis) {
    memcpy(made->bodies + 2 * contact, pair, 2 * sizeof *pair);
    made->normal[3 * contact + axis] = made->tangent[3 * contact + (axis + 1) % 3] = 1;
    made->arms[6 * contact + axis] = -0.5F, made->arms[6 * contact + 3 + axis] = 0.5F;
    made->friction[2 * contact] = made->friction[2 * contact + 1] = FRICTION;
}

static void fill_lattice(const lattice *made, size_t bodies) {
    const size_t strides[] = {1, made->side, made->side * made->side};
    for (size_t body = 0, contact = 0; body < bodies; body++) {
        made->inverse_mass[body] = 1;
        for (size_t axis = 0; axis < 3; axis++) {
            made->inverse_inertia[9 * body + 4 * axis] = INVERSE_INERTIA;
            bool has_neighbour = body / strides[axis] % made->side > 0;
            if (!has_neighbour && axis != 2)
                continue;
            const int32_t pair[] = {(int32_t)body, has_neighbour ? (int32_t)(body - strides[axis]) : TUMBLE_LCP_NONE};
            for (size_t turn = 0; turn < 3; turn++)
                made->rhs[3 * contact + turn] =
                    starting_speed(pair[1], (axis + turn) % 3) - starting_speed(pair[0], (axis + turn) % 3);
            if (made->has_rows)
                put_rows(made, contact++, pair, axis);
            else
                put_contact(made, contact++, pair, axis);
        }
    }
}

static tumble_status make_lattice(tumble_lcp *lcp, const sweeps_case *chosen, tumble_lcp_problem *problem) {
    size_t layer = chosen->side * chosen->side, bodies = layer * chosen->side, contacts = 3 * bodies - 2 * layer;
    lattice made = {.side = chosen->side, .has_rows = chosen->has_rows};
    tumble_status status = allocate_lattice(lcp, &made, bodies, contacts);
    if (status)
        return status;
    fill_lattice(&made, bodies);
    *problem = (tumble_lcp_problem){.size = sizeof *problem,
                                    .body_count = bodies,
                                    .inverse_mass = made.inverse_mass,
                                    .inverse_inertia = made.inverse_inertia,
                                    .row_count = made.has_rows ? 3 * contacts : 0,
                                    .bodies = made.bodies,
                                    .jacobian = made.jacobian,
                                    .rhs = made.rhs,
                                    .lo = made.lo,
                                    .hi = made.hi,
                                    .friction_index = made.friction_index,
                                    .contact_count = made.has_rows ? 0 : contacts,
                                    .contact_bodies = made.bodies,
                                    .contact_normal = made.normal,
                                    .contact_tangent = made.tangent,
                                    .contact_arms = made.arms,
                                    .contact_rhs = made.rhs,
                                    .contact_friction = made.friction};
    return TUMBLE_OK;
}

typedef struct solving {
    const sweeps_case *chosen;
    tumble_lcp *lcp;
    tumble_lcp_problem problem;
    tumble_lcp_solution solution;
} solving;

static tumble_status solve(void *context, uint64_t times) {
    solving *job = context;
    tumble_status status = TUMBLE_OK;
    for (uint64_t i = 0; i < times && !status; i++)
        if (!job->chosen->is_fresh || !(status = tumble_lcp_set_problem(job->lcp, &job->problem)))
            status = tumble_lcp_solve(job->lcp, &job->chosen->options, &job->solution);
    return status;
}

static bool knows(const char *name) {
    sweeps_case chosen;
    return parse(name, &chosen);
}

static tumble_status estimate(const bench_request *request, uint64_t *bytes) {
    sweeps_case chosen;
    parse(request->name, &chosen);
    *bytes = chosen.side * chosen.side * chosen.side * (chosen.has_rows ? BYTES_A_BODY_WITH_ROWS : BYTES_A_BODY);
    return TUMBLE_OK;
}

static tumble_status run(const bench_request *request, bench_row *row) {
    sweeps_case chosen;
    parse(request->name, &chosen);
    tumble_lcp_def def = tumble_default_lcp();
    def.device = request->device;
    solving job = {.chosen = &chosen, .solution = tumble_default_lcp_solution()};
    timing timing = {0};
    tumble_status status = tumble_lcp_create(&def, &job.lcp);
    if (!status)
        status = make_lattice(job.lcp, &chosen, &job.problem);
    if (!status && chosen.is_fresh)
        status = tumble_lcp_allocate(job.lcp, 6 * job.problem.body_count * sizeof(float), TUMBLE_LCP_PINNED,
                                     &job.solution.velocities);
    if (!status)
        status = tumble_lcp_set_problem(job.lcp, &job.problem);
    if (!status)
        status = time_work((work){solve, &job}, 1, &timing);
    tumble_lcp_destroy(job.lcp);
    *row = (bench_row){
        "row-sweeps/s",
        (double)(job.problem.row_count + 3 * job.problem.contact_count) * job.solution.iterations,
        timing,
        {{"residual", job.solution.residual}, {"batches", job.solution.batches}, {"sweeps", job.solution.iterations}}};
    return status;
}

const bench_family SWEEP_BENCHMARKS = {knows, estimate, run};
