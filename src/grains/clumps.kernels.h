// Moving clumps. An item is a row.
#pragma once

#include "grains/clump.h"
#include "grains/report.h"

typedef struct clump_view {
    clump_state state;
    GLOBAL const clump_template *shape;
    GLOBAL const clump_member *members;
    GLOBAL const u32 *places;
} clump_view;

PORTABLE clump_view view_clump(u32 row EACH(PARAMETER, CLUMP_PARAMETERS)) {
    GLOBAL const clump_template *shape = &templates[clumps[row].form - FORM_CLUMP];
    clump_view view = {clumps[row], shape, members + shape->first_member, member_places + member_starts[row]};
    return view;
}

PORTABLE vec3 lever_of(const clump_view *view, u32 member) {
    return quaternion_turn(view->state.orientation, vec3_scale(view->members[member].centre, view->state.radius));
}

// In Hill's frame the tide and the frame's turning act on a clump's angular momentum. This is the midpoint rule for
// them.
PORTABLE vec3 momentum_in_orbit(const clump_view *view, double orbit, double time) {
    const clump_state *own = &view->state;
    vec3 frame = vec3_of(0, 0, orbit), outward = vec3_of(1, 0, 0), momentum = own->momentum;
    vec3 carried = momentum_of_spin(view->shape, own->radius, own->orientation, frame);
    vec3 tide = vec3_scale(vec3_cross(outward, momentum_of_spin(view->shape, own->radius, own->orientation, outward)),
                           3 * orbit * orbit);
    for (u32 half_steps = 1; half_steps <= 2; half_steps++) {
        vec3 spin = spin_of_momentum(view->shape, own->radius, own->orientation, momentum);
        vec3 torque = vec3_add(vec3_cross(vec3_add(momentum, carried), frame), vec3_cross(carried, spin));
        torque =
            vec3_add(torque, momentum_of_spin(view->shape, own->radius, own->orientation, vec3_cross(spin, frame)));
        momentum = vec3_add_scaled(own->momentum, vec3_add(torque, tide), half_steps * time / 2);
    }
    return momentum;
}

// Gives the acceleration.
PORTABLE vec3 kick_clump(const spheres *all, clump_view *view, bool moves) {
    clump_state *own = &view->state;
    sphere_state first = state_of(all, view->places[0]);
    vec3 force = vec3_of(0, 0, 0), torque = force;
    if (first.velocity.w == 0)
        return force;
    for (u32 i = 0; i < view->shape->member_count; i++) {
        load felt = take_load(all, view->places[i], state_of(all, view->places[i]));
        force = vec3_add(force, real3_widen(felt.force));
        torque = vec3_add(torque,
                          vec3_add(real3_widen(felt.torque), vec3_cross(lever_of(view, i), real3_widen(felt.force))));
    }
    bool is_fresh = first.spin.tag & TAG_FRESH;
    if (all->settings->is_damped && !is_fresh) {
        cohort_damping damping = damping_of(all, view->places[0]);
        vec3 spin = spin_of_momentum(view->shape, own->radius, own->orientation, own->momentum);
        own->velocity = damped_velocity(damping, own->position, own->velocity);
        own->momentum = momentum_of_spin(view->shape, own->radius, own->orientation, damped_spin(damping, spin));
    }
    double time = kick_time(all->settings, is_fresh, moves), inverse_mass = first.velocity.w;
    vec3 acceleration = vec3_add_scaled(real3_widen(pull_on(all, view->places[0])), force, inverse_mass);
    if (all->settings->orbit > 0) {
        own->velocity = kick_in_orbit(all->settings, own->position, own->velocity, acceleration, is_fresh, moves);
        own->momentum = momentum_in_orbit(view, all->settings->orbit, time);
    } else {
        own->velocity = vec3_add_scaled(own->velocity, acceleration, time);
    }
    own->momentum = vec3_add_scaled(own->momentum, torque, inverse_mass * time);
    own->spin = spin_of_momentum(view->shape, own->radius, own->orientation, own->momentum);
    return acceleration;
}

PORTABLE quaternion turned(quaternion orientation, vec3 spin, double time) {
    return quaternion_normalised(quaternion_product(quaternion_of(1, vec3_scale(spin, time / 2)), orientation));
}

// By the spin at the midpoint, which holds a tumbling clump's energy.
PORTABLE void turn_clump(clump_view *view, double time) {
    clump_state *own = &view->state;
    for (u32 i = 0; i < 2; i++)
        own->spin =
            spin_of_momentum(view->shape, own->radius, turned(own->orientation, own->spin, time / 2), own->momentum);
    quaternion next = turned(own->orientation, own->spin, time);
    if (isfinite(next.w))
        own->orientation = next;
    else // its drift then halts the step, and no member is lost where the grid would search for it without end
        own->velocity.x = next.w;
}

// `ahead` is 1 if the clump has moved, and 0 to rewrite its members where they are.
PORTABLE void move_members(const spheres *all, const clump_view *view, u32 ahead) {
    for (u32 i = 0; i < view->shape->member_count; i++) {
        u32 sphere = view->places[i];
        sphere_state own = state_of(all, sphere);
        vec3 lever = lever_of(view, i), position = vec3_add(view->state.position, lever);
        vec3 velocity = vec3_add(view->state.velocity, vec3_cross(view->state.spin, lever));
        velocity = boosted(velocity, slides_along_y(all->settings), wrap(all->settings, all->pass + ahead, &position));
        bool has_wrapped = vec3_reach(vec3_sub(position, all->exact[sphere].position)) > view->state.radius;
        if (all->settings->stops_on_wrap && has_wrapped)
            mark_stale(all, 0);
        u32 tag = (own.spin.tag & ~(ahead ? TAG_FRESH : 0)) | (view->state.is_gone ? TAG_GONE : 0);
        all->exact[sphere].position = position;
        publish(all, sphere, position, own.place.radius, real4_of(real3_narrow(velocity), own.velocity.w),
                tagged(real3_narrow(view->state.spin), tag), true);
    }
}

// With `moves` 0 it only places the members where they are: one kernel does both, so that a restart gets the bits
// that the step gave.
COSTLY_KERNEL(grains_step_clumps, 128, SPHERE_PARAMETERS, CLUMP_PARAMETERS, VALUE(u32, moves)) {
    if (clumps[item].form < FORM_CLUMP || (moves && clumps[item].is_gone))
        return;
    spheres all = SPHERES_IN_PASS(halt_pass(halt));
    clump_view view = view_clump(item EACH(PASS, CLUMP_PARAMETERS));
    clump_state *own = &view.state;
    if (moves) {
        kick_clump(&all, &view, true);
        if (velocities[all.now + view.places[0]].w > 0)
            turn_clump(&view, settings->time_step.wide);
        arrival arrival = drift(&all, halt, view.places[0], view.shape->member_count, own->position, own->velocity,
                                velocities[all.now + view.places[0]].w);
        own->position = arrival.position;
        own->velocity = boosted(own->velocity, slides_along_y(settings), arrival.boost);
        own->is_gone = arrival.is_gone;
        clumps[item] = *own;
    } else {
        all.next = all.now;
        if (velocities[all.now + view.places[0]].w == 0) // being wrapped into a sheared domain must not set it moving
            clumps[item].velocity = own->velocity = vec3_of(0, 0, 0);
    }
    move_members(&all, &view, moves);
}

COSTLY_KERNEL(grains_observe_clumps, 128, SPHERE_PARAMETERS, CLUMP_PARAMETERS, ROW_PARAMETERS,
              OUT(quaternion, row_orientations), OUT(contact_totals, totals)) {
    if (clumps[item].form < FORM_CLUMP || clumps[item].is_gone)
        return;
    spheres all = SPHERES_IN_PASS(0);
    clump_view view = view_clump(item EACH(PASS, CLUMP_PARAMETERS));
    totals[item].acceleration = kick_clump(&all, &view, false);
    row_positions[item] = view.state.position;
    row_orientations[item] = view.state.orientation;
    if (spins[all.now + view.places[0]].tag & TAG_FRESH)
        return;
    row_velocities[item] = view.state.velocity;
    row_spins[item] = view.state.spin;
}

KERNEL(grains_show_clumps, IN(clump_state, clumps), OUT(vec3, row_positions), OUT(vec3, row_velocities),
       VALUE(u32, with_velocities)) {
    if (clumps[item].form < FORM_CLUMP)
        return;
    row_positions[item] = clumps[item].position;
    if (with_velocities)
        row_velocities[item] = clumps[item].velocity;
}
