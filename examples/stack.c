// The constraint solver on its own: the forces that hold up a stack of unit masses, by each schedule.
//   cc stack.c $(pkg-config --cflags --libs tumble)
#include <tumble/tumble.h>

#include <stdio.h>

enum { BALLS = 5 };
static const double GRAVITY = 10;

// Contact i is under ball i. The solver copies the arrays.
static tumble_status set_stack(tumble_lcp *lcp) {
    double inverse_mass[BALLS], inverse_inertia[BALLS][3][3] = {0};
    double normals[BALLS][3] = {0}, arms[BALLS][2][3] = {0}, rhs[BALLS][3] = {0};
    int32_t bodies[BALLS][2];
    for (int32_t i = 0; i < BALLS; i++) {
        inverse_mass[i] = 1;
        inverse_inertia[i][0][0] = inverse_inertia[i][1][1] = inverse_inertia[i][2][2] = 10;
        bodies[i][0] = i;
        bodies[i][1] = i ? i - 1 : TUMBLE_LCP_NONE;
        normals[i][2] = 1;
        arms[i][0][2] = -0.5;
        arms[i][1][2] = 0.5;
    }
    rhs[0][0] = GRAVITY; // left to fall, the balls would close only on the floor

    tumble_lcp_problem problem = tumble_default_lcp_problem();
    problem.body_count = problem.contact_count = BALLS;
    problem.inverse_mass = inverse_mass;
    problem.inverse_inertia = inverse_inertia;
    problem.contact_bodies = bodies[0];
    problem.contact_normal = normals;
    problem.contact_arms = arms;
    problem.contact_rhs = rhs;
    return tumble_lcp_set_problem(lcp, &problem);
}

static tumble_status print_forces(tumble_lcp *lcp, tumble_lcp_schedule schedule) {
    static const char *const NAMES[] = {"coloured", "batched", "atomic", "serial"};
    tumble_lcp_options options = tumble_default_lcp_options();
    options.schedule = schedule;
    options.iterations = 1000;
    options.tolerance = 1e-6;

    double forces[BALLS][3];
    tumble_lcp_solution solution = tumble_default_lcp_solution();
    solution.contact_multipliers = forces;
    tumble_status status = tumble_lcp_solve(lcp, &options, &solution);
    if (status)
        return status;
    printf("%-8s %4d sweeps:", NAMES[schedule], solution.iterations);
    for (int i = 0; i < BALLS; i++)
        printf(" %.3f", forces[i][0]);
    printf("\n");
    return TUMBLE_OK;
}

int main(void) {
    tumble_lcp_def def = tumble_default_lcp();
    def.reals = TUMBLE_LCP_DOUBLE;

    tumble_lcp *lcp = NULL;
    bool failed = tumble_lcp_create(&def, &lcp) || set_stack(lcp);
    for (tumble_lcp_schedule schedule = TUMBLE_LCP_COLOURED; schedule <= TUMBLE_LCP_SERIAL && !failed; schedule++)
        failed = print_forces(lcp, schedule);
    if (failed)
        (void)fprintf(stderr, "%s\n", tumble_last_error());
    tumble_lcp_destroy(lcp);
    return failed;
}
