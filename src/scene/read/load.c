// From text to a scene: parse, apply the settings, then read each section.
#include "core/memory.h"
#include "core/sized.h"
#include "scene/build/build.h"
#include "scene/read/read.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>

// Three digits, rounded down, so that the choice reads well.
static tumble_status choose_step(tumble_scene *scene, node *time) {
    double limit = INFINITY;
    if (scene_has_grains(scene))
        TRY(scene_least_step(scene, tumble_suggest_time_step, &limit));
    REQUIRE_AT(time, isfinite(limit), "the key 'step' is missing; one is chosen only for grains that move");
    int exponent = (int)floor(log10(limit)) - 2;
    char step[32];
    (void)snprintf(step, sizeof step, "%de%d", (int)(limit / pow(10, exponent)), exponent);
    TRY(take_number(time, "step", step, POSITIVE, &scene->time_step));
    scene_notify(scene, TUMBLE_NOTE, time,
                 "chose a step of %g, within half of the grains' stable limit and a twentieth of a collision",
                 scene->time_step);
    return TUMBLE_OK;
}

static tumble_status read_time(tumble_scene *scene, node *time) {
    TRY(node_find(time, "step") ? take_number(time, "step", REQUIRED, POSITIVE, &scene->time_step)
                                : choose_step(scene, time));
    TRY(take_at_most_one(time, "steps", "end"));
    if (node_find(time, "steps"))
        return take_count(time, "steps", REQUIRED, 0, SCENE_MAX_STEPS, &scene->steps);
    REQUIRE_AT(time, node_find(time, "end"), "the key 'steps' or 'end' is missing");
    double end;
    TRY(take_number(time, "end", REQUIRED, NOT_NEGATIVE, &end));
    TRY(scene_steps_in(scene, node_find(time, "end"), end, &scene->steps));
    if (end > 0 && !scene->steps)
        scene_notify(scene, TUMBLE_WARNING, node_find(time, "end"),
                     "%g is under half of the step, %g, so no step will be taken", end, scene->time_step);
    return TUMBLE_OK;
}

static tumble_status read_contents(tumble_scene *scene) {
    TRY(scene_read_domain(scene));
    TRY(scene_read_gravity(scene));
    TRY(scene_read_materials(scene));
    TRY(scene_read_groups(scene));
    TRY(scene_read_bodies(scene));
    TRY(scene_read_robots(scene));
    TRY(scene_read_joints(scene));
    TRY(scene_read_solver(scene));
    TRY(scene_check_constants(scene));
    TRY(scene_read_damping(scene));
    return scene_read_events(scene);
}

// The step may follow from the contents, and all that is counted in steps follows from it.
static tumble_status read_schedule(tumble_scene *scene, node *time) {
    TRY(read_time(scene, time));
    TRY(scene_read_blocks(scene, time));
    TRY(scene_schedule_events(scene));
    for (size_t i = 0; i < scene->group_count; i++)
        if (scene->groups[i].source == SOURCE_POUR)
            TRY(scene_schedule_pour(scene, &scene->groups[i]));
    return scene_read_output(scene);
}

static tumble_status read_sections(tumble_scene *scene) {
    node *root = scene->root, *time;
    uint64_t worlds;
    int precision;
    TRY(keys_refuse_planned(root));
    TRY(keys_expect(root, "time seed precision worlds domain gravity materials pairs contact particles grains bodies "
                          "robots joints solver damping events output"));
    TRY(take_map(root, "time", REQUIRED, "step steps end blocks accuracy", &time));
    TRY(take_count(root, "seed", "0", 0, UINT64_MAX, &scene->seed));
    TRY(take_choice(root, "precision", "mixed", "mixed double", &precision));
    scene->precision = (tumble_precision)precision;
    TRY(take_count(root, "worlds", "1", 1, TUMBLE_MAX_WORLDS, &worlds));
    scene->worlds = (uint32_t)worlds;
    TRY(read_contents(scene));
    TRY(read_schedule(scene, time));
    return keys_require_used(root, "this scene");
}

static tumble_status find_folder(tumble_scene *scene, const char *path) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    char folder[PATH_MAX] = ".", resolved[PATH_MAX];
    if (slash)
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash + 1 - path), path);
    REQUIRE(realpath(folder, resolved), "cannot find the scene's folder, %s: %s", folder, strerror(errno));
    return document_keep_text(&scene->document, resolved, strlen(resolved), &scene->folder);
}

static tumble_status parse(tumble_scene *scene, const tumble_scene_def *def) {
    if (def->text) {
        document_source source = {def->path ? def->path : "scene", def->text, strlen(def->text), true};
        TRY(document_parse(&scene->document, source, &scene->root));
    } else {
        REQUIRE(def->path, "a scene needs a path or text");
        TRY(document_parse_file(&scene->document, def->path, &scene->root));
    }
    REQUIRE_AT(scene->root, !node_is_null(scene->root), "the scene is empty");
    REQUIRE_AT(scene->root, scene->root->kind == NODE_MAP, "not a scene: expected keys such as time and particles");
    return find_folder(scene, def->path);
}

static tumble_status load(tumble_scene *scene, const tumble_scene_def *def) {
    scene->notice = def->notice;
    scene->settling = def->settling;
    scene->notice_context = def->notice_context;
    scene->skips_settling = def->skip_settling;
    TRY(parse(scene, def));
    // Before the settings, so that setting one output does not switch the default snapshots off.
    if (!node_find(scene->root, "output")) {
        node *output, *snapshots;
        TRY(node_add(scene->root, "output", NODE_MAP, &output));
        TRY(node_add(output, "snapshots", NODE_MAP, &snapshots));
    }
    for (size_t i = 0; i < def->setting_count; i++) {
        REQUIRE(def->settings && def->settings[i], "setting %zu is NULL", i);
        TRY(scene_apply_setting(scene->root, def->settings[i]));
    }
    TRY(read_sections(scene));
    return document_print(scene->root, &scene->text);
}

static tumble_status create(const tumble_scene_def *def, bool skips_assets, tumble_scene **scene) {
    REQUIRE(scene, "the place for the scene is NULL");
    *scene = NULL;
    tumble_scene_def whole = tumble_default_scene(NULL);
    TRY(sized_read(&whole, def, "tumble_scene_def"));
    TRY(ALLOCATE(*scene, 1, "a scene"));
    (*scene)->skips_assets = skips_assets;
    notice_listener earlier = notice_listen((notice_listener){(const tumble_scene **)scene, &(*scene)->load_notices});
    tumble_status status = load(*scene, &whole);
    notice_listen(earlier);
    if (status) {
        tumble_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

tumble_status tumble_scene_load(const tumble_scene_def *def, tumble_scene **scene) {
    return create(def, false, scene);
}

tumble_status scene_load_without_assets(const tumble_scene_def *def, tumble_scene **scene) {
    return create(def, true, scene);
}

void tumble_scene_destroy(tumble_scene *scene) {
    if (!scene)
        return;
    for (size_t i = 0; i < scene->asset_count; i++) {
        tumble_mesh_destroy(scene->assets[i].mesh);
        tumble_robot_destroy(scene->assets[i].robot);
    }
    name_list *lists[] = {&scene->shared_assets, &scene->body_names, &scene->joint_names, &scene->robot_names};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        name_list_free(lists[i]);
    notice_record_free(&scene->load_notices);
    free(scene->bodies);
    free(scene->joints);
    free(scene->motors);
    document_free(&scene->document);
    free(scene->text);
    free(scene);
}

const char *tumble_scene_text(const tumble_scene *scene) {
    return scene ? scene->text : NULL;
}

uint64_t tumble_scene_steps(const tumble_scene *scene) {
    return scene ? scene->steps : 0;
}
