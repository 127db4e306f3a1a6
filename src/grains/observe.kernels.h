// The state of lone spheres at a whole step, written to the world's table.
#pragma once

#include "grains/neighbours.h"
#include "grains/rows.h"

PORTABLE void observe_sphere(const spheres *all, const rows *rows, GLOBAL contact_totals *totals, u32 sphere,
                             sphere_state own, load load) {
    u32 row = all->identities[sphere].row;
    exact_state exact = all->exact[sphere];
    rows->row_positions[row] = exact.position;
    totals[row].acceleration = real3_widen(
        own.velocity.w > 0 ? real3_add_scaled(pull_on(all, sphere), load.force, own.velocity.w) : real3_all(0));
    if (own.spin.tag & TAG_FRESH)
        return; // the table has its velocity to the last digit
    kick(all, sphere, &own, &exact, load, false, true);
    rows->row_velocities[row] = whole_velocity(own.velocity, exact.velocity_rest);
    rows->row_spins[row] = real3_widen(spin_of(own.spin));
}

COSTLY_KERNEL(grains_observe_spheres, 256, SPHERE_PARAMETERS, ROW_PARAMETERS, REPORT_PARAMETERS) {
    spheres all = SPHERES_IN_PASS(0);
    rows rows = {EACH(LISTED, ROW_PARAMETERS)};
    report report = {EACH(LISTED, REPORT_PARAMETERS)};
    sphere_state own = state_of(&all, item);
    if (own.spin.tag & TAG_GONE)
        return;
    pass_kind kind = {kind_in_use(settings), false, true};
    load total = sum_contacts(&all, &report, kind, item, own);
    if (own.spin.tag & TAG_DEFERRED)
        store_load(&all, item, total);
    else
        observe_sphere(&all, &rows, totals, item, own, total);
}

COSTLY_KERNEL(grains_observe_larger, 1024, SPHERE_PARAMETERS, ROW_PARAMETERS, OUT(contact_totals, totals)) {
    spheres all = SPHERES_IN_PASS(0);
    rows rows = {EACH(LISTED, ROW_PARAMETERS)};
    sphere_state own = state_of(&all, item);
    if (own.spin.tag & TAG_LEVEL && !(own.spin.tag & (TAG_IN_CLUMP | TAG_GONE)))
        observe_sphere(&all, &rows, totals, item, own, take_load(&all, item, own));
}

// For forces that the world works out.
KERNEL(grains_show, SPHERE_PARAMETERS, OUT(vec3, row_positions), OUT(vec3, row_velocities),
       VALUE(u32, with_velocities)) {
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    sphere_state own = state_of(&all, item);
    u32 row = identities[item].row;
    if (own.spin.tag & TAG_IN_CLUMP)
        return;
    row_positions[row] = exact[item].position;
    if (with_velocities && !(own.spin.tag & (TAG_FRESH | TAG_GONE)))
        row_velocities[row] = whole_velocity(own.velocity, exact[item].velocity_rest);
}
