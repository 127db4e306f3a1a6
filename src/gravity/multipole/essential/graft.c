// Making the stock, and summing over it.
#include "gravity/multipole/essential/graft.kernels.h"
#include "gravity/multipole/essential/state.h"
#include "gravity/multipole/terms.h"

static const char *const WHAT = "other trees' sources";

static u64 body_count(const essential_tree *own) {
    return (u64)own->roster->count + pile_count(own, &own->in, RUN_BODIES);
}

// Nothing in it depends on earlier evaluations, since the room for lists can change the order of sums.
static tumble_status lay_out_stock(essential_tree *own) {
    tree *stock = &own->stock_tree;
    TRY(buffer_read(own->multipole->scratch.trees.buffer, 0, 1, stock));
    u32 leaves = pile_count(own, &own->in, RUN_LEAVES), branches = pile_count(own, &own->in, RUN_BRANCHES);
    u64 new_cells = (u64)leaves + branches + own->tree_count + 1;
    u64 numbers = first_body_of(stock) + new_cells + body_count(own) + 1;
    REQUIRE(numbers <= 1U << 31 && ((u64)stock->image_count + 1) << bits_for((u32)numbers) <= (u64)1 << 32,
            "%llu bodies with %u images each are too many for the multipole method: use fewer ghosts",
            (unsigned long long)body_count(own), stock->image_count);
    u32 top = stock->level_count++;
    for (u32 level = 1; level < top; level++)
        stock->first[level] += leaves, stock->ends[level] += leaves;
    stock->first[top] += leaves + own->tree_count;
    stock->ends[top] = stock->first[top] + 1, stock->first[top + 1] = stock->ends[top] + branches;
    stock->image_shift = bits_for((u32)numbers);
    stock->list_room = (u32)MIN((u64)stock->list_room + 8 * new_cells, 1U << 31);
    return TUMBLE_OK;
}

static tumble_status reserve_stock(essential_tree *own) {
    device *device = own->roster->device;
    const tree *layout = &own->stock_tree;
    multipole_scratch *stock = &own->stock, *shared = &own->multipole->scratch;
    u64 cells = first_body_of(layout), bodies = body_count(own);
    TRY(MAKE_ROOM(device, stock->cells, cells, WHAT));
    TRY(MAKE_ROOM(device, stock->boxes, cells, WHAT));
    TRY(MAKE_ROOM(device, stock->families, cells, WHAT));
    TRY(MAKE_ROOM(device, stock->parents, cells, WHAT));
    TRY(MAKE_ROOM(device, stock->marks, cells + layout->first[1] + 1, WHAT));
    TRY(MAKE_ROOM(device, stock->moments, cells * MOMENT_QUADS(layout->order), WHAT));
    TRY(MAKE_ROOM(device, stock->order, bodies, WHAT));
    TRY(MAKE_ROOM(device, stock->leaves, bodies, WHAT));
    TRY(MAKE_ROOM(device, stock->locals, bodies, WHAT));
    TRY(MAKE_ROOM(device, stock->cores, layout->has_cores ? bodies : 1, WHAT));
    TRY(MAKE_ROOM(device, stock->positions, bodies, WHAT));
    TRY(RESERVE(device, own->multipole->keys, DIVIDE_UP((u64)layout->list_room, 2), WHAT));
    TRY(RESERVE(device, shared->fields, (u64)(root_of(layout) + 1 - layout->first[1]) * FIELD_QUADS(layout->order),
                WHAT));
    stock->lists = shared->lists, stock->fields = shared->fields;
    stock->images = own->bodies.images;
    stock->wanted = own->bodies.wanted, stock->wanted_count = own->bodies.wanted_count;
    return UPLOAD(device, stock->trees, layout, 1, WHAT);
}

#define NEW_CELLS stock->cells, stock->boxes, stock->families, stock->moments
#define NEW_BODIES stock->order, stock->leaves, stock->locals, stock->cores, stock->positions

static tumble_status queue_grafts(const essential_tree *own) {
    device *device = own->roster->device;
    const multipole_scratch scratch = multipole_scratch_for(own->multipole, 0, &own->bodies), *held = &scratch;
    const multipole_scratch *stock = &own->stock;
    u32 quads = MOMENT_QUADS(own->stock_tree.order);
    TRY(launch_essential_copy_cells(device, first_body_of(own->multipole->host_trees), held->trees, stock->trees,
                                    held->cells, held->boxes, held->families, held->parents, held->marks, held->moments,
                                    quads, NEW_CELLS, stock->parents, stock->marks));
    TRY(launch_essential_copy_bodies(device, own->roster->count EACH(FROM_HELD, TREE_PARAMETERS), NEW_BODIES));
    TRY(launch_essential_crown(device, own->tree_count, held->trees, stock->trees, held->cells, held->marks,
                               own->tree_count, stock->cells, stock->families, stock->parents, stock->marks));
    for (excerpt_run run = 0; run < RUN_BODIES; run++)
        TRY(launch_essential_graft(device, pile_count(own, &own->in, run), held->trees, stock->trees, run,
                                   own->in.starts, own->tree_count, quads, (real4_buffer){own->in.piles[run].buffer},
                                   (u32_buffer){own->in.piles[RUN_BODIES].buffer}, NEW_CELLS, NEW_BODIES));
    return TUMBLE_OK;
}

tumble_status essential_queue_sums(essential_tree *essential, gravity_results results) {
    if (!essential->roster->count)
        return TUMBLE_OK;
    TRY(upload_starts(essential, &essential->in));
    TRY(lay_out_stock(essential));
    TRY(reserve_stock(essential));
    TRY(queue_grafts(essential));
    return multipole_queue_sums(essential->multipole, essential->roster->device, &essential->stock_tree,
                                &essential->stock, results);
}

tumble_status essential_count_work(const essential_tree *essential, u64 *work) {
    *work = 0;
    return essential->roster->count ? multipole_count_work_in(essential->multipole, essential->roster->device,
                                                              &essential->stock_tree, &essential->stock, work)
                                    : TUMBLE_OK;
}
