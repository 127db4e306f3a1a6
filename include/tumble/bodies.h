// Bodies: rigid shapes that grains push on. Walls are fixed or driven bodies, which nothing moves in return.
//
// They take their ids from the same sequence as particles and grains, but walls are not among tumble_count's.
#ifndef TUMBLE_BODIES_H
#define TUMBLE_BODIES_H

#include "particles.h"
#include "shapes.h"

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tumble_motion {
    TUMBLE_MOTION_AUTO = 0,    // fixed if it has a plane, and otherwise dynamic
    TUMBLE_MOTION_DYNAMIC = 1, // refused: this version has no solver for it
    TUMBLE_MOTION_FIXED = 2,
    TUMBLE_MOTION_DRIVEN = 3, // keeps its velocity and spin, or follows its path
} tumble_motion;

// Vectors are in the world's axes. Everything pointed to is copied.
typedef struct tumble_body_def {
    size_t size;
    const char *name;               // for messages; NULL: "body"
    const tumble_shape_def *shapes; // an array
    size_t shape_count;
    const char *material; // an existing one; NULL: "default"
    tumble_motion motion;
    int32_t world_index;
    double position[3], orientation[4];
    double velocity[3], spin[3];
    double surface_velocity[3]; // a belt's: the part along the surface adds to the body's own
    double active[2];           // it touches things from the first time up to, but not at, the second
    // Rows of time, x, y, z, qw, qx, qy, qz by rising time, which replace the pose and motion above. Between rows it
    // moves and turns steadily; before the first and after the last it rests.
    const double *path;
    size_t path_rows;
} tumble_body_def;

static inline tumble_body_def tumble_default_body(void) {
    tumble_body_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.shape_count = 1;
    def.orientation[0] = 1;
    def.active[0] = -INFINITY;
    def.active[1] = INFINITY;
    return def;
}

// `id` may be NULL. A refusal adds nothing.
tumble_status tumble_add_body(tumble_world *world, const tumble_body_def *def, tumble_id *id);

typedef struct tumble_body_state {
    size_t size; // the caller sets this to sizeof(tumble_body_state)
    double position[3], orientation[4];
    double velocity[3], spin[3];
    double force[3], torque[3]; // of contacts, now; torque is about `position`
    // Their sums over the steps taken, each times the step. A difference over an interval gives the mean.
    double impulse[3], angular_impulse[3];
} tumble_body_state;

tumble_status tumble_get_body(tumble_world *world, tumble_id id, tumble_body_state *state);

// For a body with no path. NULL leaves that part as it is. Only a driven body takes a velocity or spin.
tumble_status tumble_set_body_pose(tumble_world *world, tumble_id id, const double position[3],
                                   const double orientation[4]);
tumble_status tumble_set_body_velocity(tumble_world *world, tumble_id id, const double velocity[3],
                                       const double spin[3]);
tumble_status tumble_set_surface_velocity(tumble_world *world, tumble_id id, const double velocity[3]);

#ifdef __cplusplus
}
#endif
#endif
