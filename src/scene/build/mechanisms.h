// Adding a scene's bodies, robots and joints to its world, and changing them there. `first_body` is the id of the
// first.
#pragma once

#include "scene/build/build.h"

// Bodies, then robots, then joints and motors, and the solver's settings. (mechanisms.c)
tumble_status scene_add_mechanisms(const tumble_scene *scene, tumble_world *world, tumble_id first_body);

// A copy as it is added, with the times of a wall's `active` rounded to steps.
tumble_body_def scene_body_to_add(const tumble_scene *scene, const scene_body *body, size_t copy);

// What an event on a body or a motor has made of it by step `to`. `part` is as for a group. (mechanism_events.c)
tumble_status scene_change_mechanism(const tumble_scene *scene, const scene_event *event, tumble_world *world,
                                     double to, double part);
tumble_status scene_set_motor(tumble_world *world, const scene_motor *owner, tumble_motor motor,
                              tumble_joint_id first_joint);
