// The readers of a scene's sections, in the order in which they run.
#pragma once

#include "scene/read/values.h"
#include "scene/scene.h"

// Applies one "KEY.PATH=VALUE" to a document that has not been read yet.
tumble_status scene_apply_setting(node *root, const char *setting);

tumble_status scene_read_domain(tumble_scene *scene);
tumble_status scene_read_blocks(tumble_scene *scene, node *time);
tumble_status scene_read_gravity(tumble_scene *scene);
tumble_status scene_read_materials(tumble_scene *scene); // with `pairs` and `contact`
tumble_status scene_read_groups(tumble_scene *scene);
tumble_status scene_read_bodies(tumble_scene *scene);
tumble_status scene_read_robots(tumble_scene *scene);
tumble_status scene_read_joints(tumble_scene *scene);
tumble_status scene_read_solver(tumble_scene *scene);           // and refuses what dynamic bodies cannot stand beside
tumble_status scene_check_constants(const tumble_scene *scene); // those that the contact model needs of the materials
tumble_status scene_read_damping(tumble_scene *scene);
tumble_status scene_read_events(tumble_scene *scene);
// These need the time step.
tumble_status scene_schedule_events(tumble_scene *scene);
tumble_status scene_schedule_pour(const tumble_scene *scene, scene_group *group);
tumble_status scene_read_output(tumble_scene *scene);
tumble_status scene_read_contact_outputs(tumble_scene *scene, node *output);
tumble_status scene_read_track(tumble_scene *scene, node *output);
tumble_status scene_read_pictures(tumble_scene *scene, node *output, cadence fallback);
tumble_status scene_read_wheel_probe(tumble_scene *scene, node *entry, wheel_probe *wheel);

// A group's `file`, `list` or `generate`, with the keys that go with it.
tumble_status scene_read_source(tumble_scene *scene, scene_group *group);

// A group of grains' `material`, `clump`, `radius` and `fixed`, then its `fill` or `pour`, once its pose is known.
tumble_status scene_read_grain_kind(tumble_scene *scene, scene_group *group);
tumble_status scene_read_region(tumble_scene *scene, scene_group *group);

// Its `equilibrium_with`, once every group has been read.
tumble_status scene_read_companions(tumble_scene *scene, scene_group *group);

// A body's shape, with its pose in the body; or that of a region, with its lengths multiplied by `scale`. (shapes.c)
tumble_status scene_read_body_shape(tumble_scene *scene, node *map, tumble_shape_def *def);
tumble_status scene_take_region_shape(tumble_scene *scene, node *owner, double scale, tumble_shape_def *def);

// Files that are read with the scene (assets.c). Each is left empty in a scene that skips its assets.
tumble_status scene_take_mesh(tumble_scene *scene, node *shape, const char *kind, double scale,
                              const tumble_mesh **mesh);
tumble_status scene_take_heightfield(tumble_scene *scene, node *shape, const tumble_mesh **mesh);
tumble_status scene_take_robot(tumble_scene *scene, node *entry, const tumble_robot **robot);
tumble_status scene_take_clump(tumble_scene *scene, node *group, grain_kind *grains);
tumble_status scene_take_motion_path(tumble_scene *scene, node *body, tumble_body_def *def);

// The material that `map` names, or else the one named "default", which need not be in the scene. (materials.c)
tumble_status scene_take_material(const tumble_scene *scene, node *map, const tumble_material_def **material);

// What bodies, robots and joints share (mechanisms.c)

// Reads each entry of a list, without writing in the defaults of a long one.
tumble_status scene_read_entries(tumble_scene *scene, const char *key, size_t most,
                                 tumble_status (*read)(tumble_scene *scene, node *entry));

// These number the entry's copies, refuse a name that is taken, and append it.
tumble_status scene_append_body(tumble_scene *scene, scene_body *body);
tumble_status scene_append_joint(tumble_scene *scene, scene_joint *joint);

// `layers`, `meets` and `collision_group`, where they are given.
tumble_status scene_take_filter(node *entry, uint32_t *layers, uint32_t *meets, uint32_t *group);

// Reads `motor->entry`, and appends it to the scene's.
tumble_status scene_append_motor(tumble_scene *scene, node *entry, scene_motor motor);

// Two numbers, either of which may be infinite.
tumble_status scene_take_range(node *map, const char *key, double range[2]);

// What NAME, NAME[COPY], ROBOT/LINK or ROBOT/JOINT stands for; no copies if nothing. (names.c)
tracked_bodies scene_find_bodies(const tumble_scene *scene, const char *name);
copy_range scene_find_joints(const tumble_scene *scene, const char *name);

// "ROBOT/PART", which lasts as long as the scene.
tumble_status scene_name_part(tumble_scene *scene, const scene_robot *robot, const char *part, const char **name);

// Shared by those (common.c)

// `every` or `interval`.
tumble_status scene_take_cadence(const tumble_scene *scene, node *map, cadence fallback, cadence *when);

// A quaternion, normalised.
tumble_status scene_take_orientation(node *map, double orientation[4]);

// Refuses a key (which may be NULL) in a scene that has no grains.
tumble_status scene_require_grains(const tumble_scene *scene, const node *key);

// The same in a scene that has no grains, bodies or robots.
tumble_status scene_require_solids(const tumble_scene *scene, const node *key);

// The whole number of steps nearest to a duration that `value` gave.
tumble_status scene_steps_in(const tumble_scene *scene, const node *value, double duration, uint64_t *steps);

// The `name` of a list's entry, which no earlier entry may have.
tumble_status scene_take_name(node *entry, const char **name);

// For a list that may be long, and whose reader keeps its names apart.
tumble_status scene_take_any_name(node *entry, const char **name);

// A number, or the word `file`.
tumble_status scene_take_softening(node *map, const char *fallback, double *softening, bool *from_file);

tumble_status scene_take_format(node *map, const char *fallback, tumble_format *format);

// A path, made absolute.
tumble_status scene_take_path(const tumble_scene *scene, node *map, const char *key, const char **path);
tumble_status scene_value_path(const tumble_scene *scene, node *value, const char **path);

// The entry of `list` (which may be NULL) with this name, or NULL.
const node *scene_find_named(const node *list, const char *name);
