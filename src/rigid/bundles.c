// Packing small worlds into bundles, and launching them.
#include "core/memory.h"
#include "device/segments.h"
#include "rigid/bundle_lanes.kernels.h"
#include "rigid/solver.h"

static const char *const WHAT = "bundles of worlds";

GPU_TWIN(rigid_solve_bundles_gpu, BUNDLE_WIDTH, BUNDLE_PARAMETERS_OF_BODIES)
GPU_TWIN(rigid_solve_hinged_bundles_gpu, BUNDLE_WIDTH, BUNDLE_PARAMETERS_OF_BODIES)

typedef struct contents {
    u32 bodies, joints, shapes;
} contents;

typedef struct world_packing {
    contents own;
    u32 bundle;
} world_packing;

static bool fits(const rigid_solver *solver, contents held) {
    return held.bodies < BUNDLE_SLOTS(solver->device->precision == TUMBLE_PRECISION_DOUBLE) &&
           held.joints <= BUNDLE_JOINTS && held.shapes <= BUNDLE_SHAPES;
}

// Leaves no bundles if any world is too large for one.
static void pack_worlds(rigid_solver *solver, const rigid_model *model, world_packing *worlds) {
    for (u32 i = 0; i + 1 < model->body_count; i++)
        worlds[model->bodies[i].world].own.bodies++;
    for (u32 i = 0; i < model->joint_count; i++)
        worlds[model->bodies[moving_body_of(model->links[i])].world].own.joints++;
    for (u32 i = 0; i < model->shape_count; i++)
        worlds[model->bodies[model->labels[i].body].world].own.shapes++;
    contents held = {0};
    u32 bundle = 0, most_joints = 0;
    for (u32 i = 0; i < model->world_count; i++) {
        contents own = worlds[i].own;
        if (!fits(solver, own))
            return;
        held = (contents){held.bodies + own.bodies, held.joints + own.joints, held.shapes + own.shapes};
        if (!fits(solver, held))
            held = own, bundle++;
        worlds[i].bundle = bundle, most_joints = MAX(most_joints, held.joints);
    }
    solver->bundles.count = bundle + 1;
    solver->bundles.joint_threads = DIVIDE_UP(most_joints, WARP) * WARP;
}

// Host arrays.
typedef struct bundle_scratch {
    u32 *filled; // by bundle
    u32 *slot_bodies, *places, *joints_by_batch, *batch_starts;
    bundled_joint *joints;
} bundle_scratch;

static tumble_status send_bodies(rigid_solver *solver, const rigid_model *model, const world_packing *worlds,
                                 const bundle_scratch *scratch) {
    rigid_bundles *own = &solver->bundles;
    size_t slots = (size_t)own->count * BUNDLE_WIDTH;
    for (size_t i = 0; i < slots; i++)
        scratch->slot_bodies[i] = i % BUNDLE_WIDTH ? EMPTY_SLOT : model->body_count - 1;
    for (u32 i = 0; i + 1 < model->body_count; i++) {
        u32 bundle = worlds[model->bodies[i].world].bundle;
        scratch->places[i] = bundle * BUNDLE_WIDTH + ++scratch->filled[bundle];
        scratch->slot_bodies[scratch->places[i]] = i;
    }
    TRY(UPLOAD(solver->device, own->bodies, scratch->slot_bodies, slots, WHAT));
    return UPLOAD(solver->device, own->places, scratch->places, model->body_count, WHAT);
}

static tumble_status send_joints(rigid_solver *solver, const rigid_model *model, const world_packing *worlds,
                                 const u32 *batches, const bundle_scratch *scratch) {
    rigid_bundles *own = &solver->bundles;
    size_t threads = (size_t)own->count * own->joint_threads;
    memset(scratch->filled, 0, own->count * sizeof *scratch->filled);
    for (size_t i = 0; i < threads; i++)
        scratch->joints[i].joint = NO_JOINT;
    segments_from_labels(batches, model->joint_count, solver->joint_batch_count, scratch->joints_by_batch,
                         scratch->batch_starts);
    own->are_hinged = true;
    for (u32 i = 0; i < model->joint_count; i++) {
        u32 joint = scratch->joints_by_batch[i];
        own->are_hinged &= model->links[joint].type == JOINT_HINGE;
        size_t bundle = worlds[model->bodies[moving_body_of(model->links[joint])].world].bundle;
        scratch->joints[bundle * own->joint_threads + scratch->filled[bundle]++] =
            (bundled_joint){joint, batches[joint]};
    }
    return UPLOAD(solver->device, own->joints, scratch->joints, threads, WHAT);
}

static u32 start_count(const rigid_bundles *own) {
    return own->count * BUNDLE_BATCHES + 1;
}

static tumble_status send_bundles(rigid_solver *solver, const rigid_model *model, const world_packing *worlds,
                                  const u32 *batches) {
    rigid_bundles *own = &solver->bundles;
    size_t count = own->count;
    TRY(MAKE_ROOM(solver->device, own->lane_starts, start_count(own), WHAT));
    TRY(scan_reserve(solver->device, &own->scan, start_count(own)));
    bundle_scratch scratch = {0};
    tumble_status status;
    if (!(status = ALLOCATE(scratch.filled, count, WHAT)) &&
        !(status = ALLOCATE(scratch.slot_bodies, count * BUNDLE_WIDTH, WHAT)) &&
        !(status = ALLOCATE(scratch.places, model->body_count, WHAT)) &&
        !(status = ALLOCATE(scratch.joints_by_batch, model->joint_count, WHAT)) &&
        !(status = ALLOCATE(scratch.batch_starts, solver->joint_batch_count + 1, WHAT)) &&
        !(status = ALLOCATE(scratch.joints, count * own->joint_threads, WHAT)) &&
        !(status = send_bodies(solver, model, worlds, &scratch)))
        status = send_joints(solver, model, worlds, batches, &scratch);
    free(scratch.filled), free(scratch.slot_bodies), free(scratch.places);
    free(scratch.joints_by_batch), free(scratch.batch_starts), free(scratch.joints);
    return status;
}

tumble_status rigid_plan_bundles(rigid_solver *solver, const rigid_model *model, const u32 *joint_batches) {
    solver->bundles.count = 0;
    // A gearing works on two joints at once, which two threads would hold.
    if (!device_runs(solver->device, &rigid_solve_bundles_gpu_kernel) || solver->train_count)
        return TUMBLE_OK;
    world_packing *worlds;
    TRY(ALLOCATE(worlds, model->world_count, WHAT));
    pack_worlds(solver, model, worlds);
    tumble_status status = solver->bundles.count ? send_bundles(solver, model, worlds, joint_batches) : TUMBLE_OK;
    free(worlds);
    return status;
}

static tumble_status queue_filing(rigid_solver *solver, bool fills) {
    const rigid_bundles *own = &solver->bundles;
    return launch_rigid_file_lanes(solver->device, solver->room.lanes, solver->run_lanes, solver->lane_ends,
                                   own->places, own->lane_starts, own->lanes, fills);
}

tumble_status rigid_queue_bundles(rigid_solver *solver) {
    const rigid_bundles *own = &solver->bundles;
    TRY(buffer_zero(own->lane_starts.buffer, 0, start_count(own)));
    TRY(queue_filing(solver, false));
    TRY(device_scan(solver->device, &own->scan, own->lane_starts, start_count(own)));
    TRY(queue_filing(solver, true));
    return (own->are_hinged ? launch_rigid_solve_hinged_bundles_gpu : launch_rigid_solve_bundles_gpu)(
        solver->device, own->count * BUNDLE_WIDTH, own->bodies, own->places, own->joints, own->lane_starts, own->lanes,
        solver->bodies, solver->states, solver->gains, solver->bases, solver->strides, solver->attitudes, solver->turns,
        solver->joint_links, solver->joint_terms, solver->joint_states, solver->tile_features, solver->lane_ends,
        solver->words, solver->shares, solver->sums, solver->step / solver->substeps, solver->substeps,
        solver->iterations, solver->has_rebounds, solver->prescribed_count > 0, solver->joint_batch_count,
        own->joint_threads);
}
