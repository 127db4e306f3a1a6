// Finding bodies, links and joints by name.
#include "scene/read/read.h"

#include <stdio.h>
#include <stdlib.h>

// Takes NAME or NAME[COPY]. `*copy` is left alone for the first.
static bool find_entry(const name_list *names, const char *name, uint32_t *entry, size_t *copy) {
    if (name_list_find(names, name, entry))
        return true;
    const char *bracket = strrchr(name, '[');
    size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    if (!digits || digits > 18 || strcmp(bracket + 1 + digits, "]") != 0)
        return false;
    char stem[DOCUMENT_MAX_TEXT + 1];
    (void)snprintf(stem, sizeof stem, "%.*s", (int)(bracket - name), name);
    *copy = strtoull(bracket + 1, NULL, 10);
    return name_list_find(names, stem, entry);
}

static copy_range narrowed(copy_range copies, size_t copy) {
    return copy == SCENE_NO_COPY ? copies : (copy_range){copies.first + copy, copy < copies.count};
}

static tracked_bodies find_link(const tumble_scene *scene, const char *name) {
    char stem[SCENE_MAX_NAME + 2];
    size_t length = strcspn(name, "/");
    uint32_t number, link;
    (void)snprintf(stem, sizeof stem, "%.*s", (int)length, name);
    if (!name[length] || !name_list_find(&scene->robot_names, stem, &number))
        return (tracked_bodies){0};
    const tumble_robot *robot = scene->robots[number].def.robot;
    if (!robot || !name_list_find(&robot->link_names, name + length + 1, &link))
        return (tracked_bodies){0};
    const scene_body *body = &scene->bodies[scene->robots[number].first_body + robot->links[link].body];
    return (tracked_bodies){body->copies, &robot->links[link], name};
}

tracked_bodies scene_find_bodies(const tumble_scene *scene, const char *name) {
    tracked_bodies found = find_link(scene, name);
    uint32_t entry;
    size_t copy = SCENE_NO_COPY;
    if (!found.link && find_entry(&scene->body_names, name, &entry, &copy))
        found.copies = narrowed(scene->bodies[entry].copies, copy);
    return found;
}

copy_range scene_find_joints(const tumble_scene *scene, const char *name) {
    uint32_t entry;
    size_t copy = SCENE_NO_COPY;
    return find_entry(&scene->joint_names, name, &entry, &copy) ? narrowed(scene->joints[entry].copies, copy)
                                                                : (copy_range){0};
}

tumble_status scene_name_part(tumble_scene *scene, const scene_robot *robot, const char *part, const char **name) {
    copy_name whole;
    (void)snprintf(whole.text, sizeof whole.text, "%s/%s", robot->def.name, part);
    return document_keep_text(&scene->document, whole.text, strlen(whole.text), name);
}
