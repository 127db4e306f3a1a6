// Every schedule of the constraint solver, against pivoting and the complementarity conditions.
#include "support/pivoting.h"

#include <stdlib.h>

static const unsigned SCHEDULES = TUMBLE_LCP_SERIAL + 1;

static double rounding(test_solver solver) {
    return solver.is_double ? 1e-11 : 1e-5;
}

static void assert_solved(test_solver solver, const constraints *problem, const answer *found) {
    audit checked = audit_answer(problem, found);
    assert_below(checked.residual, 2 * rounding(solver));
    assert_below(checked.out_of_bounds, rounding(solver));
    assert_below(checked.force_gap, rounding(solver));
    assert_below(checked.velocity_gap, rounding(solver));
}

static void assert_schedules_solve(test_solver solver, const constraints *problem, double relaxation) {
    double *exact = solve_by_pivoting(problem);
    assert_ok(give_constraints(solver, problem));
    for (tumble_lcp_schedule schedule = 0; schedule < SCHEDULES; schedule++) {
        tumble_lcp_options options = sweeps_of(schedule, 5000);
        options.tolerance = rounding(solver);
        options.relaxation = relaxation;
        answer found = solve_given(solver, problem, options, NULL);
        assert_in_range(found.iterations, 1, options.iterations - 1);
        assert_below(largest_gap(found.multipliers, exact, multiplier_count(problem)), 30 * rounding(solver));
        assert_solved(solver, problem, &found);
        answer_free(&found);
    }
    free(exact);
}

static void random_problems_match_pivoting(void **state) {
    (void)state;
    const size_t sizes[][3] = {{1, 5, 0}, {12, 40, 0}, {12, 0, 14}, {9, 20, 10}, {30, 25, 10}};
    for (int is_double = 0; is_double < 2; is_double++) {
        test_solver solver = solver_under_test(is_double);
        for (u64 seed = 0; seed < 10; seed++) {
            const size_t *size = sizes[seed % 5];
            constraints problem = random_constraints(seed, size[0], size[1], size[2]);
            assert_schedules_solve(solver, &problem, seed < 5 ? 1 : 1.3);
            constraints_free(&problem);
        }
        tumble_lcp_destroy(solver.lcp);
    }
}

static void friction_may_follow_any_row(void **state) {
    (void)state;
    test_solver solver = solver_under_test(true);
    for (u64 seed = 0; seed < 3; seed++) {
        constraints problem = random_constraints(seed, 10, 40, 3);
        for (size_t row = 0; row < problem.row_count; row++)
            if (problem.friction_index[row] >= 0)
                problem.friction_index[row] = (int32_t)((row + 1 + row * row % 39) % 40);
        assert_schedules_solve(solver, &problem, 1);
        constraints_free(&problem);
    }
    tumble_lcp_destroy(solver.lcp);
}

// Long enough to be cut into several pieces.
static void one_pair_may_have_many_rows(void **state) {
    (void)state;
    test_solver solver = solver_under_test(true);
    constraints problem = random_constraints(4, 1, 70, 8);
    for (size_t row = 0; row < problem.row_count; row++)
        problem.cfm[row] += 3;
    assert_schedules_solve(solver, &problem, 1);
    constraints_free(&problem);
    tumble_lcp_destroy(solver.lcp);
}

static void the_reported_residual_is_the_true_one(void **state) {
    (void)state;
    constraints problem = random_constraints(7, 3000, 6000, 2500);
    for (int is_double = 0; is_double < 2; is_double++) {
        test_solver solver = solver_under_test(is_double);
        assert_ok(give_constraints(solver, &problem));
        for (tumble_lcp_schedule schedule = 0; schedule < SCHEDULES; schedule++) {
            answer early = solve_given(solver, &problem, sweeps_of(schedule, 2), NULL);
            answer later = solve_given(solver, &problem, sweeps_of(schedule, 100), NULL);
            audit checked = audit_answer(&problem, &early);
            assert_relative(early.residual, checked.residual, 1e-4);
            assert_below(checked.force_gap + checked.velocity_gap, rounding(solver));
            assert_below(audit_answer(&problem, &later).residual, checked.residual / 4);
            assert_int_equal(later.iterations, 100);
            answer_free(&early), answer_free(&later);
        }
        tumble_lcp_destroy(solver.lcp);
    }
    constraints_free(&problem);
}

// Sweep for sweep, and not only in the end.
static void a_contact_is_its_three_rows(void **state) {
    (void)state;
    test_solver solver = solver_under_test(true);
    constraints contacts = random_constraints(3, 200, 0, 300);
    memset(contacts.grip, 0, 2 * contacts.contact_count * sizeof *contacts.grip);
    // Three to a pair, so that no pair has rows enough to be cut in two.
    for (size_t contact = 0; contact < contacts.contact_count; contact++) {
        bool is_flipped = contact % 4 == 0;
        contacts.contact_bodies[2 * contact + is_flipped] = (int32_t)(contact / 3 % 40);
        contacts.contact_bodies[2 * contact + !is_flipped] = (int32_t)(40 + contact / 3 % 33);
    }
    constraints rows = contacts_as_rows(&contacts);
    const tumble_lcp_schedule repeatable[] = {TUMBLE_LCP_COLOURED, TUMBLE_LCP_BATCHED, TUMBLE_LCP_SERIAL};
    for (size_t i = 0; i < 3; i++) {
        answer by_contacts = solve_constraints(solver, &contacts, sweeps_of(repeatable[i], 3));
        answer by_rows = solve_constraints(solver, &rows, sweeps_of(repeatable[i], 3));
        assert_true(by_rows.residual > 1e-3);
        assert_below(largest_gap(by_contacts.multipliers, by_rows.multipliers, rows.row_count), 1e-12);
        answer_free(&by_contacts), answer_free(&by_rows);
    }
    constraints_free(&contacts), constraints_free(&rows);
    tumble_lcp_destroy(solver.lcp);
}

// One row on a unit mass: each sweep takes the multiplier a fraction, the relaxation, of its way to the answer.
static void relaxation_scales_each_update(void **state) {
    (void)state;
    test_solver solver = solver_under_test(true);
    constraints problem = constraints_make(1, 1, 0);
    problem.bodies[0] = 0, problem.jacobian[0] = 1, problem.rhs[0] = 3, problem.cfm[0] = 0.5;
    assert_ok(give_constraints(solver, &problem));
    for (unsigned i = 0; i < 3 * SCHEDULES; i++) {
        tumble_lcp_options options = sweeps_of(i / 3, 3);
        options.relaxation = 0.5 + 0.45 * (i % 3);
        options.settling_iterations = (int32_t)(i % 2), options.settling_relaxation = 0.25;
        double last = i % 2 ? options.settling_relaxation : options.relaxation;
        answer found = solve_given(solver, &problem, options, NULL);
        assert_near(found.multipliers[0], 2 * (1 - pow(1 - options.relaxation, 2) * (1 - last)), 1e-14);
        answer_free(&found);
    }
    constraints_free(&problem);
    tumble_lcp_destroy(solver.lcp);
}

static void warm_starts_carry_on(void **state) {
    (void)state;
    test_solver solver = solver_under_test(true);
    constraints problem = random_constraints(5, 40, 60, 30);
    size_t count = multiplier_count(&problem);
    for (tumble_lcp_schedule schedule = 0; schedule < SCHEDULES; schedule++) {
        answer whole = solve_constraints(solver, &problem, sweeps_of(schedule, 6));
        tumble_lcp_options options = sweeps_of(schedule, 3);
        answer first = solve_given(solver, &problem, options, NULL);
        options.start = TUMBLE_LCP_CONTINUE;
        answer continued = solve_constraints(solver, &problem, options);
        options.start = TUMBLE_LCP_WARM;
        answer warm = solve_given(solver, &problem, options, first.multipliers);
        assert_true(warm.residual < first.residual && continued.residual < first.residual);
        if (schedule != TUMBLE_LCP_ATOMIC) {
            assert_below(largest_gap(continued.multipliers, whole.multipliers, count), 1e-12);
            assert_below(largest_gap(warm.multipliers, whole.multipliers, count), 1e-12);
        }
        answer_free(&whole), answer_free(&first), answer_free(&continued), answer_free(&warm);
    }
    constraints_free(&problem);
    tumble_lcp_destroy(solver.lcp);
}

static answer solve_afresh(const constraints *problem, tumble_lcp_options options, int32_t threads,
                           tumble_kernels kernels) {
    tumble_device_def device = test_world_def().device;
    device.threads = device.backend == TUMBLE_BACKEND_CPU ? threads : 0;
    device.kernels = kernels;
    test_solver solver = solver_on(device, false);
    answer found = solve_constraints(solver, problem, options);
    tumble_lcp_destroy(solver.lcp);
    return found;
}

static void bits_repeat_whatever_the_threads_or_reduction(void **state) {
    (void)state;
    // The first is one large island, and the second has many small ones.
    for (size_t bodies = 2000; bodies <= 20000; bodies *= 10) {
        constraints problem = random_constraints(bodies, bodies, 9000, 4000);
        size_t count = multiplier_count(&problem);
        for (tumble_lcp_schedule schedule = TUMBLE_LCP_COLOURED; schedule <= TUMBLE_LCP_BATCHED; schedule++) {
            tumble_lcp_options options = sweeps_of(schedule, 5);
            answer first = solve_afresh(&problem, options, 1, TUMBLE_KERNELS_FASTEST);
            for (options.reduction = 1; options.reduction <= TUMBLE_LCP_COMPACT; options.reduction++) {
                answer again = solve_afresh(&problem, options, 3, TUMBLE_KERNELS_FASTEST);
                assert_memory_equal(again.multipliers, first.multipliers, count * sizeof(double));
                assert_memory_equal(again.forces, first.forces, 6 * bodies * sizeof(double));
                answer_free(&again);
            }
            answer plain = solve_afresh(&problem, sweeps_of(schedule, 5), 1, TUMBLE_KERNELS_PORTABLE);
            assert_below(largest_gap(plain.multipliers, first.multipliers, count), 2e-5);
            answer_free(&first), answer_free(&plain);
        }
        constraints_free(&problem);
    }
}

// One large island of contacts alone has a twin of its own, as do many small islands.
static void a_gpus_twins_agree_with_portable_kernels(void **state) {
    (void)state;
    if (test_world_def().device.backend == TUMBLE_BACKEND_CPU)
        skip();
    for (size_t bodies = 2000; bodies <= 20000; bodies *= 10) {
        constraints problem = random_constraints(bodies, bodies, 0, 6000);
        answer tuned = solve_afresh(&problem, sweeps_of(TUMBLE_LCP_COLOURED, 5), 1, TUMBLE_KERNELS_TUNED);
        answer plain = solve_afresh(&problem, sweeps_of(TUMBLE_LCP_COLOURED, 5), 1, TUMBLE_KERNELS_PORTABLE);
        assert_below(largest_gap(plain.multipliers, tuned.multipliers, multiplier_count(&problem)), 2e-5);
        answer_free(&tuned), answer_free(&plain), constraints_free(&problem);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_problems_match_pivoting),
        cmocka_unit_test(friction_may_follow_any_row),
        cmocka_unit_test(one_pair_may_have_many_rows),
        cmocka_unit_test(the_reported_residual_is_the_true_one),
        cmocka_unit_test(a_contact_is_its_three_rows),
        cmocka_unit_test(relaxation_scales_each_update),
        cmocka_unit_test(warm_starts_carry_on),
        cmocka_unit_test(bits_repeat_whatever_the_threads_or_reduction),
        cmocka_unit_test(a_gpus_twins_agree_with_portable_kernels),
    };
    return run_on_backend(argc, argv, tests);
}
