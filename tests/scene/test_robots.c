// Robots through the C API.
#include "core/quaternion.h"
#include "support/backend.h"
#include "support/worlds.h"

#include <stdio.h>

static const char arm_text[] =
    "<robot name='arm'><link name='world'/><link name='tip'/>"
    "<link name='bar'><inertial><mass value='1'/><inertia ixx='1' iyy='1' izz='1' ixy='0' ixz='0' iyz='0'/></inertial>"
    "</link><joint name='mount' type='fixed'><parent link='bar'/><child link='tip'/><origin xyz='0 2 0'/></joint>"
    "<joint name='shoulder' type='continuous'><parent link='world'/><child link='bar'/></joint></robot>";

static tumble_robot *robot_from(const char *path) {
    tumble_robot *robot;
    assert_ok(tumble_robot_read(path, NULL, &robot));
    return robot;
}

static tumble_world *world_with_floor(double time_step) {
    tumble_world_def def = test_world_def();
    def.time_step = time_step;
    def.gravity.uniform[2] = -9.81;
    tumble_world *world = empty_world(def);
    tumble_material_def rubber = tumble_default_material();
    rubber.name = "default";
    rubber.friction = 0.8;
    assert_ok(tumble_set_material(world, &rubber));
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_body_def floor = tumble_default_body();
    floor.shapes = &plane;
    assert_ok(tumble_add_body(world, &floor, NULL));
    return world;
}

static tumble_body_state link_state(tumble_world *world, const tumble_placed_robot *placed, const char *link) {
    tumble_body_state state = {.size = sizeof state};
    assert_ok(tumble_get_link(world, placed, link, &state));
    return state;
}

// Thigh and calf are 0.2 long, and the toe is a ball of radius 0.02.
static void the_a1_stands_for_ten_seconds(void **unused) {
    (void)unused;
    const double thigh = 0.8, height = 0.4 * cos(thigh) + 0.02;
    static const char *const legs[] = {"FR", "FL", "RR", "RL"}, *const parts[] = {"hip", "upper", "lower"};
    const double angles[] = {0, thigh, -2 * thigh};
    char names[12][32];
    tumble_joint_start starts[12];
    for (int i = 0; i < 12; i++) {
        (void)snprintf(names[i], sizeof names[i], "%s_%s_joint", legs[i / 3], parts[i % 3]);
        starts[i] = (tumble_joint_start){names[i], angles[i % 3]};
    }
    tumble_robot *robot = robot_from(shared_file("data/robots/a1/a1.urdf"));
    tumble_world *world = world_with_floor(1.0 / 120);
    tumble_robot_def def = tumble_default_robot(robot);
    tumble_placed_robot placed;
    def.position[2] = height;
    def.starts = starts;
    def.start_count = COUNT_OF(starts);
    assert_ok(tumble_add_robot(world, &def, &placed));
    for (int i = 0; i < 12; i++) {
        tumble_motor motor = tumble_default_motor(TUMBLE_MOTOR_POSITION, starts[i].position);
        assert_ok(tumble_set_robot_motor(world, &placed, names[i], &motor));
    }
    for (int second = 0; second < 10; second++) {
        assert_ok(tumble_step(world, 120));
        tumble_body_state trunk = link_state(world, &placed, "trunk");
        assert_vec3_near(vec3_load(trunk.position), vec3_of(0, 0, height), 0.01);
        assert_below(vec3_length(quaternion_to_rotation(quaternion_load(trunk.orientation))), 0.02);
    }
    tumble_body_state floor = {.size = sizeof floor};
    assert_ok(tumble_get_body(world, 0, &floor));
    assert_relative(floor.force[2], -12.458 * 9.81, 0.01);
    assert_near(link_state(world, &placed, "RL_toe").position[2], 0.02, 0.002);
    tumble_world_destroy(world);
    tumble_robot_destroy(robot);
}

static void the_husky_drives_at_wheel_speed_times_radius(void **unused) {
    (void)unused;
    static const char *const wheels[] = {"front_left_wheel", "front_right_wheel", "rear_left_wheel",
                                         "rear_right_wheel"};
    tumble_robot *robot = robot_from(shared_file("data/robots/husky/husky.urdf"));
    tumble_world *world = world_with_floor(1.0 / 120);
    tumble_robot_def def = tumble_default_robot(robot);
    tumble_placed_robot placed;
    assert_ok(tumble_add_robot(world, &def, &placed));
    tumble_motor motor = tumble_default_motor(TUMBLE_MOTOR_SPEED, 5);
    motor.max_effort = 40;
    for (size_t i = 0; i < COUNT_OF(wheels); i++)
        assert_ok(tumble_set_robot_motor(world, &placed, wheels[i], &motor));
    assert_ok(tumble_step(world, 120));
    vec3 start = vec3_load(link_state(world, &placed, "base_link").position);
    assert_ok(tumble_step(world, 360));
    vec3 travel = vec3_sub(vec3_load(link_state(world, &placed, "base_link").position), start);
    const double expected = 3 * 5 * 0.17775;
    assert_vec3_near(travel, vec3_of(expected, 0, 0), 0.02 * expected);
    assert_near(start.z, 0.14493, 0.002);

    double imu[3];
    tumble_id body;
    assert_ok(tumble_find_link(&placed, "imu_link", &body, imu, NULL));
    assert_int_equal(body, placed.first_body);
    assert_vec3_near(vec3_load(imu), vec3_of(0.19, 0, 0.14493 + 0.149), 1e-12);
    tumble_world_destroy(world);
    tumble_robot_destroy(robot);
}

static void a_refused_robot_leaves_nothing_and_the_next_is_found_by_name(void **unused) {
    (void)unused;
    const char *path = scratch_file("arm.urdf");
    FILE *file = fopen(path, "we");
    assert_true(file && fputs(arm_text, file) >= 0 && fclose(file) == 0);
    tumble_robot *robot = robot_from(path);
    tumble_world *world = world_with_floor(0.01);
    tumble_robot_def def = tumble_default_robot(robot);
    tumble_joint_start start = {"mount", PI / 2};
    def.starts = &start;
    def.start_count = 1;
    assert_refused(tumble_add_robot(world, &def, NULL), TUMBLE_BAD_INPUT, "robot \"arm\": the joint 'mount' is fixed");
    start.joint = "shoulder";
    def.material = "absent";
    assert_refused(tumble_add_robot(world, &def, NULL), TUMBLE_BAD_INPUT, "absent");
    assert_int_equal(tumble_body_count(world), 1);

    def.material = NULL;
    tumble_placed_robot placed;
    tumble_joint_id joint;
    assert_ok(tumble_add_robot(world, &def, NULL));
    assert_ok(tumble_add_robot(world, &def, &placed));
    assert_ok(tumble_find_joint(&placed, "shoulder", &joint));
    assert_int_equal(joint, 1);
    assert_string_equal(tumble_body_name(world, placed.first_body + 1), "arm/bar");
    assert_vec3_near(vec3_load(link_state(world, &placed, "tip").position), vec3_of(0, 0, 2), 1e-6);
    assert_refused(tumble_find_joint(&placed, "elbow", &joint), TUMBLE_BAD_INPUT, "no joint named 'elbow'");
    tumble_link_info tip = {.size = sizeof tip};
    assert_ok(tumble_robot_get_link(robot, 1, &tip));
    assert_true(strcmp(tip.name, "tip") == 0 && tip.body == 1 && tip.position[1] == 2);
    tumble_world_destroy(world);
    tumble_robot_destroy(robot);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_a1_stands_for_ten_seconds),
        cmocka_unit_test(the_husky_drives_at_wheel_speed_times_radius),
        cmocka_unit_test(a_refused_robot_leaves_nothing_and_the_next_is_found_by_name),
    };
    return run_on_backend(argc, argv, tests);
}
