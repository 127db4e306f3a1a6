// Members on their way between parts, and the upkeep of ghosts.
#pragma once

#include "core/random.h"
#include "grains/ledger.h"
#include "grains/motion.h"
#include "grains/rows.h"
#include "world/part/division.h"

#define SPHERE_IS_GONE 0xffffffffU

// An item is a sphere.
KERNEL(part_index_spheres, IN(identity, identities), IN(tagged_spin, spins), VALUE(u32, now),
       OUT(u32, spheres_by_row)) {
    spheres_by_row[identities[item].row] = spins[now + item].tag & TAG_GONE ? SPHERE_IS_GONE : item;
}

// An item is a run of `stride` rows, of which one is drawn, so that the order of a lattice cannot bias it.
KERNEL(part_sample, IN(vec3, positions), VALUE(u32, stride), OUT(vec3, samples)) {
    samples[item] = positions[(u64)item * stride + random_mix(item + 1) % stride];
}

// An item is an owned row, which goes to its owner or, as a ghost, to the ranks around. Its routes are first counted in
// `starts`, and after a scan it `fills` them in. Below the rank, a route's key has `curve_bits` of its place on the
// curve.
COSTLY_KERNEL(part_route, 256, IN(division, grid), IN(u64, cuts), IN(vec3, positions), IN(double, radii), FORMS,
              IN(u32, spheres_by_row), VALUE(u32, rank), VALUE(u32, makes_ghosts), VALUE(u32, fills),
              VALUE(u32, curve_bits), OUT(u32, starts), OUT(u64, destinations), OUT(u32, rows)) {
    if (fills && starts[item + 1] == starts[item])
        return;
    u32 ranks[MOST_NEIGHBOUR_RANKS], count = 0;
    if (makes_ghosts && IS_GRAIN(item))
        count = ranks_around(grid, cuts, positions[item], radii[item] + grid->reach, rank, ranks);
    else if (!makes_ghosts && !(IS_GRAIN(item) && spheres_by_row[item] == SPHERE_IS_GONE))
        ranks[count++] = fills ? owner_of_key(grid, cuts, key_of_place(grid, positions[item])) : 0;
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

// An item is a route. A particle sends the first sphere's state, which is dropped when it arrives.
KERNEL(part_choose_spheres, IN(u32, rows), IN(u32, forms), IN(u32, spheres_by_row), IN(ledger_run, runs),
       OUT(u32, chosen), OUT(u32, contact_counts)) {
    bool is_grain = forms[rows[item]] != FORM_PARTICLE;
    chosen[item] = is_grain ? spheres_by_row[rows[item]] : 0;
    contact_counts[item] = is_grain ? runs[chosen[item]].count : 0;
}

// An item is a route. It packs its contacts' keys or, with `words`, their springs.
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

KERNEL(part_number_arrivals, OUT(u32, order)) {
    order[item] = item;
}

// An item is a new row, here and below. The marks are then scanned.
KERNEL(part_mark_grains, IN(u32, forms), VALUE(u32, first_row), OUT(u32, marks)) {
    marks[item] = forms[first_row + item] != FORM_PARTICLE;
}

KERNEL(part_order_spheres, IN(u32, order), IN(u32, marks), OUT(u32, sphere_order)) {
    if (marks[item + 1] > marks[item])
        sphere_order[marks[item]] = order[item];
}

// `starts` are those of each arrival's contacts.
KERNEL(part_adopt_spheres, IN(u32, order), IN(u32, marks), IN(u32, starts), VALUE(u32, first_row),
       VALUE(u32, first_sphere), VALUE(u32, first_entry), VALUE(u32, now), VALUE(u32, are_ghosts),
       OUT(identity, identities), OUT(tagged_spin, spins), OUT(ledger_run, runs)) {
    if (marks[item + 1] == marks[item])
        return;
    u32 sphere = first_sphere + marks[item], arrival = order[item];
    ledger_run run = {first_entry + starts[arrival], starts[arrival + 1] - starts[arrival]};
    identities[sphere].row = first_row + item, runs[sphere] = run;
    spins[now + sphere].tag |= are_ghosts ? TAG_GHOST : 0;
}

// What an owner tells of a ghost after each step.
typedef struct ghost_news {
    exact_state exact;
    real4 velocity;
    tagged_spin spin;
} ghost_news;

// An item is a route.
KERNEL(part_pack_ghosts, IN(u32, rows), IN(u32, spheres_by_row), IN(exact_state, exact), IN(real4, velocities),
       IN(tagged_spin, spins), VALUE(u32, now), OUT(u32, packed)) {
    u32 sphere = spheres_by_row[rows[item]];
    ghost_news news = {{{0, 0, 0}, 0}, {0, 0, 0, 0}, {0, 0, 0, TAG_GONE}};
    if (sphere != SPHERE_IS_GONE)
        news.exact = exact[sphere], news.velocity = velocities[now + sphere], news.spin = spins[now + sphere];
    ((GLOBAL ghost_news *)packed)[item] = news;
}

// An item is a ghost. This ends the step before the solver's next, in place of that step's own result.
KERNEL(part_unpack_ghosts, SPHERE_PARAMETERS, IN(u32, packed), IN(u32, spheres_by_row), IN(double, row_radii),
       VALUE(u32, first_row)) {
    spheres all = SPHERES_IN_PASS(1);
    u32 sphere = spheres_by_row[first_row + item];
    if (sphere == SPHERE_IS_GONE)
        return;
    ghost_news news = ((GLOBAL const ghost_news *)packed)[item];
    news.spin.tag |= TAG_GHOST;
    exact[sphere] = news.exact;
    publish(&all, sphere, news.exact.position, (real)row_radii[first_row + item], news.velocity, news.spin, false);
}

// An item is a sphere. `farthest` gets a float's bits.
KERNEL(part_measure_drift, IN(grain_settings, settings), IN(identity, identities), IN(exact_state, exact),
       IN(tagged_spin, spins), VALUE(u32, now), IN(vec3, homes), OUT(u32, farthest)) {
    if (spins[now + item].tag & (TAG_GHOST | TAG_GONE))
        return;
    vec3 moved = nearest_image(settings, 0, vec3_sub(exact[item].position, homes[identities[item].row]));
    atomic_raise_u32(farthest, bits_of_float((float)vec3_length(moved)));
}
