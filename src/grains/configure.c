// Turning the world's conditions into the kernels' settings.
#include "core/memory.h"
#include "grains/clumps.kernels.h"
#include "grains/members.kernels.h"
#include "grains/solver.h"
#include "grains/step.kernels.h"
#include "space/shear.h"

// Mixed precision's coordinates repeat after about this many of the largest radii: enough that no listed pair, and few
// that share a bucket, can be mistaken.
enum { REPEAT_RADII = 16 };

static void set_domain(grain_settings *settings, const grain_conditions *conditions) {
    const tumble_domain_def *domain = &conditions->domain;
    double low[3], high[3], origin[3], period[3], inverse[3], per_quantum[3];
    double repeat = REPEAT_RADII * (conditions->extremes.largest_radius + settings->margin.wide);
    bool is_sheared = domain_slide_speed(domain) != 0 || conditions->shear_start != 0;
    domain_find_bounds(domain, low, high, period);
    for (int axis = 0; axis < 3; axis++) {
        bool is_periodic = domain->periodic[axis];
        origin[axis] = is_periodic ? low[axis] : 0;
        inverse[axis] = is_periodic ? 1 / period[axis] : 0;
        double repeats =
            is_sheared && axis == 1 - domain_slide_axis(domain) ? 1 : fmax(floor(period[axis] / repeat), 1);
        per_quantum[axis] = 0x1p32 / (is_periodic ? period[axis] / repeats : repeat);
        settings->quantum[axis] = either_of(1 / per_quantum[axis]);
    }
    settings->low = vec3_load(low), settings->high = vec3_load(high);
    settings->origin = vec3_load(origin), settings->period = vec3_load(period);
    settings->inverse_period = vec3_load(inverse), settings->per_quantum = vec3_load(per_quantum);
    settings->shear_speed = domain_slide_speed(domain);
    settings->orbit = domain->orbit;
    settings->shear_start = conditions->shear_start;
    settings->shear_start_time = conditions->shear_start_time;
    settings->stops_on_wrap = is_sheared && conditions->collider_count; // walls' lists allow for plain wraps only
}

// Fixed point has room for 32 times the acceleration of the least sphere squashed by its radius, and on each copy of a
// body's load for 2,048 times the force of the largest one so squashed, at 1,024 radii.
static void set_scales(grain_settings *settings, const grain_conditions *conditions) {
    const pair_table *pairs = &conditions->pairs;
    double radius = conditions->extremes.largest_radius,
           period = isfinite(pairs->shortest_period) ? pairs->shortest_period : 1;
    double force = pairs->largest_stiffness * radius * (pairs->kind.model == MODEL_HERTZ ? radius : 1);
    settings->per_acceleration = 0x1p58 * period * period / conditions->extremes.least_radius;
    settings->per_mass = conditions->extremes.per_mass;
    settings->per_force = force > 0 ? 0x1p52 / force : 1;
    settings->per_torque = settings->per_force / (1024 * radius);
}

// Slabs repeat with the period, or else are about as thick as a collider.
static void set_slabs(grain_solver *solver, const grain_conditions *conditions) {
    grain_settings *settings = &solver->host_settings;
    double per_length[3], thickness = fmax(solver->collider_width / 2, 2 * conditions->extremes.largest_radius);
    for (int axis = 0; axis < 3; axis++) {
        double period = vec3_component(settings->period, axis);
        per_length[axis] = period > 0 ? SLABS / period : 1 / thickness;
    }
    settings->slabs_per_length = vec3_load(per_length);
}

static tumble_status place_clumps(grain_solver *held) {
    device *device = held->device;
    TRY(RESERVE(device, held->clumps, held->row_count, "clumps"));
    TRY(MAKE_ROOM(device, held->member_starts, held->row_count, "clumps"));
    TRY(MAKE_ROOM(device, held->member_places, held->count, "clumps"));
    TRY(scan_reserve(device, &held->scan, held->row_count));
    TRY(launch_grains_place_clumps(device, held->row_count HELD_SPHERES, held->clumps, held->templates,
                                   held->member_starts));
    TRY(device_scan(device, &held->scan, held->member_starts, held->row_count));
    TRY(launch_grains_index_members(device, held->count, held->identities, held->spins, held->member_starts,
                                    held->member_places, grains_now(held)));
    return launch_grains_step_clumps(device, held->row_count HELD_SPHERES EACH(FROM_HELD, CLUMP_PARAMETERS), false);
}

static tumble_status place_spheres(grain_solver *held) {
    grain_settings *settings = &held->host_settings;
    grain_status status = {.gone_grains = held->gone_grains, .gone_spheres = held->gone_spheres};
    TRY(UPLOAD(held->device, held->status, &status, 1, "grains"));
    TRY(launch_grains_place(held->device, held->count HELD_SPHERES));
    if (held->has_clumps)
        TRY(place_clumps(held));
    TRY(grains_read_status(held, &status));
    settings->level_count = 0;
    for (u32 level = 0; level < MOST_LEVELS; level++) {
        settings->levels[level] = (grid_level){.radius = float_of_bits(status.level_radii[level])};
        settings->level_count = status.level_radii[level] ? level + 1 : settings->level_count;
    }
    held->has_new_settings = true;
    TRY(grains_send_settings(held));
    if (settings->level_count > 1)
        TRY(MAKE_ROOM(held->device, held->sums, 6 * (size_t)held->count, "grains of different sizes"));
    if (settings->level_count > 1 || held->has_clumps || settings->collider_count)
        TRY(MAKE_ROOM(held->device, held->pushes, 2 * (size_t)held->count, "grains"));
    return TUMBLE_OK;
}

static double margin_of(const grain_conditions *conditions) {
    return 1.001 * JKR_STRETCH * conditions->pairs.largest_jkr_length * cbrt(conditions->extremes.largest_radius);
}

bool grains_can_retune(const grain_solver *solver, const grain_conditions *conditions) {
    const grain_settings *settings = &solver->host_settings;
    const pair_table *pairs = &conditions->pairs;
    return settings->model == pairs->kind.model && settings->history_words == history_words_of(pairs->kind) &&
           settings->has_cohesion == pairs->kind.has_cohesion && settings->material_count == pairs->material_count &&
           settings->margin.wide == margin_of(conditions);
}

tumble_status grains_retune(grain_solver *solver, const grain_conditions *conditions) {
    const pair_table *pairs = &conditions->pairs;
    set_scales(&solver->host_settings, conditions);
    solver->host_settings.pairs_per_world = pairs->is_by_world ? pairs->material_count * pairs->material_count : 0;
    size_t tables = pairs->is_by_world ? conditions->world_count : 1;
    TRY(UPLOAD_REALS(solver->device, solver->pairs, &pairs->values->stiffness,
                     tables * pairs->material_count * pairs->material_count, "pairs of materials"));
    solver->has_new_settings = true;
    return grains_send_settings(solver);
}

tumble_status grains_configure(grain_solver *solver, const grain_conditions *conditions, u32 row_count) {
    grain_settings *settings = &solver->host_settings;
    const pair_table *pairs = &conditions->pairs;
    TRY(grains_drop_lists(solver));
    device_forget_replays(solver->device);
    solver->row_count = row_count;
    solver->world_count = conditions->world_count;
    settings->model = pairs->kind.model;
    settings->history_words = history_words_of(pairs->kind);
    settings->has_cohesion = pairs->kind.has_cohesion;
    settings->material_count = pairs->material_count;
    settings->margin = either_of(margin_of(conditions));
    settings->least_radius = conditions->extremes.least_radius;
    settings->is_batch = conditions->world_count > 1;
    settings->collider_count = conditions->collider_count;
    set_domain(settings, conditions);
    set_slabs(solver, conditions);
    bool is_special = is_sheared(settings) || settings->orbit > 0 || pairs->kind.remembers_impacts;
    settings->steps_in_lanes = device_runs(solver->device, &grains_step_simd_kernel) && !is_special;
    solver->skin.steps_in_lanes = settings->steps_in_lanes;
    solver->skin.is_rolling_on_gpu = solver->device->info.is_gpu && pairs->kind.has_rolling;
    solver->is_plain =
        pairs->has_one_pair && !is_special && level_of(settings, 1.000001 * conditions->extremes.largest_radius) == 0;
    TRY(grains_retune(solver, conditions));
    return place_spheres(solver);
}

void grains_set_clock(grain_solver *solver, double epoch_time, u64 step, double time_step, double elapsed) {
    grain_settings *settings = &solver->host_settings;
    solver->has_new_settings |= ((is_sheared(settings) || solver->has_moving_walls) &&
                                 ((double)step != settings->first_step || epoch_time != settings->epoch_time)) ||
                                time_step != settings->time_step.wide || elapsed != settings->elapsed.wide;
    settings->epoch_time = epoch_time;
    settings->first_step = (double)step;
    settings->time_step = either_of(time_step);
    settings->elapsed = either_of(elapsed);
}

tumble_status grains_send_settings(grain_solver *solver) {
    if (solver->has_new_settings)
        TRY(UPLOAD(solver->device, solver->settings, &solver->host_settings, 1, "grains"));
    solver->has_new_settings = false;
    return TUMBLE_OK;
}

tumble_status grains_read_status(grain_solver *solver, grain_status *status) {
    TRY(buffer_read(solver->status.buffer, 0, 1, status));
    solver->gone_grains = status->gone_grains;
    solver->gone_spheres = status->gone_spheres;
    return TUMBLE_OK;
}

void grains_release(grain_solver *solver) {
    for (int side = 0; side < 2 && solver->device; side++)
        replay_release(solver->device, &solver->rebuilds[side]);
}
