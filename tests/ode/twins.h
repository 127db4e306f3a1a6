// Two copies of a scene, of which ODE's own QuickStep advances one and Tumble the other.
#pragma once

#include "support/testing.h"

#include <ode/ode.h>

enum { MOST_BODIES = 32 };

typedef struct scene {
    int (*step)(dWorldID, dReal);
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    dContact contact; // the surface and friction direction of every contact
    bool reverses_contacts;
    dBodyID bodies[MOST_BODIES];
    int body_count;
    dJointID joint;
    dJointFeedback feedback; // of `joint` or, if there is none, the last contact
    uint64_t random_state;
} scene;

typedef struct twins {
    scene ode, tumble;
} twins;

typedef void scene_builder(scene *scene, const void *variant);

// ODE's messages since the last scene was opened.
extern int message_count;
extern char last_message[256];

// With enough sweeps to converge, so that their order does not matter.
void open_scene(scene *scene, bool by_tumble);
void close_scene(scene *scene);
void step_scene(scene *scene, double duration);

double draw(scene *scene, double least, double most);
// A unit cube of unit mass.
dBodyID add_box(scene *scene, double x, double y, double z);
// It has no shape, and a random mass, inertia, orientation and motion.
dBodyID add_tumbling_body(scene *scene, double x, double y, double z);

void open_twins(twins *twins, scene_builder *build, const void *variant);
// After each step of 10 ms, poses, velocities, sleep and feedback must agree.
void step_twins(twins *twins, int steps, double tolerance);
void close_twins(twins *twins);

// The first body's pose and velocities, summed over the steps.
typedef struct outcome {
    double values[13];
} outcome;

// All three of the above. Tumble must take every step itself.
outcome compare_with_ode(scene_builder *build, const void *variant, int steps, double tolerance);
// A feature that changes nothing has not been tested.
void assert_outcomes_differ(outcome first, outcome second);
