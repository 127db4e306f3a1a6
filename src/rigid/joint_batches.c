// Taking in joints: which bodies they keep apart, and which of them can be solved at once.
#include "core/memory.h"
#include "lcp/union_find.h"
#include "rigid/solver.h"

static const char *const WHAT = "joints";

static u32 body_of(const joint_link *link, u32 side) {
    return link->bodies[side] & ~WALL_MARK;
}

static tumble_status list_exemptions(rigid_solver *solver, rigid_model *model, u32 *partners) {
    rigid_body *bodies = model->bodies;
    u32 ends = 2 * model->joint_count, total = 0;
    for (u32 end = 0; end < ends; end++) {
        rigid_body *body = bodies + body_of(model->links + end / 2, end % 2);
        body->traits |= BODY_IS_JOINTED;
        body->exempt_count += !model->lets_touch[end / 2];
    }
    for (u32 i = 0; i < model->body_count; i++)
        bodies[i].first_exempt = total += bodies[i].exempt_count;
    for (u32 end = 0; end < ends; end++)
        if (!model->lets_touch[end / 2])
            partners[--bodies[body_of(model->links + end / 2, end % 2)].first_exempt] =
                body_of(model->links + end / 2, !(end % 2));
    return UPLOAD(solver->device, solver->exemptions, partners, total, WHAT);
}

// Host arrays, with a place or two for each joint.
typedef struct joint_scratch {
    u32 *pairs, *colours, *labels, *order, *by_world, *parents;
    u64 *priorities;
} joint_scratch;

// Labels each joint with its batch. Those that find no colour are coloured afresh, in batches of their own.
static tumble_status colour_joints(rigid_solver *solver, const rigid_model *model, const joint_scratch *scratch) {
    device *device = solver->device;
    u32 count = model->joint_count;
    edges *edges = &solver->edges;
    for (u32 i = 0; i < count; i++) {
        const joint_link *link = model->links + i;
        scratch->pairs[2 * i] = node_of(link->bodies[0]), scratch->pairs[2 * i + 1] = node_of(link->bodies[1]);
        scratch->priorities[i] = scratch->by_world[model->bodies[moving_body_of(*link)].world]++;
        scratch->colours[i] = UNCOLOURED, scratch->labels[i] = NO_JOINT;
    }
    TRY(colouring_reserve(device, &solver->colouring, model->body_count));
    TRY(UPLOAD(device, edges->nodes, scratch->pairs, 2 * (size_t)count, WHAT));
    TRY(UPLOAD(device, edges->priorities, scratch->priorities, count, WHAT));
    for (u32 left = count, first_batch = 0; left; first_batch += COLOURS) {
        TRY(UPLOAD(device, edges->colours, scratch->colours, count, WHAT));
        TRY(buffer_zero(solver->colouring.taken.buffer, 0, model->body_count));
        TRY(colour_edges(device, &solver->colouring,
                         (struct edges){edges->nodes, edges->priorities, edges->colours, .count = count}));
        TRY(buffer_read(edges->colours.buffer, 0, count, scratch->colours));
        for (u32 i = 0; i < count; i++)
            if (scratch->colours[i] == OVERFLOW_COLOUR) {
                scratch->colours[i] = UNCOLOURED;
            } else if (scratch->labels[i] == NO_JOINT) {
                scratch->labels[i] = first_batch + scratch->colours[i], left--;
                solver->joint_batch_count = MAX(solver->joint_batch_count, scratch->labels[i] + 1);
            }
    }
    return TUMBLE_OK;
}

// Labels each geared joint with its train, and any other with the number of trains.
static void find_trains(rigid_solver *solver, const rigid_model *model, const joint_scratch *scratch) {
    const joint_link *links = model->links;
    u32 *parents = scratch->parents, *trains = parents + model->body_count;
    for (u32 body = 0; body < model->body_count; body++)
        part_reset(parents, body), trains[body] = NO_JOINT;
    for (u32 i = 0; i < model->joint_count; i++)
        for (u32 end = 0; end < 4 && links[i].leader != NO_JOINT; end++) {
            u32 body = links[end < 2 ? i : links[i].leader].bodies[end % 2];
            if (!(body & WALL_MARK))
                parts_join(parents, body, moving_body_of(links[i]));
        }
    for (u32 i = 0; i < model->joint_count; i++) {
        u32 *train = trains + part_root(parents, moving_body_of(links[i]));
        if (links[i].leader != NO_JOINT && *train == NO_JOINT)
            *train = solver->train_count++;
        scratch->labels[i] = *train;
    }
    for (u32 i = 0; i < model->joint_count; i++)
        scratch->labels[i] = links[i].leader == NO_JOINT ? solver->train_count : scratch->labels[i];
}

static tumble_status arrange(rigid_solver *solver, rigid_model *model, const joint_scratch *scratch, u32 *batches) {
    device *device = solver->device;
    u32 count = model->joint_count;
    TRY(list_exemptions(solver, model, scratch->pairs));
    if (count == 0)
        return TUMBLE_OK;
    TRY(colour_joints(solver, model, scratch));
    memcpy(batches, scratch->labels, count * sizeof *batches);
    free(solver->joint_batches);
    TRY(ALLOCATE(solver->joint_batches, solver->joint_batch_count + 1, WHAT));
    segments_from_labels(scratch->labels, count, solver->joint_batch_count, scratch->order, solver->joint_batches);
    TRY(UPLOAD(device, solver->joint_order, scratch->order, count, WHAT));
    find_trains(solver, model, scratch);
    segments_from_labels(scratch->labels, count, solver->train_count + 1, scratch->order, scratch->pairs);
    TRY(UPLOAD(device, solver->followers, scratch->order, scratch->pairs[solver->train_count], WHAT));
    TRY(UPLOAD(device, solver->train_starts, scratch->pairs, solver->train_count + 1, WHAT));
    TRY(UPLOAD(device, solver->joint_links, model->links, count, WHAT));
    TRY(UPLOAD_REALS(device, solver->joint_terms, (const double *)model->terms, count, WHAT));
    return UPLOAD_REALS(device, solver->joint_states, (const double *)model->joint_states, count, WHAT);
}

tumble_status rigid_take_joints(rigid_solver *solver, rigid_model *model, u32 *batches) {
    size_t count = solver->joint_count = model->joint_count;
    solver->joint_batch_count = solver->train_count = 0;
    joint_scratch scratch = {0};
    tumble_status status;
    if (!(status = ALLOCATE(scratch.pairs, 2 * count + 2, WHAT)) &&
        !(status = ALLOCATE(scratch.colours, count, WHAT)) && !(status = ALLOCATE(scratch.labels, count, WHAT)) &&
        !(status = ALLOCATE(scratch.order, count, WHAT)) &&
        !(status = ALLOCATE(scratch.by_world, model->world_count, WHAT)) &&
        !(status = ALLOCATE(scratch.parents, 2 * (size_t)model->body_count, WHAT)) &&
        !(status = ALLOCATE(scratch.priorities, count, WHAT)))
        status = arrange(solver, model, &scratch, batches);
    free(scratch.pairs), free(scratch.colours), free(scratch.labels), free(scratch.order);
    free(scratch.by_world), free(scratch.parents), free(scratch.priorities);
    return status;
}
