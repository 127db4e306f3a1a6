// What ODE has no getter for: a world's bodies and joints, contacts' parameters, rest poses and idle counts. Everything
// else is read from ODE at each step. Only the lookups by handle are shared among worlds, and they take a lock.
#pragma once

#include "containers.h"
#include "settings.h"
#include "surface.h"

// How near a body is to being disabled.
typedef struct idleness {
    int64_t steps_left;
    dReal time_left;
    ARRAY(vector) samples; // linear and angular velocity in turn
    size_t next_sample;
} idleness;

typedef struct body {
    // Of the step in hand. The velocities are those that it would reach with no constraints.
    vector position, linear, angular;
    bool awake, kinematic, auto_disables, jointed, owed_callback;
    bool was_put_elsewhere; // by the program, or by a step of ODE's
    uint32_t serial;        // from 1, in order of creation
    int32_t island;
    double inverse_mass;
    matrix inverse_inertia;
    quaternion orientation;

    dBodyID id;
    frame frame;
    const dReal *linear_velocity, *angular_velocity, *force, *torque;
    void (*moved)(dBodyID);
    idleness idleness;
} body;

// What a joint last did to its first body: a force at its point, and a torque beside that.
typedef struct load {
    vector force, torque;
} load;

typedef struct joint {
    dJointID id;
    dJointType type;
    struct bundle *bundle;
    size_t place; // in the bundle's joints or, for a contact, its contacts

    load load;
    double motor_loads[3];

    union {
        vector second_axis; // of a hinge, in the second body's frame
        struct {            // of a slider or fixed joint
            vector offset;
            quaternion turn;
        } pose;
        struct { // between a hinge2's axes
            double sine, cosine;
        } angle;
        int axis_frames[3]; // of a linear motor: 0 for the world, or the first or second body
        struct {            // of an angular motor
            vector axes[3], references[2];
            double angles[3];
            bool measured; // the angles here are newer than ODE's
        } euler;
    } rest;
} joint;

static inline void forget_loads(joint *joint) {
    joint->load = (load){0};
    memset(joint->motor_loads, 0, sizeof joint->motor_loads);
}

typedef struct contact {
    dJointID id;
    vector point, normal;
    double depth;
    uint32_t surface; // among its bundle's
    bool fits_block;  // of the solver, as opposed to needing general rows
} contact;

// The joints that one world has in one group, or in none. Contacts in a group come and go by the thousand, so they have
// no `joint` and cannot be looked up.
typedef struct bundle {
    struct world *world;
    dJointGroupID group;
    struct bundle *previous, *next;
    struct bundle *previous_in_group, *next_in_group; // those in use come first
    bool is_in_use;                                   // since the group was last emptied
    ARRAY(joint *) joints;
    ARRAY(contact) contacts;
    ARRAY(surface) surfaces; // in a group, a run of contacts shares one; outside, each has the one at its own place
} bundle;

typedef struct world {
    dWorldID id;
    settings settings;
    ARRAY(body) bodies;
    map body_places;
    uint32_t last_serial;
    bundle loose;     // the joints in no group; heads a ring of all the world's bundles
    map bundles;      // by group
    const char *lost; // why these records are incomplete, or NULL
    unsigned warned;
    struct step *step;
} world;

#define EACH_BUNDLE(name, world) \
    for (bundle * (name) = &(world)->loose; (name); (name) = (name)->next == &(world)->loose ? NULL : (name)->next)

// The finders give NULL for what this library did not see made, or has forgotten. Forgetting that does nothing.
void remember_world(dWorldID id);
world *find_world(dWorldID id);
void forget_world(dWorldID id);

void remember_body(dBodyID id);
body *find_body(dBodyID id);
void forget_body(dBodyID id);

void remember_joint(dWorldID world, dJointGroupID group, dJointID id);
void remember_contact(dWorldID world, dJointGroupID group, dJointID id, const dContact *parameters);
joint *find_joint(dJointID id);
void forget_loose_joint(dJointID id);
void empty_group(dJointGroupID group);
void forget_group(dJointGroupID group);
void forget_joints_of(world *world);

extern const char OUT_OF_MEMORY[];
