// An evaluation: sort, build the tree, rise through it, list, then the far and the near field.
#include "device/replay.h"
#include "gravity/multipole/levels.kernels.h"
#include "gravity/multipole/near.kernels.h"
#include "gravity/multipole/order.kernels.h"
#include "gravity/multipole/scratch.h"

typedef struct evaluation {
    device *device;
    const multipole_gravity *multipole;
    const gravity_roster *roster;
    const gravity_bodies *bodies;
    const tree *tree;
    multipole_scratch held;
    u32 round;
} evaluation;

multipole_scratch multipole_scratch_for(const multipole_gravity *multipole, u32 world, const gravity_bodies *bodies) {
    multipole_scratch made = multipole->scratch;
    made.world = world, made.positions = bodies->positions, made.images = bodies->images;
    made.wanted = bodies->wanted, made.wanted_count = bodies->wanted_count;
    return made;
}

static u32_buffer spare_words(const evaluation *run) {
    return (u32_buffer){run->multipole->sort.spare_keys.buffer};
}

#define ORDER_ARGUMENTS(run) (run)->held.trees, (run)->held.world, (run)->roster->frames, (run)->held.positions

static tumble_status queue_finer_round(void *context);

static tumble_status queue_round(const evaluation *run, u32 key_bits) {
    const multipole_gravity *own = run->multipole;
    u32 count = run->tree->span.count;
    TRY(device_sort(run->device, &own->sort, own->keys, run->held.order, count, key_bits));
    TRY(launch_multipole_cut(run->device, count, ORDER_ARGUMENTS(run), own->keys, run->held.order, run->round,
                             spare_words(run), own->first_cut, own->is_crowded));
    if (count <= LEAF_SIZE || run->round == MOST_FINER_ROUNDS)
        return TUMBLE_OK;
    evaluation next = *run;
    next.round++;
    return device_when(run->device, own->is_crowded, (stage){queue_finer_round, &next});
}

static tumble_status queue_finer_round(void *context) {
    const evaluation *run = context;
    const multipole_gravity *own = run->multipole;
    u32 count = run->tree->span.count;
    TRY(launch_multipole_refine(run->device, count, ORDER_ARGUMENTS(run), own->keys, run->held.order, run->round,
                                own->sort.spare_keys, own->is_crowded));
    TRY(buffer_copy(own->keys.buffer, own->sort.spare_keys.buffer, count));
    return queue_round(run, bits_for(count) + 3 * FINER_BITS);
}

static tumble_status queue_order(const evaluation *run) {
    const multipole_gravity *own = run->multipole;
    TRY(launch_multipole_key(run->device, run->tree->span.count, ORDER_ARGUMENTS(run), run->bodies->softenings,
                             run->bodies->laws, run->roster->rows, run->roster->has_rows, own->keys, run->held.order,
                             own->is_crowded));
    return queue_round(run, 64);
}

static tumble_status queue_levels(const evaluation *run) {
    device *device = run->device;
    const multipole_gravity *own = run->multipole;
    const multipole_scratch *held = &run->held;
    u32_buffer starts = {own->keys.buffer}, words = spare_words(run);
    u32 count = run->tree->span.count, leaf_room = run->tree->first[1];
    TRY(buffer_zero(own->tallies.buffer, 0, TALLY_POWERS * TALLY_COPIES));
    TRY(launch_multipole_tally(device, count, words, own->first_cut, own->tallies));
    TRY(launch_multipole_begin(device, 1, held->trees, held->world, run->roster->frames, run->bodies->laws,
                               own->tallies));
    TRY(launch_multipole_mark_leaves(device, count + 1, held->trees, held->world, words, own->first_cut, starts));
    TRY(device_scan(device, &own->scan, starts, count + 1));
    TRY(launch_multipole_list_leaves(device, count, held->trees, held->world, starts, held->families));
    TRY(launch_multipole_mark_levels(device, leaf_room + 1, held->trees, held->world, held->families, words,
                                     own->first_cut));
    TRY(device_scan(device, &own->scan, words, (run->tree->level_count - 1) * (leaf_room + 1)));
    return launch_multipole_link(device, leaf_room, held->trees, held->world, words, held->families, held->parents);
}

static tumble_status queue_packing(const evaluation *run) {
    const multipole_gravity *own = run->multipole;
    const multipole_scratch *held = &run->held;
    if (held->wanted.buffer) {
        TRY(buffer_zero(own->wanted_bits.buffer, 0, DIVIDE_UP(run->roster->count, 32)));
        TRY(launch_multipole_mark_wanted(run->device, held->wanted_count, held->wanted, own->wanted_bits));
    }
    return launch_multipole_pack(run->device, run->tree->span.count, held->trees, held->world, held->positions,
                                 run->bodies->masses, run->bodies->softenings, held->order,
                                 (u32_buffer){own->keys.buffer}, held->families, own->wanted_bits,
                                 held->wanted.buffer != NULL, held->leaves, held->locals, held->cores);
}

static u32 room_of(const tree *own, u32 level) {
    return own->first[level + 1] - own->first[level];
}

static tumble_status queue_rise(const evaluation *run) {
    const multipole_scratch *held = &run->held;
    for (u32 level = 0; level < run->tree->level_count; level++)
        TRY(run->multipole->expansions->queue_rise(run->device, held, level, room_of(run->tree, level)));
    return launch_multipole_weigh(run->device, first_body_of(run->tree), held->trees, held->world, held->boxes,
                                  held->families, held->parents, held->cells);
}

// The branches' fields are not yet in use, and have room for the parts.
static tumble_status queue_lists_by_crews(const evaluation *run, u32 level, bool goes_by_warp) {
    const multipole_scratch *held = &run->held;
    __typeof__(launch_multipole_list_part) *launch =
        goes_by_warp ? launch_multipole_list_part_by_warp : launch_multipole_list_part;
    u32_buffer parts = {held->fields.buffer};
    u32 room = room_of(run->tree, level), items = room * LIST_CREW * (goes_by_warp ? WARP : 1);
    TRY(launch(run->device, items EACH(FROM_HELD, TREE_PARAMETERS), held->marks, level, held->lists, parts, false));
    TRY(launch_multipole_place_parts(run->device, room, held->trees, held->world, held->marks, level, held->lists,
                                     parts));
    return launch(run->device, items EACH(FROM_HELD, TREE_PARAMETERS), held->marks, level, held->lists, parts, true);
}

static tumble_status queue_level_lists(const evaluation *run, u32 level) {
    enum { ITEMS_TO_FILL_A_GPU = 65536, WARPS_TO_FILL_A_GPU = 1100 };
    const multipole_scratch *held = &run->held;
    u32 room = room_of(run->tree, level);
    bool goes_by_warp = device_runs(run->device, &multipole_list_by_warp_kernel);
    if (run->device->info.backend != TUMBLE_BACKEND_CPU &&
        (goes_by_warp ? room > 1 && room < WARPS_TO_FILL_A_GPU : room < ITEMS_TO_FILL_A_GPU))
        return queue_lists_by_crews(run, level, goes_by_warp);
    if (goes_by_warp)
        return launch_multipole_list_by_warp(run->device, room * WARP EACH(FROM_HELD, TREE_PARAMETERS), held->marks,
                                             level, held->lists);
    return launch_multipole_list(run->device, room EACH(FROM_HELD, TREE_PARAMETERS), held->marks, level, held->lists);
}

static tumble_status queue_lists(const evaluation *run) {
    buffer *lists = run->held.lists.buffer;
    TRY(buffer_zero(lists, 0, LIST_PLACES * sizeof(u32) / lists->element_bytes));
    for (u32 level = run->tree->level_count - 1; level > 0; level--)
        TRY(queue_level_lists(run, level));
    return TUMBLE_OK;
}

static tumble_status queue_near_field(const evaluation *run) {
    const multipole_scratch *held = &run->held;
    __typeof__(launch_multipole_near) *launch = launch_multipole_near;
    u32 items = room_of(run->tree, 0);
    if (device_runs(run->device, &multipole_near_by_warp_kernel)) {
        launch = held->wants_depth ? launch_multipole_near_depth_by_warp : launch_multipole_near_by_warp;
        items *= WARP;
    } else if (device_runs(run->device, &multipole_near_simd_kernel)) {
        launch = launch_multipole_near_simd;
    } else if (run->device->info.backend != TUMBLE_BACKEND_CPU) {
        items *= GPU_NEAR_CREW;
    }
    return launch(run->device, items EACH(FROM_HELD, NEAR_PARAMETERS));
}

tumble_status multipole_queue_tree(const multipole_gravity *multipole, const gravity_roster *roster, u32 world,
                                   const gravity_bodies *bodies) {
    evaluation run = {roster->device,
                      multipole,
                      roster,
                      bodies,
                      &multipole->host_trees[world],
                      multipole_scratch_for(multipole, world, bodies),
                      0};
    if (run.tree->span.count == 0)
        return TUMBLE_OK;
    TRY(queue_order(&run));
    TRY(queue_levels(&run));
    TRY(queue_packing(&run));
    return queue_rise(&run);
}

tumble_status multipole_queue_sums(const multipole_gravity *multipole, device *device, const tree *layout,
                                   const multipole_scratch *held, gravity_results results) {
    evaluation run = {device, multipole, .tree = layout, .held = *held};
    run.held.is_by_row = results.are_by_row, run.held.wants_depth = results.are_potentials;
    run.held.results = results.values;
    if (layout->span.count == 0)
        return TUMBLE_OK;
    TRY(queue_lists(&run));
    TRY(multipole->expansions->queue_far_field(device, &run.held, layout));
    return queue_near_field(&run);
}

tumble_status multipole_queue(const multipole_gravity *multipole, const gravity_roster *roster, u32 world,
                              const gravity_bodies *bodies, gravity_results results) {
    multipole_scratch held = multipole_scratch_for(multipole, world, bodies);
    TRY(multipole_queue_tree(multipole, roster, world, bodies));
    return multipole_queue_sums(multipole, roster->device, &multipole->host_trees[world], &held, results);
}

tumble_status multipole_count_work_in(const multipole_gravity *multipole, device *device, const tree *layout,
                                      const multipole_scratch *held, u64 *work) {
    enum { PAIRS_PER_TRANSLATION = 100 };
    TRY(buffer_zero(multipole->work.buffer, 0, 1));
    TRY(launch_multipole_count_work(device, room_of(layout, 0) EACH(FROM_HELD, TREE_PARAMETERS), held->marks,
                                    held->lists, PAIRS_PER_TRANSLATION, multipole->work));
    return buffer_read(multipole->work.buffer, 0, 1, work);
}

tumble_status multipole_count_work(const multipole_gravity *multipole, const gravity_roster *roster, u32 world,
                                   const gravity_bodies *bodies, u64 *work) {
    multipole_scratch held = multipole_scratch_for(multipole, world, bodies);
    return multipole_count_work_in(multipole, roster->device, &multipole->host_trees[world], &held, work);
}
