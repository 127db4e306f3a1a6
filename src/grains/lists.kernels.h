// Building the lists of neighbours. An item is a sphere.
#pragma once

#include "grains/grid.h"
#include "grains/ledger.h"
#include "space/hilbert.h"

enum { SORT_BITS_PER_AXIS = 10, SORT_CELL_BITS = 3 * SORT_BITS_PER_AXIS, SORT_LEVEL_BITS = 4 };

// The curve repeats every 1,024 cells, which costs a wider scene only a little locality. Spheres that are gone get
// `last_key`.
COSTLY_KERNEL(grains_sort_keys, 1024, SPHERE_PARAMETERS, OUT(u64, keys), OUT(u32, order), VALUE(u32, level_bits),
              VALUE(u64, last_key)) {
    spheres all = SPHERES_IN_PASS(0);
    u32 tag = spins[all.now + item].tag, within = (1U << SORT_BITS_PER_AXIS) - 1;
    order[item] = item;
    keys[item] = last_key;
    if (tag & TAG_GONE)
        return;
    cell own = cell_of(settings, level_in(tag), exact[item].position);
    keys[item] = ((u64)identities[item].world << level_bits | level_in(tag)) << SORT_CELL_BITS |
                 hilbert_key(own.x & within, own.y & within, own.z & within, SORT_BITS_PER_AXIS);
}

// The order within a bucket depends on timing, and no result on it.
KERNEL(grains_count_buckets, SPHERE_PARAMETERS, OUT(u32, bucket_starts), OUT(u32, ranks)) {
    spheres all = SPHERES_IN_PASS(0);
    u32 tag = spins[all.now + item].tag;
    if (!(tag & TAG_GONE))
        ranks[item] = atomic_add_u32(&bucket_starts[bucket_of_sphere(&all, item, tag)], 1);
}

// Places are filed by bucket on the side that is not in use.
KERNEL(grains_fill_buckets, SPHERE_PARAMETERS, IN(u32, bucket_starts), IN(u32, ranks), OUT(u32, filed)) {
    spheres all = SPHERES_IN_PASS(0);
    u32 tag = spins[all.now + item].tag;
    if (item == 0)
        status->moved[0] = status->moved[1] = status->near_wall_count = status->wall_entry_count = 0;
    if (tag & TAG_GONE)
        return;
    u32 at = bucket_starts[bucket_of_sphere(&all, item, tag)] + ranks[item];
    filed[at] = item;
    places[all.next + at] = places[all.now + item];
}

typedef struct search {
    GLOBAL const u32 *bucket_starts, *filed;
    GLOBAL u32 *list;
    u32 sphere, world, count;
    vec3 position;
    place place;
    real reach; // to a neighbour's surface
    sliding_image image;
    double shear_offset;
} search;

PORTABLE void search_buckets(const spheres *all, search *search, u32 first_bucket, u32 end_bucket) {
    for (u32 at = search->bucket_starts[first_bucket], end = search->bucket_starts[end_bucket]; at < end; at++) {
        place other = all->places[all->next + at];
        real reach = search->reach + other.radius;
        if (real3_square_plus(separation(all->settings, search->image, other, search->place), 0) >= reach * reach)
            continue;
        if (search->count < all->settings->list_width)
            search->list[search->count * BUNDLE] = at;
        search->count += search->filed[at] != search->sphere;
    }
}

typedef struct cell_span {
    i64 first;
    u32 count;
} cell_span;

PORTABLE cell_span span_along(double x, double reach, double origin, double inverse_cell) {
    i64 first = cell_along(x - reach, origin, inverse_cell), last = cell_along(x + reach, origin, inverse_cell);
    cell_span span = {first, (u32)MIN(last - first + 1, 4)};
    return span;
}

PORTABLE void search_level(const spheres *all, search *search, u32 level) {
    GLOBAL const grain_settings *settings = all->settings;
    GLOBAL const grid_level *grid = &settings->levels[level];
    vec3 at = search->position, origin = settings->origin;
    double reach = search->reach + grid->radius;
    cell_span along_x = span_along(at.x, reach, origin.x, grid->inverse_cell.x);
    cell_span along_y = span_along(at.y, reach, origin.y, grid->inverse_cell.y);
    cell_span along_z = span_along(at.z, reach, origin.z, grid->inverse_cell.z);
    for (u32 j = 0; j < along_y.count; j++) {
        i64 row = along_y.first + j;
        u32 y = wrapped_cell(row, grid->cells[1]);
        if (search->image.is_on) {
            double images = row < 0 ? -1 : row >= grid->cells[1] ? 1 : 0;
            along_x = span_along(at.x - images * search->shear_offset, reach, origin.x, grid->inverse_cell.x);
        }
        for (u32 k = 0; k < along_z.count; k++) {
            u32 z = wrapped_cell(along_z.first + k, grid->cells[2]);
            for (u32 i = 0, run; i < along_x.count; i += run) {
                u32 x = wrapped_cell(along_x.first + i, grid->cells[0]);
                u32 bucket = bucket_of(settings, x, y, z, level, search->world);
                run = MIN(along_x.count - i, settings->bucket_count - bucket);
                run = grid->cells[0] ? MIN(run, grid->cells[0] - x) : run;
                search_buckets(all, search, bucket, bucket + run);
            }
        }
    }
}

// Keeps the list by rising key, with no sphere twice. Gives its new length.
PORTABLE u32 insert(const spheres *all, GLOBAL u32 *list, u32 length, u32 entry, u32 key) {
    u32 at = length;
    while (at && all->identities[list[(at - 1) * BUNDLE] & ENTRY_SPHERE].key > key)
        at--;
    if (at && list[(at - 1) * BUNDLE] == entry)
        return length;
    for (u32 i = length; i > at; i--)
        list[i * BUNDLE] = list[(i - 1) * BUNDLE];
    list[at * BUNDLE] = entry;
    return length + 1;
}

// What the search found may be far away, of another world or level, or found twice, as buckets and coordinates repeat.
PORTABLE u32 confirm(const spheres *all, halt_line halt, const search *search, u32 level) {
    identity own = all->identities[search->sphere];
    bool is_fixed = all->velocities[all->now + search->sphere].w == 0;
    u32 length = 0;
    for (u32 i = 0; i < search->count; i++) {
        u32 sphere = search->filed[search->list[i * BUNDLE]];
        identity other = all->identities[sphere];
        u32 other_level = all->settings->level_count > 1 ? level_in(all->spins[all->now + sphere].tag) : 0;
        vec3 offset = vec3_sub(all->exact[sphere].position, search->position);
        double distance = vec3_reach(nearest_image(all->settings, search->shear_offset, offset));
        if (other.row == own.row || other.world != own.world || other_level < level ||
            distance > search->reach + all->settings->levels[other_level].radius ||
            (is_fixed && all->velocities[all->now + sphere].w == 0))
            continue;
        if (distance == 0) {
            atomic_max_u32(&all->status->coincident_row, own.row + 1);
            halt_raise(halt, HALT_NON_FINITE, 0);
        }
        length = insert(all, search->list, length, sphere | (other_level > level ? ENTRY_ONE_SIDED : 0), other.key);
    }
    return length;
}

// When levels change, a contact that one side kept may pass to the other, or to both.
PORTABLE void recall_history(const spheres *all, const ledger *ledger, u32 sphere, u32 length, bool asks_both_sides) {
    u32 width = all->settings->list_width, words = all->settings->history_words;
    ledger_run run = ledger->runs[sphere];
    for (u32 slot = 0; slot < length && (run.count || asks_both_sides); slot++) {
        GLOBAL u32 *entry = all->lists + list_place(width, sphere, slot);
        GLOBAL real *history = all->history + history_place(width, words, sphere, slot);
        u32 other = *entry & ENTRY_SPHERE;
        if (seek_key(ledger, &run, all->identities[other].key)) {
            recall_springs(ledger, run.first, 1, history, BUNDLE, words);
            *entry |= ENTRY_TOUCHING;
        } else if (asks_both_sides) {
            ledger_run others = ledger->runs[other];
            if (!seek_key(ledger, &others, all->identities[sphere].key))
                continue;
            recall_springs(ledger, others.first, -1, history, BUNDLE, words);
            *entry |= ENTRY_TOUCHING;
        }
    }
}

COSTLY_KERNEL(grains_list_neighbours, 128, SPHERE_PARAMETERS, LEDGER_PARAMETERS, IN(u32, bucket_starts), IN(u32, filed),
              VALUE(u32, asks_both_sides)) {
    spheres all = SPHERES_IN_PASS(0);
    ledger ledger = {EACH(LISTED, LEDGER_PARAMETERS)};
    place own = places[all.now + item];
    u32 tag = spins[all.now + item].tag;
    // A little more than the skin, for rounding.
    real reach = own.radius + REAL_OF(settings->margin) + (real)2.002 * REAL_OF(settings->leeway);
    search search = {bucket_starts,
                     filed,
                     lists + list_place(settings->list_width, item, 0),
                     item,
                     settings->is_batch ? identities[item].world : 0,
                     0,
                     exact[item].position,
                     own,
                     reach,
                     sliding_image_after(settings, 0),
                     shear_offset_at(settings, time_after(settings, 0))};
    for (u32 level = level_in(tag); level < settings->level_count && !(tag & TAG_GONE); level++)
        if (settings->levels[level].radius > 0)
            search_level(&all, &search, level);
    if (search.count > settings->list_width) {
        atomic_max_u32(&status->longest_list, search.count);
        halt_raise(halt, HALT_OVERFLOW, 0);
        return;
    }
    anchor listed = {own.x, own.y, own.z, confirm(&all, halt, &search, level_in(tag))};
    anchors[item] = listed;
    if (settings->history_words)
        recall_history(&all, &ledger, item, listed.neighbours, asks_both_sides);
}
