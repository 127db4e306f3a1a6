// Bringing a run to its first step, from the scene or from a checkpoint.
#include "scene/build/build.h"
#include "scene/run/resume.h"
#include "scene/run/run.h"
#include "world/world.h"

#include <inttypes.h>

#define IN_THE_WAY "%s is among the results that this run would replace; choose another output folder"

// Results with no checkpoint are redone, but only if this scene will make them all again.
static tumble_status require_same_scene(const scene_run *run) {
    file_path path = folder_file(&run->folder, SCENE_FILE);
    tumble_scene_def def = tumble_default_scene(path.text);
    tumble_scene *earlier, *continued = NULL;
    TRY(scene_load_without_assets(&def, &earlier));
    tumble_status status = run_match_scenes(earlier, NULL, run->scene, &continued);
    uint64_t steps = earlier->steps;
    tumble_scene_destroy(earlier);
    tumble_scene_destroy(continued);
    TRY(status);
    REQUIRE(run->scene->steps >= steps,
            "time: the scene ends at step %" PRIu64
            ", but there is no checkpoint, and the results may reach step %" PRIu64,
            run->scene->steps, steps);
    return TUMBLE_OK;
}

static tumble_status require_same_inputs(const scene_run *run) {
    uint64_t earlier = folder_read_inputs(&run->folder);
    REQUIRE(!earlier || earlier == run_digest_inputs(&run->state),
            "there is no checkpoint, and a file that the scene reads does not hold what the run started from");
    return TUMBLE_OK;
}

static tumble_status require_replaceable(const scene_run *run) {
    const char *result = folder_find_result(&run->folder);
    if (!result)
        return TUMBLE_OK;
    REQUIRE(run->def.earlier_results != TUMBLE_EARLIER_REFUSE,
            "%s holds earlier results (%s); go on with --resume, replace them with --overwrite, or choose another "
            "--output",
            run->folder.path, result);
    if (run->def.earlier_results == TUMBLE_EARLIER_RESUME)
        TRY(run_explain_refusal(run, require_same_scene(run)));
    for (const scene_group *group = run->scene->groups; group < run->scene->groups + run->scene->group_count; group++)
        REQUIRE_AT(group->entry, group->source != SOURCE_FILE || !folder_holds_result(&run->folder, group->file.path),
                   IN_THE_WAY, group->file.path);
    for (const scene_asset *asset = run->scene->assets; asset < run->scene->assets + run->scene->asset_count; asset++)
        REQUIRE_AT(asset->key, !folder_holds_result(&run->folder, asset->path), IN_THE_WAY, asset->path);
    return TUMBLE_OK;
}

static tumble_status warn_of_long_step(const tumble_scene *scene, tumble_world *world) {
    double limit;
    TRY(scene_stable_step_in(scene, world, &limit));
    if (scene->time_step > limit)
        scene_notify(scene, TUMBLE_WARNING, node_find(node_find(scene->root, "time"), "step"),
                     "%g is above the grains' stable limit of %.3g; leave it out to have one chosen", scene->time_step,
                     limit);
    return scene_warn_of_long_interval(scene, world);
}

tumble_status run_check_start(const tumble_scene *scene, tumble_world *world, double *energy) {
    TRY(scene_check_start(scene, world));
    if (scene_has_grains(scene) && team_rank(part_team(world)) == 0)
        TRY(warn_of_long_step(scene, world));
    TRY(scene_warn_of_gravity_every(scene, world));
    tumble_diagnostics totals = {.size = sizeof totals};
    TRY(tumble_get_diagnostics(world, TUMBLE_ALL_WORLDS, &totals));
    *energy = total_energy(&totals);
    return world->slicers ? team_reduce(world->slicers, energy, 1, 1) : TUMBLE_OK;
}

// Outputs name things by the scene, so they could not describe others.
static tumble_status adopt(scene_run *run, tumble_world *world) {
    const tumble_scene *scene = run->scene;
    REQUIRE(world, "the world to run is NULL");
    REQUIRE(tumble_steps_taken(world) == 0, "results start at step 0, but the world is at step %" PRIu64,
            tumble_steps_taken(world));
    REQUIRE(tumble_time_step(world) == scene->time_step, "the world's time step is no longer the scene's");
    REQUIRE(tumble_body_count(world) == scene->body_copies * scene->worlds &&
                tumble_joint_count(world) == scene->joint_copies * scene->worlds &&
                tumble_world_count(world) == (int32_t)scene->worlds,
            "the world's bodies and joints are not the scene's, so its results cannot describe them");
    for (uint32_t i = 0; i < tumble_group_count(world); i++)
        REQUIRE(scene_find_group(scene, tumble_group_name(world, i)),
                "the group \"%s\" is not the scene's, so its results cannot describe it", tumble_group_name(world, i));
    run->world = world;
    return TUMBLE_OK;
}

static tumble_status build_whole(scene_run *run) {
    TRY(run->def.world ? adopt(run, *run->def.world) : tumble_scene_build(run->scene, &run->def.device, &run->world));
    return run_check_start(run->scene, run->world, &run->state.initial_energy);
}

static tumble_status build(scene_run *run) {
    const tumble_scene *scene = run->scene;
    TRY(run->crew ? run_build_parts(run) : build_whole(run));
    for (size_t i = 0; i < scene->group_count; i++)
        if (scene->groups[i].source == SOURCE_FILE)
            TRY(run_fingerprint_file(scene->groups[i].file.path, &run->state.fingerprints[i]));
    for (size_t i = 0; i < scene->asset_count; i++)
        TRY(run_fingerprint_asset(&scene->assets[i], &run->state.fingerprints[scene->group_count + i]));
    return run_prepare_tables(run, false);
}

// Another run may have come and gone while the world was being built.
static tumble_status claim_new_folder(scene_run *run) {
    TRY(folder_make(&run->folder));
    bool made = run->folder.made;
    run->folder.made = false;
    TRY(folder_lock(&run->folder));
    REQUIRE(run->folder.lock >= 0 && !folder_find_result(&run->folder), "another run has written to %s",
            run->folder.path);
    run->folder.made = made;
    return TUMBLE_OK;
}

static tumble_status begin(scene_run *run) {
    if (run->folder.lock >= 0)
        TRY(require_replaceable(run));
    TRY(build(run));
    if (run->folder.lock < 0)
        TRY(claim_new_folder(run));
    if (run->def.earlier_results == TUMBLE_EARLIER_RESUME)
        TRY(run_explain_refusal(run, require_same_inputs(run)));
    TRY(folder_clear(&run->folder));
    TRY(folder_write_scene(&run->folder, run->scene->text, run_digest_inputs(&run->state)));
    return run_open_tables(run);
}

tumble_status run_start(scene_run *run) {
    tumble_earlier_results earlier = run->def.earlier_results;
    REQUIRE((unsigned)earlier <= TUMBLE_EARLIER_OVERWRITE, "earlier_results is %d, which has no meaning", earlier);
    TRY(folder_lock(&run->folder));
    if (run->folder.lock < 0)
        return begin(run);
    TRY(folder_require_scene_is_ours(&run->folder));
    return earlier == TUMBLE_EARLIER_RESUME && folder_has(&run->folder, CHECKPOINT_FILE) ? run_resume(run) : begin(run);
}
