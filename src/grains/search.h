// Finding a sphere's neighbours in the grid, and making its list of them.
#pragma once

#include "grains/grid.h"
#include "grains/ledger.h"

#define SEARCH_PARAMETERS \
    SPHERE_PARAMETERS, LEDGER_PARAMETERS, IN(u32, bucket_starts), IN(u32, filed), VALUE(u32, asks_both_sides)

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

// Adds each place filed from `first` up to `end` that is within reach. Whoever includes this file defines it.
PORTABLE void search_filed(const spheres *all, search *search, u32 first, u32 end);

PORTABLE void add_candidate(const spheres *all, search *search, u32 at) {
    u32 sphere = search->filed[at];
    if (search->count < all->settings->list_width)
        search->list[search->count * BUNDLE] = sphere;
    search->count += sphere != search->sphere;
}

PORTABLE void search_one_by_one(const spheres *all, search *search, u32 first, u32 end) {
    for (u32 at = first; at < end; at++) {
        place other = all->places[all->next + at];
        real reach = search->reach + other.radius;
        if (real3_square_plus(separation(all->settings, search->image, other, search->place), 0) < reach * reach)
            add_candidate(all, search, at);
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

// `by_column` takes only the cells in one image along x.
PORTABLE void search_cells(const spheres *all, search *search, u32 level, bool by_column, i32 column) {
    GLOBAL const grain_settings *settings = all->settings;
    GLOBAL const grid_level *grid = &settings->levels[level];
    vec3 at = search->position, origin = settings->origin;
    double reach = search->reach + grid->radius;
    cell_span along_x = span_along(at.x, reach, origin.x, grid->inverse_cell.x);
    if (by_column) {
        i64 low = column * (i64)grid->cells[0], end = MIN(along_x.first + along_x.count, low + grid->cells[0]);
        along_x.first = MAX(along_x.first, low);
        if (end <= along_x.first)
            return;
        along_x.count = (u32)(end - along_x.first);
        at.y -= column * search->shear_offset;
    }
    cell_span along_y = span_along(at.y, reach, origin.y, grid->inverse_cell.y);
    cell_span along_z = span_along(at.z, reach, origin.z, grid->inverse_cell.z);
    for (u32 j = 0; j < along_y.count; j++) {
        i64 row = along_y.first + j;
        u32 y = wrapped_cell(row, grid->cells[1]);
        if (search->image.is_on && !by_column) {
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
                search_filed(all, search, search->bucket_starts[bucket], search->bucket_starts[bucket + run]);
            }
        }
    }
}

PORTABLE void search_level(const spheres *all, search *search, u32 level) {
    bool by_column = search->image.is_along_y; // as each has slid by its own amount
    for (i32 column = by_column ? -1 : 1; column <= 1; column++)
        search_cells(all, search, level, by_column, column);
}

enum { BATCH = 64 }; // candidates that are sorted at a time, in private memory

// What the search found may be far away, or of another world or level, as buckets and coordinates repeat. Gives a key
// above a list's entry, or 0 for none.
PORTABLE u64 confirm(const spheres *all, halt_line halt, const search *search, identity own, u32 level, bool is_fixed,
                     u32 sphere) {
    identity other = all->identities[sphere];
    u32 other_level = all->settings->level_count > 1 ? level_in(all->spins[all->now + sphere].tag) : 0;
    vec3 offset = vec3_sub(all->exact[sphere].position, search->position);
    double reach = search->reach + all->settings->levels[other_level].radius, square = vec3_dot(offset, offset);
    if (square > reach * reach) {
        offset = nearest_image(all->settings, search->shear_offset, offset);
        square = vec3_dot(offset, offset);
    }
    if (other.row == own.row || other.world != own.world || other_level < level || square > reach * reach ||
        (is_fixed && all->velocities[all->now + sphere].w == 0))
        return 0;
    if (square == 0) {
        atomic_max_u32(&all->status->coincident_row, own.row + 1);
        halt_raise(halt, HALT_NON_FINITE, 0);
    }
    return (u64)(other.key + 1) << 32 | sphere | (other_level > level ? ENTRY_ONE_SIDED : 0);
}

PORTABLE u32 drop_repeats(GLOBAL u32 *list, u32 length) {
    u32 kept = 0;
    for (u32 i = 0; i < length; i++)
        if (i == 0 || list[i * BUNDLE] != list[(kept - 1) * BUNDLE])
            list[kept++ * BUNDLE] = list[i * BUNDLE];
    return kept;
}

// Turns the candidates into a list by rising key, in place. Gives its length.
PORTABLE u32 sort_candidates(const spheres *all, halt_line halt, const search *search, u32 level) {
    identity own = all->identities[search->sphere];
    bool is_fixed = all->velocities[all->now + search->sphere].w == 0, has_repeats = search->count > BATCH;
    GLOBAL u32 *list = search->list;
    u32 length = 0;
    for (u32 first = 0; first < search->count; first += BATCH) {
        u64 batch[BATCH];
        u32 held = 0;
        for (u32 i = first; i < MIN(search->count, first + BATCH); i++) {
            u64 keyed = confirm(all, halt, search, own, level, is_fixed, list[i * BUNDLE]);
            if (!keyed)
                continue;
            u32 at = held++;
            for (; at && batch[at - 1] >= keyed; at--) {
                has_repeats |= batch[at - 1] == keyed;
                batch[at] = batch[at - 1];
            }
            batch[at] = keyed;
        }
        u32 earlier = length;
        length += held;
        while (held) { // merges from the end
            u32 last = earlier ? list[(earlier - 1) * BUNDLE] : 0, to = (earlier + held - 1) * BUNDLE;
            if (earlier && all->identities[last & ENTRY_SPHERE].key >= batch[held - 1] >> 32)
                list[to] = last, earlier--;
            else
                list[to] = (u32)batch[--held];
        }
    }
    return has_repeats ? drop_repeats(list, length) : length;
}

// When levels change, a contact that one side kept may pass to the other, or to both.
PORTABLE void recall_history(const spheres *all, const ledger *ledger, u32 sphere, u32 length, bool asks_both_sides) {
    u32 width = all->settings->list_width, words = history_stride(all->settings->history_words);
    ledger_run run = ledger->runs[sphere];
    for (u32 slot = 0, recalled = 0; slot < length && (run.count || asks_both_sides); slot++) {
        GLOBAL u32 *entry = all->lists + list_place(width, sphere, slot);
        GLOBAL real *history =
            all->history + history_place(width, words, sphere, is_history_packed(all->settings) ? recalled : slot);
        u32 other = *entry & ENTRY_SPHERE;
        if (seek_key(ledger, &run, all->identities[other].key)) {
            recall_springs(ledger, run.first, 1, history, words);
            *entry |= ENTRY_TOUCHING, recalled++;
        } else if (asks_both_sides) {
            ledger_run others = ledger->runs[other];
            if (!seek_key(ledger, &others, all->identities[sphere].key))
                continue;
            recall_springs(ledger, others.first, -1, history, words);
            *entry |= ENTRY_TOUCHING, recalled++;
        }
    }
}

PORTABLE search start_search(const spheres *all, GLOBAL const u32 *bucket_starts, GLOBAL const u32 *filed, u32 sphere) {
    GLOBAL const grain_settings *settings = all->settings;
    place own = all->places[all->now + sphere];
    // A little more than the skin, for rounding.
    real reach = own.radius + REAL_OF(settings->margin) + (real)2.002 * REAL_OF(settings->leeway);
    search started = {bucket_starts,
                      filed,
                      all->lists + list_place(settings->list_width, sphere, 0),
                      sphere,
                      settings->is_batch ? all->identities[sphere].world : 0,
                      0,
                      all->exact[sphere].position,
                      own,
                      reach,
                      sliding_image_after(settings, 0),
                      shear_offset_at(settings, time_after(settings, 0))};
    return started;
}

PORTABLE void search_levels(const spheres *all, search *search, u32 tag) {
    u32 first = level_in(tag) + ((tag & TAG_GHOST) != 0);
    for (u32 level = first; level < all->settings->level_count && !(tag & TAG_GONE); level++)
        if (all->settings->levels[level].radius > 0)
            search_level(all, search, level);
}

PORTABLE void drop_anchor(const spheres *all, const search *search, u32 length) {
    anchor listed = {search->place.x, search->place.y, search->place.z, length};
    all->anchors[search->sphere] = listed;
}

PORTABLE void finish_list(const spheres *all, halt_line halt, const ledger *ledger, const search *search, u32 level,
                          bool asks_both_sides) {
    if (search->count > all->settings->list_width) {
        atomic_max_u32(&all->status->longest_list, search->count);
        halt_raise(halt, HALT_OVERFLOW, 0);
        return;
    }
    u32 length = sort_candidates(all, halt, search, level);
    drop_anchor(all, search, length);
    if (all->settings->history_words)
        recall_history(all, ledger, search->sphere, length, asks_both_sides);
}
