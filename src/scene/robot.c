// Adding a robot to a world, and finding its links and joints there.
#include "scene/robot.h"

#include "core/memory.h"
#include "core/sized.h"
#include "world/world.h"

#include <stdio.h>

typedef struct assembly {
    tumble_world *world;
    tumble_robot_def def;
    tumble_placed_robot placed;
    uint32_t bodies_added;
    double *positions; // by joint
    pose *poses;       // by body
    char name[512];
} assembly;

bool robot_base_is_fixed(const tumble_robot_def *def) {
    return def->base == TUMBLE_BASE_AUTO ? def->robot->is_fixed_by_default : def->base == TUMBLE_BASE_FIXED;
}

tumble_status robot_check_start(const tumble_robot *robot, tumble_joint_start start, uint32_t *joint) {
    TRY(robot_find_moving_joint(robot, start.joint, joint));
    const robot_joint *found = &robot->joints[*joint];
    REQUIRE(found->mimics == ROBOT_NONE, "the joint '%s' mimics '%s', so give that one its start", start.joint,
            robot->joint_names.names[found->mimics]);
    REQUIRE(isfinite(start.position) && start.position >= found->limits[0] && start.position <= found->limits[1],
            "the joint '%s' cannot start at %g, since its limits are %g and %g", start.joint, start.position,
            found->limits[0], found->limits[1]);
    return TUMBLE_OK;
}

static tumble_status find_positions(assembly *self) {
    const tumble_robot *robot = self->def.robot;
    for (uint32_t i = 0; i < robot->joint_names.count; i++)
        self->positions[i] = fmin(fmax(0, robot->joints[i].limits[0]), robot->joints[i].limits[1]);
    for (size_t i = 0; i < self->def.start_count; i++) {
        uint32_t joint;
        TRY(robot_check_start(robot, self->def.starts[i], &joint));
        self->positions[joint] = self->def.starts[i].position;
    }
    for (uint32_t i = 0; i < robot->moving_count; i++) {
        const robot_joint *joint = &robot->joints[robot->moving[i]];
        if (joint->mimics != ROBOT_NONE)
            self->positions[robot->moving[i]] = joint->multiplier * self->positions[joint->mimics] + joint->offset;
    }
    return TUMBLE_OK;
}

static pose pose_of_child(const assembly *self, uint32_t number) {
    const robot_joint *joint = &self->def.robot->joints[number];
    const robot_link *parent = &self->def.robot->links[joint->parent];
    vec3 motion = vec3_scale(joint->axis, self->positions[number]);
    pose moved = joint->type == ROBOT_PRISMATIC ? (pose){motion, quaternion_identity()}
                                                : (pose){vec3_of(0, 0, 0), quaternion_from_rotation(motion)};
    pose child = robot_pose_within(robot_pose_within(self->poses[parent->body], parent->in_body),
                                   robot_pose_within(joint->origin, moved));
    child.orientation = quaternion_normalised(child.orientation);
    return child;
}

static const char *name_part(assembly *self, const char *part) {
    (void)snprintf(self->name, sizeof self->name, "%s/%s", self->def.name, part);
    return self->name;
}

static void give_motion(const assembly *self, const mass_properties *mass, pose own, tumble_body_def *def) {
    vec3 centre = vec3_add(own.position, quaternion_turn(own.orientation, mass->centre));
    vec3 spin = vec3_load(self->def.spin), arm = vec3_sub(centre, vec3_load(self->def.position));
    vec3_store(def->velocity, vec3_add(vec3_load(self->def.velocity), vec3_cross(spin, arm)));
    vec3_store(def->spin, spin);
    def->motion = TUMBLE_MOTION_DYNAMIC;
    def->mass = mass->mass;
    vec3_store(def->centre_of_mass, mass->centre);
    for (int i = 0; i < 3; i++) {
        def->inertia[i] = mass->inertia[i][i];
        def->inertia[3 + i] = mass->inertia[(i + 1) % 3][(i + 2) % 3];
    }
}

static tumble_status add_next_body(assembly *self) {
    const tumble_robot *robot = self->def.robot;
    uint32_t number = self->bodies_added;
    const robot_body *part = &robot->bodies[number];
    if (number)
        self->poses[number] = pose_of_child(self, robot->links[part->link].joint);
    tumble_body_def def = tumble_default_body();
    def.name = name_part(self, robot->link_names.names[part->link]);
    def.shapes = robot->shapes + part->first_shape;
    def.shape_count = part->shape_count;
    def.material = self->def.material;
    def.motion = TUMBLE_MOTION_FIXED;
    def.world_index = self->def.world_index;
    def.layers = self->def.layers;
    def.meets = self->def.meets;
    def.collision_group = self->def.collision_group;
    vec3_store(def.position, self->poses[number].position);
    quaternion_store(def.orientation, self->poses[number].orientation);
    if (number || !robot_base_is_fixed(&self->def))
        give_motion(self, &part->mass, self->poses[number], &def);
    TRY(tumble_add_body(self->world, &def, NULL));
    self->bodies_added++;
    return TUMBLE_OK;
}

static tumble_status add_joint(assembly *self, uint32_t number) {
    const tumble_robot *robot = self->def.robot;
    const robot_joint *joint = &robot->joints[number];
    tumble_joint_def def =
        tumble_default_joint(joint->type == ROBOT_PRISMATIC ? TUMBLE_JOINT_SLIDER : TUMBLE_JOINT_HINGE);
    pose child = self->poses[robot->links[joint->child].body];
    def.name = name_part(self, robot->joint_names.names[number]);
    def.bodies[0] = self->placed.first_body + robot->links[joint->parent].body;
    def.bodies[1] = self->placed.first_body + robot->links[joint->child].body;
    vec3_store(def.anchor, child.position);
    vec3_store(def.axis, quaternion_turn(child.orientation, joint->axis));
    tumble_coordinate_def *coordinate = def.coordinates;
    coordinate->start = self->positions[number];
    memcpy(coordinate->limits, joint->limits, sizeof joint->limits);
    coordinate->damping = joint->damping;
    coordinate->friction = joint->friction;
    if (joint->mimics != ROBOT_NONE) {
        def.mimics = self->placed.first_joint + robot->joints[joint->mimics].number;
        def.multiplier = joint->multiplier;
        def.offset = joint->offset;
    }
    return tumble_add_joint(self->world, &def, joint->number ? NULL : &self->placed.first_joint);
}

static tumble_status assemble(assembly *self) {
    const uint32_t own_groups = 1U << 31;
    tumble_robot_def *def = &self->def;
    const tumble_robot *robot = def->robot;
    REQUIRE((unsigned)def->base <= TUMBLE_BASE_FIXED, "%d is not a kind of base", def->base);
    REQUIRE(def->starts || !def->start_count, "its starts are NULL");
    REQUIRE(!def->self_collision || !def->collision_group,
            "bodies in one collision group never touch, so it cannot have both a group and self-collision");
    REQUIRE(!robot_base_is_fixed(def) || vec3_reach(vec3_load(def->velocity)) + vec3_reach(vec3_load(def->spin)) == 0,
            "its base is fixed, so it takes no velocity or spin");
    REQUIRE(isnormal(quaternion_length(quaternion_load(def->orientation))), "its orientation is zero or not finite");
    TRY(ALLOCATE(self->positions, robot->joint_names.count, "a robot's joints"));
    TRY(ALLOCATE(self->poses, robot->body_count, "a robot's bodies"));
    TRY(find_positions(self));
    self->placed = (tumble_placed_robot){robot, self->world->next_id, TUMBLE_NO_JOINT};
    if (!def->self_collision && !def->collision_group)
        def->collision_group = own_groups | (uint32_t)self->placed.first_body;
    self->poses[0] = (pose){vec3_load(def->position), quaternion_normalised(quaternion_load(def->orientation))};
    while (self->bodies_added < robot->body_count)
        TRY(add_next_body(self));
    for (uint32_t i = 0; i < robot->moving_count; i++)
        TRY(add_joint(self, robot->moving[i]));
    return TUMBLE_OK;
}

tumble_status tumble_add_robot(tumble_world *world, const tumble_robot_def *def, tumble_placed_robot *placed) {
    assembly self = {world, .def = tumble_default_robot(NULL)};
    TRY(sized_read(&self.def, def, "tumble_robot_def"));
    REQUIRE(world && self.def.robot, "the world or the robot is NULL");
    self.def.name = self.def.name ? self.def.name : self.def.robot->name;
    tumble_status status = assemble(&self);
    free(self.positions);
    free(self.poses);
    if (status) {
        while (self.bodies_added)
            (void)tumble_remove_body(world, self.placed.first_body + --self.bodies_added);
        error_prefix("robot \"%s\"", self.def.name);
    } else if (placed) {
        *placed = self.placed;
    }
    return status;
}

tumble_status tumble_find_link(const tumble_placed_robot *placed, const char *link, tumble_id *body, double position[3],
                               double orientation[4]) {
    uint32_t number;
    REQUIRE(placed && body, "the robot, or the place for the body's id, is NULL");
    TRY(robot_find_link(placed->robot, link, &number));
    const robot_link *found = &placed->robot->links[number];
    *body = placed->first_body + found->body;
    if (position)
        vec3_store(position, found->in_body.position);
    if (orientation)
        quaternion_store(orientation, found->in_body.orientation);
    return TUMBLE_OK;
}

static tumble_status find_placed_joint(const tumble_placed_robot *placed, const char *name, const robot_joint **joint) {
    uint32_t number;
    REQUIRE(placed, "the robot is NULL");
    TRY(robot_find_moving_joint(placed->robot, name, &number));
    *joint = &placed->robot->joints[number];
    return TUMBLE_OK;
}

tumble_status tumble_find_joint(const tumble_placed_robot *placed, const char *joint, tumble_joint_id *id) {
    const robot_joint *found;
    REQUIRE(id, "the place for the joint's id is NULL");
    TRY(find_placed_joint(placed, joint, &found));
    *id = placed->first_joint + found->number;
    return TUMBLE_OK;
}

void robot_move_to_link(const robot_link *link, tumble_body_state *state) {
    pose own =
        robot_pose_within((pose){vec3_load(state->position), quaternion_load(state->orientation)}, link->in_body);
    vec3 arm = vec3_sub(own.position, vec3_load(state->centre_of_mass));
    vec3_store(state->position, own.position);
    quaternion_store(state->orientation, own.orientation);
    vec3_store(state->velocity, vec3_add(vec3_load(state->velocity), vec3_cross(vec3_load(state->spin), arm)));
}

tumble_status tumble_get_link(tumble_world *world, const tumble_placed_robot *placed, const char *link,
                              tumble_body_state *state) {
    uint32_t number;
    tumble_body_state found = {.size = sizeof found};
    REQUIRE(placed, "the robot is NULL");
    TRY(robot_find_link(placed->robot, link, &number));
    TRY(tumble_get_body(world, placed->first_body + placed->robot->links[number].body, &found));
    robot_move_to_link(&placed->robot->links[number], &found);
    return sized_write(state, &found, "tumble_body_state");
}

// Written so that a NaN gets through, to be refused.
static double at_most(double value, double size) {
    return fabs(value) > size ? copysign(size, value) : value;
}

tumble_motor robot_limit_motor(const robot_joint *joint, tumble_motor motor) {
    motor.max_effort = at_most(motor.max_effort, joint->max_effort);
    motor.max_speed = at_most(motor.max_speed, joint->max_speed);
    if (motor.mode != TUMBLE_MOTOR_POSITION)
        motor.target = at_most(motor.target, motor.mode == TUMBLE_MOTOR_SPEED ? joint->max_speed : joint->max_effort);
    return motor;
}

tumble_status tumble_set_robot_motor(tumble_world *world, const tumble_placed_robot *placed, const char *joint,
                                     const tumble_motor *motor) {
    const robot_joint *found;
    REQUIRE(motor, "the motor is NULL");
    TRY(find_placed_joint(placed, joint, &found));
    tumble_motor limited = robot_limit_motor(found, *motor);
    return tumble_set_motor(world, placed->first_joint + found->number, 0, &limited);
}
