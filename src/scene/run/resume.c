#include "scene/run/resume.h"

#include "scene/read/keys.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define FREE_KEYS "time.steps time.end output.checkpoint"
#define FILE_KEYS                                                                                                \
    "particles[].file grains[].file grains[].clump grains[].fill.shape.mesh.file grains[].pour.shape.mesh.file " \
    "bodies[].path bodies[].shape.mesh.file bodies[].shapes[].mesh.file output.probes[].shape.mesh.file "        \
    "bodies[].shape.convex.file bodies[].shapes[].convex.file bodies[].shape.heightfield.file "                  \
    "bodies[].shapes[].heightfield.file bodies[].mixed_shapes[].mesh.file bodies[].mixed_shapes[].convex.file "  \
    "bodies[].mixed_shapes[].heightfield.file robots[].file robots[].packages"

typedef struct kept_spacings {
    char texts[5 + SCENE_MAX_PROBES][64 + SCENE_MAX_NAME];
    const char *settings[5 + SCENE_MAX_PROBES];
    size_t count;
} kept_spacings;

static void keep(kept_spacings *kept, const char *key, const char *name, cadence before, cadence now) {
    if (!now.follows_end || !before.every)
        return;
    char *text = kept->texts[kept->count];
    (void)snprintf(text, sizeof kept->texts[0], "output.%s%s.every=%" PRIu64, key, name, before.every);
    kept->settings[kept->count++] = text;
}

static tumble_status keep_spacing(const tumble_scene *earlier, const tumble_scene *scene, tumble_scene **continued) {
    const scene_output *before = &earlier->output, *now = &scene->output;
    kept_spacings kept = {0};
    keep(&kept, "log", "", before->log, now->log);
    keep(&kept, "snapshots", "", before->snapshots, now->snapshots);
    keep(&kept, "contacts", "", before->contacts, now->contacts);
    keep(&kept, "pictures", "", before->pictures, now->pictures);
    keep(&kept, "track", "", before->track, now->track);
    for (size_t i = 0; i < MIN(before->probe_count, now->probe_count); i++)
        keep(&kept, "probes.", now->probes[i].name, before->probes[i].when, now->probes[i].when);
    tumble_scene_def def = tumble_default_scene(NULL);
    def.text = scene->text;
    def.settings = kept.settings;
    def.setting_count = kept.count;
    TRY(tumble_scene_load(&def, continued));
    // Only now, since what loading has to say has been said.
    (*continued)->notice = scene->notice;
    (*continued)->notice_context = scene->notice_context;
    return TUMBLE_OK;
}

// `free_keys` are the patterns of those that may differ.
static tumble_status compare(const node *before, const node *now, const char *free_keys) {
    const node *either = now ? now : before;
    if (!either || words_find(free_keys, node_pattern(either).text) >= 0)
        return TUMBLE_OK;
    REQUIRE(before && now, "%s has been %s", node_path(either).text, now ? "added" : "removed");
    REQUIRE(before->kind == now->kind && strcmp(before->text, now->text) == 0, "%s was %s and is now %s",
            node_path(now).text, before->text, now->text);
    if (now->kind == NODE_LIST) {
        REQUIRE(before->count == now->count, "%s had %u entries and now has %u", node_path(now).text, before->count,
                now->count);
        for (const node *a = before->first, *b = now->first; a && b; a = a->next, b = b->next)
            TRY(compare(a, b, free_keys));
        return TUMBLE_OK;
    }
    EACH_CHILD (child, now)
        TRY(compare(node_find(before, child->key), child, free_keys));
    EACH_CHILD (child, before)
        if (!node_find(now, child->key))
            TRY(compare(child, NULL, free_keys));
    return TUMBLE_OK;
}

static tumble_status require_content(const scene_asset *file, uint64_t fingerprint_before) {
    uint64_t fingerprint;
    TRY(run_fingerprint_asset(file, &fingerprint));
    REQUIRE(fingerprint == fingerprint_before, "%s, %s, %sdoes not hold what the run started from",
            node_path(file->key).text, file->path, file->robot ? "or one of its meshes, " : "");
    return TUMBLE_OK;
}

// The checkpoint has all that a file held, so one that is simply gone does no harm.
static tumble_status compare_file(const scene_group *before, uint64_t fingerprint_before, const scene_group *now) {
    if (now->source != SOURCE_FILE || before->source != SOURCE_FILE)
        return TUMBLE_OK;
    if (strcmp(before->file.path, now->file.path) == 0 && access(now->file.path, F_OK) != 0)
        return TUMBLE_OK;
    return require_content(&(scene_asset){node_find(now->entry, "file"), .path = now->file.path}, fingerprint_before);
}

tumble_status run_match_scenes(const tumble_scene *earlier, const run_state *state, const tumble_scene *scene,
                               tumble_scene **continued) {
    TRY(keep_spacing(earlier, scene, continued));
    TRY(compare(earlier->root, (*continued)->root, state ? FREE_KEYS " " FILE_KEYS : FREE_KEYS));
    REQUIRE(earlier->asset_count == scene->asset_count, "a clump or a path has been added or removed");
    REQUIRE(earlier->sharing == scene->sharing, "a body has been given another's mesh");
    for (size_t i = 0; state && i < scene->asset_count; i++)
        TRY(require_content(&scene->assets[i], state->fingerprints[scene->group_count + i]));
    for (size_t i = 0; state && i < scene->group_count; i++)
        TRY(compare_file(&earlier->groups[i], state->fingerprints[i], &scene->groups[i]));
    return TUMBLE_OK;
}
