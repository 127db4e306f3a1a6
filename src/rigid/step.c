// A step of the rigid solver.
#include "rigid/contacts.kernels.h"
#include "rigid/frictions.kernels.h"
#include "rigid/gears.kernels.h"
#include "rigid/integrate.kernels.h"
#include "rigid/joints.kernels.h"
#include "rigid/prepare.kernels.h"
#include "rigid/solver.h"

static double substep_of(const rigid_solver *solver) {
    return solver->step / solver->substeps;
}

static u32 items_of_batch(const rigid_solver *solver, u32 batch) {
    if (solver->device->info.backend != TUMBLE_BACKEND_CPU)
        return solver->room.batches >> batch & 1 ? solver->room.batch_items[batch] : 0;
    const u32 *runs = (const u32 *)solver->run_lanes.buffer->memory.host + (size_t)batch * FEATURE_SETS;
    return runs[FEATURE_SETS] - runs[0];
}

static tumble_status queue_contacts(rigid_solver *solver, pass pass) {
    device *device = solver->device;
    double rate = 1 / substep_of(solver);
#define BATCH(number) \
    solver->run_lanes, solver->tile_features, solver->lane_ends, solver->words, solver->strides, number, pass, rate
    // Those with a colour go last, since they see whole masses.
    u32 items = items_of_batch(solver, SHARED_BATCH), sharers = MIN(items, solver->body_count);
    TRY(launch_rigid_solve_shared(device, items, BATCH(SHARED_BATCH), items, solver->bodies, solver->shares,
                                  solver->sums));
    TRY(launch_rigid_join_shares(device, sharers, solver->shared_bodies, solver->tally, solver->bodies, rate, sharers,
                                 solver->sums, solver->strides));
    for (u32 colour = 0; colour < CONTACT_COLOURS; colour++) {
        if (!(items = items_of_batch(solver, colour)))
            continue;
        TRY(device_runs(device, &rigid_solve_contacts_simd_kernel)
                ? launch_rigid_solve_contacts_simd(device, items / TILE, BATCH(colour))
                : launch_rigid_solve_contacts(device, items, BATCH(colour), items));
    }
#undef BATCH
    return launch_rigid_impose(device, solver->prescribed_count, solver->prescribed, solver->bodies, solver->attitudes,
                               solver->turns, solver->strides);
}

static tumble_status queue_joints(rigid_solver *solver, pass pass, bool is_last_push) {
    const u32 *starts = solver->joint_batches;
#define JOINTS                                                                                                        \
    solver->joint_links, solver->joint_terms, solver->joint_states, solver->states, solver->attitudes, solver->turns, \
        solver->strides, solver->bases, pass, substep_of(solver), solver->substeps, is_last_push
    for (u32 batch = 0; batch < solver->joint_batch_count; batch++)
        TRY(launch_rigid_solve_joints(solver->device, starts[batch + 1] - starts[batch], JOINTS, solver->joint_order,
                                      starts[batch]));
    return launch_rigid_solve_gears(solver->device, solver->train_count, JOINTS, solver->followers,
                                    solver->train_starts);
#undef JOINTS
}

static tumble_status queue_pass(rigid_solver *solver, pass pass, bool is_last_push) {
    TRY(queue_joints(solver, pass, is_last_push));
    return queue_contacts(solver, pass);
}

static tumble_status queue_substep(rigid_solver *solver, bool is_first, bool is_last) {
    device *device = solver->device;
    TRY(is_first ? queue_pass(solver, PASS_WARM, false)
                 : launch_rigid_accelerate(device, solver->body_count, solver->gains, solver->bases, solver->strides));
    for (u32 i = 0; i < solver->iterations; i++)
        TRY(queue_pass(solver, PASS_PUSH, i + 1 == solver->iterations));
#define MOVERS substep_of(solver), solver->strides, solver->attitudes, solver->turns, solver->bases
    TRY(device_runs(device, &rigid_advance_simd_kernel)
            ? launch_rigid_advance_simd(device, DIVIDE_UP(solver->body_count, TILE), MOVERS, solver->body_count)
            : launch_rigid_advance(device, solver->body_count, MOVERS));
#undef MOVERS
    TRY(queue_joints(solver, PASS_RELAX, false));
    return queue_contacts(solver, is_last && solver->has_rebounds ? PASS_LAST_RELAX : PASS_RELAX);
}

static tumble_status queue_substeps(rigid_solver *solver) {
    for (u32 substep = 0; substep < solver->substeps; substep++)
        TRY(queue_substep(solver, substep == 0, substep + 1 == solver->substeps));
    return solver->has_rebounds ? queue_contacts(solver, PASS_REBOUND) : TUMBLE_OK;
}

static tumble_status queue_preparation(rigid_solver *solver) {
    TRY(launch_rigid_begin_bodies(solver->device, solver->body_count, solver->bodies, solver->states, solver->pulls,
                                  solver->may_sleep ? solver->sleepers : (u32_buffer){0}, substep_of(solver),
                                  solver->step, solver->strides, solver->attitudes, solver->turns, solver->mobilities,
                                  solver->bases, solver->gains));
#define SOURCES                                                                                                  \
    solver->sorter.keys, solver->sorter.values, solver->run_starts, solver->run_lanes, solver->candidates,       \
        solver->tags, solver->fresh, solver->surfaces, solver->bodies, solver->strides, solver->mobilities,      \
        solver->shares, solver->body_count - 1, substep_of(solver), solver->has_rebounds, solver->tile_features, \
        solver->lane_ends, solver->words
    if (device_runs(solver->device, &rigid_prepare_contacts_simd_kernel))
        return launch_rigid_prepare_contacts_simd(solver->device,
                                                  rigid_items(solver, TALLY_LANES, solver->room.lanes) / TILE, SOURCES);
    return launch_rigid_prepare_contacts(solver->device, rigid_items(solver, TALLY_CONTACTS, solver->room.lanes),
                                         SOURCES);
#undef SOURCES
}

tumble_status rigid_queue_step(rigid_solver *solver) {
    TRY(rigid_queue_pairs(solver));
    TRY(rigid_queue_finding_contacts(solver));
    TRY(queue_preparation(solver));
    if (solver->scales_frictions)
        TRY(launch_rigid_scale_frictions(solver->device, rigid_items(solver, TALLY_LANES, solver->room.lanes),
                                         solver->run_lanes, solver->tile_features, solver->lane_ends, solver->words,
                                         solver->bodies, solver->friction_scales));
    TRY(solver->bundles.count ? rigid_queue_bundles(solver) : queue_substeps(solver));
    TRY(rigid_queue_keeping_contacts(solver));
    return launch_rigid_finish_bodies(solver->device, solver->body_count, solver->bodies, solver->pulls,
                                      solver->strides, solver->attitudes, solver->turns, solver->colouring.taken,
                                      solver->shares, solver->may_sleep, solver->step, solver->largest_loads,
                                      solver->sums, solver->states, solver->loads);
}

tumble_status rigid_queue_readings(rigid_solver *solver) {
    TRY(MAKE_ROOM(solver->device, solver->readings, solver->joint_count, "joints"));
    return launch_rigid_read_joints(solver->device, solver->joint_count, solver->joint_links, solver->joint_terms,
                                    solver->joint_states, solver->states, solver->readings);
}

tumble_status rigid_read_joints(rigid_solver *solver, joint_reading *readings) {
    TRY(rigid_queue_readings(solver));
    return buffer_read(solver->readings.buffer, 0, solver->joint_count, readings);
}
