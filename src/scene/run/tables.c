// A run's tables: the log, the joints, the track and the probes.
#include "core/memory.h"
#include "scene/run/crew/outputs.h"
#include "scene/run/table_rows.h"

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

tumble_status run_prepare_tables(scene_run *run, bool from_checkpoint) {
    const tumble_scene *scene = run->scene;
    TRY(ALLOCATE(run->tables, MAX_TABLES, "a run's tables"));
    for (size_t table = 0; table < MAX_TABLES; table++)
        run->tables[table].file = -1;
    run->mark_count = rows_marks_a_world(scene) * scene->worlds;
    TRY(ALLOCATE(run->marks, run->mark_count, "a run's tables"));
    TRY(ALLOCATE(run->earlier_marks, run->mark_count, "a run's tables"));
    if (!from_checkpoint)
        return TUMBLE_OK;
    for (size_t table = 0; table < MAX_TABLES; table++)
        if (run_table_cadence(scene, table).every)
            TRY(table_require_rows(path_of(run, table), header_of(scene, table, &(header_text){""}),
                                   run->state.table_bytes[table]));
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

static tumble_status append_rows(scene_run *run, size_t table) {
    table_rows rows = {.marks = run->marks, .run = run_is_split(run) ? run : NULL};
    TRY(run_refresh_parts(run, table == LOG_TABLE));
    tumble_status status = run->world->slicers
                               ? run_do_job(run, (output_job){JOB_ROWS, .table = table, .written = &rows})
                               : rows_write(run->scene, run->world, table, &rows);
    if (!status && table == LOG_TABLE) {
        run->report.energy = rows.energy;
        warn_of_overlap(run, rows.overlap_ratio);
        if (rows.first_blown_up < run->scene->worlds)
            warn_of_blow_up(run, rows.first_blown_up);
    }
    if (!status)
        status = table_append(&run->tables[table], rows.text);
    free(rows.text);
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
