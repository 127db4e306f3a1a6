// A scene as plain values. read/ fills it from a document, build/ makes and drives its world, run/ writes results.
#pragma once

#include "core/vector.h"
#include "scene/document/document.h"
#include "tumble/tumble.h"

// docs/scenes.md states these.
enum { SCENE_MAX_FIELDS = 64, SCENE_MAX_GROUPS = 1000, SCENE_MAX_EVENTS = 1000, SCENE_MAX_NAME = 200 };
#define SCENE_MAX_STEPS 1000000000000000U // half steps are still exact in a double

// The numbers that events may change.
typedef struct scene_forces {
    double uniform[3];
    double G, softening;
    double damping;
    tumble_field_def fields[SCENE_MAX_FIELDS];
} scene_forces;

typedef enum group_source { SOURCE_FILE, SOURCE_LIST, SOURCE_GENERATE } group_source;

typedef struct file_source {
    const char *path; // absolute
    tumble_format format;
    uint64_t *types; // those to take; none means all
    size_t type_count;
    uint64_t tiles[3];
} file_source;

typedef struct list_source {
    size_t count;
    double *positions, *velocities, *masses;
} list_source;

// Other mass that a generated group is in equilibrium with. One of the two is set.
typedef struct companion {
    const struct scene_group *group;
    const tumble_field_def *field;
} companion;

typedef struct generated_source {
    tumble_generator_def def;
    companion *companions;
    size_t companion_count;
} generated_source;

typedef struct scene_group {
    node *entry; // for messages
    const char *name;
    group_source source;
    file_source file;
    list_source list;
    generated_source generated;
    double length_unit, mass_unit, velocity_unit;
    double orientation[4]; // of length 1
    double position[3], velocity[3], spin[3];
    double softening; // or TUMBLE_WORLD_SOFTENING
    bool softening_from_file;
} scene_group;

typedef enum event_kind { EVENT_FORCE, EVENT_VELOCITY, EVENT_SPIN } event_kind;

typedef struct scene_event {
    const node *target; // the key that it sets
    event_kind kind;
    size_t offset, width;     // of a force: where in scene_forces, and how many numbers
    const scene_group *group; // of a velocity or spin
    uint64_t start, end;      // steps; equal unless it ramps
    uint64_t replaced_at;     // the start of the next event on the same key
    double from[3], to[3];    // a velocity or spin starts from whatever it then is
} scene_event;

typedef struct cadence {
    uint64_t every;   // steps; 0 when this output is off
    bool follows_end; // it is the default, which depends on the length of the run
} cadence;

typedef struct scene_output {
    cadence log, snapshots;
    tumble_format format;
    uint64_t fields; // TUMBLE_COLUMN_ bits
    double checkpoint_minutes;
} scene_output;

struct tumble_scene {
    document document; // owns all that is pointed to from here, but for `text`
    node *root;
    char *text;
    const char *folder; // where relative paths start

    double time_step;
    uint64_t steps, seed;
    tumble_precision precision;

    scene_forces forces; // at the start
    size_t field_count;
    bool mutual, softening_from_files;
    tumble_softening_kernel kernel;
    tumble_gravity_method method;
    tumble_damping_def damping; // its rate is in `forces`

    scene_group *groups;
    size_t group_count;
    scene_event *events; // in order of start
    size_t event_count;
    scene_output output;
};

// The forces at a time counted in steps. An event that starts at that very time has not acted yet.
void scene_forces_at(const tumble_scene *scene, double step, scene_forces *forces);

// What an event on a force has made of it by then.
void scene_event_value(const scene_event *event, double step, double *value);

// How many steps from `now` run with no event acting between them.
uint64_t scene_steady_steps(const tumble_scene *scene, uint64_t now);

// A vector of the group's source, turned by the group's orientation.
static inline vec3 scene_group_turn(const scene_group *group, vec3 v) {
    vec3 axis = vec3_load(group->orientation + 1), twice_across = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(vec3_add_scaled(v, twice_across, group->orientation[0]), vec3_cross(axis, twice_across));
}
