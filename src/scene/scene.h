// A scene as plain values. read/ fills it from a document, build/ makes and drives its world, run/ writes results.
#pragma once

#include "core/quaternion.h"
#include "scene/granular.h"
#include "scene/mechanical.h"
#include "scene/notice.h"

// docs/scenes.md states these.
enum { SCENE_MAX_FIELDS = 64, SCENE_MAX_GROUPS = 1000, SCENE_MAX_EVENTS = 1000, SCENE_MAX_NAME = 200 };
#define SCENE_MAX_MEMBERS ((uint64_t)TUMBLE_MAX_PARTICLES * TUMBLE_MAX_RANKS) // building checks each device's
#define SCENE_MAX_STEPS 1000000000000000U                                     // half steps are still exact in a double

// The gravity and damping that events may change.
typedef struct scene_forces {
    double uniform[3];
    double G, softening;
    double damping, angular_damping;
    tumble_field_def fields[SCENE_MAX_FIELDS];
} scene_forces;

typedef enum group_source { SOURCE_FILE, SOURCE_LIST, SOURCE_GENERATE, SOURCE_FILL, SOURCE_POUR } group_source;

typedef struct file_source {
    const char *path; // absolute
    tumble_format format;
    uint64_t *types; // those to take; none means all
    size_t type_count;
    const node *groups; // the names of those to take, or NULL for all
    uint64_t tiles[3];
} file_source;

typedef struct list_source {
    size_t count;
    double *positions, *velocities, *masses;
    double *radii, *spins, *orientations; // of grains; a radius or mass of 0 is not stated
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
    region_source region;
    bool is_grains;
    grain_kind grains;
    double length_unit, mass_unit, velocity_unit;
    double orientation[4]; // of length 1
    double position[3], velocity[3], spin[3];
    double softening; // or TUMBLE_WORLD_SOFTENING
    bool softening_from_file;
} scene_group;

typedef enum event_kind {
    // These set numbers in a definition.
    EVENT_FORCE,
    EVENT_MATERIAL,
    EVENT_PAIR,
    EVENT_BODY,
    EVENT_MOTOR,
    // These steer a group, or a dynamic body.
    EVENT_VELOCITY,
    EVENT_SPIN,
    EVENT_BODY_MOTION,
} event_kind;

typedef struct scene_event {
    const node *entry, *target; // its own, and the key that it sets
    event_kind kind;
    size_t owner;           // the number of its material, pair, body, motor or group
    const void *definition; // as it is at the start; NULL for what is steered
    size_t offset, width;   // where in that, and how many numbers
    double at, over;
    uint64_t start, end;   // steps; equal unless it ramps
    uint64_t every;        // steps from one nudge of a group's ramp to the next; otherwise 1
    uint64_t replaced_at;  // the start of the next event on the same key
    double from[3], to[3]; // a velocity or spin starts from whatever it then is
} scene_event;

typedef struct cadence {
    uint64_t every;   // steps; 0 when this output is off
    bool follows_end; // it is the default, which depends on the length of the run
} cadence;

typedef struct wheel_probe {
    size_t copy;
    vec3 hub, axis; // in the body's own axes
    double radius;
    double surface; // the bed's height, or NaN to measure it
} wheel_probe;

typedef struct scene_probe {
    const node *entry;
    const char *name;
    probe_type type;
    cadence when;
    double position[3], normal[3]; // of a flow's plane
    uint32_t plane;                // the first world's number for it, which the others' follow
    tumble_shape_def shape;        // of a region
    double gap;                    // within a cluster
    uint64_t largest;              // how many clusters get rows
    wheel_probe wheel;
} scene_probe;

typedef struct scene_output {
    cadence log, snapshots, contacts, track, pictures;
    tumble_picture_def look;
    const char *followed; // the body that the camera follows, or NULL
    tumble_format format;
    uint64_t fields; // TUMBLE_COLUMN_ bits
    bool coordination, stress;
    tracked_bodies *tracked;
    copy_range *tracked_joints;
    size_t tracked_count, tracked_joint_count;
    scene_probe *probes;
    size_t probe_count;
    double checkpoint_minutes;
} scene_output;

struct tumble_scene {
    document document; // owns all that is pointed to from here, but for `text`, the assets' contents and what is marked
    node *root;
    char *text;
    const char *folder; // where relative paths start
    tumble_notice_callback *notice;
    tumble_settling_callback *settling;
    void *notice_context;
    notice_record load_notices;
    bool skips_settling;
    bool skips_assets; // so it can be compared with another scene, but not built
    scene_asset *assets;
    size_t asset_count;
    name_list shared_assets; // what each asset was read as, where a long list may use it again
    uint64_t sharing;        // a hash of which it used where

    double time_step;
    tumble_blocks_def blocks;
    uint64_t steps, seed;
    uint32_t worlds; // each is a copy of the first, and all else here describes one
    tumble_precision precision;

    scene_forces forces; // at the start
    size_t field_count;
    bool mutual, softening_from_files;
    tumble_softening_kernel kernel;
    tumble_gravity_method method;
    double tolerance;
    uint64_t gravity_every;     // 0 without mutual gravity
    tumble_damping_def damping; // its rates are in `forces`

    tumble_domain_def domain;
    tumble_contact_def contact;
    scene_material *materials;
    size_t material_count;
    scene_pair *pairs;
    size_t pair_count;

    bool has_dynamics; // dynamic bodies or robots
    tumble_solver_def solver;
    scene_robot *robots;
    size_t robot_count;
    // Not the document's:
    scene_body *bodies;
    scene_joint *joints;
    scene_motor *motors;
    name_list body_names, joint_names, robot_names;
    size_t body_count, joint_count, motor_count, body_capacity, joint_capacity, motor_capacity;
    size_t body_copies, joint_copies, dynamic_copies, attracting_copies;

    scene_group *groups; // particles, then grains
    size_t group_count, particle_group_count;
    scene_event *events; // in order of start
    size_t event_count;
    scene_output output;
};

#define EACH_GROUP(group, scene) \
    for (const scene_group *(group) = (scene)->groups; (group) < (scene)->groups + (scene)->group_count; (group)++)

#define EACH_BODY(body, scene) \
    for (const scene_body *(body) = (scene)->bodies; (body) < (scene)->bodies + (scene)->body_count; (body)++)

static inline bool scene_has_grains(const tumble_scene *scene) {
    return scene->group_count > scene->particle_group_count;
}

// Only then has its world a ledger, and its run tables beyond the log.
static inline bool scene_has_contacts(const tumble_scene *scene) {
    return scene_has_grains(scene) || scene->has_dynamics || scene->body_count;
}

// NULL for none.
static inline const scene_group *scene_find_group(const tumble_scene *scene, const char *name) {
    EACH_GROUP (group, scene)
        if (strcmp(group->name, name) == 0)
            return group;
    return NULL;
}

// As tumble_scene_load, but opening no other file, for a scene that is only to be compared.
tumble_status scene_load_without_assets(const tumble_scene_def *def, tumble_scene **scene);

// Passes "FILE: line N: KEY.PATH: MESSAGE" to the scene's callback. It replaces the latest error message.
void scene_notify(const tumble_scene *scene, tumble_notice_kind kind, const node *place, const char *format, ...)
    PRINTF_LIKE(4);

// Copies one of the scene's definitions as it is at a time counted in steps. An event that starts at that very time has
// not acted yet.
void scene_definition_at(const tumble_scene *scene, const void *definition, size_t bytes, double step, void *copy);
void scene_forces_at(const tumble_scene *scene, double step, scene_forces *forces);

// What an event on a definition has made of it by then.
void scene_event_value(const scene_event *event, double step, double *value);

// The first step after `now` at which a ramp that is under way acts: a multiple of its `every`, or its end.
uint64_t scene_next_nudge(const scene_event *event, uint64_t now);

// Whether a group inserts grains before the step that starts at `now`.
bool scene_pours_at(const scene_group *group, uint64_t now);

// How many steps from `now` run with no event or pour acting between them.
uint64_t scene_steady_steps(const tumble_scene *scene, uint64_t now);

// Copies of bodies and joints (copies.c)

// The entry that a copy belongs to.
const scene_body *scene_body_of(const tumble_scene *scene, size_t copy);
const scene_joint *scene_joint_of(const tumble_scene *scene, size_t copy);

// These count copies within the entry, along x first. A path is left for the caller to shift.
vec3 scene_copy_shift(const scene_body *body, size_t copy);
tumble_body_def scene_copy_of_body(const tumble_scene *scene, const scene_body *body, size_t copy);

typedef struct copy_name {
    char text[2048];
} copy_name;

// "NAME[COPY]" for one that is repeated. `copy` counts through the scene.
const char *scene_name_copy(const char *name, copy_range copies, size_t copy, copy_name *room);

// A vector of the group's source, turned by the group's orientation.
static inline vec3 scene_group_turn(const scene_group *group, vec3 v) {
    return quaternion_turn(quaternion_load(group->orientation), v);
}

// The steady shear's velocity at a place. The domain's middle is at rest, or in Hill's frame the plane x = 0.
static inline vec3 scene_flow_at(const tumble_scene *scene, vec3 place) {
    const tumble_domain_def *domain = &scene->domain;
    if (domain->orbit > 0)
        return vec3_of(0, -1.5 * domain->orbit * place.x, 0);
    if (domain->strain_rate == 0)
        return vec3_of(0, 0, 0);
    return vec3_of(domain->strain_rate * (place.y - (domain->min[1] + domain->max[1]) / 2), 0, 0);
}
