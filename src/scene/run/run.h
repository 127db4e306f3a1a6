// A run in progress: start.c brings it to its first step, and run.c takes it from there.
#pragma once

#include "scene/run/checkpoint.h"
#include "scene/run/log.h"
#include "scene/run/snapshots.h"

typedef struct scene_run {
    const tumble_scene *scene;
    tumble_scene *continued; // what `scene` points to after a restart
    tumble_run_def def;
    tumble_world *world;
    output_folder folder;
    run_log log;
    run_state state;
    tumble_run_report report;
} scene_run;

// Makes or restores the world and readies the folder. Nothing is written or deleted until all has been checked.
tumble_status run_start(scene_run *run);

static inline double total_energy(const tumble_diagnostics *totals) {
    return totals->kinetic + totals->rotational + totals->potential;
}
