// What scenes need of a placed robot beyond the public calls.
#pragma once

#include "formats/robot.h"

bool robot_base_is_fixed(const tumble_robot_def *def);

// Within the effort and the velocity that the file gives the joint.
tumble_motor robot_limit_motor(const robot_joint *joint, tumble_motor motor);

// Refuses a starting position that the joint cannot take, and otherwise gives the joint's number in the file.
tumble_status robot_check_start(const tumble_robot *robot, tumble_joint_start start, uint32_t *joint);

// Gives a body's state the pose of one of its links, and the velocity of that link's origin.
void robot_move_to_link(const robot_link *link, tumble_body_state *state);
