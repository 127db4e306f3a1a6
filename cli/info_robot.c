// `tumble info` for a robot.
#include "command.h"

static void print_json_field(const char *key, double number) {
    printf(", \"%s\": ", key);
    print_json_number(number);
}

static void print_json_text(const char *key, const char *text) {
    printf(", \"%s\": ", key);
    print_json_string(text);
}

static void print_joint_as_json(const tumble_robot_joint_info *joint) {
    (void)fputs("{\"name\": ", stdout);
    print_json_string(joint->name);
    print_json_text("type", joint->type);
    print_json_text("parent", joint->parent);
    print_json_text("child", joint->child);
    if (joint->has_position) {
        (void)fputs(", ", stdout);
        print_json_vector("axis", joint->axis);
        print_json_field("lower", joint->limits[0]);
        print_json_field("upper", joint->limits[1]);
        print_json_field("max_effort", joint->max_effort);
        print_json_field("max_speed", joint->max_speed);
        print_json_field("damping", joint->damping);
        print_json_field("friction", joint->friction);
    }
    if (joint->mimics) {
        print_json_text("mimics", joint->mimics);
        print_json_field("multiplier", joint->multiplier);
        print_json_field("offset", joint->offset);
    }
    putchar('}');
}

static void print_joint_as_text(const tumble_robot_joint_info *joint) {
    printf("  %-24s %-10s %s to %s", joint->name, joint->type, joint->parent, joint->child);
    if (isfinite(joint->limits[0]))
        printf(", from %g to %g", joint->limits[0], joint->limits[1]);
    if (isfinite(joint->max_effort))
        printf(", effort %g", joint->max_effort);
    if (isfinite(joint->max_speed))
        printf(", speed %g", joint->max_speed);
    if (joint->mimics)
        printf(", mimics %s", joint->mimics);
    putchar('\n');
}

static tumble_status print_robot(const tumble_robot *robot, bool json) {
    tumble_robot_info info = {.size = sizeof info};
    tumble_status status = tumble_robot_get_info(robot, &info);
    if (json) {
        (void)fputs("{\"format\": \"urdf\"", stdout);
        print_json_text("name", info.name);
        printf(", \"count\": %zu, \"bodies\": %zu", info.link_count, info.body_count);
        print_json_field("mass", info.mass);
        (void)fputs(", \"joints\": [", stdout);
    } else {
        printf("format  urdf\nname    %s\ncount   %zu links, in %zu bodies\nmass    %.10g\njoints  %zu\n", info.name,
               info.link_count, info.body_count, info.mass, info.joint_count);
    }
    for (size_t i = 0; i < info.joint_count && !status; i++) {
        tumble_robot_joint_info joint = {.size = sizeof joint};
        status = tumble_robot_get_joint(robot, i, &joint);
        (void)fputs(json && i ? ", " : "", stdout);
        if (!status)
            (json ? print_joint_as_json : print_joint_as_text)(&joint);
    }
    if (json)
        puts("]}");
    return status;
}

tumble_status describe_robot(const char *path, const char *const *packages, bool json) {
    tumble_robot *robot;
    tumble_status status = tumble_robot_read(path, packages, &robot);
    for (size_t i = 0; tumble_robot_warning(robot, i); i++)
        report_error(EXIT_DONE, "warning: %s", tumble_robot_warning(robot, i));
    if (!status)
        status = print_robot(robot, json);
    tumble_robot_destroy(robot);
    return status;
}
