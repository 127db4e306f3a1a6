// A solve: start, sweep until done, and hand back.
#include "core/sized.h"
#include "lcp/plain.kernels.h"
#include "lcp/solver.h"

// With a tolerance, the residual is measured after this many sweeps, or this fraction more if that is longer.
enum { SWEEPS_PER_LOOK = 8 };

static tumble_status check_options(const tumble_lcp_options *options) {
    REQUIRE(options->iterations >= 0, "iterations must not be negative, but is %d", options->iterations);
    REQUIRE(options->tolerance >= 0, "the tolerance must not be negative or NaN, but is %g", options->tolerance);
    REQUIRE(options->relaxation > 0 && options->relaxation < 2, "the relaxation must be above 0 and below 2, but is %g",
            options->relaxation);
    REQUIRE(options->settling_relaxation > 0 && options->settling_relaxation < 2,
            "the settling relaxation must be above 0 and below 2, but is %g", options->settling_relaxation);
    REQUIRE(options->settling_iterations >= 0 && options->settling_iterations <= options->iterations,
            "settling iterations must be from 0 to the %d in all, but are %d", options->iterations,
            options->settling_iterations);
    REQUIRE((unsigned)options->start <= TUMBLE_LCP_CONTINUE, "%d is not a way to start", options->start);
    REQUIRE((unsigned)options->schedule <= TUMBLE_LCP_SERIAL, "%d is not a schedule", options->schedule);
    REQUIRE((unsigned)options->reduction <= TUMBLE_LCP_COMPACT, "%d is not a reduction", options->reduction);
    REQUIRE(options->batches >= 1 && options->batches <= COLOURS, "batches must be from 1 to %d, but is %d", COLOURS,
            options->batches);
    REQUIRE(!options->skips_residual || options->tolerance == 0, "a tolerance needs the residual, which is skipped");
    return TUMBLE_OK;
}

static tumble_status check_warm(const tumble_lcp *lcp, const void *multipliers, u32 count, u32 each, const char *item) {
    REQUIRE(multipliers || !count, "a warm start needs the multipliers of the %ss", item);
    bool is_double = lcp->device->precision == TUMBLE_PRECISION_DOUBLE;
    for (u32 i = 0; i < count; i++)
        REQUIRE(is_double ? isfinite(((const double *)multipliers)[i]) : isfinite(((const float *)multipliers)[i]),
                "%s %u: its starting multiplier is infinite or NaN", item, i / each);
    return TUMBLE_OK;
}

static tumble_status check_start(const tumble_lcp *lcp, tumble_lcp_start start, const tumble_lcp_solution *solution) {
    u32 rows = lcp->given.row_count;
    if (start == TUMBLE_LCP_CONTINUE)
        REQUIRE(lcp->has_solution && lcp->solved_rows == rows && lcp->solved_items == lcp->item_count,
                "there is no earlier solution with as many rows and contacts to continue from");
    if (start != TUMBLE_LCP_WARM)
        return TUMBLE_OK;
    TRY(check_warm(lcp, solution->multipliers, rows, 1, "row"));
    return check_warm(lcp, solution->contact_multipliers, lcp->multiplier_count - rows, 3, "contact");
}

static tumble_status make_room(tumble_lcp *lcp) {
    device *device = lcp->device;
    size_t bodies = lcp->given.body_count;
    TRY(MAKE_ROOM(device, lcp->multipliers, lcp->multiplier_count, "the multipliers"));
    TRY(MAKE_ROOM(device, lcp->motions, bodies + 1, "the bodies"));
    TRY(MAKE_ROOM(device, lcp->pushes, bodies, "the bodies"));
    TRY(MAKE_ROOM(device, lcp->forces, 6 * bodies, "the bodies"));
    return MAKE_ROOM(device, lcp->velocities, 6 * bodies, "the bodies");
}

// Works out forces and velocities from the multipliers afresh, which also sheds the rounding that sweeps gather.
static tumble_status apply_multipliers(tumble_lcp *lcp) {
    device *device = lcp->device;
    const held_problem *held = &lcp->given;
    const meetings *meetings = &lcp->on_bodies;
    TRY(buffer_zero(lcp->verdict.buffer, 0, MEASURED_WORDS));
    TRY(buffer_zero(lcp->pushes.buffer, 0, held->body_count));
    TRY(launch_lcp_push_bodies(device, lcp->pieces.count EACH(FROM_HELD, PROBLEM_PARAMETERS), lcp->multipliers,
                               lcp->pieces.items, lcp->pieces.starts, meetings->shares, meetings->slot_of_end,
                               meetings->slots));
    TRY(meetings_add_up(device, meetings, 0, lcp->pushes));
    return launch_lcp_move_bodies(device, held->body_count, lcp->pushes, lcp->mobilities, lcp->motions, lcp->forces,
                                  lcp->velocities, lcp->verdict);
}

static tumble_status begin(tumble_lcp *lcp, tumble_lcp_start start, const tumble_lcp_solution *solution) {
    u32 rows = lcp->given.row_count, count = lcp->multiplier_count;
    TRY(buffer_zero(lcp->motions.buffer, 0, lcp->given.body_count + 1));
    if (start == TUMBLE_LCP_COLD)
        TRY(buffer_zero(lcp->multipliers.buffer, 0, count));
    if (start == TUMBLE_LCP_WARM) {
        TRY(buffer_write(lcp->multipliers.buffer, 0, rows, solution->multipliers));
        TRY(buffer_write(lcp->multipliers.buffer, rows, count - rows, solution->contact_multipliers));
    }
    if (start != TUMBLE_LCP_COLD)
        TRY(apply_multipliers(lcp));
    return lcp_load_tiles(lcp, start == TUMBLE_LCP_COLD);
}

static tumble_status measure(tumble_lcp *lcp, bool skips_residual, double *residual) {
    const held_problem *held = &lcp->given;
    TRY(lcp_unload_tiles(lcp));
    TRY(apply_multipliers(lcp));
    if (!skips_residual)
        TRY(launch_lcp_measure_residual(lcp->device, lcp->item_count EACH(FROM_HELD, PROBLEM_PARAMETERS),
                                        lcp->mobilities, lcp->motions, lcp->multipliers, lcp->verdict));
    u32 measured[MEASURED_WORDS];
    TRY(buffer_read(lcp->verdict.buffer, 0, MEASURED_WORDS, measured));
    if (measured[MEASURED_NON_FINITE])
        return FAIL(TUMBLE_NON_FINITE, "body %u: its force or velocity became infinite or NaN",
                    ~measured[MEASURED_NON_FINITE]);
    *residual = skips_residual ? NAN : (double_bits){.bits = (u64)measured[MEASURED_RESIDUAL] << 32}.value;
    return TUMBLE_OK;
}

static tumble_status iterate(tumble_lcp *lcp, const tumble_lcp_options *options, tumble_lcp_solution *solution) {
    solution->iterations = 0;
    do {
        int32_t sweeps = options->iterations - solution->iterations;
        if (options->tolerance > 0)
            sweeps = MIN(sweeps, MAX(SWEEPS_PER_LOOK, solution->iterations / SWEEPS_PER_LOOK));
        int32_t before_settling = options->iterations - options->settling_iterations - solution->iterations;
        int32_t plain = MIN(MAX(before_settling, 0), sweeps);
        TRY(lcp_sweep(lcp, (u32)plain, false));
        TRY(lcp_sweep(lcp, (u32)(sweeps - plain), true));
        TRY(measure(lcp, options->skips_residual, &solution->residual));
        solution->iterations += sweeps;
    } while (solution->iterations < options->iterations && solution->residual > options->tolerance);
    return TUMBLE_OK;
}

static tumble_status fetch(real_buffer from, size_t first, size_t count, void *array) {
    return array ? buffer_read(from.buffer, first, count, array) : TUMBLE_OK;
}

static tumble_status hand_back(tumble_lcp *lcp, const tumble_lcp_solution *solution) {
    u32 rows = lcp->given.row_count, bodies = lcp->given.body_count;
    TRY(fetch(lcp->multipliers, 0, rows, solution->multipliers));
    TRY(fetch(lcp->multipliers, rows, lcp->multiplier_count - rows, solution->contact_multipliers));
    TRY(fetch(lcp->forces, 0, 6 * (size_t)bodies, solution->forces));
    return fetch(lcp->velocities, 0, 6 * (size_t)bodies, solution->velocities);
}

tumble_status tumble_lcp_solve(tumble_lcp *lcp, const tumble_lcp_options *options, tumble_lcp_solution *solution) {
    REQUIRE(lcp, "the solver is NULL");
    REQUIRE(lcp->has_problem, "the solver has no problem: call tumble_lcp_set_problem first");
    tumble_lcp_options chosen = tumble_default_lcp_options();
    tumble_lcp_solution found = tumble_default_lcp_solution();
    TRY(sized_read(&chosen, options, "tumble_lcp_options"));
    TRY(sized_read(&found, solution, "tumble_lcp_solution"));
    TRY(check_options(&chosen));
    TRY(check_start(lcp, chosen.start, &found));
    TRY(lcp_make_plan(lcp, &chosen));
    lcp->has_solution = false;
    TRY(make_room(lcp));
    TRY(begin(lcp, chosen.start, &found));
    TRY(iterate(lcp, &chosen, &found));
    lcp->has_solution = true;
    lcp->solved_rows = lcp->given.row_count, lcp->solved_items = lcp->item_count;
    found.batches = (int32_t)lcp->plan.batch_count;
    TRY(hand_back(lcp, &found));
    return sized_write(solution, &found, "tumble_lcp_solution");
}
