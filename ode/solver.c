#include "solver.h"

static const size_t WIDTHS[ARRAY_COUNT] = {
    [INVERSE_MASS] = 1,
    [INVERSE_INERTIA] = 9,
    [ACCELERATIONS] = 6,
    [ROW_BODIES] = 2,
    [JACOBIAN] = 12,
    [RHS] = 1,
    [CFM] = 1,
    [LO] = 1,
    [HI] = 1,
    [FRICTION_INDEX] = 1,
    [MULTIPLIERS] = 1,
    [CONTACT_BODIES] = 2,
    [NORMAL] = 3,
    [TANGENT] = 3,
    [ARMS] = 6,
    [CONTACT_RHS] = 3,
    [CONTACT_CFM] = 3,
    [FRICTION] = 2,
    [GRIP] = 2,
    [CONTACT_MULTIPLIERS] = 3,
};

static tumble_status make_room(solver *solver, counts counts) {
    for (array_name name = 0; name < ARRAY_COUNT; name++) {
        size_t wanted = name < ROW_BODIES ? counts.bodies : name < CONTACT_BODIES ? counts.rows : counts.contacts;
        if (wanted <= solver->rooms[name])
            continue;
        size_t room = wanted + wanted / 2, bytes = room * WIDTHS[name] * (solver->doubles ? 8 : 4);
        tumble_status status = tumble_lcp_free(solver->lcp, solver->arrays[name]);
        solver->arrays[name] = NULL;
        solver->rooms[name] = 0;
        if (status || (status = tumble_lcp_allocate(solver->lcp, bytes, TUMBLE_LCP_PINNED, &solver->arrays[name])))
            return status;
        solver->rooms[name] = room;
    }
    return TUMBLE_OK;
}

static tumble_status open_solver(solver *solver, tumble_device_def device, bool doubles) {
    tumble_lcp_def def = tumble_default_lcp();
    def.device = device;
    def.reals = doubles ? TUMBLE_LCP_DOUBLE : TUMBLE_LCP_FLOAT;
    solver->doubles = doubles;
    return solver->lcp ? TUMBLE_OK : tumble_lcp_create(&def, &solver->lcp);
}

// A GPU that is absent or cannot be opened is not tried again.
static bool open_gpu(solvers *solvers, tumble_device_def device, bool doubles) {
    if (solvers->gpu[doubles].lcp || solvers->lacks_gpu)
        return solvers->gpu[doubles].lcp;
    tumble_device_info info = {.size = sizeof info};
    solvers->lacks_gpu =
        tumble_choose_device(&device, &info) || !info.is_gpu || open_solver(&solvers->gpu[doubles], device, doubles);
    return !solvers->lacks_gpu;
}

tumble_status choose_solver(solvers *solvers, const settings *settings, counts counts, solver **chosen) {
    size_t rows = counts.rows + 3 * counts.contacts;
    bool doubles = settings->precision == BY_SIZE ? rows < FLOAT_ROWS : settings->precision == IN_DOUBLE;
    tumble_device_def device = settings->device;
    bool on_gpu = false;
    if (device.backend == TUMBLE_BACKEND_AUTO) {
        on_gpu = rows >= (size_t)settings->gpu_rows && open_gpu(solvers, device, doubles);
        device.backend = TUMBLE_BACKEND_CPU;
    }
    *chosen = on_gpu ? &solvers->gpu[doubles] : &solvers->first[doubles];
    tumble_status status = open_solver(*chosen, device, doubles);
    return status ? status : make_room(*chosen, counts);
}

// Over-relaxed sweeps end on an overshoot. ODE's shuffling scatters it, but in a fixed order it is the same at every
// step, and shakes stacks and bridges apart. So the last quarter of the sweeps under-relax by as much, within reason.
static tumble_status sweep_and_settle(tumble_lcp *lcp, tumble_lcp_options options, tumble_lcp_solution *solution) {
    options.settling_iterations = options.relaxation > 1 && options.iterations > 0 ? options.iterations / 4 : 0;
    options.settling_relaxation = fmin(fmax(2 - options.relaxation, 0.7), 1);
    return tumble_lcp_solve(lcp, &options, solution);
}

tumble_status run_solver(solver *solver, counts counts, const tumble_lcp_options *options) {
    void *const *arrays = solver->arrays;
    tumble_lcp_problem problem = {
        .size = sizeof problem,
        .body_count = counts.bodies,
        .inverse_mass = arrays[INVERSE_MASS],
        .inverse_inertia = arrays[INVERSE_INERTIA],
        .row_count = counts.rows,
        .bodies = arrays[ROW_BODIES],
        .jacobian = arrays[JACOBIAN],
        .rhs = arrays[RHS],
        .cfm = arrays[CFM],
        .lo = arrays[LO],
        .hi = arrays[HI],
        .friction_index = arrays[FRICTION_INDEX],
        .contact_count = counts.contacts,
        .contact_bodies = arrays[CONTACT_BODIES],
        .contact_normal = arrays[NORMAL],
        .contact_tangent = arrays[TANGENT],
        .contact_arms = arrays[ARMS],
        .contact_rhs = arrays[CONTACT_RHS],
        .contact_cfm = arrays[CONTACT_CFM],
        .contact_friction = arrays[FRICTION],
        .contact_grip = arrays[GRIP],
    };
    // The multipliers are forces, so what the solver calls changes of velocity are accelerations.
    tumble_lcp_solution solution = {
        .size = sizeof solution,
        .multipliers = arrays[MULTIPLIERS],
        .contact_multipliers = arrays[CONTACT_MULTIPLIERS],
        .velocities = arrays[ACCELERATIONS],
    };
    tumble_status status = tumble_lcp_set_problem(solver->lcp, &problem);
    return status ? status : sweep_and_settle(solver->lcp, *options, &solution);
}

void destroy_solvers(solvers *solvers) {
    for (int doubles = 0; doubles < 2; doubles++) {
        tumble_lcp_destroy(solvers->first[doubles].lcp);
        tumble_lcp_destroy(solvers->gpu[doubles].lcp);
    }
}
