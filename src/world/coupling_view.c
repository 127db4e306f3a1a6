// Showing dynamic bodies among grains to callers.
#include "core/memory.h"
#include "device/reduce.h"
#include "world/coupling_view.kernels.h"
#include "world/world.h"

static const char *const WHAT = "bodies among grains";

tumble_status coupling_show(tumble_world *world) {
    device *device = world->device;
    coupling *own = &world->coupling;
    dynamics *bodies = &world->dynamics;
    const rigid_solver *solver = &bodies->solver;
    if (!coupling_is_on(world))
        return TUMBLE_OK;
    own->has_fetched_shown = false;
    TRY(world_refresh(world, DERIVED_COUPLING));
    TRY(RESERVE(device, bodies->rows, bodies->dynamic_count * FORECAST_COLUMNS, WHAT));
    TRY(RESERVE(device, bodies->totals, (size_t)world->world_count * FORECAST_COLUMNS, WHAT));
    TRY(RESERVE(device, own->device_shown, world->bodies.count, WHAT));
    TRY(dynamics_queue_pulls(world));
    TRY(launch_forecast_terms(device, (u32)bodies->dynamic_count, bodies->order, own->forecasts, bodies->rows));
    TRY(device_reduce(device, bodies->rows, (reduce_columns){.sums = FORECAST_COLUMNS}, &bodies->by_world,
                      bodies->totals));
    return launch_show_coupled_bodies(device, (u32)world->bodies.count, solver->bodies, solver->states, solver->pulls,
                                      own->forecasts, world->bodies.loads, bodies->totals, world->granular.elapsed,
                                      own->phase * world->clock.time_step, own->device_shown);
}

tumble_status coupling_fetch_shown(tumble_world *world) {
    coupling *own = &world->coupling;
    TRY(world_refresh(world, DERIVED_SHOWN_BODIES));
    if (!coupling_is_on(world) || own->has_fetched_shown)
        return TUMBLE_OK;
    free(own->shown);
    TRY(ALLOCATE(own->shown, world->bodies.count, WHAT));
    TRY(buffer_read(own->device_shown.buffer, 0, world->bodies.count, own->shown));
    own->has_fetched_shown = true;
    return TUMBLE_OK;
}
