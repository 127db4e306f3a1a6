#include "world/part/gather.h"

#include "world/world.h"

// So that it need not search for its own.
static tumble_status pass_on_tuning(const tumble_world *world, tumble_world *whole) {
    if (!multipoles_are_tuned(world))
        return TUMBLE_OK;
    TRY(world_refresh(whole, DERIVED_LAYOUT));
    whole->mutual.is_tuned = whole->mutual.uses_multipoles;
    return whole->mutual.is_tuned
               ? multipole_set_tuning(whole->mutual.multipole, 0, multipole_tuning_of(world->mutual.multipole, 0))
               : TUMBLE_OK;
}

tumble_status part_gather(tumble_world *world, tumble_world *whole) {
    part *own = world->part;
    const division undivided = {.cells = {1, 1, 1}, .bits = 1, .ranks = 1};
    TRY(part_move_members((transfer){own->team, world, whole, &own->leaving, &(courier){.entry_count = 0}, &undivided,
                                     own->cuts, false}));
    if (!whole)
        return TUMBLE_OK;
    whole->particles.point_masses = world->particles.point_masses, whole->particles.last_id = world->particles.last_id;
    return pass_on_tuning(world, whole);
}
