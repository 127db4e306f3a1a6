// Making a scene's world, and changing it as the scene's events say.
#pragma once

#include "scene/scene.h"

// Takes a group's particles a chunk at a time, in the scene's units and frame.
typedef struct particle_sink {
    tumble_status (*expect)(void *context, uint64_t count); // may be NULL; the count is the least that will follow
    tumble_status (*take)(void *context, const tumble_particles_def *particles);
    void *context;
} particle_sink;

// `first_id` is the id that the group's first particle will have. The group's spin is left to the caller.
tumble_status scene_stream_group(const tumble_scene *scene, const scene_group *group, tumble_id first_id,
                                 particle_sink sink);

// The generator of a group, in equilibrium with its companions.
tumble_status scene_make_generator(const tumble_scene *scene, const scene_group *group, tumble_id first_id,
                                   tumble_generator **generator);

tumble_world_def scene_world_def(const tumble_scene *scene, tumble_device_def device);

// Refuses a start that cannot be simulated, such as two unsoftened particles at one point, by its line in the scene.
tumble_status scene_check_start(const tumble_scene *scene, tumble_world *world);

// Rigid motions of a whole group. A `part` of 1 reaches the target, and less moves that share of the way.
tumble_status scene_group_add_spin(tumble_world *world, const char *group, vec3 spin);
tumble_status scene_group_steer_spin(tumble_world *world, const char *group, vec3 target, double part);
tumble_status scene_group_steer_velocity(tumble_world *world, const char *group, vec3 target, double part);
