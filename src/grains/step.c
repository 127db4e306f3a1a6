// Launching a step, or an observation of one.
#include "grains/clumps.kernels.h"
#include "grains/observe.kernels.h"
#include "grains/solver.h"
#include "grains/step.kernels.h"
#include "grains/walls.kernels.h"

static tumble_status queue_walls(grain_solver *held, contact_totals_buffer totals, u32 record_room) {
    if (!held->host_settings.collider_count)
        return TUMBLE_OK;
    return launch_grains_touch_walls(held->device,
                                     (u32)MIN(held->near_walls.buffer->capacity, held->count)
                                         HELD_SPHERES EACH(FROM_HELD, WALL_PARAMETERS),
                                     held->body_loads, totals, held->records, record_room, totals.buffer != NULL);
}

static __typeof__(launch_grains_step_any) *choose_step(const grain_solver *solver) {
    const grain_settings *settings = &solver->host_settings;
    bool has_rolling = settings->history_words == ROLLING_WORDS;
    if (!solver->is_plain || settings->has_cohesion)
        return launch_grains_step_any;
    if (settings->model == MODEL_HERTZ)
        return has_rolling ? launch_grains_step_hertz_rolling : launch_grains_step_hertz;
    if (settings->model == MODEL_HOOKE)
        return has_rolling ? launch_grains_step_any : launch_grains_step_hooke;
    return launch_grains_step_spring;
}

// Ghosts have contacts only with larger spheres, which they push.
static tumble_status queue_turn(grain_solver *held, u32 turn) {
    u32 count = held->host_settings.level_count > 1 ? held->count : grains_own_count(held);
    if (!held->host_settings.steps_in_lanes)
        return choose_step(held)(held->device, count HELD_SPHERES, held->late_spans, turn);
    return launch_grains_step_simd(held->device, DIVIDE_UP(count, SPAN) HELD_SPHERES, held->late_spans, turn, count,
                                   held->is_plain && !held->host_settings.pairs_per_world);
}

tumble_status grains_queue_step(grain_solver *held, stage ghosts_arrive) {
    if (held->count == 0)
        return TUMBLE_OK;
    if (grains_go_listless(held))
        return grains_queue_listless_step(held);
    TRY(queue_walls(held, (contact_totals_buffer){0}, 0));
    bool takes_turns = held->ghost_count && held->steps_in_turns;
    TRY(takes_turns ? queue_turn(held, TURN_EARLY) : TUMBLE_OK);
    TRY(held->ghost_count ? ghosts_arrive.queue(ghosts_arrive.context) : TUMBLE_OK);
    TRY(queue_turn(held, takes_turns ? TURN_LATE : TURN_ALL));
    if (held->host_settings.level_count > 1)
        TRY(launch_grains_step_larger(held->device, held->count HELD_SPHERES));
    return launch_grains_step_clumps(
        held->device, held->has_clumps ? held->row_count : 0 HELD_SPHERES EACH(FROM_HELD, CLUMP_PARAMETERS), true);
}

tumble_status grains_queue_collider_watch(grain_solver *held) {
    return launch_grains_watch_colliders(
        held->device, held->count ? held->host_settings.collider_count : 0 HELD_SPHERES, held->colliders);
}

tumble_status grains_queue_show(grain_solver *held, const grain_table *table, bool with_velocities) {
    TRY(launch_grains_show(held->device, held->count HELD_SPHERES, table->row_positions, table->row_velocities,
                           with_velocities));
    return launch_grains_show_clumps(held->device, held->has_clumps ? held->row_count : 0, held->clumps,
                                     table->row_positions, table->row_velocities, with_velocities);
}

void grains_note_outcome(grain_solver *solver, outcome outcome) {
    if (solver->count == 0)
        return;
    solver->first_side = (u32)((solver->first_side + outcome.passes) % 2);
    solver->skin.age += outcome.passes;
    if (outcome.reason != HALT_STALE)
        return;
    solver->lists_state = LISTS_STALE;
    skin_note_stale(&solver->skin, float_of_bits(outcome.needed) / grains_diameter(solver));
}

tumble_status grains_observe(grain_solver *held, const grain_table *table, u32 record_room) {
    device *device = held->device;
    TRY(buffer_zero(table->totals.buffer, 0, table->row_count));
    if (held->count == 0)
        return TUMBLE_OK;
    TRY(queue_walls(held, table->totals, record_room));
    TRY(launch_grains_observe_spheres(device, held->count HELD_SPHERES, table->row_positions, table->row_velocities,
                                      table->row_spins, table->totals, held->records, record_room));
    TRY(launch_grains_observe_larger(device, held->host_settings.level_count > 1 ? held->count : 0 HELD_SPHERES,
                                     table->row_positions, table->row_velocities, table->row_spins, table->totals));
    return launch_grains_observe_clumps(
        device, held->has_clumps ? held->row_count : 0 HELD_SPHERES EACH(FROM_HELD, CLUMP_PARAMETERS),
        table->row_positions, table->row_velocities, table->row_spins, table->row_orientations, table->totals);
}
