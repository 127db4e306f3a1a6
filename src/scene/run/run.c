// The run loop. The clock decides how steps are batched and when checkpoints fall, and neither changes a result.
#include "scene/run/run.h"

#include "core/memory.h"
#include "core/sized.h"
#include "scene/run/crew/outputs.h"

static const double batch_seconds = 0.15;
static const double parts_batch_seconds = 0.6; // as all their ghosts are brought up to date after each
static const double series_seconds = 2; // the index is rewritten whole, so not after each of many quick snapshots

typedef struct pacing {
    uint64_t batch;
    double started, checkpoint_written, series_written; // wall times
    bool series_is_behind;
} pacing;

static tumble_status update_series(scene_run *run, pacing *pace) {
    if (!pace->series_is_behind)
        return TUMBLE_OK;
    report_enter(run, STAGE_SNAPSHOTS);
    TRY(run_write_series(run->scene, &run->folder, run->report.step));
    pace->series_written = wall_time();
    pace->series_is_behind = false;
    return TUMBLE_OK;
}

static tumble_status write_file(scene_run *run, job_kind kind, const char *name) {
    file_path path = folder_file(&run->folder, name);
    TRY(run_do_job(run, (output_job){kind, path, .sharding = run->def.sharding}));
    return shards_sweep(path.text);
}

static tumble_status write_file_of_step(scene_run *run, job_kind kind, const char *inner_name, const char *extension) {
    TRY(folder_make_inner(&run->folder, inner_name));
    return write_file(run, kind, name_for_step(inner_name, tumble_steps_taken(run->world), extension).text);
}

// The report's step is the latest one whose outputs are all written.
static tumble_status write_outputs(scene_run *run, pacing *pace) {
    const tumble_scene *scene = run->scene;
    uint64_t step = tumble_steps_taken(run->world);
    report_enter(run, STAGE_TABLES);
    TRY(run_write_rows(run));
    report_enter(run, STAGE_FORCE_CHECKS);
    TRY(run_sample_force_error(run));
    report_enter(run, STAGE_SNAPSHOTS);
    if (output_is_due(scene, scene->output.contacts, step))
        TRY(write_file_of_step(run, JOB_CONTACTS, CONTACTS_FOLDER, ".csv"));
    if (output_is_due(scene, scene->output.snapshots, step)) {
        TRY(write_file_of_step(run, JOB_SNAPSHOT, SNAPSHOT_FOLDER, tumble_format_extension(scene->output.format)));
        pace->series_is_behind = true;
    }
    if (output_is_due(scene, scene->output.pictures, step)) {
        report_enter(run, STAGE_PICTURES);
        TRY(run_write_picture(run));
    }
    run->report.step = step;
    run->report.count = run_count_members(run) + run_count_alike(run, tumble_dynamic_body_count(run->world));
    run->report.time = tumble_time(run->world);
    run->report.seconds = wall_time() - pace->started;
    return wall_time() - pace->series_written >= series_seconds ? update_series(run, pace) : TUMBLE_OK;
}

// Snapshots are on the disk when they appear, so only the tables have to be made to last first.
static tumble_status write_checkpoint(scene_run *run, pacing *pace) {
    report_enter(run, STAGE_CHECKPOINTS);
    TRY(run_secure_tables(run));
    TRY(run_attach_state(run->scene, &run->state, run->world));
    TRY(write_file(run, JOB_CHECKPOINT, CHECKPOINT_FILE));
    pace->checkpoint_written = wall_time();
    return TUMBLE_OK;
}

static uint64_t steps_to_next(cadence when, uint64_t step) {
    return when.every ? when.every - step % when.every : UINT64_MAX;
}

static tumble_status take_batch(scene_run *run, pacing *pace) {
    const tumble_scene *scene = run->scene;
    uint64_t step = run->report.step, steps = MIN(pace->batch, scene->steps - step);
    for (size_t table = 0; table < MAX_TABLES; table++)
        steps = MIN(steps, steps_to_next(run_table_cadence(scene, table), step));
    steps = MIN(steps, steps_to_next(scene->output.contacts, step));
    steps = MIN(steps, steps_to_next(scene->output.snapshots, step));
    steps = MIN(steps, steps_to_next(scene->output.pictures, step));
    steps = MIN(steps, report_steps_to_picture(run));
    steps = MIN(steps, scene_steady_steps(scene, step));
    double before = report_enter(run, STAGE_STEPS);
    TRY(run_take_steps(run, steps));
    double fitting =
        (double)steps * (run->world->part ? parts_batch_seconds : batch_seconds) / fmax(wall_time() - before, 1e-9);
    pace->batch = (uint64_t)fmax(1, fmin(fitting, 8 * (double)steps));
    return TUMBLE_OK;
}

static tumble_status run_to_end(scene_run *run, pacing *pace) {
    for (;;) {
        TRY(write_outputs(run, pace));
        report_keep_up(run);
        report_enter(run, STAGE_PROGRESS);
        bool go_on = !run->def.progress || run->def.progress(run->world, &run->report, run->def.context);
        bool ended = run->report.step == run->scene->steps;
        if (ended || !go_on || wall_time() - pace->checkpoint_written >= 60 * run->scene->output.checkpoint_minutes)
            TRY(write_checkpoint(run, pace));
        if (ended || !go_on)
            TRY(update_series(run, pace));
        if (ended)
            return TUMBLE_OK;
        if (!go_on)
            return FAIL(TUMBLE_INTERRUPTED, "stopped at step %llu", (unsigned long long)run->report.step);
        TRY(take_batch(run, pace));
    }
}

// Leaves the outputs so far usable, and the failure's own message in place.
static void tidy_after_stop(scene_run *run, pacing *pace, tumble_status status) {
    char *message;
    if (memory_copy_text(tumble_last_error(), &message))
        return;
    if (status == TUMBLE_BAD_INPUT && tumble_steps_taken(run->world) == 0) {
        folder_undo(&run->folder);
    } else {
        (void)update_series(run, pace);
        report_finish(run, status, message);
    }
    error_set("%s", message);
    free(message);
}

static tumble_status start_and_run(scene_run *run) {
    TRY(run_start(run));
    if (run->def.world && *run->def.world != run->world) {
        tumble_world_destroy(*run->def.world);
        *run->def.world = run->world;
    }
    tumble_run_report *report = &run->report;
    report->step = report->first_step = tumble_steps_taken(run->world);
    report->count = run_count_members(run) + run_count_alike(run, tumble_dynamic_body_count(run->world));
    report->initial_energy = run->state.initial_energy;
    report->energy = NAN;
    report_begin(run);
    double now = wall_time();
    pacing pace = {1, now, now, -INFINITY, .series_is_behind = report->first_step > 0};
    tumble_status status = run_to_end(run, &pace);
    if (status)
        tidy_after_stop(run, &pace, status);
    else
        report_finish(run, status, NULL);
    return status;
}

static tumble_status prepare(scene_run *run, tumble_run_report *report) {
    const tumble_scene *scene = run->scene;
    REQUIRE(scene, "the scene is NULL");
    REQUIRE((unsigned)run->def.sharding <= TUMBLE_SHARD_NEVER, "sharding is %d, which has no meaning",
            run->def.sharding);
    run->report = (tumble_run_report){.size = sizeof run->report,
                                      .last_step = scene->steps,
                                      .has_grains = scene_has_grains(scene),
                                      .bodies = scene->dynamic_copies * scene->worlds};
    if (report)
        TRY(sized_write(report, &run->report, "tumble_run_report"));
    run->folder = (output_folder){.path = run->def.output, .lock = -1};
    TRY(run_call_crew(run));
    return report_create(run);
}

tumble_status tumble_run(const tumble_scene *scene, const tumble_run_def *def, tumble_run_report *report) {
    scene_run run = {.scene = scene, .def = tumble_default_run(NULL)};
    TRY(sized_read(&run.def, def, "tumble_run_def"));
    tumble_status status = prepare(&run, report);
    if (status) {
        run_dismiss_crew(&run, status);
        return status;
    }
    status = start_and_run(&run);
    report_destroy(&run);
    run_close_tables(&run);
    tumble_painter_destroy(run.painter);
    folder_release(&run.folder);
    run_dismiss_crew(&run, status);
    if (!run.def.world || *run.def.world != run.world)
        tumble_world_destroy(run.world);
    tumble_scene_destroy(run.continued);
    if (report)
        (void)sized_write(report, &run.report, "tumble_run_report");
    return status;
}
