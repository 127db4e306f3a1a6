// A run's tables: the log, the joints, the track and the probes.
#include "core/memory.h"
#include "scene/run/crew/outputs.h"

#include <inttypes.h>

static const char MARKS[] = "marks";
static const char log_header[] =
    TABLE_START "count,kinetic,rotational,potential,px,py,pz,lx,ly,lz,contacts,max_overlap\n";

static const scene_probe *probe_of(const tumble_scene *scene, size_t table) {
    return &scene->output.probes[table - FIRST_PROBE_TABLE];
}

cadence run_table_cadence(const tumble_scene *scene, size_t table) {
    const scene_output *output = &scene->output;
    if (table == LOG_TABLE)
        return output->log;
    if (table < FIRST_PROBE_TABLE)
        return (table == TRACK_TABLE ? output->tracked_count : output->tracked_joint_count) ? output->track
                                                                                            : (cadence){0};
    return table - FIRST_PROBE_TABLE < scene->output.probe_count ? probe_of(scene, table)->when : (cadence){0};
}

static file_path path_of(const scene_run *run, size_t table) {
    static const char *const files[FIRST_PROBE_TABLE] = {LOG_FILE, JOINTS_FILE, TRACK_FILE};
    if (table < FIRST_PROBE_TABLE)
        return folder_file(&run->folder, files[table]);
    char name[SCENE_MAX_NAME + 32];
    (void)snprintf(name, sizeof name, PROBES_FOLDER "/%s.csv", probe_of(run->scene, table)->name);
    return folder_file(&run->folder, name);
}

typedef struct header_text {
    char text[sizeof log_header + sizeof "world,blow_ups," + TUMBLE_MAX_BLOCK_LEVELS * sizeof ",level_00"];
} header_text;

static int32_t levels_logged(const tumble_scene *scene) {
    return scene->blocks.levels > 1 ? scene->blocks.levels : 0;
}

static const char *plain_header_of(const tumble_scene *scene, size_t table) {
    const char *const headers[FIRST_PROBE_TABLE] = {log_header, joints_header, track_header};
    if (table < FIRST_PROBE_TABLE)
        return headers[table];
    static const char *const of_probes[] = {[PROBE_FLOW] = flow_header,
                                            [PROBE_REGION] = region_header,
                                            [PROBE_CLUSTERS] = clusters_header,
                                            [PROBE_WHEEL] = wheel_header};
    return of_probes[probe_of(scene, table)->type];
}

static const char *header_of(const tumble_scene *scene, size_t table, header_text *room) {
    bool is_batch = scene->worlds > 1;
    size_t used = (size_t)snprintf(room->text, sizeof room->text, TABLE_START "%s%s", is_batch ? "world," : "",
                                   plain_header_of(scene, table) + strlen(TABLE_START)) -
                  1;
    for (int32_t level = 0; level < levels_logged(scene) && table == LOG_TABLE; level++)
        used += (size_t)snprintf(room->text + used, sizeof room->text - used, ",level_%d\n", level) - 1;
    if (is_batch && table == LOG_TABLE)
        (void)snprintf(room->text + used, sizeof room->text - used, ",blow_ups\n");
    return room->text;
}

// In each world the probes' marks come first, then the track's, and then the longer ones of `wheel` probes.
static size_t wheel_marks_before(const tumble_scene *scene, size_t probe) {
    size_t count = FLOW_MARKS * scene->output.probe_count + track_mark_count(scene);
    for (size_t i = 0; i < probe; i++)
        count += scene->output.probes[i].type == PROBE_WHEEL ? WHEEL_MARKS : 0;
    return count;
}

tumble_status run_prepare_tables(scene_run *run, bool from_checkpoint) {
    const tumble_scene *scene = run->scene;
    TRY(ALLOCATE(run->tables, MAX_TABLES, "a run's tables"));
    for (size_t table = 0; table < MAX_TABLES; table++)
        run->tables[table].file = -1;
    run->marks_a_world = wheel_marks_before(scene, scene->output.probe_count);
    run->mark_count = run->marks_a_world * scene->worlds;
    TRY(ALLOCATE(run->marks, run->mark_count, "a run's tables"));
    TRY(ALLOCATE(run->earlier_marks, run->mark_count, "a run's tables"));
    if (!from_checkpoint)
        return TUMBLE_OK;
    for (size_t table = 0; table < MAX_TABLES; table++)
        if (run_table_cadence(scene, table).every)
            TRY(table_require_length(path_of(run, table), run->state.table_bytes[table]));
    if (!scene_has_contacts(scene))
        return TUMBLE_OK;
    size_t bytes = 0;
    const void *marks = tumble_attachment(run->world, MARKS, &bytes);
    REQUIRE(marks && bytes == run->mark_count * sizeof *run->marks, "the run's state is damaged");
    memcpy(run->marks, marks, bytes);
    return TUMBLE_OK;
}

tumble_status run_open_tables(scene_run *run) {
    if (run->scene->output.probe_count)
        TRY(folder_make_inner(&run->folder, PROBES_FOLDER));
    for (size_t table = 0; table < MAX_TABLES; table++)
        if (run_table_cadence(run->scene, table).every)
            TRY(table_open(&run->tables[table], path_of(run, table), header_of(run->scene, table, &(header_text){""}),
                           run->state.table_bytes[table]));
    return TUMBLE_OK;
}

void write_row_start(const row_source *from) {
    double time = tumble_time(from->world);
    (void)fprintf(from->stream, "%" PRIu64, tumble_steps_taken(from->world));
    write_csv_numbers(from->stream, &time, 1);
    if (from->scene->worlds > 1)
        (void)fprintf(from->stream, ",%u", from->index);
}

static void warn_of_overlap(scene_run *run, double ratio) {
    const double most = 0.05;
    if (ratio <= most || run->has_warned_of_overlap || !scene_has_grains(run->scene))
        return;
    run->has_warned_of_overlap = true;
    uint64_t step = tumble_steps_taken(run->world);
    scene_notify(run->scene, TUMBLE_WARNING, node_find(run->scene->root, "grains"),
                 "at step %" PRIu64 " an overlap is %.1f%% of a radius, above 5%%; %s", step, 100 * ratio,
                 step ? "the grains are too soft for their load or speed" : "grains start inside each other or a wall");
}

static void warn_of_blow_up(scene_run *run, uint32_t index) {
    if (!run->has_warned_of_blow_up)
        scene_notify(run->scene, TUMBLE_WARNING, node_find(run->scene->root, "worlds"),
                     "by step %" PRIu64 " world %u had blown up, and was put back to its start; the log's blow_ups "
                     "counts these for each world. The time step may be too long",
                     tumble_steps_taken(run->world), index);
    run->has_warned_of_blow_up = true;
}

static tumble_status write_log_row(const row_source *from, scene_run *run, double blow_ups) {
    FILE *stream = from->stream;
    tumble_diagnostics totals = {.size = sizeof totals};
    TRY(tumble_get_diagnostics(run->world, (int32_t)from->index, &totals));
    run->report.energy = (from->index ? run->report.energy : 0) + total_energy(&totals);
    warn_of_overlap(run, totals.max_overlap_ratio);
    if (blow_ups > 0)
        warn_of_blow_up(run, from->index);
    const double first[] = {(double)totals.count, totals.kinetic, totals.rotational, totals.potential};
    const double last[] = {(double)totals.contacts, totals.max_overlap};
    write_row_start(from);
    write_csv_numbers(stream, first, COUNT_OF(first));
    write_csv_numbers(stream, totals.momentum, 3);
    write_csv_numbers(stream, totals.angular_momentum, 3);
    write_csv_numbers(stream, last, COUNT_OF(last));
    uint64_t populations[TUMBLE_MAX_BLOCK_LEVELS] = {0};
    if (levels_logged(run->scene))
        TRY(tumble_count_block_levels(run->world, (int32_t)from->index, populations));
    for (int32_t level = 0; level < levels_logged(run->scene); level++)
        (void)fprintf(stream, ",%" PRIu64, populations[level]);
    write_csv_numbers(stream, &blow_ups, run->scene->worlds > 1);
    (void)fputc('\n', stream);
    return TUMBLE_OK;
}

static tumble_status write_world_rows(row_source *from, scene_run *run, size_t table) {
    const tumble_scene *scene = run->scene;
    double *marks = run->marks + from->index * run->marks_a_world;
    if (table == JOINTS_TABLE)
        return write_joint_rows(from);
    if (table == TRACK_TABLE)
        return write_track_rows(from, marks + FLOW_MARKS * scene->output.probe_count);
    const scene_probe *probe = probe_of(scene, table);
    size_t index = table - FIRST_PROBE_TABLE;
    marks += probe->type == PROBE_WHEEL ? wheel_marks_before(scene, index) : FLOW_MARKS * index;
    if (probe->type == PROBE_FLOW || !run->crew)
        return write_probe_rows(from, probe, marks);
    return run_do_job(run, (output_job){JOB_PROBE, .probe = index, .rows = from, .marks = marks});
}

static tumble_status write_rows_of(FILE *stream, scene_run *run, size_t table) {
    uint32_t worlds = run->scene->worlds;
    row_source from = {stream, run->scene, .world = run->world};
    TRY(run_refresh_parts(run, table == LOG_TABLE));
    double *blow_ups;
    TRY(ALLOCATE(blow_ups, worlds, "a run's tables"));
    tumble_array array = tumble_default_array(blow_ups, worlds);
    tumble_status status =
        table == LOG_TABLE && worlds > 1 ? tumble_get_array(run->world, TUMBLE_BLOW_UPS, &array) : TUMBLE_OK;
    for (; from.index < worlds && !status; from.index++)
        status =
            table == LOG_TABLE ? write_log_row(&from, run, blow_ups[from.index]) : write_world_rows(&from, run, table);
    free_row_source(&from);
    free(blow_ups);
    return status;
}

static tumble_status append_rows(scene_run *run, size_t table) {
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    tumble_status status = stream ? write_rows_of(stream, run, table) : TUMBLE_OK;
    if (!stream || fclose(stream) != 0)
        status = FAIL(TUMBLE_NO_MEMORY, "out of memory for a row of %s", run->tables[table].path.text);
    if (!status)
        status = table_append(&run->tables[table], text);
    free(text);
    return status;
}

tumble_status run_write_rows(scene_run *run) {
    memcpy(run->earlier_marks, run->marks, run->mark_count * sizeof *run->marks);
    for (size_t table = 0; table < MAX_TABLES; table++) {
        run->state.table_bytes[table] = run->tables[table].bytes;
        if (output_is_due(run->scene, run_table_cadence(run->scene, table), tumble_steps_taken(run->world)))
            TRY(append_rows(run, table));
    }
    return TUMBLE_OK;
}

tumble_status run_secure_tables(scene_run *run) {
    for (size_t table = 0; table < MAX_TABLES; table++)
        if (run->tables[table].file >= 0)
            TRY(table_sync(&run->tables[table]));
    if (!scene_has_contacts(run->scene))
        return TUMBLE_OK;
    return tumble_attach(run->world, MARKS, run->earlier_marks, run->mark_count * sizeof *run->marks);
}

void run_close_tables(scene_run *run) {
    for (size_t table = 0; table < MAX_TABLES && run->tables; table++)
        table_close(&run->tables[table]);
    free(run->tables);
    free(run->marks);
    free(run->earlier_marks);
}
