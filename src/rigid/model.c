// Taking in bodies and shapes.
#include "core/memory.h"
#include "rigid/solver.h"

static const char *const WHAT = "rigid bodies";

enum { MOST_CELL_BITS = 16, FIRST_ROUNDS = 8 };

static double reach_of_shape(const rigid_solver *solver, const shape_label *label) {
    return solver->figures.figures[label->figure].reach;
}

// `world_starts` begins as zeros.
static void label_shapes(rigid_solver *solver, rigid_model *model, u32 *world_starts) {
    tree_plan *plan = &solver->plan;
    plan->least_reach = INFINITY;
    for (u32 i = 0; i < model->shape_count; i++)
        plan->least_reach = fmin(plan->least_reach, reach_of_shape(solver, model->labels + i));
    plan->least_reach = isfinite(plan->least_reach) ? plan->least_reach : 1;
    for (u32 i = 0; i < model->shape_count; i++) {
        shape_label *label = model->labels + i;
        const rigid_body *body = model->bodies + label->body;
        u32 size_class = (u32)MIN(ilogb(reach_of_shape(solver, label) / plan->least_reach) / 2, SIZE_CLASSES - 1);
        label->traits = body->traits | (vec3_reach(model->offsets[i].position) == 0 ? SHAPE_IS_CENTRED : 0) |
                        size_class << SIZE_CLASS_SHIFT;
        label->rank = world_starts[body->world + 1]++;
    }
    for (u32 world = 0; world < model->world_count; world++)
        world_starts[world + 1] += world_starts[world];
}

// The nearest dynamic body, since from one that has been flung away the others' boxes would be lost.
static vec3 choose_origin(const rigid_model *model) {
    vec3 origin = {0, 0, 0};
    double least = INFINITY;
    for (u32 i = 0; i < model->body_count; i++)
        if (model->bodies[i].traits & BODY_IS_DYNAMIC && vec3_reach(model->states[i].position) < least)
            origin = model->states[i].position, least = vec3_reach(origin);
    return origin;
}

// Gives the number of nodes.
static u32 plan_tree(rigid_solver *solver, const rigid_model *model) {
    tree_plan *plan = &solver->plan;
    u32 world_bits = bits_for(model->world_count), count = model->shape_count, nodes = 0;
    plan->origin = choose_origin(model);
    // Enough cells for all the shapes to lie in one sheet, a few cells apart.
    plan->cell_bits = MIN(MIN(bits_for(count / model->world_count + 1) / 2 + 4, MOST_CELL_BITS),
                          (64 - SIZE_CLASS_BITS - world_bits) / 3);
    solver->key_bits = 3 * plan->cell_bits + SIZE_CLASS_BITS + world_bits;
    for (plan->top_level = 0;; plan->top_level++, count = DIVIDE_UP(count, TREE_FAN)) {
        plan->level_starts[plan->top_level] = nodes;
        nodes += count;
        if (count <= TREE_FAN)
            return plan->level_starts[plan->top_level + 1] = nodes;
    }
}

static tumble_status take_shapes(rigid_solver *solver, rigid_model *model, u32 *world_starts) {
    device *device = solver->device;
    u32 count = solver->shape_count = model->shape_count;
    label_shapes(solver, model, world_starts);
    TRY(MAKE_ROOM(device, solver->nodes, plan_tree(solver, model), WHAT));
    TRY(UPLOAD(device, solver->device_plan, &solver->plan, 1, WHAT));
    TRY(UPLOAD(device, solver->world_starts, world_starts, model->world_count + 1, WHAT));
    TRY(UPLOAD(device, solver->labels, model->labels, count, WHAT));
    TRY(UPLOAD(device, solver->offsets, model->offsets, count, WHAT));
    TRY(MAKE_ROOM(device, solver->shapes, count, WHAT));
    TRY(MAKE_ROOM(device, solver->chain_heads, count, WHAT));
    return rigid_plan_pairs(solver, world_starts, model->world_count);
}

static tumble_status list_prescribed(rigid_solver *solver, const rigid_model *model) {
    u32 *numbers;
    TRY(ALLOCATE(numbers, model->body_count, WHAT));
    solver->prescribed_count = 0;
    for (u32 i = 0; i < model->body_count; i++)
        if (model->bodies[i].traits & BODY_IS_PRESCRIBED)
            numbers[solver->prescribed_count++] = i;
    tumble_status status = UPLOAD(solver->device, solver->prescribed, numbers, solver->prescribed_count, WHAT);
    free(numbers);
    return status;
}

static tumble_status take_bodies(rigid_solver *solver, const rigid_model *model) {
    device *device = solver->device;
    size_t count = solver->body_count = model->body_count;
    TRY(UPLOAD(device, solver->bodies, model->bodies, count, WHAT));
    TRY(UPLOAD(device, solver->states, model->states, count, WHAT));
    TRY(UPLOAD(device, solver->loads, model->loads, count, WHAT));
    TRY(colouring_reserve(device, &solver->colouring, (u32)count));
#define SCRATCH(name, each) TRY(MAKE_ROOM(device, solver->name, (each)*count, WHAT))
    SCRATCH(pulls, 1);
    SCRATCH(parents, 1);
    SCRATCH(stirred, 1);
    SCRATCH(sleepers, 1);
    SCRATCH(shares, 1);
    SCRATCH(shared_bodies, 1);
    SCRATCH(largest_loads, 2);
    SCRATCH(sums, 6);
    SCRATCH(strides, 1);
    SCRATCH(attitudes, 1);
    SCRATCH(turns, 1);
    SCRATCH(mobilities, 1);
    SCRATCH(bases, 1);
    SCRATCH(gains, 1);
#undef SCRATCH
    TRY(buffer_zero(solver->largest_loads.buffer, 0, 2 * count));
    return buffer_zero(solver->sums.buffer, 0, 6 * count);
}

static tumble_status take_joints(rigid_solver *solver, rigid_model *model) {
    u32 *batches;
    TRY(ALLOCATE(batches, model->joint_count, WHAT));
    tumble_status status = rigid_take_joints(solver, model, batches);
    if (!status)
        status = rigid_plan_bundles(solver, model, batches);
    free(batches);
    return status;
}

tumble_status rigid_take_model(rigid_solver *solver, rigid_model *model) {
    device_forget_replays(solver->device);
    TRY(RESERVE(solver->device, solver->tally, TALLY_WORDS, WHAT));
    TRY(take_joints(solver, model));
    TRY(take_bodies(solver, model));
    TRY(list_prescribed(solver, model));
    u32 *world_starts;
    TRY(ALLOCATE(world_starts, model->world_count + 1, WHAT));
    tumble_status status = take_shapes(solver, model, world_starts);
    free(world_starts);
    TRY(status);
    solver->room.rounds = MAX(solver->room.rounds, FIRST_ROUNDS);
    TRY(rigid_make_room(solver));
    // With no shapes, no kernel would empty the old list.
    TRY(buffer_zero(solver->tally.buffer, TALLY_PAIRS, PAIR_KINDS));
    const u32 is_needed = 1;
    return buffer_write(solver->tally.buffer, TALLY_NEEDS_PAIRS, 1, &is_needed);
}

void rigid_release(rigid_solver *solver) {
    figure_table_release(&solver->figures);
    free(solver->joint_batches);
}
