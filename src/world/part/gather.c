#include "world/part/gather.h"

#include "core/memory.h"

tumble_status part_gather_column(const collation *plan, buffer *column, const u32 *rows, void *pointer_to_array) {
    size_t bytes = column->element_bytes, end = rows && plan->count ? rows[plan->count - 1] + (size_t)1 : plan->count;
    char *own;
    TRY(ALLOCATE(own, end * bytes, "a copy of the particles"));
    tumble_status status = buffer_read(column, 0, end, own);
    for (size_t i = 0; i < plan->count && rows; i++)
        memmove(own + i * bytes, own + rows[i] * bytes, bytes);
    if (!status)
        status = collate_into(plan, own, bytes, pointer_to_array);
    free(own);
    return status;
}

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
