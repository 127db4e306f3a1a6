// Spheres coming, going and being set, all while their history is in the ledger.
#pragma once

#include "grains/clump.h"
#include "grains/ledger.h"
#include "grains/motion.h"

// Before the stride between the sides changes.
KERNEL(grains_take_first_side, SPHERE_PARAMETERS) {
    spheres all = SPHERES_IN_PASS(0);
    sphere_state own = state_of(&all, item);
    places[item] = own.place, velocities[item] = own.velocity, spins[item] = own.spin;
}

// An item is a new sphere. `members` is 0 for lone ones.
KERNEL(grains_name_spheres, OUT(identity, identities), OUT(tagged_spin, spins), OUT(ledger_run, runs), VALUE(u32, now),
       VALUE(u32, first_sphere), VALUE(u32, first_key), VALUE(u32, first_row), VALUE(u32, members)) {
    identity own = {first_key + item, first_row + item / MAX(members, 1), 0, 0};
    ledger_run none = {0, 0};
    identities[first_sphere + item] = own;
    runs[first_sphere + item] = none;
    spins[now + first_sphere + item] =
        tagged(real3_all(0), members ? TAG_IN_CLUMP | item % members << TAG_MEMBER_SHIFT : 0);
}

KERNEL(grains_forget_contacts, IN(identity, identities), IN(u32, marks), OUT(ledger_run, runs)) {
    if (marks[identities[item].row])
        runs[item].count = 0;
}

// The rows from `first_row` on, and before it those with a mark if there are `marks`.
#define CHOSEN_ROWS IN(u32, marks), VALUE(u32, has_marks), VALUE(u32, first_row)
#define TEMPLATES IN(u32, row_forms), IN(clump_template, templates), IN(clump_member, members)

// Takes chosen grains from the table. An item is a sphere, from `first_sphere` on.
KERNEL(grains_load, OUT(identity, identities), OUT(exact_state, exact), OUT(place, places), OUT(real4, velocities),
       OUT(tagged_spin, spins), ROW_PARAMETERS, TRAIT_PARAMETERS, TEMPLATES, CHOSEN_ROWS, VALUE(u32, now),
       VALUE(u32, first_sphere)) {
    u32 sphere = first_sphere + item, row = identities[sphere].row, tag = spins[now + sphere].tag;
    if (row < first_row && !(has_marks && marks[row]))
        return;
    if (row_materials[row] & MATERIAL_FIXED)
        row_velocities[row] = row_spins[row] = vec3_of(0, 0, 0);
    double radius = row_radii[row];
    if (tag & TAG_IN_CLUMP)
        radius *= members[templates[row_forms[row] - FORM_CLUMP].first_member + (tag >> TAG_MEMBER_SHIFT)].radius;
    identities[sphere].world = row_worlds[row], identities[sphere].group = row_groups[row];
    exact_state state = {row_positions[row], rest_of(row_velocities[row])};
    exact[sphere] = state;
    places[now + sphere].radius = (real)radius;
    velocities[now + sphere] = real4_of(real3_narrow(row_velocities[row]),
                                        row_materials[row] & MATERIAL_FIXED ? 0 : (real)(1 / row_masses[row]));
    spins[now + sphere] = tagged(real3_narrow(row_spins[row]), tag | TAG_FRESH | (row_materials[row] & TAG_MATERIAL));
}

// An item is a row.
KERNEL(grains_load_clumps, OUT(clump_state, clumps), ROW_PARAMETERS, IN(double, row_radii),
       IN(quaternion, row_orientations), TEMPLATES, CHOSEN_ROWS) {
    if (item < first_row && !(has_marks && marks[item]))
        return;
    clumps[item].form = 0;
    if (row_forms[item] < FORM_CLUMP)
        return;
    GLOBAL const clump_template *shape = &templates[row_forms[item] - FORM_CLUMP];
    clump_state loaded = {row_positions[item],
                          row_orientations[item],
                          row_velocities[item],
                          row_spins[item],
                          momentum_of_spin(shape, row_radii[item], row_orientations[item], row_spins[item]),
                          row_radii[item],
                          row_forms[item],
                          false};
    clumps[item] = loaded;
}

// Wraps a grain that was put outside the domain, and says whether it is to be removed.
PORTABLE bool admit(const spheres *all, vec3 *position, double *boost, u32 sphere_count) {
    *boost = wrap(all->settings, 0, position);
    if (is_within(all->settings, *position))
        return false;
    atomic_add_u32(&all->status->gone_grains, 1);
    atomic_add_u32(&all->status->gone_spheres, sphere_count);
    return true;
}

// Derives what follows from the settings: each sphere's level and, for lone ones, coordinates.
KERNEL(grains_place, SPHERE_PARAMETERS) {
    spheres all = SPHERES_IN_PASS(0);
    sphere_state own = state_of(&all, item);
    if (own.spin.tag & TAG_GONE)
        return;
    u32 level = level_of(settings, own.place.radius), radius_bits = bits_of_float((float)own.place.radius) + 1;
    if (radius_bits > status->level_radii[level])
        atomic_max_u32(&status->level_radii[level], radius_bits);
    own.spin.tag = (own.spin.tag & ~TAG_LEVEL) | level << TAG_LEVEL_SHIFT;
    if (own.spin.tag & TAG_GHOST) {
        places[all.now + item] = place_of(settings, exact[item].position, own.place.radius);
    } else if (!(own.spin.tag & TAG_IN_CLUMP)) {
        vec3 position = exact[item].position;
        double boost;
        bool is_gone = admit(&all, &position, &boost, 1);
        exact[item].position = position;
        velocities[all.now + item] = boost_sphere(settings, own.velocity, own.velocity.w > 0 ? boost : 0);
        places[all.now + item] = place_of(settings, position, is_gone ? -INFINITY : own.place.radius);
        own.spin.tag |= is_gone ? TAG_GONE : 0;
    }
    spins[all.now + item] = own.spin;
}

// An item is a row. Its count of members is to be scanned.
KERNEL(grains_place_clumps, SPHERE_PARAMETERS, OUT(clump_state, clumps), IN(clump_template, templates),
       OUT(u32, member_starts)) {
    spheres all = SPHERES_IN_PASS(0);
    clump_state own = clumps[item];
    member_starts[item] = own.form < FORM_CLUMP ? 0 : templates[own.form - FORM_CLUMP].member_count;
    if (own.form < FORM_CLUMP || own.is_gone)
        return;
    double boost;
    own.is_gone = admit(&all, &own.position, &boost, member_starts[item]);
    own.velocity = boosted(own.velocity, slides_along_y(settings), boost);
    clumps[item] = own;
}

KERNEL(grains_index_members, IN(identity, identities), IN(tagged_spin, spins), IN(u32, member_starts),
       OUT(u32, member_places), VALUE(u32, now)) {
    u32 tag = spins[now + item].tag;
    if (tag & TAG_IN_CLUMP)
        member_places[member_starts[identities[item].row] + (tag >> TAG_MEMBER_SHIFT)] = item;
}

// Makes the marks of the rows and the flags of the spheres agree on what is gone.
KERNEL(grains_mark_gone, IN(identity, identities), OUT(tagged_spin, spins), OUT(u32, marks), OUT(grain_status, status),
       VALUE(u32, now)) {
    u32 row = identities[item].row;
    if (spins[now + item].tag & TAG_GONE) {
        marks[row] = 1;
    } else if (marks[row]) {
        spins[now + item].tag |= TAG_GONE;
        atomic_add_u32(&status->gone_spheres, 1);
    }
}

KERNEL(grains_renumber_rows, OUT(identity, identities), IN(u32, new_rows)) {
    identities[item].row = new_rows[identities[item].row];
}

// What a checkpoint needs of a sphere beyond its row.
typedef struct saved_sphere {
    vec3 velocity, spin; // as stored
    u64 velocity_rest;
    u32 key, is_fresh;
} saved_sphere;

BUFFER_ELEMENT(saved_sphere)

#define SAVED_STATE \
    OUT(saved_sphere, saved), OUT(exact_state, exact), OUT(real4, velocities), OUT(tagged_spin, spins), VALUE(u32, now)

KERNEL(grains_save_spheres, SAVED_STATE, IN(identity, identities)) {
    saved_sphere own = {real3_widen(real4_xyz(velocities[now + item])), real3_widen(spin_of(spins[now + item])),
                        exact[item].velocity_rest, identities[item].key, (spins[now + item].tag & TAG_FRESH) != 0};
    saved[item] = own;
}

KERNEL(grains_restore_spheres, SAVED_STATE) {
    velocities[now + item] = real4_of(real3_narrow(saved[item].velocity), velocities[now + item].w);
    spins[now + item] =
        tagged(real3_narrow(saved[item].spin), spins[now + item].tag & ~(saved[item].is_fresh ? 0 : TAG_FRESH));
    exact[item].velocity_rest = saved[item].velocity_rest;
}
