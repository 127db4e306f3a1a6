// What the constraint solver accepts, skips and refuses.
#include "support/pivoting.h"

#include <stdlib.h>

static void bad_values_name_their_place(void **state) {
    (void)state;
    constraints problem = random_constraints(1, 6, 12, 5);
    problem.bodies[8] = problem.contact_bodies[4] = 0, problem.bodies[9] = problem.contact_bodies[5] = 1;
    problem.lo[7] = -1, problem.hi[7] = 1;
    const struct {
        double *place, value;
        const char *words;
    } reals[] = {{problem.inverse_mass + 2, -1, "body 2: its inverse mass"},
                 {problem.inverse_mass + 2, NAN, "body 2: its inverse mass"},
                 {problem.inverse_inertia + 28, 5, "body 3: its inverse inertia"},
                 {problem.inverse_inertia + 27, -0.1, "body 3: its inverse inertia"},
                 {problem.jacobian + 59, NAN, "row 4: its Jacobian"},
                 {problem.rhs + 11, INFINITY, "row 11: its right-hand side"},
                 {problem.cfm, -1e-9, "row 0: its CFM"},
                 {problem.lo + 7, 2, "row 7: lo is above hi"},
                 {problem.lo + 7, NAN, "row 7: a bound is NaN"},
                 {problem.hi + 7, NAN, "row 7: a bound is NaN"},
                 {problem.normal + 6, 2, "contact 2: its normal"},
                 {problem.tangent + 6, NAN, "contact 2: its tangent"},
                 {problem.arms + 17, NAN, "contact 2: an arm"},
                 {problem.contact_rhs + 14, NAN, "contact 4: its right-hand side"},
                 {problem.contact_cfm + 1, NAN, "contact 0: its CFM"},
                 {problem.friction + 3, -0.5, "contact 1: a friction"},
                 {problem.grip + 3, NAN, "contact 1: a friction"}};
    const struct {
        int32_t *place, value;
        const char *words;
    } indices[] = {{problem.bodies + 9, 6, "row 4: it joins bodies 0 and 6, but there are 6"},
                   {problem.bodies + 8, -2, "row 4: it joins bodies -2 and 1"},
                   {problem.bodies + 9, 0, "row 4: it joins a body to itself"},
                   {problem.friction_index + 3, 12, "row 3: its friction index, 12,"},
                   {problem.friction_index + 3, 3, "row 3: its friction index, 3,"},
                   {problem.friction_index + 3, INT32_MIN, "row 3: its friction index"},
                   {problem.contact_bodies + 5, INT32_MAX, "contact 2: it joins bodies"}};
    for (int is_double = 0; is_double < 2; is_double++) {
        test_solver solver = solver_under_test(is_double);
        for (size_t i = 0; i < sizeof reals / sizeof *reals; i++) {
            double good = *reals[i].place;
            *reals[i].place = reals[i].value;
            assert_refused(give_constraints(solver, &problem), TUMBLE_BAD_INPUT, reals[i].words);
            *reals[i].place = good;
        }
        for (size_t i = 0; i < sizeof indices / sizeof *indices; i++) {
            int32_t good = *indices[i].place;
            *indices[i].place = indices[i].value;
            assert_refused(give_constraints(solver, &problem), TUMBLE_BAD_INPUT, indices[i].words);
            *indices[i].place = good;
        }
        answer found = solve_constraints(solver, &problem, sweeps_of(TUMBLE_LCP_COLOURED, 300));
        assert_below(audit_answer(&problem, &found).residual, 1e-4);
        answer_free(&found);
        tumble_lcp_destroy(solver.lcp);
    }
    constraints_free(&problem);
}

// A mass of 2 must gain 3 along x, with nothing optional given.
static const float HALF[] = {0.5F}, UNIT_INERTIA[] = {1, 0, 0, 0, 1, 0, 0, 0, 1}, ALONG_X[12] = {1},
                   THREE[] = {3, 1, 1};
static const int32_t ON_WORLD[] = {0, TUMBLE_LCP_NONE};

static tumble_lcp_problem one_row(void) {
    tumble_lcp_problem problem = tumble_default_lcp_problem();
    problem.body_count = problem.row_count = 1;
    problem.inverse_mass = HALF, problem.inverse_inertia = UNIT_INERTIA;
    problem.bodies = ON_WORLD, problem.jacobian = ALONG_X, problem.rhs = THREE;
    return problem;
}

static void optional_arrays_may_be_left_out(void **state) {
    (void)state;
    tumble_lcp *lcp = solver_under_test(false).lcp;
    tumble_lcp_problem problem = one_row();
    const float up[] = {0, 0, 1}, no_arms[6] = {0};
    problem.contact_count = 1;
    problem.contact_bodies = ON_WORLD, problem.contact_normal = up, problem.contact_arms = no_arms;
    problem.contact_rhs = THREE;
    assert_ok(tumble_lcp_set_problem(lcp, &problem));
    for (tumble_lcp_schedule schedule = 0; schedule <= TUMBLE_LCP_SERIAL; schedule++) {
        float forces[6];
        tumble_lcp_options options = sweeps_of(schedule, 2);
        tumble_lcp_solution solution = tumble_default_lcp_solution();
        options.skips_residual = 1, solution.forces = forces;
        assert_ok(tumble_lcp_solve(lcp, &options, &solution));
        assert_memory_equal(forces, ((float[]){6, 0, 6, 0, 0, 0}), sizeof forces);
        assert_true(isnan(solution.residual));
    }
    tumble_lcp_destroy(lcp);
}

static void a_refusal_leaves_the_callers_arrays_alone(void **state) {
    (void)state;
    tumble_lcp *lcp = solver_under_test(false).lcp;
    tumble_lcp_problem problem = one_row();
    float multiplier = NAN, forces[6] = {7, 7, 7, 7, 7, 7};
    tumble_lcp_solution solution = tumble_default_lcp_solution();
    solution.multipliers = &multiplier, solution.forces = forces;
    const tumble_lcp_options good = tumble_default_lcp_options();
    assert_refused(tumble_lcp_solve(lcp, &good, &solution), TUMBLE_BAD_INPUT, "no problem");
    assert_ok(tumble_lcp_set_problem(lcp, &problem));
#define REFUSES(member, value, words)                                                    \
    do {                                                                                 \
        tumble_lcp_options bad = good;                                                   \
        bad.member = value;                                                              \
        assert_refused(tumble_lcp_solve(lcp, &bad, &solution), TUMBLE_BAD_INPUT, words); \
    } while (0)
    REFUSES(iterations, -1, "iterations");
    REFUSES(tolerance, NAN, "tolerance");
    REFUSES(relaxation, 2, "relaxation");
    REFUSES(settling_iterations, 21, "settling iterations");
    REFUSES(settling_relaxation, 0, "settling relaxation");
    REFUSES(schedule, 9, "schedule");
    REFUSES(reduction, 9, "reduction");
    REFUSES(batches, 33, "batches");
    REFUSES(start, TUMBLE_LCP_CONTINUE, "no earlier solution");
    REFUSES(start, TUMBLE_LCP_WARM, "row 0: its starting multiplier");
#undef REFUSES
    problem.rhs = (float[]){3e38F};
    assert_ok(tumble_lcp_set_problem(lcp, &problem));
    assert_refused(tumble_lcp_solve(lcp, &good, &solution), TUMBLE_NON_FINITE, "body 0");
    problem.jacobian = NULL;
    assert_refused(tumble_lcp_set_problem(lcp, &problem), TUMBLE_BAD_INPUT, "`jacobian` is NULL");
    problem.row_count = (size_t)1 << 40;
    assert_refused(tumble_lcp_set_problem(lcp, &problem), TUMBLE_BAD_INPUT, "past the limit");
    assert_refused(tumble_lcp_solve(lcp, &good, &solution), TUMBLE_BAD_INPUT, "no problem");
    assert_true(isnan(multiplier));
    assert_memory_equal(forces, ((float[]){7, 7, 7, 7, 7, 7}), sizeof forces);
    tumble_lcp_destroy(lcp);
}

static void rows_that_move_nothing_are_skipped(void **state) {
    (void)state;
    test_solver solver = solver_under_test(false);
    constraints problem = constraints_make(2, 4, 0);
    // All zero; on a body that cannot move; on the world alone; and sound.
    problem.inverse_mass[1] = 0;
    memset(problem.inverse_inertia + 9, 0, 9 * sizeof(double));
    problem.bodies[0] = problem.bodies[6] = 0, problem.bodies[2] = 1;
    for (size_t row = 0; row < 4; row++)
        problem.jacobian[12 * row] = row > 0, problem.rhs[row] = 5, problem.lo[row] = 1;
    assert_ok(give_constraints(solver, &problem));
    for (int i = 0; i < 8; i++) {
        tumble_lcp_options options = sweeps_of(i / 2, 2);
        options.start = i % 2 ? TUMBLE_LCP_WARM : TUMBLE_LCP_COLD;
        answer found = solve_given(solver, &problem, options, (double[]){9, 9, 9, 9});
        assert_below(largest_gap(found.multipliers, (double[]){0, 0, 0, 5}, 4), 0);
        assert_below(found.residual, 0);
        answer_free(&found);
    }
    constraints_free(&problem);
    tumble_lcp_destroy(solver.lcp);
}

static void empty_problems_have_no_forces(void **state) {
    (void)state;
    for (int i = 0; i < 8; i++) {
        test_solver solver = solver_under_test(false);
        constraints problem = constraints_make((size_t)i % 2, 0, 0);
        answer found = solve_constraints(solver, &problem, sweeps_of(i / 2, 2));
        assert_below(found.residual + largest_gap(found.forces, (double[6]){0}, 6 * problem.body_count), 0);
        answer_free(&found), constraints_free(&problem);
        tumble_lcp_destroy(solver.lcp);
    }
}

static void pinned_and_write_combined_arrays_serve(void **state) {
    (void)state;
    tumble_lcp *lcp = solver_under_test(false).lcp;
    void *jacobian, *multiplier;
    assert_ok(tumble_lcp_allocate(lcp, sizeof ALONG_X, TUMBLE_LCP_WRITE_COMBINED, &jacobian));
    assert_ok(tumble_lcp_allocate(lcp, sizeof(float), TUMBLE_LCP_PINNED, &multiplier));
    *(float *)jacobian = 1;
    tumble_lcp_problem problem = one_row();
    tumble_lcp_options options = tumble_default_lcp_options();
    tumble_lcp_solution solution = tumble_default_lcp_solution();
    problem.jacobian = jacobian, solution.multipliers = multiplier;
    assert_ok(tumble_lcp_set_problem(lcp, &problem));
    assert_ok(tumble_lcp_free(lcp, jacobian));
    assert_ok(tumble_lcp_solve(lcp, &options, &solution));
    assert_near(*(float *)multiplier, 6, 0);
    assert_refused(tumble_lcp_free(lcp, &problem), TUMBLE_BAD_INPUT, "not one of this solver's");
    tumble_lcp_destroy(lcp);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_values_name_their_place),
        cmocka_unit_test(optional_arrays_may_be_left_out),
        cmocka_unit_test(a_refusal_leaves_the_callers_arrays_alone),
        cmocka_unit_test(rows_that_move_nothing_are_skipped),
        cmocka_unit_test(empty_problems_have_no_forces),
        cmocka_unit_test(pinned_and_write_combined_arrays_serve),
    };
    return run_on_backend(argc, argv, tests);
}
