// What a robot that has been read can be asked.
#include "formats/robot.h"

#include "core/memory.h"
#include "core/sized.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

const char *const robot_joint_type_names[ROBOT_JOINT_TYPES] = {"revolute", "continuous", "prismatic", "fixed",
                                                               "floating"};

tumble_status robot_warn(tumble_robot *robot, const char *path, uint64_t line, const char *format, ...) {
    enum { MOST_WARNINGS = 50 };
    if (robot->warnings.count > MOST_WARNINGS)
        return TUMBLE_OK;
    char cause[1024] = "later warnings are left out", message[2048];
    va_list arguments;
    va_start(arguments, format);
    if (robot->warnings.count < MOST_WARNINGS)
        (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)snprintf(message, sizeof message, "%.900s: line %" PRIu64 ": %s", path, line, cause);
    return name_list_add(&robot->warnings, message);
}

const char *tumble_robot_warning(const tumble_robot *robot, size_t index) {
    return robot && index < robot->warnings.count ? robot->warnings.names[index] : NULL;
}

void tumble_robot_destroy(tumble_robot *robot) {
    if (!robot)
        return;
    for (uint32_t i = 0; i < robot->mesh_paths.count; i++)
        tumble_mesh_destroy(robot->meshes[i]);
    name_list *lists[] = {&robot->link_names, &robot->joint_names, &robot->mesh_paths, &robot->warnings};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        name_list_free(lists[i]);
    void *arrays[] = {robot->name,           robot->links,  robot->joints, robot->shapes,
                      (void *)robot->meshes, robot->bodies, robot->moving};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    free(robot);
}

tumble_status robot_find_link(const tumble_robot *robot, const char *name, uint32_t *link) {
    REQUIRE(robot && name, "the robot, or the link's name, is NULL");
    REQUIRE(name_list_find(&robot->link_names, name, link), "the robot has no link named '%s'", name);
    return TUMBLE_OK;
}

tumble_status robot_find_moving_joint(const tumble_robot *robot, const char *name, uint32_t *joint) {
    REQUIRE(robot && name, "the robot, or the joint's name, is NULL");
    REQUIRE(name_list_find(&robot->joint_names, name, joint),
            "the robot has no joint named '%s'; `tumble info` lists them", name);
    REQUIRE(robot_joint_has_position(&robot->joints[*joint]), "the joint '%s' is %s, so it has no position", name,
            robot_joint_type_names[robot->joints[*joint].type]);
    return TUMBLE_OK;
}

tumble_status tumble_robot_get_info(const tumble_robot *robot, tumble_robot_info *info) {
    REQUIRE(robot, "the robot is NULL");
    tumble_robot_info found = {sizeof found,      robot->name,       robot->link_names.count, robot->joint_names.count,
                               robot->body_count, robot->stated_mass};
    return sized_write(info, &found, "tumble_robot_info");
}

tumble_status tumble_robot_get_link(const tumble_robot *robot, size_t index, tumble_link_info *info) {
    REQUIRE(robot && index < robot->link_names.count, "the robot is NULL, or has no link %zu", index);
    const robot_link *link = &robot->links[index];
    tumble_link_info found = {sizeof found, robot->link_names.names[index], link->mass.mass, link->shape_count,
                              .body = link->body};
    vec3_store(found.position, link->in_body.position);
    quaternion_store(found.orientation, link->in_body.orientation);
    return sized_write(info, &found, "tumble_link_info");
}

tumble_status tumble_robot_get_joint(const tumble_robot *robot, size_t index, tumble_robot_joint_info *info) {
    REQUIRE(robot && index < robot->joint_names.count, "the robot is NULL, or has no joint %zu", index);
    const robot_joint *joint = &robot->joints[index];
    tumble_robot_joint_info found = {
        .size = sizeof found,
        .name = robot->joint_names.names[index],
        .type = robot_joint_type_names[joint->type],
        .parent = robot->link_names.names[joint->parent],
        .child = robot->link_names.names[joint->child],
        .has_position = robot_joint_has_position(joint),
        .axis = {joint->axis.x, joint->axis.y, joint->axis.z},
        .limits = {joint->limits[0], joint->limits[1]},
        .max_effort = joint->max_effort,
        .max_speed = joint->max_speed,
        .damping = joint->damping,
        .friction = joint->friction,
        .mimics = joint->mimics == ROBOT_NONE ? NULL : robot->joint_names.names[joint->mimics],
        .multiplier = joint->multiplier,
        .offset = joint->offset,
    };
    return sized_write(info, &found, "tumble_robot_joint_info");
}
