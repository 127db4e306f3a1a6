// Writing excerpts of a tree, and making room for those of others.
#include "core/memory.h"
#include "gravity/multipole/essential/state.h"
#include "gravity/multipole/terms.h"

static const char *const WHAT = "excerpts of trees";

static tumble_status open_excerpts(excerpts *either, u32 tree_count) {
    TRY(ALLOCATE(either->host_starts, (size_t)RUNS * (tree_count + 1), WHAT));
    for (size_t run = 0; run < RUNS; run++)
        either->piles[run].starts = either->host_starts + run * (tree_count + 1);
    return TUMBLE_OK;
}

tumble_status essential_prepare(essential_tree **place, multipole_gravity *multipole, const gravity_roster *roster,
                                u32 own_tree, u32 tree_count) {
    if (*place)
        return TUMBLE_OK;
    TRY(ALLOCATE(*place, 1, WHAT));
    essential_tree *own = *place;
    *own = (essential_tree){multipole, roster, own_tree, tree_count, .host_tallies = NULL};
    TRY(open_excerpts(&own->out, tree_count));
    TRY(open_excerpts(&own->in, tree_count));
    TRY(ALLOCATE(own->host_tallies, run_tally(tree_count, 0), WHAT));
    TRY(upload_starts(own, &own->in));
    return RESERVE(roster->device, own->tallies, run_tally(tree_count, 0), WHAT);
}

void essential_destroy(essential_tree *essential) {
    if (essential)
        free(essential->out.host_starts), free(essential->in.host_starts), free(essential->host_tallies);
    free(essential);
}

tumble_status essential_queue_own_tree(essential_tree *essential, const gravity_bodies *bodies) {
    essential->bodies = *bodies;
    return multipole_queue_tree(essential->multipole, essential->roster, 0, bodies);
}

excerpt_pile *essential_pile_out(essential_tree *essential, excerpt_run run) {
    return &essential->out.piles[run];
}

excerpt_pile *essential_pile_in(essential_tree *essential, excerpt_run run) {
    return &essential->in.piles[run];
}

static tumble_status make_room(const essential_tree *essential, excerpts *either, excerpt_run run) {
    device *device = essential->roster->device;
    excerpt_pile *pile = &either->piles[run];
    size_t unit = run == RUN_BODIES ? sizeof(u32) : ELEMENT_BYTES(device, (real4_buffer){NULL});
    return buffer_make_room(device, &pile->buffer,
                            MAX(pile_count(essential, either, run), 1) * pile->element_bytes / unit, unit, WHAT);
}

tumble_status essential_make_room(essential_tree *essential, excerpt_run run) {
    return make_room(essential, &essential->in, run);
}

static real4_buffer heard(const essential_tree *essential) {
    return (real4_buffer){essential->in.piles[RUN_BRANCHES].buffer};
}

static tumble_status queue_weighing(essential_tree *own, const multipole_scratch *held) {
    device *device = own->roster->device;
    u32 cells = first_body_of(own->multipole->host_trees);
    TRY(MAKE_ROOM(device, own->extremes, cells, WHAT));
    TRY(buffer_zero(own->extremes.buffer, 0, cells));
    return launch_essential_weigh(device, cells, held->trees, heard(own), own->in.starts, own->tree_count,
                                  held->parents, held->cells, own->extremes);
}

// Gives how many picks it found, which is all of them if they are no more than the room.
static tumble_status try_picking(essential_tree *own, const multipole_scratch *held, excerpt_kind kind, u32 room,
                                 u64 *count) {
    device *device = own->roster->device;
    const tree *layout = own->multipole->host_trees;
    TRY(buffer_zero(own->tallies.buffer, 0, run_tally(own->tree_count, 0)));
    TRY(launch_essential_pick_roots(device, own->tree_count, held->trees, own->in.starts, kind, own->own_tree,
                                    own->picks, own->tallies));
    for (u32 level = layout->level_count; level-- > 0;) {
        u64 most = (u64)(layout->first[level + 1] - layout->first[level]) * own->tree_count;
        TRY(launch_essential_pick(device, (u32)MIN(most, room) EACH(FROM_HELD, TREE_PARAMETERS), heard(own),
                                  own->in.starts, kind, level, room, own->picks, own->tallies));
    }
    TRY(buffer_read(own->tallies.buffer, 0, run_tally(own->tree_count, 0), own->host_tallies));
    *count = 0;
    for (u32 level = 0; level < layout->level_count; level++)
        *count += own->host_tallies[level];
    return TUMBLE_OK;
}

static tumble_status pick_cells(essential_tree *own, const multipole_scratch *held, excerpt_kind kind, u64 *count) {
    u64 room =
        own->picks.buffer ? own->picks.buffer->capacity : first_body_of(own->multipole->host_trees) + own->tree_count;
    for (;; room = 2 * *count) {
        REQUIRE(room <= UINT32_MAX, "the excerpts of a tree have too many cells");
        TRY(MAKE_ROOM(own->roster->device, own->picks, room, WHAT));
        TRY(try_picking(own, held, kind, (u32)room, count));
        if (*count <= room)
            return TUMBLE_OK;
    }
}

static tumble_status lay_out_piles(essential_tree *own, u32 moment_quads) {
    size_t real_bytes = ELEMENT_BYTES(own->roster->device, (real_buffer){NULL});
    for (excerpt_run run = 0; run < RUNS; run++) {
        excerpt_pile *pile = &own->out.piles[run];
        pile->element_bytes =
            run == RUN_BODIES ? sizeof(vec3) + 2 * real_bytes : excerpt_cell_place(1, moment_quads) * 4 * real_bytes;
        own->in.piles[run].element_bytes = pile->element_bytes;
        u64 end = 0;
        for (u32 reader = 0; reader < own->tree_count; reader++)
            pile->starts[reader + 1] = (u32)(end += own->host_tallies[run_tally(reader, run)]);
        REQUIRE(end <= UINT32_MAX, "the excerpts of a tree have too many bodies");
        TRY(make_room(own, &own->out, run));
    }
    return upload_starts(own, &own->out);
}

tumble_status essential_write(essential_tree *essential, excerpt_kind kind) {
    const multipole_scratch scratch = multipole_scratch_for(essential->multipole, 0, &essential->bodies),
                            *held = &scratch;
    const excerpt_pile *out = essential->out.piles;
    u32 moment_quads = kind == EXCERPT_SOURCES ? MOMENT_QUADS(multipole_order(essential->multipole)) : 0;
    u64 count = 0;
    memset(essential->host_tallies, 0, run_tally(essential->tree_count, 0) * sizeof(u32));
    if (essential->roster->count) {
        TRY(kind == EXCERPT_OVERVIEW ? TUMBLE_OK : upload_starts(essential, &essential->in));
        TRY(kind == EXCERPT_OUTLINE ? queue_weighing(essential, held) : TUMBLE_OK);
        TRY(pick_cells(essential, held, kind, &count));
    }
    TRY(lay_out_piles(essential, moment_quads));
    return launch_essential_write(essential->roster->device, (u32)count EACH(FROM_HELD, TREE_PARAMETERS), held->moments,
                                  essential->extremes, essential->picks, kind, essential->out.starts,
                                  essential->tree_count, moment_quads, (real4_buffer){out[RUN_BRANCHES].buffer},
                                  (real4_buffer){out[RUN_LEAVES].buffer}, (u32_buffer){out[RUN_BODIES].buffer});
}
