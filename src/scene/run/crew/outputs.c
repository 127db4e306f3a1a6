#include "scene/run/crew/outputs.h"

#include "core/memory.h"
#include "formats/checkpoint_table.h"
#include "formats/world_image.h"
#include "world/part/gather.h"
#include "world/part/split.h"

#include <unistd.h>

static tumble_status begin_shards(const tumble_world *world, const output_job *job, bool can_have, shard_set *shards) {
    bool is_forced = job->sharding == TUMBLE_SHARD_ALWAYS;
    bool is_large = job->sharding == TUMBLE_SHARD_AUTO && tumble_count(world) > TUMBLE_SHARDS_ABOVE;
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

static tumble_status make_output(const tumble_scene *scene, tumble_world *world, const output_job *job) {
    const scene_probe *probe = scene->output.probes + job->probe;
    shard_set shards;
    switch (job->kind) {
    case JOB_CHECKPOINT:
        TRY(begin_shards(world, job, true, &shards));
        return checkpoint_save(world, &shards);
    case JOB_SNAPSHOT:
        TRY(begin_shards(world, job, scene->output.format == TUMBLE_FORMAT_VTKHDF, &shards));
        return run_write_snapshot(scene, world, &shards);
    case JOB_CONTACTS:
        return run_write_contacts(scene, world, job->path.text);
    case JOB_PROBE:
        return world_is_first(world) ? write_probe_rows(job->rows, probe, job->marks) : help_probe(scene, world, probe);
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
    char *image = NULL;
    tumble_status status = copy_surroundings(crew, path, &image);
    free(image);
    return status ? status : part_split(&crew->team, job->pins_split, crew->part, crew->part);
}

// The others' working folders may not be rank 0's.
static tumble_status hear_job(crew *crew, output_job *job) {
    char here[PATH_MAX], *told = NULL;
    size_t bytes = sizeof *job;
    if (crew->team.rank == 0) {
        output_job copy = *job = *crew->job;
        if (*job->path.text && *job->path.text != '/' && getcwd(here, sizeof here))
            copy.path = folder_file(&(output_folder){.path = here}, job->path.text);
        return team_broadcast(&crew->team, &(char *){(char *)&copy}, &bytes);
    }
    tumble_status status = team_broadcast(&crew->team, &told, &bytes);
    if (!status)
        memcpy(job, told, sizeof *job);
    free(told);
    return status;
}

static tumble_status gather(crew *crew);

tumble_status crew_do_job(crew *crew) {
    output_job job;
    TRY(hear_job(crew, &job));
    if (job.kind == JOB_RESUME)
        return resume(crew, &job);
    if (job.kind == JOB_WHOLE)
        return gather(crew);
    TRY(crew_refresh(crew, FRESH_FOR_SAVING));
    return make_output(crew->scene, crew->part, &job);
}

tumble_status run_do_job(scene_run *run, output_job job) {
    if (!run->crew && job.kind == JOB_RESUME)
        return tumble_world_load(job.path.text, &run->def.device, &run->world);
    if (!run_is_split(run) && job.kind != JOB_RESUME)
        return make_output(run->scene, run->world, &job);
    run->crew->job = &job;
    tumble_status status = crew_order(run->crew, ORDER_JOB, 0);
    run->crew->job = NULL, run->world = run->crew->part;
    return status;
}

// Beside rank 0's part if there is room, and otherwise on the host.
static tumble_device_def device_for_whole(const crew *crew) {
    const tumble_world *part = crew->part;
    tumble_device_def def = crew->device;
    double members = fmax(particles_row_count(&part->particles), 1);
    double needed = (double)tumble_memory_in_use(part) * (1 + (double)tumble_count(part) / members);
    if (part->device->info.is_gpu && needed > 0.8 * (double)part->device->info.memory_bytes)
        def = tumble_default_device(), def.backend = TUMBLE_BACKEND_CPU;
    return def;
}

static tumble_status load_empty_whole(crew *crew) {
    char *image = NULL;
    size_t bytes;
    tumble_device_def def = device_for_whole(crew);
    tumble_status status = world_image_save(crew->part, &image, &bytes);
    if (!status && !(status = world_image_load(image, bytes, &def, &crew->whole)))
        crew->whole->stopwatch = crew->part->stopwatch;
    free(image);
    return status;
}

static tumble_status gather(crew *crew) {
    TRY(crew_refresh(crew, FRESH_FOR_SAVING));
    if (crew->team.rank == 0)
        TRY(load_empty_whole(crew));
    return part_gather(crew->part, crew->whole);
}

void run_drop_whole(scene_run *run) {
    tumble_painter_destroy(run->painter);
    tumble_world_destroy(run->crew->whole);
    run->painter = NULL, run->crew->whole = NULL;
}

// The run keeps its own state with the part, and may have changed it since the whole was gathered.
static tumble_status copy_attachments(const tumble_world *from, tumble_world *to) {
    for (u32 i = 0; i < from->attachment_names.count; i++)
        TRY(tumble_attach(to, from->attachment_names.names[i], from->attachments[i].data, from->attachments[i].bytes));
    return TUMBLE_OK;
}

tumble_status run_whole_world(scene_run *run, tumble_world **whole) {
    *whole = run->world;
    if (!run_is_split(run))
        return TUMBLE_OK;
    tumble_status status = run->crew->whole ? TUMBLE_OK : run_do_job(run, (output_job){.kind = JOB_WHOLE});
    if (status)
        run_drop_whole(run);
    TRY(status);
    *whole = run->crew->whole;
    return copy_attachments(run->world, *whole);
}
