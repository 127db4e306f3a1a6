// Ordering a robot's links from its root, and its joints by what they mimic.
#include "core/memory.h"
#include "formats/robot.h"

#include <inttypes.h>

#define LINE "line %" PRIu64 ": "

// What an item must come after, or none.
typedef uint32_t leader_rule(const tumble_robot *robot, uint32_t item);

static uint32_t parent_of(const tumble_robot *robot, uint32_t link) {
    uint32_t joint = robot->links[link].joint;
    return joint == ROBOT_NONE ? ROBOT_NONE : robot->joints[joint].parent;
}

static uint32_t leader_of_joint(const tumble_robot *robot, uint32_t joint) {
    return robot->joints[joint].mimics;
}

// Keeps the file's order as far as it can, and gives an item on a cycle, or none. `walks` notes which walk along the
// leaders first reached each item.
static uint32_t order_items(const tumble_robot *robot, leader_rule *leader_of, uint32_t count, uint32_t *walks,
                            uint32_t *order) {
    memset(walks, 0, count * sizeof *walks);
    for (uint32_t start = 0; start < count; start++) {
        uint32_t item = start, length = 0;
        for (; item != ROBOT_NONE && !walks[item]; item = leader_of(robot, item), length++)
            walks[item] = start + 1;
        if (item != ROBOT_NONE && walks[item] == start + 1)
            return item;
        item = start;
        for (uint32_t place = length; place--; item = leader_of(robot, item))
            order[place] = item;
        order += length;
    }
    return ROBOT_NONE;
}

static tumble_status find_parents(tumble_robot *robot) {
    for (uint32_t i = 0; i < robot->joint_names.count; i++) {
        const robot_joint *joint = &robot->joints[i];
        robot_link *child = &robot->links[joint->child];
        REQUIRE(child->joint == ROBOT_NONE,
                LINE "joint '%s': the link '%s' is the child of '%s' already, so the links form a cycle; a URDF is a "
                     "tree, and a scene's `joints` can close a loop",
                joint->line, robot->joint_names.names[i], robot->link_names.names[joint->child],
                robot->joint_names.names[child->joint]);
        child->joint = i;
    }
    return TUMBLE_OK;
}

static tumble_status merge_links(tumble_robot *robot, const uint32_t *order) {
    TRY(ALLOCATE(robot->bodies, robot->link_names.count, "a robot's bodies"));
    for (uint32_t i = 0; i < robot->link_names.count; i++) {
        robot_link *link = &robot->links[order[i]];
        REQUIRE(i == 0 || link->joint != ROBOT_NONE,
                LINE "no joint leads to the link '%s', nor to '%s'; a robot has one root", link->line,
                robot->link_names.names[order[i]], robot->link_names.names[order[0]]);
        const robot_joint *joint = i ? &robot->joints[link->joint] : NULL;
        if (joint && joint->type == ROBOT_FIXED) {
            link->body = robot->links[joint->parent].body;
            link->in_body = robot_pose_within(robot->links[joint->parent].in_body, joint->origin);
        } else {
            link->body = robot->body_count++;
            link->in_body.orientation = quaternion_identity();
            robot->bodies[link->body].link = order[i];
        }
    }
    return TUMBLE_OK;
}

static tumble_status arrange(tumble_robot *robot, uint32_t *walks, uint32_t *order) {
    TRY(find_parents(robot));
    uint32_t looped = order_items(robot, parent_of, robot->link_names.count, walks, order);
    REQUIRE(looped == ROBOT_NONE, LINE "joint '%s': the links form a cycle, in which '%s' descends from itself",
            robot->joints[robot->links[looped].joint].line, robot->joint_names.names[robot->links[looped].joint],
            robot->link_names.names[looped]);
    TRY(merge_links(robot, order));
    looped = order_items(robot, leader_of_joint, robot->joint_names.count, walks, order);
    REQUIRE(looped == ROBOT_NONE, LINE "joint '%s': the mimic joints form a cycle, in which it follows itself",
            robot->joints[looped].line, robot->joint_names.names[looped]);
    TRY(ALLOCATE(robot->moving, robot->joint_names.count, "a robot's joints"));
    for (uint32_t i = 0; i < robot->joint_names.count; i++)
        if (robot_joint_has_position(&robot->joints[order[i]])) {
            robot->joints[order[i]].number = robot->moving_count;
            robot->moving[robot->moving_count++] = order[i];
        }
    return TUMBLE_OK;
}

tumble_status robot_arrange(tumble_robot *robot) {
    size_t count = MAX(robot->link_names.count, robot->joint_names.count);
    uint32_t *scratch;
    TRY(ALLOCATE(scratch, 2 * count, "a robot's tree"));
    tumble_status status = arrange(robot, scratch, scratch + count);
    free(scratch);
    return status;
}
