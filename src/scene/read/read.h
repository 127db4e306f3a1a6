// The readers of a scene's sections, in the order in which they run.
#pragma once

#include "scene/read/values.h"
#include "scene/scene.h"

// Applies one "KEY.PATH=VALUE" to a document that has not been read yet.
tumble_status scene_apply_setting(node *root, const char *setting);

tumble_status scene_read_gravity(tumble_scene *scene);
tumble_status scene_read_groups(tumble_scene *scene);
tumble_status scene_read_damping(tumble_scene *scene);
tumble_status scene_read_events(tumble_scene *scene);
tumble_status scene_read_output(tumble_scene *scene);

// A group's `file`, `list` or `generate`, with the keys that go with it.
tumble_status scene_read_source(tumble_scene *scene, scene_group *group);

// Its `equilibrium_with`, once every group has been read.
tumble_status scene_read_companions(tumble_scene *scene, scene_group *group);

// Shared by those (common.c)

// The whole number of steps nearest to a duration that `value` gave.
tumble_status scene_steps_in(const tumble_scene *scene, const node *value, double duration, uint64_t *steps);

// The `name` of a list's entry, which no earlier entry may have.
tumble_status scene_take_name(node *entry, const char **name);

// A number, or the word `file`.
tumble_status scene_take_softening(node *map, const char *fallback, double *softening, bool *from_file);

tumble_status scene_take_format(node *map, const char *fallback, tumble_format *format);

// A path, made absolute.
tumble_status scene_take_path(const tumble_scene *scene, node *map, const char *key, const char **path);

// The entry of `list` (which may be NULL) with this name, or NULL.
const node *scene_find_named(const node *list, const char *name);
