// How walls move.
#pragma once

#include "geometry/collider.h"

// A wall's pose follows from the time alone.
typedef struct body_motion {
    pose start; // at `start_time`
    vec3 velocity, spin, surface_velocity;
    double start_time, active_from, active_until;
    u32 first_waypoint, waypoint_count;
} body_motion;

typedef struct waypoint {
    double time;
    pose pose;
} waypoint;

BUFFER_ELEMENT(body_motion)
BUFFER_ELEMENT(waypoint)

// The same motion, starting from `time`.
PORTABLE body_motion motion_at(body_motion motion, GLOBAL const waypoint *waypoints, double time) {
    if (motion.waypoint_count) {
        GLOBAL const waypoint *path = waypoints + motion.first_waypoint;
        u32 low = 0, high = motion.waypoint_count;
        while (high - low > 1) {
            u32 middle = (low + high) / 2;
            if (path[middle].time <= time)
                low = middle;
            else
                high = middle;
        }
        motion.start = path[low].pose, motion.start_time = path[low].time;
        motion.velocity = motion.spin = vec3_of(0, 0, 0);
        if (time >= path[0].time && high < motion.waypoint_count) {
            double rate = 1 / (path[high].time - path[low].time);
            quaternion turn =
                quaternion_product(path[high].pose.orientation, quaternion_inverse(motion.start.orientation));
            motion.velocity = vec3_scale(vec3_sub(path[high].pose.position, motion.start.position), rate);
            motion.spin = vec3_scale(quaternion_to_rotation(turn), rate);
        }
    }
    double since = time - motion.start_time;
    motion.start.position = vec3_add_scaled(motion.start.position, motion.velocity, since);
    motion.start.orientation =
        quaternion_product(quaternion_from_rotation(vec3_scale(motion.spin, since)), motion.start.orientation);
    motion.start_time = time;
    return motion;
}
