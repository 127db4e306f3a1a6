// Bodies: rigid shapes. Dynamic ones move under gravity, contacts and joints. Walls are fixed or driven bodies, which
// push on dynamic bodies and on grains, and which nothing moves in return. Grains and dynamic bodies push each other.
//
// They take their ids from the same sequence as particles and grains, but are not among tumble_count's. Dynamic bodies
// are not wrapped by a periodic domain.
#ifndef TUMBLE_BODIES_H
#define TUMBLE_BODIES_H

#include "particles.h"
#include "shapes.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tumble_motion {
    TUMBLE_MOTION_AUTO = 0, // fixed if it has a plane or a height field, and otherwise dynamic
    TUMBLE_MOTION_DYNAMIC = 1,
    TUMBLE_MOTION_FIXED = 2,
    TUMBLE_MOTION_DRIVEN = 3, // keeps its velocity and spin, or follows its path
} tumble_motion;

// Vectors are in the world's axes. Everything pointed to is copied.
typedef struct tumble_body_def {
    size_t size;
    const char *name;               // for messages; NULL: "body"
    const tumble_shape_def *shapes; // an array
    size_t shape_count;             // may be 0, but then a dynamic body needs a mass and an inertia
    const char *material;           // an existing one; NULL: "default"
    tumble_motion motion;
    int32_t world_index;
    double position[3], orientation[4]; // of its own axes, in which its shapes are placed
    double velocity[3], spin[3];        // a dynamic body's velocity is that of its centre of mass
    double surface_velocity[3];         // a belt's: the part along the surface adds to the body's own
    double active[2];                   // a wall touches things from the first time up to, but not at, the second
    // Rows of time, x, y, z, qw, qx, qy, qz by rising time, which replace the pose and motion above. Between rows it
    // moves and turns steadily; before the first and after the last it rests.
    const double *path;
    size_t path_rows;

    // For a dynamic body. What is NaN follows from its shapes, filled at one density: the material's, or that which
    // gives the mass. Where shapes overlap they count twice.
    double mass;
    double centre_of_mass[3];   // in its own axes
    double inertia[6];          // about that, in its own axes: the tensor's xx, yy, zz, yz, zx, xy
    double force[3], torque[3]; // lasting, on its centre of mass

    // Two bodies touch only if each is on a layer that the other meets, and they are not in one group.
    uint32_t layers, meets;   // a bit for each layer
    uint32_t collision_group; // 0: none

    // For a dynamic body: vx, vy, vz, wx, wy, wz. Those that are not NaN are imposed, whatever pushes on it.
    double prescribed[6];

    // Under mutual gravity every dynamic body attracts, by its shapes. A wall does if this is not 0, as a uniform solid
    // of `mass` or, if that is NaN, of its material's density.
    int64_t attracts;
} tumble_body_def;

static inline tumble_body_def tumble_default_body(void) {
    tumble_body_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.shape_count = 1;
    def.orientation[0] = 1;
    def.active[0] = -INFINITY;
    def.active[1] = INFINITY;
    def.mass = NAN;
    for (int i = 0; i < 6; i++)
        def.inertia[i] = def.centre_of_mass[i % 3] = def.prescribed[i] = NAN;
    def.layers = 1;
    def.meets = UINT32_MAX;
    return def;
}

enum { TUMBLE_MAX_ATTRACTING_BODIES = 32768 }; // in one world, since they are summed pair by pair

// `id` may be NULL. A refusal adds nothing.
tumble_status tumble_add_body(tumble_world *world, const tumble_body_def *def, tumble_id *id);

// Its joints go with it.
tumble_status tumble_remove_body(tumble_world *world, tumble_id id);

// Walls included. `ids` gets them in rising order.
uint64_t tumble_body_count(const tumble_world *world);
tumble_status tumble_get_body_ids(const tumble_world *world, tumble_id *ids);
const char *tumble_body_name(const tumble_world *world, tumble_id id); // NULL if there is no such body

// Likewise, without the walls.
uint64_t tumble_dynamic_body_count(const tumble_world *world);
tumble_status tumble_get_dynamic_body_ids(const tumble_world *world, tumble_id *ids);

typedef struct tumble_body_state {
    size_t size; // the caller sets this to sizeof(tumble_body_state)
    double position[3], orientation[4];
    double velocity[3], spin[3];
    // Of contacts: with grains, now; with bodies, the mean over their last step. Torque is about the centre of mass.
    double force[3], torque[3];
    // Their sums over the steps taken, each times the step. A difference over an interval gives the mean.
    double impulse[3], angular_impulse[3];
    double centre_of_mass[3]; // in the world; a wall's is its position
    double mass, inertia[6];  // as in the definition; zero for a wall
    tumble_motion motion;
    int32_t world_index;
    int32_t is_asleep;
} tumble_body_state;

tumble_status tumble_get_body(tumble_world *world, tumble_id id, tumble_body_state *state);

// Far quicker for many. `states` is an array, of which only the first needs its size set.
tumble_status tumble_get_bodies(tumble_world *world, const tumble_id *ids, size_t count, tumble_body_state *states);

// What all gravity does to dynamic bodies as they stand: the acceleration of each one's centre of mass, the torque
// about it, and its mean potential. Any of the three arrays may be NULL.
tumble_status tumble_get_body_gravity(tumble_world *world, const tumble_id *ids, size_t count, double *accelerations,
                                      double *torques, double *potentials);

// For a body with no path. NULL leaves that part as it is. A fixed body takes no velocity or spin.
tumble_status tumble_set_body_pose(tumble_world *world, tumble_id id, const double position[3],
                                   const double orientation[4]);
tumble_status tumble_set_body_velocity(tumble_world *world, tumble_id id, const double velocity[3],
                                       const double spin[3]);
tumble_status tumble_set_surface_velocity(tumble_world *world, tumble_id id, const double velocity[3]);

// For a dynamic body; NULL is zero. The force and torque last until they are set again.
tumble_status tumble_set_body_force(tumble_world *world, tumble_id id, const double force[3], const double torque[3]);

// For a dynamic body, as in its definition; NULL frees it.
tumble_status tumble_set_prescribed(tumble_world *world, tumble_id id, const double prescribed[6]);

// At once, at a point in the world; NULL is the centre of mass.
tumble_status tumble_apply_impulse(tumble_world *world, tumble_id id, const double impulse[3], const double point[3]);

enum { TUMBLE_MAX_SOLVER_EVERY = 1000000 };

typedef struct tumble_solver_def {
    size_t size;
    int32_t substeps;   // 1 to 1024. Contacts and joints are as stiff as a sub-step allows.
    int32_t iterations; // in each sub-step, 1 to 64
    int32_t sleep;      // not 0: islands of bodies that have come to rest are not solved until something stirs them
    uint64_t every;     // among grains, how many steps make one of the bodies'. 0: as many as are safe, up to 50
} tumble_solver_def;

static inline tumble_solver_def tumble_default_solver(void) {
    tumble_solver_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.substeps = 8;
    def.iterations = 1;
    return def;
}

tumble_status tumble_set_solver(tumble_world *world, const tumble_solver_def *def);

// The steps to a body step, as set or chosen; 1 in a world that lacks grains or dynamic bodies.
tumble_status tumble_get_solver_every(tumble_world *world, uint64_t *every);

// The longest body step, `every` times the time step, at which bodies buried in the grains added so far are stable.
// Halve it for one that is joined to another as heavy, if more than a quarter of it may be touched.
tumble_status tumble_stable_body_step(tumble_world *world, double *body_step);

// Device memory, in bytes, for bodies with this many shapes and joints when they lie in a close pile.
tumble_status tumble_estimate_body_memory(const tumble_world_def *def, uint64_t shapes, uint64_t joints,
                                          uint64_t *bytes);

// A patch in which two bodies touch: up to four points with one normal.
typedef struct tumble_body_contact {
    tumble_id first, second;    // the lower id first
    double point[3];            // the middle of the patch
    double normal[3];           // from `second` to `first`
    double force[3], torque[3]; // on `first`, as means over the step; the torque is about `point`
    double overlap;             // the deepest; negative for a gap that closed within the step
} tumble_body_contact;

// Those that pushed or overlapped in the last step, by `first` and then `second`. Normals and overlaps are those at its
// start. The array is the world's own, and is valid until the world next changes.
tumble_status tumble_get_body_contacts(tumble_world *world, const tumble_body_contact **contacts, size_t *count);

#ifdef __cplusplus
}
#endif
#endif
