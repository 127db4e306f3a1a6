#include "support/constraints.h"

#include <stdlib.h>

static void *zeros(size_t count, size_t bytes) {
    void *array = calloc(count + 1, bytes);
    if (!array)
        fail_test(__FILE__, __LINE__, "out of memory");
    return array;
}

// Repeats a pattern.
static double *filled(size_t count, size_t length, const double *pattern) {
    double *array = zeros(count * length, sizeof *array);
    for (size_t i = 0; pattern && i < count * length; i++)
        array[i] = pattern[i % length];
    return array;
}

static int32_t *nones(size_t count) {
    return memset(zeros(count, sizeof(int32_t)), 0xff, count * sizeof(int32_t));
}

constraints constraints_make(size_t bodies, size_t rows, size_t contacts) {
    return (constraints){.body_count = bodies,
                         .row_count = rows,
                         .contact_count = contacts,
                         .inverse_mass = filled(bodies, 1, (double[]){1}),
                         .inverse_inertia = filled(bodies, 9, (double[]){1, 0, 0, 0, 1, 0, 0, 0, 1}),
                         .bodies = nones(2 * rows),
                         .friction_index = nones(rows),
                         .contact_bodies = nones(2 * contacts),
                         .jacobian = filled(rows, 12, NULL),
                         .rhs = filled(rows, 1, NULL),
                         .cfm = filled(rows, 1, NULL),
                         .lo = filled(rows, 1, (double[]){-INFINITY}),
                         .hi = filled(rows, 1, (double[]){INFINITY}),
                         .normal = filled(contacts, 3, (double[]){0, 0, 1}),
                         .tangent = filled(contacts, 3, (double[]){1, 0, 0}),
                         .arms = filled(contacts, 6, NULL),
                         .contact_rhs = filled(contacts, 3, NULL),
                         .contact_cfm = filled(contacts, 3, NULL),
                         .friction = filled(contacts, 2, NULL),
                         .grip = filled(contacts, 2, NULL)};
}

void constraints_free(constraints *problem) {
    void *arrays[] = {problem->inverse_mass,
                      problem->inverse_inertia,
                      problem->bodies,
                      problem->friction_index,
                      problem->contact_bodies,
                      problem->jacobian,
                      problem->rhs,
                      problem->cfm,
                      problem->lo,
                      problem->hi,
                      problem->normal,
                      problem->tangent,
                      problem->arms,
                      problem->contact_rhs,
                      problem->contact_cfm,
                      problem->friction,
                      problem->grip};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

static double between(random_stream *random, double least, double most) {
    return least + (most - least) * random_uniform(random);
}

static void scatter(random_stream *random, double *values, size_t count, double least, double most) {
    for (size_t i = 0; i < count; i++)
        values[i] = between(random, least, most);
}

static void put(double *three, vec3 v) {
    three[0] = v.x, three[1] = v.y, three[2] = v.z;
}

static vec3 at(const double *three) {
    return vec3_of(three[0], three[1], three[2]);
}

static void randomise_bodies(random_stream *random, constraints *problem) {
    for (size_t body = 0; body < problem->body_count; body++) {
        double root[9], moves = body % 7 != 6;
        scatter(random, root, 9, -0.7, 0.7);
        problem->inverse_mass[body] = moves * between(random, 0.3, 2);
        for (size_t i = 0; i < 9; i++)
            problem->inverse_inertia[9 * body + i] =
                moves * (vec3_dot(at(root + i / 3 * 3), at(root + i % 3 * 3)) + (i % 4 ? 0 : 0.3));
    }
}

// Says whether the pair is that of the item before.
static bool choose_pair(random_stream *random, size_t bodies, int32_t *pairs, size_t item) {
    int32_t *pair = pairs + 2 * item;
    if (item && random_bits(random) % 3) {
        bool is_flipped = random_bits(random) % 4 == 0;
        pair[is_flipped] = pair[-2], pair[!is_flipped] = pair[-1];
        return true;
    }
    u64 first = random_bits(random) % (bodies + 1);
    pair[0] = (int32_t)first - 1;
    pair[1] = (int32_t)((first + 1 + random_bits(random) % bodies) % (bodies + 1)) - 1;
    return false;
}

static void randomise_rows(random_stream *random, constraints *problem) {
    int32_t leader = TUMBLE_LCP_NONE;
    for (size_t row = 0; row < problem->row_count; row++) {
        bool has_same_pair = choose_pair(random, problem->body_count, problem->bodies, row);
        u64 kind = random_bits(random) % 5;
        if (kind >= 3 && has_same_pair) {
            problem->hi[row] = between(random, 0.05, 0.4), problem->lo[row] = -problem->hi[row];
            problem->friction_index[row] = leader;
            continue;
        }
        leader = (int32_t)row;
        if (kind == 1)
            problem->lo[row] = between(random, -0.3, 0.1), problem->hi[row] = between(random, 0.1, 0.3);
        else if (kind > 1)
            problem->lo[row] = 0;
    }
    scatter(random, problem->jacobian, 12 * problem->row_count, -1, 1);
    scatter(random, problem->rhs, problem->row_count, -1, 1);
    scatter(random, problem->cfm, problem->row_count, 0.3, 1);
}

constraints random_constraints(u64 seed, size_t bodies, size_t rows, size_t contacts) {
    random_stream random = random_start(seed, 0);
    constraints problem = constraints_make(bodies, rows, contacts);
    randomise_bodies(&random, &problem);
    randomise_rows(&random, &problem);
    for (size_t contact = 0; contact < contacts; contact++) {
        choose_pair(&random, bodies, problem.contact_bodies, contact);
        vec3 normal = random_direction(&random), across = vec3_cross(normal, random_direction(&random));
        put(problem.normal + 3 * contact, normal);
        put(problem.tangent + 3 * contact, vec3_scale(across, 1 / vec3_length(across)));
        if (contact % 4 == 3)
            scatter(&random, problem.grip + 2 * contact, 2, 0, 0.2);
    }
    scatter(&random, problem.arms, 6 * contacts, -1, 1);
    scatter(&random, problem.contact_rhs, 3 * contacts, -1, 1);
    scatter(&random, problem.contact_cfm, 3 * contacts, 0.3, 1);
    scatter(&random, problem.friction, 2 * contacts, 0, 0.4);
    return problem;
}

size_t multiplier_count(const constraints *problem) {
    return problem->row_count + 3 * problem->contact_count;
}

// Rows have no grip, so it is left out.
constraints contacts_as_rows(const constraints *problem) {
    constraints rows = constraints_make(problem->body_count, multiplier_count(problem), 0);
#define COPY(array, count) memcpy(rows.array, problem->array, (count) * sizeof *rows.array)
    COPY(inverse_mass, problem->body_count), COPY(inverse_inertia, 9 * problem->body_count);
    COPY(bodies, 2 * problem->row_count), COPY(friction_index, problem->row_count);
    COPY(jacobian, 12 * problem->row_count), COPY(rhs, problem->row_count), COPY(cfm, problem->row_count);
    COPY(lo, problem->row_count), COPY(hi, problem->row_count);
#undef COPY
    for (size_t i = 0; i < 3 * problem->contact_count; i++) {
        size_t contact = i / 3, axis = i % 3, row = problem->row_count + i;
        vec3 normal = at(problem->normal + 3 * contact), tangent = at(problem->tangent + 3 * contact);
        vec3 along = axis == 0 ? normal : axis == 1 ? tangent : vec3_cross(normal, tangent);
        for (size_t side = 0; side < 2; side++, along = vec3_scale(along, -1)) {
            rows.bodies[2 * row + side] = problem->contact_bodies[2 * contact + side];
            put(rows.jacobian + 12 * row + 6 * side, along);
            put(rows.jacobian + 12 * row + 6 * side + 3, vec3_cross(at(problem->arms + 6 * contact + 3 * side), along));
        }
        rows.rhs[row] = problem->contact_rhs[i], rows.cfm[row] = problem->contact_cfm[i];
        rows.hi[row] = axis ? problem->friction[2 * contact + axis - 1] : INFINITY;
        rows.lo[row] = axis ? -rows.hi[row] : 0;
        rows.friction_index[row] = axis ? (int32_t)(row - axis) : TUMBLE_LCP_NONE;
    }
    return rows;
}

void answer_free(answer *found) {
    free(found->multipliers), free(found->forces), free(found->velocities);
}

test_solver solver_on(tumble_device_def device, bool is_double) {
    tumble_lcp_def def = tumble_default_lcp();
    def.device = device;
    def.reals = is_double ? TUMBLE_LCP_DOUBLE : TUMBLE_LCP_FLOAT;
    test_solver solver = {NULL, is_double};
    assert_ok(tumble_lcp_create(&def, &solver.lcp));
    return solver;
}

test_solver solver_under_test(bool is_double) {
    return solver_on(test_world_def().device, is_double);
}

// In the solver's precision; zeros for NULL.
static void *narrowed(test_solver solver, const double *values, size_t count) {
    void *array = zeros(count, sizeof(double));
    for (size_t i = 0; values && i < count; i++)
        if (solver.is_double)
            ((double *)array)[i] = values[i];
        else
            ((float *)array)[i] = (float)values[i];
    return array;
}

static double *widened(test_solver solver, void *array, size_t count) {
    double *values = zeros(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = solver.is_double ? ((double *)array)[i] : ((float *)array)[i];
    free(array);
    return values;
}

tumble_status give_constraints(test_solver solver, const constraints *problem) {
    size_t bodies = problem->body_count, rows = problem->row_count, contacts = problem->contact_count;
    tumble_lcp_problem given = {.size = sizeof given,
                                .body_count = bodies,
                                .row_count = rows,
                                .contact_count = contacts,
                                .bodies = problem->bodies,
                                .friction_index = problem->friction_index,
                                .contact_bodies = problem->contact_bodies};
    const struct {
        const void **to;
        const double *from;
        size_t count;
    } arrays[] = {{&given.inverse_mass, problem->inverse_mass, bodies},
                  {&given.inverse_inertia, problem->inverse_inertia, 9 * bodies},
                  {&given.jacobian, problem->jacobian, 12 * rows},
                  {&given.rhs, problem->rhs, rows},
                  {&given.cfm, problem->cfm, rows},
                  {&given.lo, problem->lo, rows},
                  {&given.hi, problem->hi, rows},
                  {&given.contact_normal, problem->normal, 3 * contacts},
                  {&given.contact_tangent, problem->tangent, 3 * contacts},
                  {&given.contact_arms, problem->arms, 6 * contacts},
                  {&given.contact_rhs, problem->contact_rhs, 3 * contacts},
                  {&given.contact_cfm, problem->contact_cfm, 3 * contacts},
                  {&given.contact_friction, problem->friction, 2 * contacts},
                  {&given.contact_grip, problem->grip, 2 * contacts}};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i].to = narrowed(solver, arrays[i].from, arrays[i].count);
    tumble_status status = tumble_lcp_set_problem(solver.lcp, &given);
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free((void *)*arrays[i].to);
    return status;
}

answer solve_given(test_solver solver, const constraints *problem, tumble_lcp_options options, const double *start) {
    size_t count = multiplier_count(problem), sixes = 6 * problem->body_count;
    char *multipliers = narrowed(solver, start, count);
    tumble_lcp_solution solution = tumble_default_lcp_solution();
    solution.multipliers = multipliers;
    solution.contact_multipliers =
        multipliers + problem->row_count * (solver.is_double ? sizeof(double) : sizeof(float));
    solution.forces = narrowed(solver, NULL, sixes);
    solution.velocities = narrowed(solver, NULL, sixes);
    assert_ok(tumble_lcp_solve(solver.lcp, &options, &solution));
    return (answer){widened(solver, multipliers, count),
                    widened(solver, solution.forces, sixes),
                    widened(solver, solution.velocities, sixes),
                    solution.residual,
                    solution.iterations,
                    solution.batches};
}

answer solve_constraints(test_solver solver, const constraints *problem, tumble_lcp_options options) {
    assert_ok(give_constraints(solver, problem));
    return solve_given(solver, problem, options, NULL);
}

tumble_lcp_options sweeps_of(tumble_lcp_schedule schedule, int32_t iterations) {
    tumble_lcp_options options = tumble_default_lcp_options();
    options.schedule = schedule;
    options.iterations = iterations;
    return options;
}

double largest_gap(const double *a, const double *b, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (!(fabs(a[i] - b[i]) <= largest) && !isnan(largest))
            largest = fabs(a[i] - b[i]);
    return largest;
}
