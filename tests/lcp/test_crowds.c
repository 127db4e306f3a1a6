// Colouring, crowded bodies and islands in the constraint solver.
#include "lcp/solver.h"
#include "support/pivoting.h"

#include <stdlib.h>

// Unit masses fall at unit speed onto body 0, a level tray whose mass is the given multiple of all theirs.
static constraints loaded_tray(size_t loads, double mass_ratio, bool is_on_floor) {
    constraints problem = constraints_make(loads + 1, 0, loads + is_on_floor);
    problem.inverse_mass[0] = 1 / (mass_ratio * (double)loads);
    for (size_t load = 0; load < loads; load++) {
        problem.contact_bodies[2 * load] = (int32_t)load + 1, problem.contact_bodies[2 * load + 1] = 0;
        problem.contact_rhs[3 * load] = 1;
    }
    if (is_on_floor)
        problem.contact_bodies[2 * loads] = 0;
    return problem;
}

static void a_body_under_ten_thousand_contacts_converges_in_few_batches(void **state) {
    (void)state;
    const size_t loads = 10000;
    const double ratios[] = {10, 1, 0.1};
    for (tumble_lcp_schedule schedule = 0; schedule < TUMBLE_LCP_SERIAL; schedule++) {
        // Atomic adds land one at a time, and a float would round the smallest away.
        test_solver solver = solver_under_test(schedule == TUMBLE_LCP_ATOMIC);
        for (size_t i = 0; i < 3; i++) {
            constraints problem = loaded_tray(loads, ratios[i], false);
            answer found = solve_constraints(solver, &problem, sweeps_of(schedule, 120));
            // All end at one speed, with the momentum that they had.
            assert_relative(found.velocities[2], -1 / (1 + ratios[i]), 1e-3);
            for (size_t load = 0; load < loads; load++)
                assert_relative(found.multipliers[3 * load], ratios[i] / (1 + ratios[i]), 1e-2);
            assert_in_range(found.batches, 1, CROWDED_COLOURS + 1);
            answer_free(&found), constraints_free(&problem);
        }
        tumble_lcp_destroy(solver.lcp);
    }
}

static void a_crowded_body_is_held_up_by_one_contact(void **state) {
    (void)state;
    const size_t loads = 10000;
    test_solver solver = solver_under_test(false);
    constraints problem = loaded_tray(loads, 1, true);
    answer found = solve_constraints(solver, &problem, sweeps_of(TUMBLE_LCP_COLOURED, 20));
    assert_relative(found.multipliers[3 * loads], loads, 1e-3);
    answer_free(&found), constraints_free(&problem);
    tumble_lcp_destroy(solver.lcp);
}

// Columns of unit masses on the floor, each under unit gravity: a contact carries those above it.
static void many_small_islands_are_solved_in_bundles(void **state) {
    (void)state;
    const size_t columns = 900, height = 5;
    constraints problem = constraints_make(columns * height, 0, columns * height);
    for (size_t body = 0; body < problem.body_count; body++) {
        problem.contact_bodies[2 * body] = (int32_t)body;
        problem.contact_bodies[2 * body + 1] = body < columns ? TUMBLE_LCP_NONE : (int32_t)(body - columns);
        problem.contact_rhs[3 * body] = body < columns;
    }
    test_solver solver = solver_under_test(true);
    answer found = solve_constraints(solver, &problem, sweeps_of(TUMBLE_LCP_COLOURED, 300));
    for (size_t body = 0; body < problem.body_count; body++) {
        size_t carried = height - body / columns;
        assert_near(found.multipliers[3 * body], (double)carried, 1e-9);
    }
    if (test_world_def().device.backend != TUMBLE_BACKEND_OPENCL)
        assert_int_equal(solver.lcp->plan.field_tiles[BATCHES], 0);
    answer_free(&found), constraints_free(&problem);
    tumble_lcp_destroy(solver.lcp);
}

static u32 *read_words(u32_buffer from, size_t count) {
    u32 *words = calloc(MAX(count, 1), sizeof *words);
    assert_ok(buffer_read(from.buffer, 0, count, words));
    return words;
}

static void no_colour_has_a_moving_body_twice(void **state) {
    (void)state;
    test_solver solver = solver_under_test(false);
    for (size_t bodies = 30; bodies < 10000; bodies *= 6) {
        constraints problem = random_constraints(bodies, bodies, 5000, 5000);
        answer found = solve_constraints(solver, &problem, sweeps_of(TUMBLE_LCP_COLOURED, 1));
        size_t count = solver.lcp->pieces.count;
        u32 *ends = read_words(solver.lcp->pieces.ends, 2 * count),
            *colours = read_words(solver.lcp->plan.batches, count);
        u32 *taken = calloc(2 * bodies, sizeof *taken), *degrees = taken + bodies;
        for (size_t end = 0; end < 2 * count; end++) {
            u32 body = ends[end], colour = colours[end / 2];
            assert_in_range(colour, 0, OVERFLOW_COLOUR);
            if (body == bodies || problem.inverse_mass[body] == 0)
                continue;
            degrees[body]++;
            assert_false(colour < COLOURS && taken[body] >> colour & 1);
            taken[body] |= colour < COLOURS ? 1U << colour : 0;
        }
        // A greedy colouring needs no more colours than an edge has neighbours, and one.
        for (size_t piece = 0; piece < count; piece++) {
            u32 met = 0;
            for (size_t end = 2 * piece; end < 2 * piece + 2; end++)
                met += ends[end] < bodies ? degrees[ends[end]] : 0;
            assert_true(met > CROWDED_DEGREE || colours[piece] < MAX(met, 1));
        }
        free(ends), free(colours), free(taken);
        answer_free(&found), constraints_free(&problem);
    }
    tumble_lcp_destroy(solver.lcp);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_under_ten_thousand_contacts_converges_in_few_batches),
        cmocka_unit_test(a_crowded_body_is_held_up_by_one_contact),
        cmocka_unit_test(many_small_islands_are_solved_in_bundles),
        cmocka_unit_test(no_colour_has_a_moving_body_twice),
    };
    return run_on_backend(argc, argv, tests);
}
