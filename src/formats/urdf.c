// A URDF's links and joints. Defaults are those of ROS's urdfdom.
#include "formats/urdf.h"

#include "core/memory.h"
#include "formats/input_file.h"

enum { MOST_BYTES = 64 << 20 };

static tumble_status read_size(urdf_reader *self, const xml_element *element, const char *name, double *size) {
    TRY(urdf_numbers_if_given(self, element, name, 1, size));
    URDF_REQUIRE(element, *size >= 0, "%s must not be negative, but is %g", name, *size);
    return TUMBLE_OK;
}

static tumble_status read_inertial(urdf_reader *self, const xml_element *inertial, mass_properties *mass) {
    static const char *const entries[3][3] = {{"ixx", "ixy", "ixz"}, {NULL, "iyy", "iyz"}, {NULL, NULL, "izz"}};
    const xml_element *element;
    pose origin;
    TRY(urdf_child(inertial, "mass", &element));
    TRY(urdf_numbers(self, element, "value", 1, &mass->mass));
    URDF_REQUIRE(element, mass->mass >= 0, "it must not be negative, but is %g", mass->mass);
    if (mass->mass == 0)
        return TUMBLE_OK;
    TRY(urdf_child(inertial, "inertia", &element));
    for (int row = 0; row < 3; row++)
        for (int column = row; column < 3; column++) {
            TRY(urdf_numbers(self, element, entries[row][column], 1, &mass->inertia[row][column]));
            mass->inertia[column][row] = mass->inertia[row][column];
        }
    TRY(urdf_origin(self, inertial, &origin));
    *mass = mass_moved(*mass, origin);
    return TUMBLE_OK;
}

static tumble_status read_link(urdf_reader *self, const xml_element *element, robot_link *link) {
    *link = (robot_link){element->line, .first_shape = self->robot->shape_count, .joint = ROBOT_NONE};
    if (xml_child(element, "inertial"))
        TRY(read_inertial(self, xml_child(element, "inertial"), &link->mass));
    EACH_ELEMENT (child, element)
        if (xml_is(child, "collision"))
            TRY(urdf_read_collision(self, child));
    link->shape_count = self->robot->shape_count - link->first_shape;
    return TUMBLE_OK;
}

// `kind` is "link" or "joint", and names the attribute too.
static tumble_status read_reference(const xml_element *owner, const char *role, const char *kind,
                                    const name_list *names, uint32_t *index) {
    const xml_element *element;
    const char *name;
    TRY(urdf_child(owner, role, &element));
    TRY(urdf_text(element, kind, &name));
    URDF_REQUIRE(element, name_list_find(names, name, index), "no %s is named '%s'", kind, name);
    return TUMBLE_OK;
}

static tumble_status read_type(const xml_element *element, robot_joint_type *type) {
    const char *name;
    TRY(urdf_text(element, "type", &name));
    URDF_REQUIRE(element, strcmp(name, "planar") != 0,
                 "planar joints are not simulated; write one as two prismatic joints and a continuous one");
    for (*type = 0; *type < ROBOT_JOINT_TYPES && strcmp(name, robot_joint_type_names[*type]) != 0;)
        ++*type;
    URDF_REQUIRE(element, *type < ROBOT_JOINT_TYPES,
                 "the type '%s' is not revolute, continuous, prismatic, fixed or floating", name);
    return TUMBLE_OK;
}

static tumble_status read_axis(urdf_reader *self, const xml_element *element, vec3 *axis) {
    double given[3] = {1, 0, 0};
    TRY(urdf_numbers_if_given(self, element, "xyz", 3, given));
    double length = vec3_length(vec3_load(given));
    URDF_REQUIRE(element, isnormal(length), "a zero axis has no direction");
    *axis = vec3_scale(vec3_load(given), 1 / length);
    return TUMBLE_OK;
}

// Exporters write an effort or a velocity of 0 where none was entered, and files for Gazebo -1 for no limit.
static tumble_status read_limit(urdf_reader *self, const xml_element *element, robot_joint *joint) {
    const xml_element *limit = xml_child(element, "limit");
    double effort = 0, velocity = 0;
    TRY(urdf_numbers_if_given(self, limit, "effort", 1, &effort));
    TRY(urdf_numbers_if_given(self, limit, "velocity", 1, &velocity));
    joint->max_effort = effort > 0 ? effort : INFINITY;
    joint->max_speed = velocity > 0 ? velocity : INFINITY;
    if (joint->type == ROBOT_CONTINUOUS)
        return TUMBLE_OK;
    TRY(urdf_child(element, "limit", &limit));
    joint->limits[0] = joint->limits[1] = 0;
    TRY(urdf_numbers_if_given(self, limit, "lower", 1, &joint->limits[0]));
    TRY(urdf_numbers_if_given(self, limit, "upper", 1, &joint->limits[1]));
    URDF_REQUIRE(limit, joint->limits[0] <= joint->limits[1], "lower, %g, is above upper, %g", joint->limits[0],
                 joint->limits[1]);
    if (joint->limits[0] < joint->limits[1])
        return TUMBLE_OK;
    return robot_warn(self->robot, self->path, limit->line, "joint '%s' is locked, since both of its limits are %g",
                      xml_attribute(element, "name"), joint->limits[0]);
}

static tumble_status read_joint(urdf_reader *self, const xml_element *element, robot_joint *joint) {
    const tumble_robot *robot = self->robot;
    *joint = (robot_joint){element->line,          .limits = {-INFINITY, INFINITY},
                           .max_effort = INFINITY, .max_speed = INFINITY,
                           .mimics = ROBOT_NONE,   .multiplier = 1,
                           .number = ROBOT_NONE};
    TRY(read_type(element, &joint->type));
    TRY(read_reference(element, "parent", "link", &robot->link_names, &joint->parent));
    TRY(read_reference(element, "child", "link", &robot->link_names, &joint->child));
    TRY(urdf_origin(self, element, &joint->origin));
    if (!robot_joint_has_position(joint))
        return TUMBLE_OK;
    TRY(read_axis(self, xml_child(element, "axis"), &joint->axis));
    TRY(read_limit(self, element, joint));
    TRY(read_size(self, xml_child(element, "dynamics"), "damping", &joint->damping));
    TRY(read_size(self, xml_child(element, "dynamics"), "friction", &joint->friction));
    const xml_element *mimic = xml_child(element, "mimic");
    if (!mimic)
        return TUMBLE_OK;
    TRY(read_reference(element, "mimic", "joint", &robot->joint_names, &joint->mimics));
    TRY(urdf_numbers_if_given(self, mimic, "multiplier", 1, &joint->multiplier));
    return urdf_numbers_if_given(self, mimic, "offset", 1, &joint->offset);
}

// Names come first, since an element may refer to a later one.
static tumble_status read_names(tumble_robot *robot, const xml_element *root) {
    EACH_ELEMENT (element, root) {
        URDF_REQUIRE(element, strncmp(element->name, "xacro:", strlen("xacro:")) != 0,
                     "this is a macro; expand the file with xacro first");
        name_list *names = xml_is(element, "link")    ? &robot->link_names
                           : xml_is(element, "joint") ? &robot->joint_names
                                                      : NULL;
        const char *name;
        if (!names)
            continue;
        TRY(urdf_text(element, "name", &name));
        URDF_REQUIRE(element, !name_list_find(names, name, NULL), "an earlier %s has this name", element->name);
        URDF_REQUIRE(element, names->count < TUMBLE_MAX_ROBOT_LINKS, "more than the limit of %d %ss",
                     TUMBLE_MAX_ROBOT_LINKS, element->name);
        TRY(name_list_add(names, name));
    }
    URDF_REQUIRE(root, robot->link_names.count, "it has no links");
    return TUMBLE_OK;
}

static tumble_status check_leaders(const tumble_robot *robot, const xml_element *root) {
    const robot_joint *joint = robot->joints;
    EACH_ELEMENT (element, root) {
        uint32_t leader = xml_is(element, "joint") ? joint++->mimics : ROBOT_NONE;
        if (leader != ROBOT_NONE && robot_find_moving_joint(robot, robot->joint_names.names[leader], &leader))
            return urdf_blame(xml_child(element, "mimic"));
    }
    return TUMBLE_OK;
}

static tumble_status read_robot(urdf_reader *self, const xml_element *root) {
    tumble_robot *robot = self->robot;
    URDF_REQUIRE(root, xml_is(root, "robot"), "this is not URDF, whose outermost element is <robot>");
    TRY(memory_copy_text(xml_attribute(root, "name") ? xml_attribute(root, "name") : "robot", &robot->name));
    TRY(read_names(robot, root));
    TRY(ALLOCATE(robot->links, robot->link_names.count, "a robot's links"));
    TRY(ALLOCATE(robot->joints, robot->joint_names.count, "a robot's joints"));
    robot_link *link = robot->links;
    robot_joint *joint = robot->joints;
    EACH_ELEMENT (element, root) {
        if (xml_is(element, "link"))
            TRY(read_link(self, element, link++));
        else if (xml_is(element, "joint"))
            TRY(read_joint(self, element, joint++));
    }
    TRY(check_leaders(robot, root));
    TRY(robot_arrange(robot));
    return robot_fill_bodies(robot, self->path);
}

static tumble_status parse_file(input_file *file, xml_element **root) {
    REQUIRE(file->size <= MOST_BYTES, "it is larger than a URDF's limit of %d MiB", MOST_BYTES >> 20);
    char *bytes;
    TRY(ALLOCATE(bytes, file->size, "a URDF file"));
    tumble_status status = input_read_at(file, 0, file->size, bytes);
    if (!status)
        status = xml_parse(bytes, file->size, root);
    free(bytes);
    return status;
}

tumble_status tumble_robot_read(const char *path, const char *const *packages, tumble_robot **robot) {
    REQUIRE(path && robot, "the path, or the place for the robot, is NULL");
    *robot = NULL;
    input_file file;
    TRY(input_open(&file, path));
    urdf_reader self = {path, packages, .robot = NULL};
    xml_element *root = NULL;
    tumble_status status = parse_file(&file, &root);
    input_close(&file);
    if (!status)
        status = ALLOCATE(self.robot, 1, "a robot");
    if (!status)
        status = read_robot(&self, root);
    xml_free(root);
    name_list_free(&self.mesh_keys);
    if (status) {
        error_prefix("%s", path);
        tumble_robot_destroy(self.robot);
    } else {
        *robot = self.robot;
    }
    return status;
}
