// Kicking and drifting a lone sphere. This is velocity Verlet with its two half kicks joined, so the velocity at a
// whole step is worked out only when it is asked for.
#pragma once

#include "grains/domain.h"
#include "space/hill.h"

typedef struct sphere_state {
    place place;
    real4 velocity;
    tagged_spin spin;
} sphere_state;

typedef struct load {
    real3 force, torque;
} load;

PORTABLE sphere_state state_of(const spheres *all, u32 sphere) {
    sphere_state found = {all->places[all->now + sphere], all->velocities[all->now + sphere],
                          all->spins[all->now + sphere]};
    return found;
}

PORTABLE load no_load(void) {
    load none = {real3_all(0), real3_all(0)};
    return none;
}

PORTABLE load stored_load(const spheres *all, u32 sphere) {
    load found = {real4_xyz(all->pushes[2 * (u64)sphere]), real4_xyz(all->pushes[2 * (u64)sphere + 1])};
    return found;
}

PORTABLE void store_load(const spheres *all, u32 sphere, load load) {
    all->pushes[2 * (u64)sphere] = real4_of(load.force, 0);
    all->pushes[2 * (u64)sphere + 1] = real4_of(load.torque, 0);
}

// From a smaller sphere. It is summed as an acceleration, whose range is much the same for every size.
PORTABLE void push_larger(const spheres *all, u32 sphere, real radius, real inverse_mass, load load) {
    if (inverse_mass == 0)
        return;
    double scale = all->settings->per_acceleration * inverse_mass;
    add_fixed_point(all->sums + 6 * (u64)sphere, real3_widen(load.force), scale);
    add_fixed_point(all->sums + 6 * (u64)sphere + 3, real3_widen(load.torque), scale / radius);
}

// A deferred sphere's whole load. This clears what smaller spheres added.
PORTABLE load take_load(const spheres *all, u32 sphere, sphere_state own) {
    load total = stored_load(all, sphere);
    if (!(own.spin.tag & TAG_LEVEL) || own.velocity.w == 0)
        return total;
    double scale = all->settings->per_acceleration * own.velocity.w;
    total.force = real3_add(total.force, real3_narrow(take_fixed_point(all->sums + 6 * (u64)sphere, scale)));
    total.torque = real3_add(total.torque,
                             real3_narrow(take_fixed_point(all->sums + 6 * (u64)sphere + 3, scale / own.place.radius)));
    return total;
}

PORTABLE real3 pull_on(const spheres *all, u32 sphere) {
    if (all->settings->has_row_pulls)
        return real3_narrow(all->row_pulls[all->identities[sphere].row]);
    return real4_xyz(all->pulls[all->settings->is_batch ? all->identities[sphere].world : 0]);
}

PORTABLE cohort_damping damping_of(const spheres *all, u32 sphere) {
    identity own = all->identities[sphere];
    return all->dampings[own.world * all->settings->group_count + own.group];
}

// From the time of its stored velocity up to now, and half a step beyond if it is to move.
PORTABLE real kick_time(GLOBAL const grain_settings *settings, bool is_fresh, bool moves) {
    return ((is_fresh ? 0 : REAL_OF(settings->elapsed)) + (moves ? REAL_OF(settings->time_step) : 0)) / 2;
}

// The same kick in Hill's frame, where its two halves differ.
PORTABLE vec3 kick_in_orbit(GLOBAL const grain_settings *settings, vec3 position, vec3 velocity, vec3 acceleration,
                            bool is_fresh, bool moves) {
    velocity =
        hill_closing_kick(settings->orbit, position, velocity, acceleration, is_fresh ? 0 : settings->elapsed.wide);
    return hill_opening_kick(settings->orbit, position, velocity, acceleration, moves ? settings->time_step.wide : 0);
}

PORTABLE void kick(const spheres *all, u32 sphere, sphere_state *own, exact_state *exact, load load, bool moves,
                   bool may_orbit) {
    real inverse_mass = own->velocity.w;
    if (inverse_mass == 0)
        return;
    bool is_fresh = own->spin.tag & TAG_FRESH;
    real3 velocity = real4_xyz(own->velocity), rest = unpack_rest(exact->velocity_rest), spin = spin_of(own->spin);
    if (all->settings->is_damped && !is_fresh) {
        cohort_damping damping = damping_of(all, sphere);
        vec3 damped = damped_velocity(damping, exact->position, whole_velocity(own->velocity, exact->velocity_rest));
        velocity = real3_narrow(damped);
        rest = unpack_rest(rest_of(damped));
        spin = real3_narrow(damped_spin(damping, real3_widen(spin)));
    }
    real time = kick_time(all->settings, is_fresh, moves);
    real3 acceleration = real3_add_scaled(pull_on(all, sphere), load.force, inverse_mass);
    real3 change = real3_add_scaled(rest, acceleration, time), kicked = real3_add(velocity, change);
    exact->velocity_rest = pack_rest(real3_sub(change, real3_sub(kicked, velocity)));
    if (may_orbit && all->settings->orbit > 0) {
        vec3 whole = kick_in_orbit(all->settings, exact->position, vec3_add(real3_widen(velocity), real3_widen(rest)),
                                   real3_widen(acceleration), is_fresh, moves);
        kicked = real3_narrow(whole), exact->velocity_rest = rest_of(whole);
        spin = real3_narrow(hill_turn(real3_widen(spin), all->settings->orbit * time));
    }
    own->velocity = real4_of(kicked, inverse_mass);
    real3 turning = real3_scale(load.torque, inverse_mass);
    real factor = (real)2.5 * time / (own->place.radius * own->place.radius);
    own->spin = tagged(real3_add_scaled(spin, turning, factor), own->spin.tag);
}

PORTABLE void leave_unmoved(const spheres *all, u32 sphere, sphere_state own) {
    all->places[all->next + sphere] = own.place;
    all->spins[all->next + sphere] = own.spin;
}

PORTABLE void advance_sphere(const spheres *all, halt_line halt, u32 sphere, sphere_state own, load load,
                             bool may_shear) {
    exact_state exact = all->exact[sphere];
    kick(all, sphere, &own, &exact, load, true, may_shear);
    arrival arrival = drift(all, halt, sphere, 1, exact.position, real3_widen(real4_xyz(own.velocity)), own.velocity.w);
    exact.position = arrival.position;
    own.velocity = may_shear ? boost_sphere(all->settings, own.velocity, arrival.boost) : own.velocity;
    own.spin.tag = (own.spin.tag & ~TAG_FRESH) | (arrival.is_gone ? TAG_GONE : 0);
    all->exact[sphere] = exact;
    publish(all, sphere, exact.position, own.place.radius, own.velocity, own.spin, may_shear);
}

// Once its contacts are added up.
PORTABLE void finish_sphere(const spheres *all, halt_line halt, u32 sphere, sphere_state own, load load,
                            bool may_shear) {
    if (own.spin.tag & (TAG_GONE | TAG_GHOST))
        leave_unmoved(all, sphere, own);
    else if (own.spin.tag & TAG_DEFERRED)
        store_load(all, sphere, load);
    else
        advance_sphere(all, halt, sphere, own, load, may_shear);
}

// Whether the step has to wait for new lists. The first kernel of a step asks.
PORTABLE bool must_wait(const spheres *all, halt_line halt, u32 item) {
    u32 moved = all->status->moved[all->side];
    if (moved && item == 0)
        halt_raise(halt, HALT_STALE, moved);
    return moved != 0;
}

// With ghosts a step has two turns: the spans that need none of them go early, while their state is on its way.
enum { TURN_ALL, TURN_EARLY, TURN_LATE };
#define TURN_PARAMETERS IN(u32, late_spans), VALUE(u32, turn)

PORTABLE bool has_turn(GLOBAL const u32 *late_spans, u32 turn, u32 span) {
    return turn == TURN_ALL || late_spans[span] == (turn == TURN_LATE);
}
