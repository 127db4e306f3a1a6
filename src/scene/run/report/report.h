// report.html, as the run loop sees it. It only watches: no result depends on it, and its failures are warnings.
#pragma once

#include "core/error.h"
#include "core/wall_time.h"

struct scene_run;

// The run waits for the device at the end of each of these anyway, so timing them holds nothing up.
typedef enum run_stage {
    STAGE_SETUP,
    STAGE_STEPS,
    STAGE_TABLES,
    STAGE_FORCE_CHECKS,
    STAGE_SNAPSHOTS,
    STAGE_PICTURES,
    STAGE_CHECKPOINTS,
    STAGE_PROGRESS,
    STAGE_REPORT,
    STAGE_COUNT
} run_stage;

// From here on, time is that of STAGE_SETUP and notices are kept.
tumble_status report_create(struct scene_run *run);
void report_destroy(struct scene_run *run);

// Once the folder is ready. It takes over what an earlier report there said of warnings and speed.
void report_begin(struct scene_run *run);

// Time goes to this stage until the next is entered. Returns the wall time.
double report_enter(struct scene_run *run, run_stage stage);

// How many may be taken before the report wants a picture.
uint64_t report_steps_to_picture(const struct scene_run *run);

// After each step's outputs. Now and then it writes the report so far.
void report_keep_up(struct scene_run *run);

// `message` goes with a status other than TUMBLE_OK.
void report_finish(struct scene_run *run, tumble_status status, const char *message);
