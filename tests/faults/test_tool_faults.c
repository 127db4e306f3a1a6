// Snapshot files and the constraint solver, whose allocations and writes fail; see support/sweep.h.
#include "core/memory.h"
#include "support/sweep.h"

#include <sys/stat.h>

enum { SAMPLES = 8 };

static tumble_status write_sample(const char *path, tumble_format format) {
    tumble_snapshot_def def = tumble_default_snapshot();
    def.format = format, def.count = 2, def.group_count = 2, def.group_names = (const char *const[]){"gas", "stars"};
    def.columns |= TUMBLE_COLUMN_ID | TUMBLE_COLUMN_GROUP | TUMBLE_COLUMN_TYPE | TUMBLE_COLUMN_MASS;
    tumble_chunk chunk = tumble_default_chunk();
    chunk.count = 2, chunk.ids = (const tumble_id[]){3, 7}, chunk.groups = (const uint32_t[]){1, 0};
    chunk.types = (const uint32_t[]){TUMBLE_TYPE_STAR, TUMBLE_TYPE_DARK};
    chunk.positions = (const double[]){1, 2, 3, 4, 5, 6}, chunk.masses = (const double[]){1, 2};
    tumble_writer *writer;
    TRY(tumble_writer_begin(path, &def, &writer));
    tumble_status status = tumble_writer_add(writer, &chunk);
    if (!status)
        return tumble_writer_finish(writer);
    tumble_writer_abandon(writer);
    return status;
}

static void write_and_read(tumble_format format) {
    const char *path = scratch_file("files/written"), *copy = scratch_file("files/copy.csv");
    INSIST(write_sample(path, format));
    INSIST(tumble_convert_snapshot(path, TUMBLE_FORMAT_AUTO, copy, TUMBLE_FORMAT_CSV));
}

static void convert(const void *format) {
    assert_int_equal(mkdir(scratch_file("files"), 0777), 0);
    write_and_read(*(const tumble_format *)format);
    note_and_remove_folder(scratch_file("files"));
}

static void every_format(void **state) {
    (void)state;
    for (tumble_format format = TUMBLE_FORMAT_VTKHDF; tumble_format_name(format); format++)
        sweep_faults(convert, &format, SAMPLES);
}

// Two bodies that a row joins, one of which touches the ground.
static void solve(const void *context) {
    (void)context;
    tumble_lcp_def def = tumble_default_lcp();
    def.device = story_device(), def.reals = TUMBLE_LCP_DOUBLE;
    tumble_lcp_problem problem = tumble_default_lcp_problem();
    problem.body_count = 2, problem.inverse_mass = (const double[]){1, 2};
    problem.inverse_inertia = (const double[]){1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    problem.row_count = 1, problem.bodies = (const int32_t[]){0, 1}, problem.rhs = (const double[]){1};
    problem.jacobian = (const double[]){0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, 0};
    problem.contact_count = 1, problem.contact_bodies = (const int32_t[]){1, TUMBLE_LCP_NONE};
    problem.contact_normal = (const double[]){0, 0, 1}, problem.contact_arms = (const double[6]){0};
    problem.contact_rhs = (const double[]){1, 0, 0};
    tumble_lcp *lcp;
    void *velocities;
    INSIST(tumble_lcp_create(&def, &lcp));
    INSIST(tumble_lcp_allocate(lcp, sizeof(double[12]), TUMBLE_LCP_PINNED, &velocities));
    INSIST(tumble_lcp_set_problem(lcp, &problem));
    tumble_lcp_options options = tumble_default_lcp_options();
    tumble_lcp_solution solution = tumble_default_lcp_solution();
    solution.velocities = velocities, options.iterations = 2;
    const tumble_lcp_schedule schedules[] = {TUMBLE_LCP_COLOURED, TUMBLE_LCP_BATCHED, TUMBLE_LCP_SERIAL};
    for (size_t i = 0; i < COUNT_OF(schedules); i++, options.start = TUMBLE_LCP_CONTINUE) {
        options.schedule = schedules[i];
        INSIST(tumble_lcp_solve(lcp, &options, &solution));
        note_bytes("the solution", velocities, sizeof(double[12]));
    }
    tumble_lcp_destroy(lcp);
}

static void the_constraint_solver(void **state) {
    (void)state;
    sweep_faults(solve, NULL, SAMPLES);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_format), cmocka_unit_test(the_constraint_solver)};
    return run_on_backend(argc, argv, tests);
}
