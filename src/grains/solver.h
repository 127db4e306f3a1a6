// The grain solver. It holds the true state of grains; the world's table shows it when asked.
#pragma once

#include "device/replay.h"
#include "device/sort.h"
#include "grains/clump.h"
#include "grains/filing.h"
#include "grains/ledger.h"
#include "grains/pairs.h"
#include "grains/report.h"
#include "grains/skin.h"
#include "grains/slabs.h"
#include "grains/wall_list.h"
#include "tumble/domain.h"

// The world's columns.
typedef struct grain_table {
    EACH(HELD, ROW_PARAMETERS, TRAIT_PARAMETERS)
    u32_buffer row_forms;
    quaternion_buffer row_orientations; // only with clumps
    contact_totals_buffer totals;       // only while observing
    u32 row_count;
} grain_table;

// Consecutive rows of one form.
typedef struct grain_batch {
    u32 first_row, count;
    u32 members; // of each clump; 0 for lone spheres
} grain_batch;

// Over every sphere ever added, so that nothing depends on when removed ones are cleared away.
typedef struct grain_extremes {
    double least_radius, largest_radius;
    double largest_diameter; // of a whole grain
    double per_mass;         // to the fixed point of flow planes, from the first grains
} grain_extremes;

// What the world decides. After a change to any of it, call grains_configure.
typedef struct grain_conditions {
    tumble_domain_def domain;
    double shear_start, shear_start_time;
    grain_extremes extremes;
    pair_table pairs;
    u32 world_count, collider_count;
} grain_conditions;

// The names that kernels give their parameters are members here, so that launches take them with EACH(FROM_HELD, ...).
// The world sets `row_pulls`, `dampings`, `colliders`, `triangles`, `nodes`, `world_words`, `collider_width`,
// `body_loads` and `flow_planes`. Start from zero but for the device.
typedef struct grain_solver {
    device *device;
    EACH(HELD, SPHERE_PARAMETERS)
    EACH(HELD, WALL_PARAMETERS, LEDGER_PARAMETERS, CLUMP_PARAMETERS)
    tree_node_buffer nodes;
    word_range_buffer world_words;
    double collider_width; // a typical one, or 0
    u64_buffer body_loads;
    u32_buffer slabs, wall_slots, bucket_starts, filed, starts, marks;
    u32_buffer listed_ghosts, late_spans; // 1 for each ghost that the lists need, and for each span that waits for one
    contact_record_buffer records;
    anchor_buffer filed_places; // these five for the step with no lists
    real4_buffer filed_velocities, spring_forces;
    sketch_group_buffer sketches;
    ticket_buffer tickets;
    u64_buffer keys;
    sort_space sort;
    scan_space scan;

    grain_settings host_settings;
    bool has_new_settings; // the device's are behind
    u32 count, next_key, row_count, world_count;
    u32 ghost_count;               // the last spheres, which keep their places and are moved by whoever put them there
    u32 gone_grains, gone_spheres; // as last read
    bool has_clumps, has_meshes, has_moving_walls, has_dynamic_bodies;
    bool is_plain;                                            // one level, one material and no shear, now and before
    enum { LISTS_NONE, LISTS_STALE, LISTS_GOOD } lists_state; // with none, history is in the ledger
    u64 lists_built;
    bool keeps_lists; // even where it could step without, and with the given skin
    double given_skin;
    bool steps_in_turns; // so that work which needs no ghosts goes before they arrive
    bool has_new_members;
    bool lies_by_bucket; // as the step with no lists wants, and not along a curve
    bool is_sorted;      // by a purge, so that the next lists need no sort
    bool has_coincidence;
    u32 coincident_row;
    skin_tuner skin;
    replay rebuilds[2]; // by side
} grain_solver;

// members.c. Call grains_configure after any of these.
// The batches are in order, and no other grain's row comes after their first.
tumble_status grains_append(grain_solver *solver, const grain_table *table, const grain_batch *batches,
                            size_t batch_count);
// For whoever writes spheres and their ledger straight into its arrays, while it has no lists. `count` is the new
// total, with its `ghost_count`.
tumble_status grains_make_room(grain_solver *held, u32 count);
void grains_note_arrivals(grain_solver *solver, u32 count, u32 ghost_count, u32 next_key, u32 ledger_words);
// `marks` has a word for each row.
tumble_status grains_reload(grain_solver *solver, const grain_table *table, const u32 *marks);
// The same, by the solver's own `marks`.
tumble_status grains_reload_marked(grain_solver *solver, const grain_table *table, bool forgets_contacts);
// Clears away grains that are marked or have left the domain, and marks the latter too. The rows after each move up.
// A failure clears none away, and afterwards there is room to thin columns of up to `row_bytes`.
tumble_status grains_purge(grain_solver *solver, u32 *marks, u32 row_count, size_t row_bytes);
// Straight after a purge, does the same to a column.
tumble_status grains_thin_rows(grain_solver *solver, buffer *column);

// configure.c
tumble_status grains_configure(grain_solver *solver, const grain_conditions *conditions, u32 row_count);
// When only the pairs have changed and the first holds, the second does instead, and keeps the lists.
bool grains_can_retune(const grain_solver *solver, const grain_conditions *conditions);
tumble_status grains_retune(grain_solver *solver, const grain_conditions *conditions);
// `step` is counted from the epoch, and `elapsed` is the length of the step before.
void grains_set_clock(grain_solver *solver, double epoch_time, u64 step, double time_step, double elapsed);
tumble_status grains_send_settings(grain_solver *solver);
tumble_status grains_read_status(grain_solver *solver, grain_status *status);
void grains_release(grain_solver *solver);

// lists.c
tumble_status grains_drop_lists(grain_solver *solver); // into the ledger
tumble_status grains_sort(grain_solver *held);         // with no lists; those that are gone go last
tumble_status grains_refresh_lists(grain_solver *solver);
double grains_choose_skin(grain_solver *solver);    // as a length, for lists about to be built
double grains_diameter(const grain_solver *solver); // the largest on the lowest level

tumble_status grains_lay_out_grid(grain_solver *solver, double skin);
tumble_status grains_reserve_grid(grain_solver *solver);
tumble_status grains_reserve_sort(grain_solver *solver);
tumble_status grains_sort_by_keys(grain_solver *held, u32 key_bits); // with each sphere's own number in `filed`

// listless.c. When the first holds, prepare steps with the second instead of refreshing lists.
bool grains_go_listless(const grain_solver *solver);
tumble_status grains_prepare_listless(grain_solver *solver);
tumble_status grains_queue_listless_step(grain_solver *held);
u64 grains_steps_ahead(const grain_solver *solver); // how many to queue before preparing again

// step.c. A pass starts with grains_queue_step, which halts it with HALT_STALE when the lists need refreshing.
// If there are ghosts, `ghosts_arrive` comes before the work that needs them.
tumble_status grains_queue_step(grain_solver *held, stage ghosts_arrive);
tumble_status grains_queue_collider_watch(grain_solver *held);
// Positions into the table and, if asked, velocities as they are stored before this pass's step.
tumble_status grains_queue_show(grain_solver *held, const grain_table *table, bool with_velocities);
void grains_note_outcome(grain_solver *solver, outcome outcome);
// The state at this whole step into the table, and loads onto bodies. `record_room` contacts fit in `records`.
tumble_status grains_observe(grain_solver *held, const grain_table *table, u32 record_room);

// For launches.
#define HELD_SPHERES EACH(FROM_HELD, SPHERE_PARAMETERS)

static inline u32 grains_now(const grain_solver *solver) {
    return solver->first_side * solver->host_settings.stride;
}

static inline u32 grains_own_count(const grain_solver *solver) {
    return solver->count - solver->ghost_count;
}
