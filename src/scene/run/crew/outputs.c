#include "scene/run/crew/outputs.h"

#include "core/memory.h"
#include "formats/checkpoint_table.h"
#include "formats/world_image.h"
#include "scene/run/table_rows.h"
#include "world/part/gather.h"

#include <unistd.h>

static tumble_status begin_shards(const tumble_world *world, const output_job *job, bool can_have, shard_set *shards) {
    headcount members;
    TRY(team_count(world_team(world), part_own_count(world), &members));
    bool is_forced = job->sharding == TUMBLE_SHARD_ALWAYS;
    bool is_large = job->sharding == TUMBLE_SHARD_AUTO && members.total > TUMBLE_SHARDS_ABOVE;
    return shards_begin(job->path.text, world_team(world), can_have && (is_forced || is_large), is_forced, shards);
}

static tumble_status help_probe(const tumble_scene *scene, tumble_world *world, const scene_probe *probe) {
    char *text = NULL;
    size_t length;
    row_source from = {open_memstream(&text, &length), scene, .world = world};
    if (!from.stream)
        return FAIL(TUMBLE_NO_MEMORY, "out of memory for a probe's row");
    tumble_status status = write_probe_rows(&from, probe, (double[WHEEL_MARKS]){0});
    free_row_source(&from);
    (void)fclose(from.stream);
    free(text);
    return status;
}

static tumble_status write_rows(const tumble_scene *scene, tumble_world *world, const output_job *job) {
    table_rows own = {0};
    tumble_status status = rows_write(scene, world, job->table, part_is_first(world) ? job->written : &own);
    free(own.text);
    return status;
}

static tumble_status make_output(const tumble_scene *scene, tumble_world *world, const output_job *job) {
    const scene_probe *probe = scene->output.probes + job->probe;
    shard_set shards;
    switch (job->kind) {
    case JOB_CHECKPOINT:
        TRY(begin_shards(world, job, true, &shards));
        return checkpoint_save(world, &shards);
    case JOB_SNAPSHOT:
        TRY(begin_shards(world, job, scene->output.format == TUMBLE_FORMAT_VTKHDF && !world->slicers, &shards));
        return run_write_snapshot(scene, world, &shards);
    case JOB_CONTACTS:
        return run_write_contacts(scene, world, job->path.text);
    case JOB_PROBE:
        return part_is_first(world) ? write_probe_rows(job->rows, probe, job->marks) : help_probe(scene, world, probe);
    case JOB_ROWS:
        return write_rows(scene, world, job);
    default:
        return world->part ? part_take_likeness(world, scene->output.look.colouring, job->most_drawn) : TUMBLE_OK;
    }
}

static tumble_status copy_surroundings(crew *crew, const char *path, char **image) {
    size_t bytes = 0;
    if (crew->team.rank == 0) {
        TRY(tumble_world_load(path, &crew->device, &crew->part));
        TRY(world_image_save(crew->part, image, &bytes));
    }
    TRY(team_broadcast(&crew->team, image, &bytes));
    return crew->team.rank ? world_image_load(*image, bytes, &crew->device, &crew->part) : TUMBLE_OK;
}

// Where the ranks do not share the output folder, rank 0 has to read it all.
static tumble_status resume(crew *crew, const output_job *job) {
    const char *path = job->path.text;
    u64 is_cut_off = access(path, R_OK) != 0;
    TRY(team_agree(&crew->team, TOPIC_NEWS, &is_cut_off));
    if (!is_cut_off)
        return checkpoint_load((checkpoint_file){path, .team = &crew->team, .is_pinned = job->pins_split},
                               &crew->device, &crew->part);
    REQUIRE(!job->is_batch, "every rank must be able to read %s, to resume a batch", path);
    char *image = NULL;
    tumble_status status = copy_surroundings(crew, path, &image);
    free(image);
    return status ? status : part_split(&crew->team, job->pins_split, crew->part);
}

// The others' working folders may not be rank 0's.
static tumble_status hear_job(crew *crew, output_job *job) {
    char here[PATH_MAX];
    if (crew->job)
        *job = *crew->job;
    if (*job->path.text && *job->path.text != '/' && getcwd(here, sizeof here))
        job->path = folder_file(&(output_folder){.path = here}, job->path.text);
    return team_pass(&crew->team, 0, EVERY_RANK, job, sizeof *job);
}

tumble_status crew_do_job(crew *crew) {
    output_job heard = {0};
    TRY(hear_job(crew, &heard));
    const output_job *job = crew->job ? crew->job : &heard;
    if (job->kind == JOB_RESUME)
        return resume(crew, job);
    TRY(crew->part->slicers ? TUMBLE_OK : crew_refresh(crew, FRESH_FOR_SAVING));
    return make_output(crew->scene, crew->part, job);
}

tumble_status run_do_job(scene_run *run, output_job job) {
    if (!run->crew)
        return job.kind == JOB_RESUME ? tumble_world_load(job.path.text, &run->def.device, &run->world)
                                      : make_output(run->scene, run->world, &job);
    run->crew->job = &job;
    tumble_status status = crew_order(run->crew, ORDER_JOB, 0);
    run->crew->job = NULL, run->world = run->crew->part;
    return status;
}
