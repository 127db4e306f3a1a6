#include "scene/run/resume.h"

#include "scene/read/keys.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static tumble_status keep_spacing(const tumble_scene *earlier, const tumble_scene *scene, tumble_scene **continued) {
    const struct {
        const char *key;
        cadence before, now;
    } outputs[] = {{"log", earlier->output.log, scene->output.log},
                   {"snapshots", earlier->output.snapshots, scene->output.snapshots}};
    char texts[2][64];
    const char *settings[] = {texts[0], texts[1]};
    tumble_scene_def def = tumble_default_scene(NULL);
    def.text = scene->text;
    def.settings = settings;
    for (size_t i = 0; i < 2; i++)
        if (outputs[i].now.follows_end && outputs[i].before.every)
            (void)snprintf(texts[def.setting_count++], sizeof texts[0], "output.%s.every=%" PRIu64, outputs[i].key,
                           outputs[i].before.every);
    return tumble_scene_load(&def, continued);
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

// The checkpoint has all that a file held, so one that is simply gone does no harm.
static tumble_status compare_file(const scene_group *before, uint64_t fingerprint_before, const scene_group *now) {
    if (now->source != SOURCE_FILE || before->source != SOURCE_FILE)
        return TUMBLE_OK;
    if (strcmp(before->file.path, now->file.path) == 0 && access(now->file.path, F_OK) != 0)
        return TUMBLE_OK;
    uint64_t fingerprint;
    TRY(run_fingerprint_file(now->file.path, &fingerprint));
    REQUIRE(fingerprint == fingerprint_before, "particles.%s.file, %s, does not hold what the run started from",
            now->name, now->file.path);
    return TUMBLE_OK;
}

tumble_status run_match_scenes(const tumble_scene *earlier, const run_state *state, const tumble_scene *scene,
                               tumble_scene **continued) {
    TRY(keep_spacing(earlier, scene, continued));
    const char *free_keys =
        state ? "time.steps time.end output.checkpoint particles[].file" : "time.steps time.end output.checkpoint";
    TRY(compare(earlier->root, (*continued)->root, free_keys));
    for (size_t i = 0; state && i < scene->group_count; i++)
        TRY(compare_file(&earlier->groups[i], state->fingerprints[i], &scene->groups[i]));
    return TUMBLE_OK;
}
