// When and how the `spring` model steps with no lists.
#include "grains/listless.kernels.h"
#include "grains/solver.h"
#include "grains/springs.kernels.h"
#include "grains/step.kernels.h"

enum { MOST_COLLIDERS = 16, STEPS_BETWEEN_SORTS = 64, SPHERES_PER_WALL_ITEM = 8 };
static const char *const WHAT = "the grains' grid";

// From the state alone, as the two ways differ in their last bits.
bool grains_go_listless(const grain_solver *solver) {
    const grain_settings *settings = &solver->host_settings;
    return settings->model == MODEL_SPRING && solver->is_plain && !solver->keeps_lists && !solver->has_clumps &&
           !solver->has_meshes && !solver->has_dynamic_bodies && !settings->is_batch && !settings->stops_on_removal &&
           vec3_reach(settings->period) == 0 && settings->collider_count <= MOST_COLLIDERS &&
           !device_runs(solver->device, &grains_step_simd_kernel);
}

// Whether the 27 cells around any one have a bucket each, without which a contact could count twice.
static bool strides_part_rows(const grain_settings *settings) {
    for (u32 z = 0; z <= 2; z++)
        for (int y = z ? -2 : 1; y <= 2; y++)
            if (((z * settings->layer_stride + (u32)y * settings->row_stride + 2) & (settings->bucket_count - 1)) <= 4)
                return false;
    return true;
}

// If the box around the spheres about fits the table it is laid out there whole, with the spare room shared among its
// axes, so that neighbours are close in memory. Otherwise the strides are those of bucket_of. No result depends on
// them.
static tumble_status choose_strides(grain_solver *held) {
    grain_settings *settings = &held->host_settings;
    u32 bounds[BOUND_WORDS];
    TRY(buffer_zero(held->bucket_starts.buffer, 0, BOUND_WORDS));
    TRY(launch_grains_bound_cells(held->device, held->count HELD_SPHERES, held->bucket_starts));
    TRY(buffer_read(held->bucket_starts.buffer, 0, BOUND_WORDS, bounds));
    double cells[3];
    for (int axis = 0; axis < 3; axis++)
        cells[axis] = fmax((double)bounds[axis] - (double)~bounds[axis + 3], 0) + 3;
    double room = settings->bucket_count / (cells[0] * cells[1] * cells[2]), growth = fmax(cbrt(room), 1);
    bool fits = room >= 0.5;
    if (fits) {
        settings->row_stride = (u32)(cells[0] * growth);
        settings->layer_stride = settings->row_stride * (u32)(cells[1] * growth);
    }
    if (!fits || !strides_part_rows(settings)) {
        settings->row_stride = bucket_of(settings, 0, 1, 0, 0, 0);
        settings->layer_stride = bucket_of(settings, 0, 0, 1, 0, 0);
    }
    held->has_new_settings = true;
    return grains_send_settings(held);
}

static tumble_status reserve(grain_solver *solver) {
    device *device = solver->device;
    u32 count = solver->count;
    TRY(MAKE_ROOM(device, solver->bucket_starts, solver->host_settings.bucket_count + WORDS_AFTER_BUCKETS, WHAT));
    TRY(grains_reserve_grid(solver));
    TRY(MAKE_ROOM(device, solver->tickets, count, WHAT));
    TRY(MAKE_ROOM(device, solver->wall_slots, count, WHAT));
    TRY(MAKE_ROOM(device, solver->sketches, DIVIDE_UP(count, SKETCHES_PER_LOAD), WHAT));
    TRY(MAKE_ROOM(device, solver->filed_places, count, WHAT));
    TRY(MAKE_ROOM(device, solver->filed_velocities, count, WHAT));
    return MAKE_ROOM(device, solver->spring_forces, count, WHAT);
}

static tumble_status queue_clearing(grain_solver *solver) {
    return buffer_zero(solver->bucket_starts.buffer, 0, solver->host_settings.bucket_count + WORDS_AFTER_BUCKETS);
}

static tumble_status queue_tickets(grain_solver *held, bool is_in_step) {
    TRY(queue_clearing(held));
    return launch_grains_take_tickets(held->device, held->count HELD_SPHERES EACH(FROM_HELD, TICKET_PARAMETERS),
                                      is_in_step);
}

// A step takes the next one's tickets while it has the positions at hand, unless the walls are yet to move.
static bool counts_ahead(const grain_solver *solver) {
    return !solver->has_moving_walls;
}

// So that filing reads and writes in runs.
static tumble_status sort_by_bucket(grain_solver *held) {
    TRY(choose_strides(held));
    TRY(grains_reserve_sort(held));
    TRY(launch_grains_bucket_keys(held->device, held->count HELD_SPHERES, held->keys, held->filed));
    held->skin.age = 0;
    held->lies_by_bucket = true, held->is_sorted = false;
    return grains_sort_by_keys(held, bits_for(held->host_settings.bucket_count + 1));
}

tumble_status grains_prepare_listless(grain_solver *solver) {
    if (solver->has_new_members)
        TRY(grains_refresh_lists(solver)); // which finds grains at one point
    TRY(grains_drop_lists(solver));
    if (solver->count == 0)
        return TUMBLE_OK;
    TRY(grains_lay_out_grid(solver, 0));
    TRY(reserve(solver));
    if (!solver->lies_by_bucket || solver->skin.age >= STEPS_BETWEEN_SORTS ||
        !strides_part_rows(&solver->host_settings))
        TRY(sort_by_bucket(solver));
    return counts_ahead(solver) ? queue_tickets(solver, false) : TUMBLE_OK;
}

u64 grains_steps_ahead(const grain_solver *solver) {
    return grains_go_listless(solver) ? STEPS_BETWEEN_SORTS : skin_steps_ahead(&solver->skin);
}

tumble_status grains_queue_listless_step(grain_solver *held) {
    device *device = held->device;
    u32 count = held->count;
    u32 wall_items = held->host_settings.collider_count ? DIVIDE_UP(count, SPHERES_PER_WALL_ITEM) : 0;
    if (!counts_ahead(held))
        TRY(queue_tickets(held, true));
    TRY(device_scan(device, &held->scan, held->bucket_starts, held->host_settings.bucket_count + 1));
    TRY(launch_grains_file_motion(device, count HELD_SPHERES EACH(FROM_HELD, FILED_PARAMETERS), held->tickets));
    TRY(launch_grains_gather_springs(device, count HELD_SPHERES EACH(FROM_HELD, FILED_PARAMETERS),
                                     held->spring_forces));
    TRY(launch_grains_spring_off_walls(device, wall_items HELD_SPHERES EACH(FROM_HELD, WALL_PARAMETERS),
                                       held->body_loads, held->bucket_starts, held->wall_slots, held->spring_forces,
                                       wall_items));
    if (counts_ahead(held))
        TRY(queue_clearing(held));
    return launch_grains_advance_listless(device, count HELD_SPHERES EACH(FROM_HELD, TICKET_PARAMETERS),
                                          held->spring_forces, counts_ahead(held));
}
