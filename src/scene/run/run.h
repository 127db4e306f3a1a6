// A run in progress: start.c brings it to its first step, and run.c takes it from there.
#pragma once

#include "scene/run/checkpoint.h"
#include "scene/run/report/report.h"
#include "scene/run/snapshots.h"
#include "scene/run/table.h"
#include "tumble/gravity.h"

typedef struct scene_run {
    const tumble_scene *scene;
    tumble_scene *continued; // what `scene` points to after a restart
    tumble_run_def def;
    tumble_world *world;     // with a crew, perhaps only rank 0's part
    struct crew *crew;       // NULL on one device
    tumble_painter *painter; // made for the first picture
    output_folder folder;
    run_table *tables; // MAX_TABLES of them
    // The totals at each table's latest row, from which the next takes its means; and as they were before this step.
    double *marks, *earlier_marks;
    size_t mark_count;
    bool has_warned_of_overlap, has_warned_of_blow_up;
    uint64_t next_sampling; // the step from which the force error is due again
    run_state state;
    tumble_run_report report;
    struct report_page *page;
} scene_run;

// Makes or restores the world and readies the folder. Nothing is written or deleted until all has been checked.
tumble_status run_start(scene_run *run);

// Refuses or warns of a new world's faults, and readies its totals. Every part does this, and rank 0's speaks.
tumble_status run_check_start(const tumble_scene *scene, tumble_world *world, double *energy);

// restore.c
tumble_status run_resume(scene_run *run);
tumble_status run_explain_refusal(const scene_run *run, tumble_status status); // to resume

// Samples the multipole method's error, if that is due (force_error.c).
tumble_status run_sample_force_error(scene_run *run);

tumble_status run_write_picture(scene_run *run); // pictures.c

// Several ranks (crew/lead.c)

tumble_status run_call_crew(scene_run *run);  // before the run starts; dismiss it even when this fails
tumble_status run_brief_crew(scene_run *run); // with the scene
tumble_status run_build_parts(scene_run *run);
void run_dismiss_crew(scene_run *run, tumble_status status);
tumble_status run_take_steps(scene_run *run, uint64_t steps);
// Readies the run's world to give its bodies, joints and flows, and if asked its diagnostics.
tumble_status run_refresh_parts(scene_run *run, bool with_totals);
uint64_t run_count_members(const scene_run *run);
uint64_t run_count_alike(const scene_run *run, uint64_t in_its_world); // bodies or joints, of every slice
tumble_status run_measure_gravity(scene_run *run, tumble_gravity_report *found);

// The log, the track and the probes (tables.c)

cadence run_table_cadence(const tumble_scene *scene, size_t table); // off for a table that the scene lacks

// Makes room for them. From a checkpoint, it takes up its marks and checks that the files have all their rows.
tumble_status run_prepare_tables(scene_run *run, bool from_checkpoint);
tumble_status run_open_tables(scene_run *run);
tumble_status run_write_rows(scene_run *run);    // those that are due
tumble_status run_secure_tables(scene_run *run); // for a checkpoint
void run_close_tables(scene_run *run);

static inline double total_energy(const tumble_diagnostics *totals) {
    return totals->kinetic + totals->rotational + totals->potential;
}
