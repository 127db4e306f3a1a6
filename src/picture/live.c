// A live world as a subject. Its state is read where it lies, on the device. A part shows its likeness of all.
#include "picture/painter.h"
#include "picture/things.kernels.h"
#include "world/part/gather.h"

static tumble_status queue_contact_values(tumble_painter *painter, bool wants_pressure) {
    tumble_world *world = painter->world;
    device *device = painter->device;
    const particles *rows = &world->particles;
    const grain_solver *solver = &world->granular.solver;
    u32 contacts;
    TRY(granular_record_contacts(world, &contacts));
    TRY(MAKE_ROOM(device, painter->largest_forces, rows->owned, PICTURE));
    TRY(MAKE_ROOM(device, painter->moments, rows->owned, PICTURE));
    TRY(MAKE_ROOM(device, painter->values, rows->owned, PICTURE));
    TRY(buffer_zero(painter->largest_forces.buffer, 0, rows->owned));
    TRY(buffer_zero(painter->moments.buffer, 0, rows->owned));
    TRY(launch_picture_largest_forces(device, contacts, solver->records, painter->largest_forces));
    if (wants_pressure)
        TRY(launch_picture_sum_moments(device, contacts, solver->records, solver->settings, tumble_shear_offset(world),
                                       rows->position, rows->radius, painter->largest_forces, painter->moments));
    painter->subject.values = painter->values;
    return launch_picture_contact_values(device, rows->owned, rows->radius, painter->largest_forces, painter->moments,
                                         wants_pressure, painter->values);
}

tumble_status live_show(tumble_painter *painter, tumble_colouring colouring) {
    tumble_world *world = painter->world;
    bool has_grains = world->granular.has_grains, has_bodies = world->dynamics.dynamic_count > 0;
    TRY(world_refresh(world, DERIVED_REMOVALS | (has_grains ? DERIVED_SHOWN_BODIES : 0) |
                                 (has_bodies ? DERIVED_BODY_MODEL : 0)));
    const likeness *of_parts = world->part ? world->part->likeness : NULL;
    const particles *rows = of_parts ? &of_parts->rows : &world->particles;
    painter->subject =
        (subject){.row_count = rows->owned,
                  .particle_count = rows->point_masses,
                  .has_grains = has_grains,
                  .positions = rows->position,
                  .velocities = rows->velocity,
                  .radii = rows->radius,
                  .orientations = rows->orientation,
                  .ids = rows->id,
                  .worlds = rows->world,
                  .groups = rows->group,
                  .forms = rows->form,
                  .states = coupling_is_on(world) ? world->coupling.device_shown : world->dynamics.solver.states};
    if (of_parts)
        painter->subject.values = of_parts->values;
    return !of_parts && has_grains && colouring >= TUMBLE_COLOUR_FORCE
               ? queue_contact_values(painter, colouring == TUMBLE_COLOUR_STRESS)
               : TUMBLE_OK;
}
