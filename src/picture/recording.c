// Opening a run's folder, and going from frame to frame.
#include "picture/recording.h"

#include "core/compare.h"
#include "core/memory.h"
#include "core/sized.h"
#include "scene/build/build.h"
#include "scene/build/mechanisms.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static file_path file_of(const recording *run, const char *name) {
    return folder_file(&(output_folder){.path = run->folder}, name);
}

static file_path snapshot_of(const recording *run, size_t frame) {
    const char *extension = tumble_format_extension(run->scene->output.format);
    return file_of(run, name_for_step(SNAPSHOT_FOLDER, run->steps[frame], extension).text);
}

static tumble_status find_snapshots(recording *run) {
    DIR *inner = run->scene->output.snapshots.every ? opendir(file_of(run, SNAPSHOT_FOLDER).text) : NULL;
    if (!inner)
        return TUMBLE_OK;
    tumble_status status = TUMBLE_OK;
    for (const struct dirent *entry = readdir(inner); entry && !status; entry = readdir(inner)) {
        uint64_t step;
        const char *extension = name_after_step(entry->d_name, &step);
        if (extension && step <= SCENE_MAX_STEPS &&
            strcmp(extension, tumble_format_extension(run->scene->output.format)) == 0 &&
            !(status = GROW(run->steps, run->step_capacity, run->frame_count + 1, "a list of snapshots")))
            run->steps[run->frame_count++] = step;
    }
    (void)closedir(inner);
    if (run->frame_count)
        qsort(run->steps, run->frame_count, sizeof *run->steps, compare_u64);
    return status;
}

// Ids go by world: its particles and grains, and then its bodies. The first snapshot says how many come before them.
static tumble_status number_bodies(recording *run) {
    const tumble_scene *scene = run->scene;
    body_table *table = &run->world->bodies;
    u64 others = (u64)(scene->worlds - 1) * scene->body_copies;
    snapshot_ends ends;
    TRY(recording_skim(snapshot_of(run, 0).text, scene->output.format, &ends));
    for (size_t last = scene->body_copies; last > 0; last--)
        if (body_is_dynamic(table, last - 1)) {
            others += last;
            break;
        }
    others = ends.ids ? others : run->world->dynamics.dynamic_count;
    u64 first_body = (MAX(ends.ids ? ends.ids : ends.rows, others) - others) / scene->worlds;
    for (size_t i = 0; i < table->count; i++)
        table->bodies[i].id = i + (table->bodies[i].world + 1) * first_body;
    return TUMBLE_OK;
}

// It is never stepped.
static tumble_status build_bodies(recording *run, const tumble_device_def *device) {
    const tumble_scene *scene = run->scene;
    tumble_world_def def = scene_world_def(scene, device ? *device : tumble_default_device());
    def.worlds = (int32_t)scene->worlds;
    def.gravity.mutual = false, def.gravity.every = 0;
    TRY(tumble_world_create(&def, &run->world));
    TRY(scene_add_materials(scene, run->world));
    TRY(scene_add_mechanisms(scene, run->world, 0));
    if (scene->worlds > 1)
        TRY(tumble_copy_first_world(run->world));
    run->world->granular.domain = scene->domain; // for the camera
    EACH_GROUP (group, scene)
        TRY(name_list_add(&run->world->groups, group->name));
    const body_table *table = &run->world->bodies;
    if (!table->count)
        return TUMBLE_OK;
    TRY(ALLOCATE(run->first_motions, table->count, "bodies"));
    memcpy(run->first_motions, table->motions, table->count * sizeof *table->motions);
    return number_bodies(run);
}

static tumble_status open_recording(recording *run, const char *folder, const tumble_device_def *device) {
    REQUIRE(*folder && strlen(folder) < PATH_MAX - NAME_MAX, "the folder's name is empty or too long");
    TRY(memory_copy_text(folder, &run->folder));
    file_path scene = file_of(run, SCENE_FILE), checkpoint = file_of(run, CHECKPOINT_FILE);
    REQUIRE(access(folder, F_OK) == 0, "cannot open %s: %s", folder, strerror(errno));
    REQUIRE(access(scene.text, F_OK) == 0, "%s is not a run's output folder: it has no " SCENE_FILE, folder);
    tumble_scene_def def = tumble_default_scene(scene.text);
    TRY(tumble_scene_load(&def, &run->scene));
    TRY(find_snapshots(run));
    if (run->frame_count)
        return build_bodies(run, device);
    REQUIRE(access(checkpoint.text, F_OK) == 0, "%s has no snapshots and no checkpoint to draw", folder);
    run->is_checkpoint = true, run->frame_count = 1;
    return tumble_world_load(checkpoint.text, device, &run->world);
}

void recording_close(recording *run) {
    if (!run)
        return;
    tumble_world_destroy(run->world);
    tumble_scene_destroy(run->scene);
    free(run->folder), free(run->steps), free(run->first_motions), free(run);
}

tumble_status tumble_painter_open(const char *folder, const tumble_device_def *device, tumble_painter **painter) {
    REQUIRE(folder && painter, "the folder, or the place for its painter, is NULL");
    *painter = NULL;
    recording *run;
    TRY(ALLOCATE(run, 1, "a painter"));
    tumble_status status = open_recording(run, folder, device);
    if (status || (status = tumble_painter_create(run->world, painter))) {
        recording_close(run);
        return status;
    }
    (*painter)->recording = run;
    if ((status = tumble_load_frame(*painter, 0)))
        tumble_painter_destroy(*painter), *painter = NULL;
    return status;
}

uint64_t tumble_frame_count(const tumble_painter *painter) {
    return painter && painter->recording ? painter->recording->frame_count : 0;
}

// Gives a driven wall the velocity and spin that it has for the step that starts at `now`.
static void steer_wall(recording *run, const scene_body *wall, u64 now) {
    const tumble_scene *scene = run->scene;
    body_table *table = &run->world->bodies;
    tumble_body_def def;
    scene_definition_at(scene, &wall->def, sizeof def, (double)now + 0.5, &def);
    for (size_t i = 0; i < scene->worlds * wall->copies.count; i++) {
        body_motion *motion =
            table->motions + i / wall->copies.count * scene->body_copies + wall->copies.first + i % wall->copies.count;
        *motion = motion_at(*motion, table->waypoints, (double)now * scene->time_step);
        motion->start.orientation = quaternion_normalised(motion->start.orientation);
        motion->velocity = vec3_load(def.velocity), motion->spin = vec3_load(def.spin);
    }
}

// No snapshot holds walls, so their events are played again.
static void move_walls(recording *run, u64 step) {
    const tumble_scene *scene = run->scene;
    if (step < run->walls_step && run->first_motions) {
        memcpy(run->world->bodies.motions, run->first_motions, run->world->bodies.count * sizeof(body_motion));
        run->walls_step = 0;
    }
    for (u64 now = run->walls_step; now < step; run->walls_step = now) {
        u64 next = UINT64_MAX;
        for (const scene_event *event = scene->events; event < scene->events + scene->event_count; event++) {
            const scene_body *wall = event->kind == EVENT_BODY ? scene->bodies + event->owner : NULL;
            u64 end = MIN(event->end, event->replaced_at);
            if (!wall || wall->def.motion != TUMBLE_MOTION_DRIVEN || wall->def.path || now > end)
                continue;
            if (now >= event->start)
                steer_wall(run, wall, now);
            next = MIN(next, now < event->start ? event->start : now < end ? now + 1 : next);
        }
        now = MIN(next, step);
    }
    run->world->clock.steps = step;
}

tumble_status tumble_load_frame(tumble_painter *painter, uint64_t frame) {
    REQUIRE(painter, "the painter is NULL");
    recording *run = painter->recording;
    REQUIRE(run, "a live world has no frames to load");
    REQUIRE(frame < run->frame_count, "there is no frame %" PRIu64 ": %s has %zu, counted from 0", frame, run->folder,
            run->frame_count);
    if (run->is_checkpoint)
        return TUMBLE_OK;
    move_walls(run, run->steps[frame]);
    return recording_read_frame(painter, snapshot_of(run, frame).text);
}

tumble_status recording_show(tumble_painter *painter, tumble_colouring colouring) {
    const recording *run = painter->recording;
    if (run->is_checkpoint)
        return live_show(painter, colouring);
    REQUIRE(colouring != TUMBLE_COLOUR_FORCE,
            "%s: snapshots hold no forces; to colour by force, have the run draw output.pictures", run->folder);
    REQUIRE(colouring != TUMBLE_COLOUR_STRESS || run->has_stresses,
            "%s: its snapshots hold no stresses; add stress to output.snapshots.fields, or have the run draw "
            "output.pictures",
            run->folder);
    return TUMBLE_OK;
}

tumble_status tumble_painter_look(const tumble_painter *painter, tumble_picture_def *def) {
    REQUIRE(painter && def, "the painter, or the place for its look, is NULL");
    tumble_picture_def look = tumble_default_picture();
    if (painter->recording)
        TRY(tumble_scene_look(painter->recording->scene, painter, &look));
    return sized_write(def, &look, "tumble_picture_def");
}
