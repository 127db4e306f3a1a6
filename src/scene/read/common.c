// Kinds of value that several sections of a scene hold.
#include "scene/read/read.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

tumble_status scene_steps_in(const tumble_scene *scene, const node *value, double duration, uint64_t *steps) {
    double count = round(duration / scene->time_step);
    REQUIRE_AT(value, count <= (double)SCENE_MAX_STEPS, "is %g steps, more than the limit of %g", count,
               (double)SCENE_MAX_STEPS);
    *steps = (uint64_t)count;
    return TUMBLE_OK;
}

tumble_status scene_take_cadence(const tumble_scene *scene, node *map, cadence fallback, cadence *when) {
    TRY(take_at_most_one(map, "every", "interval"));
    if (node_find(map, "interval")) {
        double interval;
        TRY(take_number(map, "interval", REQUIRED, POSITIVE, &interval));
        TRY(scene_steps_in(scene, node_find(map, "interval"), interval, &when->every));
        when->every = MAX(when->every, 1);
        return TUMBLE_OK;
    }
    char every[24];
    (void)snprintf(every, sizeof every, "%" PRIu64, fallback.every);
    when->follows_end = fallback.follows_end && !node_find(map, "every");
    return take_count(map, "every", every, 1, SCENE_MAX_STEPS, &when->every);
}

tumble_status scene_take_orientation(node *map, double orientation[4]) {
    TRY(take_vector(map, "orientation", "[1, 0, 0, 0]", 4, orientation));
    double length = hypot(hypot(orientation[0], orientation[1]), hypot(orientation[2], orientation[3]));
    REQUIRE_AT(node_find(map, "orientation"), isnormal(length),
               "a quaternion of length %g is no rotation; [1, 0, 0, 0] leaves things as they are", length);
    for (int i = 0; i < 4; i++)
        orientation[i] /= length;
    return TUMBLE_OK;
}

tumble_status scene_require_grains(const tumble_scene *scene, const node *key) {
    REQUIRE_AT(key, !key || node_find(scene->root, "grains"), "has no effect without grains");
    return TUMBLE_OK;
}

tumble_status scene_require_solids(const tumble_scene *scene, const node *key) {
    const node *root = scene->root;
    REQUIRE_AT(key, !key || node_find(root, "grains") || node_find(root, "bodies") || node_find(root, "robots"),
               "has no effect without grains, bodies or robots");
    return TUMBLE_OK;
}

const node *scene_find_named(const node *list, const char *name) {
    for (const node *entry = list ? list->first : NULL; entry; entry = entry->next)
        if (node_name(entry) && strcmp(node_name(entry), name) == 0)
            return entry;
    return NULL;
}

tumble_status scene_take_any_name(node *entry, const char **name) {
    TRY(take_text(entry, "name", name));
    REQUIRE_AT(entry->parent, strlen(*name) <= SCENE_MAX_NAME,
               "the name '%.20s...' is longer than the limit of %d bytes", *name, SCENE_MAX_NAME);
    return TUMBLE_OK;
}

tumble_status scene_take_name(node *entry, const char **name) {
    TRY(scene_take_any_name(entry, name));
    REQUIRE_AT(entry, scene_find_named(entry->parent, *name) == entry, "the name '%s' is used twice", *name);
    return TUMBLE_OK;
}

tumble_status scene_take_softening(node *map, const char *fallback, double *softening, bool *from_file) {
    node *value;
    TRY(take_value(map, "softening", fallback, &value));
    *from_file = strcmp(value->text, "file") == 0;
    value->quoted = false;
    return *from_file ? TUMBLE_OK : value_number(value, NOT_NEGATIVE, softening);
}

tumble_status scene_take_format(node *map, const char *fallback, tumble_format *format) {
    node *value;
    const char *name;
    TRY(take_value(map, "format", fallback, &value));
    TRY(value_text(value, &name));
    TRY_AT(value, tumble_format_from_name(name, format));
    value->quoted = false;
    return TUMBLE_OK;
}

// Tidies the folder but keeps the file's own name, even that of a link, since its ending may tell its format.
static void resolve_folder(char path[PATH_MAX]) {
    char folder[PATH_MAX], resolved[PATH_MAX], tidy[PATH_MAX];
    const char *name = strrchr(path, '/') + 1;
    (void)snprintf(folder, sizeof folder, "%.*s", (int)(name - path), path);
    if (realpath(folder, resolved) && snprintf(tidy, sizeof tidy, "%s/%s", resolved, name) < PATH_MAX)
        memcpy(path, tidy, strlen(tidy) + 1);
}

tumble_status scene_take_path(const tumble_scene *scene, node *map, const char *key, const char **path) {
    node *value;
    TRY(take_value(map, key, REQUIRED, &value));
    return scene_value_path(scene, value, path);
}

tumble_status scene_value_path(const tumble_scene *scene, node *value, const char **path) {
    TRY(value_text(value, path));
    if (**path == '/')
        return TUMBLE_OK;
    char whole[PATH_MAX];
    REQUIRE_AT(value, snprintf(whole, sizeof whole, "%s/%s", scene->folder, *path) < PATH_MAX, "the path is too long");
    resolve_folder(whole);
    TRY(document_keep_text(value->document, whole, strlen(whole), &value->text));
    *path = value->text;
    return TUMBLE_OK;
}
