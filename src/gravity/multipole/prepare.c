// Laying out the trees, and reserving their memory.
#include "core/memory.h"
#include "gravity/multipole/levels.kernels.h"
#include "gravity/multipole/scratch.h"
#include "gravity/multipole/terms.h"

static const char *const WHAT = "multipole gravity";

enum {
    BODIES_PER_LEAF_ROOM = 18, // leaves of random bodies hold 19 to 24
    SPARE_CELLS = 512,         // on each level, for the small cells of a sparse halo
};

// The higher order pays for itself below this tolerance.
static const expansions *expansions_for(double tolerance) {
    return tolerance > 2e-4 ? &EXPANSIONS_5 : &EXPANSIONS_6;
}

// Lists lengthen as the tolerance narrows, and are longer for each body in a small world.
static u32 list_room_for(const tree *own, double tolerance) {
    double count = own->span.count, growth = fmax(pow(5e-4 / tolerance, 0.45), 1);
    double words = (2 * count + fmin(0x1p20, 64 * count * (own->image_count + 1))) * growth;
    return (u32)fmin(words + list_place(own, first_body_of(own)), 0x1p31);
}

static void lay_out(tree *own, u32 count, double tolerance, bool root_must_branch) {
    u64 most_bodies = LEAF_SIZE;
    for (u32 level = 0;; level++, most_bodies *= 4) {
        u64 room = level ? 2 * (u64)count / most_bodies : count / BODIES_PER_LEAF_ROOM;
        room = most_bodies >= count ? 1 : room + MIN(SPARE_CELLS, count / 4);
        own->first[level + 1] = own->first[level] + (u32)room;
        own->level_count = level + 1;
        if (most_bodies >= count && (level || !root_must_branch))
            break;
    }
    own->list_room = list_room_for(own, tolerance);
    own->image_shift = bits_for(first_body_of(own) + count + 1);
}

static void survey_softenings(tree *trees, const gravity_census *census) {
    for (u32 world = 0; world < census->world_count; world++)
        trees[world].least_softening = INFINITY;
    for (u32 row = 0; row < census->count; row++) {
        tree *own = &trees[census->worlds[row]];
        double softening = census->softenings[row];
        own->has_common_softening |= softening < 0;
        own->least_softening = softening < 0 ? own->least_softening : MIN(own->least_softening, softening);
        own->most_softening = MAX(own->most_softening, softening);
    }
    if (census->whole) {
        trees->least_softening = census->whole->least_softening, trees->most_softening = census->whole->most_softening;
        trees->has_common_softening = census->whole->common_softenings > 0;
    }
    for (tree *own = trees; own < trees + census->world_count; own++)
        own->has_cores = own->least_softening < own->most_softening ||
                         (own->has_common_softening && own->least_softening < INFINITY);
}

// Elements, for the largest world.
typedef struct needs {
    u64 bodies, cells, branches, cores, marks, first_cut, list_words;
} needs;

static void widen_needs(needs *most, const tree *own) {
    u64 count = own->span.count, level_marks = (u64)(own->level_count - 1) * (own->first[1] + 1);
    most->bodies = MAX(most->bodies, count);
    most->cells = MAX(most->cells, first_body_of(own));
    most->branches = MAX(most->branches, first_body_of(own) - own->first[1]);
    most->cores = MAX(most->cores, own->has_cores ? count : 1);
    most->marks = MAX(most->marks, MAX(count + 1, level_marks));
    most->first_cut = MAX(most->first_cut, MAX(2 * count, level_marks));
    most->list_words = MAX(most->list_words, own->list_room);
}

// Three buffers serve in turn:
//     keys          the leaves' starts            lists
//     spare keys    the levels' marks; the cuts   locals
//     spare values                                leaves
static u64 key_count(const needs *most) {
    return MAX(most->bodies + 1, DIVIDE_UP(most->list_words, 2));
}

static u64 spare_key_count(const needs *most, tumble_precision precision) {
    return MAX(most->bodies * (precision == TUMBLE_PRECISION_DOUBLE ? 4 : 2),
               DIVIDE_UP(most->first_cut + most->bodies, 2));
}

static tumble_status reserve(multipole_gravity *multipole, const gravity_roster *roster, const needs *most) {
    device *device = roster->device;
    multipole_scratch *scratch = &multipole->scratch;
    u32 order = multipole->expansions->order;
    TRY(MAKE_ROOM(device, multipole->keys, key_count(most), WHAT));
    TRY(MAKE_ROOM(device, multipole->sort.spare_keys, spare_key_count(most, device->precision), WHAT));
    TRY(sort_reserve(device, &multipole->sort, (u32)most->bodies));
    TRY(scan_reserve(device, &multipole->scan, (u32)most->marks));
    TRY(MAKE_ROOM(device, scratch->order, most->bodies, WHAT));
    TRY(MAKE_ROOM(device, scratch->cores, most->cores, WHAT));
    TRY(MAKE_ROOM(device, scratch->cells, most->cells, WHAT));
    TRY(MAKE_ROOM(device, scratch->boxes, most->cells, WHAT));
    TRY(MAKE_ROOM(device, scratch->families, most->cells, WHAT));
    TRY(MAKE_ROOM(device, scratch->parents, most->cells, WHAT));
    TRY(MAKE_ROOM(device, scratch->marks, 2 * most->cells + 1, WHAT));
    TRY(MAKE_ROOM(device, scratch->moments, most->cells * MOMENT_QUADS(order), WHAT));
    TRY(MAKE_ROOM(device, scratch->fields, most->branches * FIELD_QUADS(order), WHAT));
    TRY(MAKE_ROOM(device, multipole->wanted_bits, DIVIDE_UP(roster->count, 32), WHAT));
    TRY(RESERVE(device, multipole->tallies, TALLY_POWERS * TALLY_COPIES, WHAT));
    TRY(RESERVE(device, multipole->is_crowded, 1, WHAT));
    TRY(RESERVE(device, multipole->work, 1, WHAT));
    scratch->lists.buffer = multipole->keys.buffer;
    scratch->locals.buffer = multipole->sort.spare_keys.buffer;
    scratch->leaves = multipole->sort.spare_values;
    multipole->first_cut = most->first_cut;
    return UPLOAD(device, scratch->trees, multipole->host_trees, roster->world_count, WHAT);
}

tumble_status multipole_prepare(multipole_gravity **place, const gravity_roster *roster, const gravity_census *census) {
    if (!*place)
        TRY(ALLOCATE(*place, 1, WHAT));
    multipole_gravity *multipole = *place;
    if (!multipole->host_trees)
        TRY(ALLOCATE(multipole->host_trees, census->world_count, WHAT));
    for (u32 world = 0; world < census->world_count; world++)
        multipole->host_trees[world] = (tree){.tuning = multipole->host_trees[world].tuning};
    multipole->expansions = expansions_for(census->tolerance);
    survey_softenings(multipole->host_trees, census);
    needs most = {0};
    for (u32 world = 0; world < census->world_count; world++) {
        tree *own = &multipole->host_trees[world];
        own->span = roster->host_spans[world];
        own->is_spline = census->is_spline, own->order = multipole->expansions->order;
        own->target_count = census->target_count, own->image_count = census->image_count;
        own->blur = (roster->device->precision == TUMBLE_PRECISION_DOUBLE ? 2e-15 : 1e-6) / census->tolerance;
        lay_out(own, own->span.count, census->tolerance, census->whole != NULL);
        REQUIRE(((u64)own->image_count + 1) << own->image_shift <= (u64)1 << 32,
                "%u bodies with %u images each are too many for the multipole method: use fewer ghosts",
                own->span.count, own->image_count);
        widen_needs(&most, own);
    }
    return reserve(multipole, roster, &most);
}

void multipole_destroy(multipole_gravity *multipole) {
    if (multipole)
        free(multipole->host_trees);
    free(multipole);
}

buffer *multipole_idle_scratch(const multipole_gravity *multipole) {
    return multipole->sort.spare_keys.buffer;
}

tumble_status multipole_set_tuning(multipole_gravity *multipole, u32 world, multipole_tuning tuning) {
    multipole->host_trees[world].tuning = tuning;
    return buffer_write(multipole->scratch.trees.buffer, world, 1, &multipole->host_trees[world]);
}

multipole_tuning multipole_tuning_of(const multipole_gravity *multipole, u32 world) {
    return multipole->host_trees[world].tuning;
}

bool multipole_softenings_vary(const multipole_gravity *multipole, u32 world) {
    return multipole->host_trees[world].has_cores;
}

u32 multipole_order(const multipole_gravity *multipole) {
    return multipole->expansions->order;
}

u64 multipole_bytes(tumble_precision precision, double tolerance, u64 count) {
    tree own = {.span.count = (u32)count, .has_cores = true};
    needs most = {0};
    lay_out(&own, (u32)count, tolerance, false);
    widen_needs(&most, &own);
    u64 order = expansions_for(tolerance)->order, real_bytes = precision == TUMBLE_PRECISION_DOUBLE ? 8 : 4;
    u64 reals = most.cores + most.cells * 4 * (5 + MOMENT_QUADS(order)) + most.branches * 4 * FIELD_QUADS(order);
    // A body's three words are its row, its leaf, and at most one for the sort.
    return (key_count(&most) + spare_key_count(&most, precision)) * sizeof(u64) + reals * real_bytes +
           (3 * count + 5 * most.cells + 65536) * sizeof(u32);
}
