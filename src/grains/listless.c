// When and how the `spring` model steps with no lists.
#include "grains/listless.kernels.h"
#include "grains/solver.h"
#include "grains/step.kernels.h"

enum { MOST_COLLIDERS = 16, STEPS_BETWEEN_SORTS = 64 };

// From the state alone, as the two ways differ in their last bits.
bool grains_go_listless(const grain_solver *solver) {
    const grain_settings *settings = &solver->host_settings;
    return settings->model == MODEL_SPRING && solver->is_plain && !solver->has_clumps && !solver->has_meshes &&
           !settings->is_batch && !settings->stops_on_removal && vec3_reach(settings->period) == 0 &&
           settings->collider_count <= MOST_COLLIDERS && !device_runs(solver->device, &grains_step_simd_kernel);
}

tumble_status grains_prepare_listless(grain_solver *solver) {
    if (solver->has_new_members)
        TRY(grains_refresh_lists(solver)); // which finds grains at one point
    TRY(grains_drop_lists(solver));
    if (solver->count == 0)
        return TUMBLE_OK;
    TRY(grains_lay_out_grid(solver, 0));
    if (solver->skin.age >= STEPS_BETWEEN_SORTS) {
        TRY(grains_sort(solver));
        solver->skin.age = 0;
    }
    TRY(grains_reserve_grid(solver));
    TRY(MAKE_ROOM(solver->device, solver->filed_places, solver->count, "the grains' grid"));
    TRY(MAKE_ROOM(solver->device, solver->spring_forces, solver->count, "the grains' grid"));
    return MAKE_ROOM(solver->device, solver->filed_velocities, solver->count, "the grains' grid");
}

u64 grains_steps_ahead(const grain_solver *solver) {
    return grains_go_listless(solver) ? STEPS_BETWEEN_SORTS : skin_steps_ahead(&solver->skin);
}

tumble_status grains_queue_listless_step(grain_solver *held) {
    device *device = held->device;
    u32 buckets = held->host_settings.bucket_count;
    TRY(buffer_zero(held->bucket_starts.buffer, 0, buckets + 2));
    TRY(launch_grains_count_and_touch_walls(device, held->count HELD_SPHERES EACH(FROM_HELD, WALL_PARAMETERS),
                                            held->body_loads, held->bucket_starts, held->starts));
    TRY(device_scan(device, &held->scan, held->bucket_starts, buckets + 1));
    TRY(launch_grains_file_motion(device, held->count HELD_SPHERES EACH(FROM_HELD, FILED_PARAMETERS), held->starts));
    TRY(launch_grains_gather_springs(device, held->count HELD_SPHERES EACH(FROM_HELD, FILED_PARAMETERS),
                                     held->spring_forces));
    return launch_grains_advance_listless(device, held->count HELD_SPHERES, held->spring_forces, held->starts);
}
