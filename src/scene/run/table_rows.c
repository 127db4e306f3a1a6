#include "scene/run/table_rows.h"

#include "core/memory.h"
#include "core/text_stream.h"
#include "scene/run/crew/outputs.h"

#include <inttypes.h>

static const char *const WHAT = "a run's tables";

// In each world the probes' marks come first, then the track's, and then the longer ones of `wheel` probes.
static size_t wheel_marks_before(const tumble_scene *scene, size_t probe) {
    size_t count = FLOW_MARKS * scene->output.probe_count + track_mark_count(scene);
    for (size_t i = 0; i < probe; i++)
        count += scene->output.probes[i].type == PROBE_WHEEL ? WHEEL_MARKS : 0;
    return count;
}

size_t rows_marks_a_world(const tumble_scene *scene) {
    return wheel_marks_before(scene, scene->output.probe_count);
}

void write_row_start(const row_source *from) {
    double time = tumble_time(from->world);
    (void)fprintf(from->stream, "%" PRIu64, tumble_steps_taken(from->world));
    write_csv_numbers(from->stream, &time, 1);
    if (from->scene->worlds > 1)
        (void)fprintf(from->stream, ",%u", from->index);
}

static tumble_status write_log_row(const row_source *from, table_rows *rows, double blow_ups) {
    FILE *stream = from->stream;
    tumble_diagnostics totals = {.size = sizeof totals};
    TRY(tumble_get_diagnostics(from->world, (int32_t)from->index, &totals));
    rows->energy += total_energy(&totals);
    rows->overlap_ratio = fmax(rows->overlap_ratio, totals.max_overlap_ratio);
    if (blow_ups > 0)
        rows->first_blown_up = MIN(rows->first_blown_up, from->index);
    const double first[] = {(double)totals.count, totals.kinetic, totals.rotational, totals.potential};
    const double last[] = {(double)totals.contacts, totals.max_overlap};
    write_row_start(from);
    write_csv_numbers(stream, first, COUNT_OF(first));
    write_csv_numbers(stream, totals.momentum, 3);
    write_csv_numbers(stream, totals.angular_momentum, 3);
    write_csv_numbers(stream, last, COUNT_OF(last));
    uint64_t populations[TUMBLE_MAX_BLOCK_LEVELS] = {0};
    if (levels_logged(from->scene))
        TRY(tumble_count_block_levels(from->world, (int32_t)from->index, populations));
    for (int32_t level = 0; level < levels_logged(from->scene); level++)
        (void)fprintf(stream, ",%" PRIu64, populations[level]);
    write_csv_numbers(stream, &blow_ups, from->scene->worlds > 1);
    (void)fputc('\n', stream);
    return TUMBLE_OK;
}

static tumble_status write_world_rows(row_source *from, table_rows *rows, size_t table) {
    const tumble_scene *scene = from->scene;
    double *marks = rows->marks + from->index * rows->marks_a_world;
    if (table == JOINTS_TABLE)
        return write_joint_rows(from);
    if (table == TRACK_TABLE)
        return write_track_rows(from, marks + FLOW_MARKS * scene->output.probe_count);
    const scene_probe *probe = &scene->output.probes[table - FIRST_PROBE_TABLE];
    size_t index = table - FIRST_PROBE_TABLE;
    marks += probe->type == PROBE_WHEEL ? wheel_marks_before(scene, index) : FLOW_MARKS * index;
    if (probe->type == PROBE_FLOW || !rows->run)
        return write_probe_rows(from, probe, marks);
    return run_do_job(rows->run, (output_job){JOB_PROBE, .probe = index, .rows = from, .marks = marks});
}

static tumble_status write_held_worlds(row_source *from, size_t table, table_rows *rows) {
    uint32_t worlds = from->scene->worlds;
    world_range held = slice_worlds(from->world);
    double *blow_ups;
    TRY(ALLOCATE(blow_ups, worlds, WHAT));
    tumble_array array = tumble_default_array(blow_ups, worlds);
    tumble_status status =
        table == LOG_TABLE && worlds > 1 ? tumble_get_array(from->world, TUMBLE_BLOW_UPS, &array) : TUMBLE_OK;
    for (from->index = held.first; from->index < held.end && !status; from->index++)
        status =
            table == LOG_TABLE ? write_log_row(from, rows, blow_ups[from->index]) : write_world_rows(from, rows, table);
    free(blow_ups);
    return status;
}

static tumble_status write_text(const tumble_scene *scene, tumble_world *world, size_t table, table_rows *rows,
                                size_t *length) {
    row_source from = {text_stream_open(&rows->text, length), scene, .world = world};
    tumble_status status = from.stream ? write_held_worlds(&from, table, rows) : TUMBLE_OK;
    free_row_source(&from);
    return from.stream && fclose(from.stream) == 0 ? status : FAIL(TUMBLE_NO_MEMORY, "out of memory for %s", WHAT);
}

// `marks` is scratch for all the worlds'.
static tumble_status write_in_slices(const tumble_scene *scene, tumble_world *world, size_t table, table_rows *rows,
                                     double **marks) {
    team *team = world->slicers;
    world_range held = slice_worlds(world);
    size_t each = table == LOG_TABLE ? 0 : rows->marks_a_world, count = each * scene->worlds, length;
    double *kept = rows->marks;
    TRY(ALLOCATE(*marks, rows->marks_a_world * scene->worlds, WHAT));
    if (kept)
        memcpy(*marks, kept, count * sizeof *kept);
    TRY(team_pass(team, 0, EVERY_RANK, rows->marks = *marks, count * sizeof *kept));
    TRY(write_text(scene, world, table, rows, &length));
    count = each * (held.end - held.first);
    memmove(*marks, *marks + each * held.first, count * sizeof *kept);
    TRY(team_collect(team, 0, (void *)marks, &count, sizeof *kept, NULL));
    if (kept)
        memcpy(kept, *marks, count * sizeof *kept);
    length += team->rank == team->ranks - 1; // for the text's ending
    TRY(team_collect(team, 0, (void *)&rows->text, &length, 1, NULL));
    double found[] = {rows->energy, rows->overlap_ratio, -(double)rows->first_blown_up};
    TRY(team_reduce(team, found, 1, COUNT_OF(found)));
    rows->energy = found[0], rows->overlap_ratio = found[1], rows->first_blown_up = (uint32_t)-found[2];
    return TUMBLE_OK;
}

tumble_status rows_write(const tumble_scene *scene, tumble_world *world, size_t table, table_rows *rows) {
    rows->marks_a_world = rows_marks_a_world(scene), rows->first_blown_up = scene->worlds;
    if (!world->slicers)
        return write_text(scene, world, table, rows, &(size_t){0});
    double *marks = NULL;
    tumble_status status = write_in_slices(scene, world, table, rows, &marks);
    free(marks);
    return status;
}
