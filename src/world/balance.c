#include "world/balance.h"

#include "device/reduce.h"
#include "world/balance.kernels.h"
#include "world/part/part.h"
#include "world/world.h"

static const char *const WHAT = "keeping momentum";

static bool is_mixed(const tumble_world *world) {
    return world->device->precision == TUMBLE_PRECISION_MIXED;
}

static tumble_status reserve(tumble_world *world, size_t terms) {
    TRY(RESERVE(world->device, world->rows, terms * BALANCE_COLUMNS, WHAT));
    return RESERVE(world->device, world->device_totals, (size_t)world->world_count * BALANCE_COLUMNS, WHAT);
}

static tumble_status queue_sums(tumble_world *world, const segments *by_world) {
    return device_reduce(world->device, world->rows, (reduce_columns){.sums = BALANCE_COLUMNS}, by_world,
                         world->device_totals);
}

// Images pull without being pulled. Two ranks do not judge the meetings of their trees alike.
static bool balances_pulls(const tumble_world *world) {
    if (world->part && world->mutual.uses_multipoles)
        return true;
    return is_mixed(world) && world->granular.has_grains && !box_image_count(world);
}

tumble_status balance_refresh_pulls(tumble_world *world) {
    return balances_pulls(world) ? reserve(world, world->particles.owned) : TUMBLE_OK;
}

tumble_status balance_queue_pulls(tumble_world *world) {
    const particles *rows = &world->particles;
    if (!balances_pulls(world))
        return TUMBLE_OK;
    TRY(launch_pull_balance_terms(world->device, rows->owned, world->cohorts.order, rows->mass, rows->form,
                                  rows->form.buffer != NULL, rows->mutual_acceleration, world->rows));
    TRY(queue_sums(world, &world->cohorts.by_world));
    TRY(part_sum_on_device(world, world->device_totals, BALANCE_COLUMNS));
    return launch_balance_pulls(world->device, rows->owned, rows->world, world->device_totals,
                                rows->mutual_acceleration);
}

// A body that falls asleep loses its momentum.
static bool balances_bodies(const tumble_world *world) {
    return is_mixed(world) && world->dynamics.has_bodies_adrift && !world->dynamics.solver.may_sleep;
}

tumble_status balance_refresh_bodies(tumble_world *world) {
    return balances_bodies(world) ? reserve(world, world->dynamics.dynamic_count) : TUMBLE_OK;
}

tumble_status balance_queue_rigid_step(tumble_world *world, rigid_solver *solver) {
    const dynamics *own = &world->dynamics;
    if (!balances_bodies(world))
        return rigid_queue_step(solver);
#define BODIES world->device, (u32)own->dynamic_count, own->order, solver->bodies, solver->states
    TRY(launch_note_free_velocities(BODIES, solver->pulls, solver->step, world->rows));
    TRY(rigid_queue_step(solver));
    TRY(launch_body_balance_terms(BODIES, solver->colouring.taken, solver->shares, solver->step, world->rows));
    TRY(queue_sums(world, &own->by_world));
    return launch_balance_bodies(BODIES, solver->colouring.taken, solver->shares, solver->step, world->device_totals);
#undef BODIES
}
