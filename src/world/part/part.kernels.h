// Members on their way between parts, and the upkeep of ghosts.
#pragma once

#include "core/random.h"
#include "device/prefetch.h"
#include "grains/clump.h"
#include "grains/ledger.h"
#include "grains/motion.h"
#include "world/part/division.h"

#define SLOTS IN(u32, first_slots), IN(u32, spheres_by_slot)

PORTABLE u32 spheres_in_form(u32 form, GLOBAL const clump_template *templates) {
    return form >= FORM_CLUMP ? templates[form - FORM_CLUMP].member_count : form == FORM_SPHERE;
}

// An item is a row. The counts are then scanned.
KERNEL(part_count_slots, IN(u32, forms), IN(clump_template, templates), OUT(u32, first_slots)) {
    first_slots[item] = spheres_in_form(forms[item], templates);
}

// An item is a sphere.
KERNEL(part_index_spheres, IN(identity, identities), IN(tagged_spin, spins), VALUE(u32, now), IN(u32, first_slots),
       OUT(u32, spheres_by_slot)) {
    spheres_by_slot[first_slots[identities[item].row] + (spins[now + item].tag >> TAG_MEMBER_SHIFT)] = item;
}

// An item is a run of `stride` rows, of which one is drawn, so that the order of a lattice cannot bias it.
KERNEL(part_sample, IN(vec3, positions), VALUE(u32, stride), OUT(vec3, samples)) {
    samples[item] = positions[(u64)item * stride + random_mix(item + 1) % stride];
}

KERNEL(part_key_rows, IN(division, grid), IN(vec3, positions), OUT(u64, keys)) {
    keys[item] = key_of_place(grid, positions[item]);
}

// An item is a run of `stride` sorted keys, which its middle one stands for.
KERNEL(part_sample_keys, IN(u64, keys), VALUE(u32, stride), OUT(u64, samples)) {
    samples[item] = keys[(u64)item * stride + stride / 2];
}

// An item is a cell.
KERNEL(part_table_owners, IN(division, grid), IN(u64, cuts), OUT(u32, owners)) {
    u32 row = item / grid->cells[0];
    owners[item] =
        owner_of_key(grid, cuts, key_of_cell(grid, item % grid->cells[0], row % grid->cells[1], row / grid->cells[1]));
}

// An item is an owned row, which goes to its owner or, as a ghost, to the ranks around. Its routes are first counted in
// `starts`, and after a scan it `fills` them in. Below the rank, a route's key has `curve_bits` of its place on the
// curve.
COSTLY_KERNEL(part_route, 256, IN(division, grid), IN(u64, cuts), IN(u32, owners), IN(vec3, positions),
              IN(double, radii), FORMS, SLOTS, IN(tagged_spin, spins), VALUE(u32, now), VALUE(u32, rank),
              VALUE(u32, makes_ghosts), VALUE(u32, fills), VALUE(u32, curve_bits), OUT(u32, starts),
              OUT(u64, destinations), OUT(u32, rows)) {
    if (fills && starts[item + 1] == starts[item])
        return;
    u32 ranks[MOST_NEIGHBOUR_RANKS], count = 0;
    if (makes_ghosts && IS_GRAIN(item))
        count = ranks_around(grid, cuts, owners, positions[item],
                             (forms[item] == FORM_SPHERE ? radii[item] : grid->clump_reach) + grid->reach, rank, ranks);
    else if (!makes_ghosts && !(IS_GRAIN(item) && spins[now + spheres_by_slot[first_slots[item]]].tag & TAG_GONE))
        ranks[count++] = fills ? owner_of_place(grid, cuts, owners, positions[item]) : 0;
    if (!fills) {
        starts[item] = count;
        return;
    }
    u64 along = curve_bits ? key_of_place(grid, positions[item]) >> (3 * grid->bits - curve_bits) : 0;
    for (u32 i = 0; i < count; i++)
        destinations[starts[item] + i] = (u64)ranks[i] << curve_bits | along, rows[starts[item] + i] = item;
}

// An item is a rank, or one past the last.
KERNEL(part_bound_routes, IN(u64, destinations), VALUE(u32, count), VALUE(u32, curve_bits), OUT(u32, bounds)) {
    bounds[item] = bisect_u64(destinations, count, (u64)item << curve_bits);
}

// An item is a route. Its spheres are first counted in `starts`, and after a scan it `fills` in their slots.
KERNEL(part_choose_slots, IN(u32, rows), IN(u32, first_slots), VALUE(u32, fills), OUT(u32, starts), OUT(u32, slots)) {
    u32 first = first_slots[rows[item]], count = first_slots[rows[item] + 1] - first;
    if (!fills)
        starts[item] = count;
    for (u32 i = 0; fills && i < count; i++)
        slots[starts[item] + i] = first + i;
}

// An item is a sphere that leaves.
KERNEL(part_count_contacts, IN(u32, chosen), IN(ledger_run, runs), OUT(u32, counts)) {
    counts[item] = runs[chosen[item]].count;
}

// An item is a sphere that leaves. It packs its contacts' keys or, with `words`, their springs.
KERNEL(part_pack_contacts, IN(u32, chosen), IN(u32, starts), LEDGER_PARAMETERS, VALUE(u32, words), OUT(u32, packed)) {
    ledger ledger = {EACH(LISTED, LEDGER_PARAMETERS)};
    for (u32 place = starts[item]; place < starts[item + 1]; place++) {
        u32 entry = runs[chosen[item]].first + place - starts[item];
        if (words)
            recall_springs(&ledger, entry, 1, (GLOBAL real *)packed + (u64)place * words, words);
        else
            packed[place] = ledger_keys[entry];
    }
}

KERNEL(part_number_in_turn, OUT(u32, order)) {
    order[item] = item;
}

// An item is a new row, here and below. The counts are by arrival, and are then scanned.
KERNEL(part_count_arrivals, IN(u32, order), IN(u32, forms), IN(clump_template, templates), VALUE(u32, first_row),
       OUT(u32, starts)) {
    starts[order[item]] = spheres_in_form(forms[first_row + item], templates);
}

PORTABLE u32 tag_of_ghost(u32 tag) {
    return (tag & ~TAG_IN_CLUMP) | TAG_GHOST;
}

// `first_entries` are those of each sphere's contacts.
KERNEL(part_adopt_spheres, IN(u32, order), IN(u32, starts), IN(u32, first_entries), VALUE(u32, first_row),
       VALUE(u32, first_sphere), VALUE(u32, first_entry), VALUE(u32, now), VALUE(u32, are_ghosts),
       OUT(identity, identities), OUT(tagged_spin, spins), OUT(ledger_run, runs)) {
    for (u32 arrival = starts[order[item]]; arrival < starts[order[item] + 1]; arrival++) {
        u32 sphere = first_sphere + arrival;
        ledger_run run = {first_entry + first_entries[arrival], first_entries[arrival + 1] - first_entries[arrival]};
        identities[sphere].row = first_row + item, runs[sphere] = run;
        if (are_ghosts)
            spins[now + sphere].tag = tag_of_ghost(spins[now + sphere].tag);
    }
}

// An item is a ghost, of which the `marks` have been scanned. Those that were marked keep their `values`.
KERNEL(part_keep_marked, IN(u32, marks), IN(u32, values), OUT(u32, kept)) {
    if (marks[item + 1] > marks[item])
        kept[marks[item]] = values[item];
}

enum { GHOSTS_AHEAD = 16 }; // lists of them have room for as many more

PORTABLE void fetch_sphere_early(GLOBAL const place *places, GLOBAL const real4 *velocities,
                                 GLOBAL const tagged_spin *spins, u32 sphere) {
    fetch_early(places + sphere, 1), fetch_early(velocities + sphere, 1), fetch_early(spins + sphere, 1);
}

// An item is a ghost, here and below. Its news is what its neighbours read of it.
KERNEL(part_pack_news, IN(u32, chosen), IN(place, places), IN(real4, velocities), IN(tagged_spin, spins),
       VALUE(u32, now), OUT(u32, packed)) {
    u32 sphere = now + chosen[item];
    fetch_sphere_early(places, velocities, spins, now + chosen[item + GHOSTS_AHEAD]);
    sphere_state news = {places[sphere], velocities[sphere], spins[sphere]};
    ((GLOBAL sphere_state *)packed)[item] = news;
}

KERNEL(part_unpack_news, IN(u32, packed), IN(u32, ghosts), VALUE(u32, first), OUT(place, places),
       OUT(real4, velocities), OUT(tagged_spin, spins)) {
    sphere_state news = ((GLOBAL const sphere_state *)packed)[item];
    news.spin.tag = tag_of_ghost(news.spin.tag);
    u32 sphere = first + ghosts[item];
    fetch_sphere_early(places, velocities, spins, first + ghosts[item + GHOSTS_AHEAD]);
    places[sphere] = news.place, velocities[sphere] = news.velocity, spins[sphere] = news.spin;
}

// An item is a sphere of its own. Motion along an axis that is not divided does no harm. `farthest` gets a float's
// bits.
KERNEL(part_measure_drift, IN(grain_settings, settings), IN(identity, identities), IN(exact_state, exact),
       IN(tagged_spin, spins), VALUE(u32, now), IN(clump_state, clumps), IN(vec3, homes), VALUE(u32, divided_axes),
       OUT(u32, farthest)) {
    u32 tag = spins[now + item].tag, row = identities[item].row;
    if (tag & TAG_GONE)
        return;
    vec3 centre = tag & TAG_IN_CLUMP ? clumps[row].position : exact[item].position;
    vec3 moved = nearest_image(settings, 0, vec3_sub(centre, homes[row]));
    moved = vec3_of(divided_axes & 1 ? moved.x : 0, divided_axes & 2 ? moved.y : 0, divided_axes & 4 ? moved.z : 0);
    atomic_raise_u32(farthest, bits_of_float((float)vec3_reach(moved)));
}
