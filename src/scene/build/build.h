// Making a scene's world, and changing it as the scene's events say.
#pragma once

#include "scene/scene.h"
#include "world/part/shares.h"

// As tumble_scene_build. With a team, each rank gets a share of the members, and all else.
tumble_status scene_build(const tumble_scene *scene, const tumble_device_def *device, team *team, tumble_world **world);

// Members of a group. The last three arrays are for grains; spins and orientations may be NULL.
typedef struct group_chunk {
    tumble_particles_def points;
    const double *radii, *spins, *orientations;
} group_chunk;

// Takes a group's members a chunk at a time, in the scene's units and frame.
typedef struct particle_sink {
    tumble_status (*expect)(void *context, uint64_t count); // may be NULL; the count is the least that will follow
    tumble_status (*take)(void *context, const group_chunk *chunk);
    void *context;
    // With a team, each chunk goes to one rank's sink, and the others are told to pass over that many members.
    team *team;
    tumble_status (*pass_over)(void *context, uint64_t count);
} particle_sink;

// `first_id` is the id that the group's first particle will have. The group's spin is left to the caller.
tumble_status scene_stream_group(const tumble_scene *scene, const scene_group *group, tumble_id first_id,
                                 particle_sink sink);

// The generator of a group, in equilibrium with its companions.
tumble_status scene_make_generator(const tumble_scene *scene, const scene_group *group, tumble_id first_id, team *team,
                                   tumble_generator **generator);

// What any world made from the scene starts with (setup.c)

tumble_world_def scene_world_def(const tumble_scene *scene, tumble_device_def device);
tumble_status scene_add_fields(const tumble_scene *scene, tumble_world *world);
tumble_status scene_add_materials(const tumble_scene *scene, tumble_world *world); // and the contact model and clumps
// On one thread of the CPU, with nothing but those. Destroy it even after a failure.
tumble_status scene_make_scratch_world(const tumble_scene *scene, tumble_world **world);
tumble_status scene_apply_damping(const tumble_scene *scene, tumble_world *world, double step);
tumble_status scene_add_grains(tumble_world *world, const scene_group *group, const group_chunk *chunk,
                               tumble_id *first_id);
tumble_status scene_pass_over(tumble_world *world, const scene_group *group, uint64_t count); // that another rank adds

// The world's number for a group, or -1 while it has none, as before the first grains of a pour.
int64_t world_group_named(const tumble_world *world, const char *name);

// Sizes and masses of grains (measures.c)

// Replaces the radii that are 0 with the group's own.
tumble_status scene_draw_radii(const tumble_scene *scene, const scene_group *group, tumble_id first_id, size_t count,
                               double *radii);
tumble_status scene_require_density(const scene_group *group);
double scene_grain_mass(const scene_group *group, double radius);
double scene_grain_reach(const scene_group *group, double radius); // from its centre; `group` may be NULL
double scene_shape_volume(const tumble_shape_def *def);

// What the scene needs of the device (needs.c)

typedef struct scene_load {
    uint64_t particles, spheres; // in all worlds; each of a clump's spheres counts
} scene_load;

scene_load scene_load_with(scene_load load, const scene_group *group, uint64_t more_members);
tumble_status scene_estimate_memory(const tumble_scene *scene, const tumble_world_def *def, scene_load load,
                                    uint64_t *bytes);

// The least step that a rule gives the grains over the whole run, from the scene alone; and their stable step from its
// world too, which saves reading files.
typedef tumble_status step_rule(tumble_world *world, double *time_step);
tumble_status scene_least_step(const tumble_scene *scene, step_rule *rule, double *limit);
tumble_status scene_stable_step_in(const tumble_scene *scene, tumble_world *world, double *limit);

// The most steps to a body step that are safe over the whole run, and at least 1; 0 when nothing limits them.
tumble_status scene_safe_every(const tumble_scene *scene, tumble_world *world, uint64_t *every);
tumble_status scene_warn_of_long_interval(const tumble_scene *scene, tumble_world *world);

// Refuses a start that cannot be simulated, such as two unsoftened particles at one point, by its line in the scene.
tumble_status scene_check_start(const tumble_scene *scene, tumble_world *world);

// Rigid motions of a whole group, own spins included. A `part` of 1 reaches the target, and less moves that share of
// the way.
tumble_status scene_group_add_spin(team *team, tumble_world *world, const scene_group *group, vec3 spin);
tumble_status scene_group_steer_spin(tumble_world *world, const scene_group *group, vec3 target, double part);
tumble_status scene_group_steer_velocity(tumble_world *world, const scene_group *group, vec3 target, double part);

// The largest safe `gravity.mutual.every`, or 0 without mutual gravity; and a warning if the scene's is above it.
// (gravity_every.c)
tumble_status scene_safe_gravity_every(const tumble_scene *scene, tumble_world *world, uint64_t *every);
tumble_status scene_warn_of_gravity_every(const tumble_scene *scene, tumble_world *world);
