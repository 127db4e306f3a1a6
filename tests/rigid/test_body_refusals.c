// Bad bodies and joints are refused by name, and add nothing.
#include "support/rigid.h"

static const vec3 NONE = {0, 0, 0}, Z = {0, 0, 1};

static void bad_bodies_are_refused(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    tumble_material_def bare = tumble_default_material();
    bare.name = "bare";
    assert_ok(tumble_set_material(world, &bare));
    tumble_mesh *grid = flat_grid(1, 2);
    tumble_shape_def cube = brick_shape(1, 1, 1), bin = cube, sheet = tumble_default_shape(TUMBLE_SHAPE_CONVEX);
    bin.inside = true, sheet.mesh = grid;
#define REFUSES(change, words)                                                       \
    do {                                                                             \
        tumble_body_def def = body_at(&cube, NONE);                                  \
        def.name = "crate", (change);                                                \
        assert_refused(tumble_add_body(world, &def, NULL), TUMBLE_BAD_INPUT, words); \
        assert_non_null(strstr(tumble_last_error(), "body \"crate\""));              \
    } while (0)
#define INERTIA(...) memcpy(def.inertia, (double[6]){__VA_ARGS__}, sizeof def.inertia)
    REFUSES(def.mass = 0, "its mass must be above zero");
    REFUSES(def.mass = INFINITY, "its mass must be finite");
    REFUSES(def.mass = 1e50, "its mass must be from 1e-35 to 1e+35, not 1e+50: use other units, or double precision");
    REFUSES(INERTIA(1e-42, 1e-42, 1e-42), "its moments of inertia must be from 1e-35");
    REFUSES(INERTIA(0), "moments of inertia must be above zero");
    REFUSES(INERTIA(1, 1, 3), "its inertia is impossible");
    REFUSES(INERTIA(1, 1, 1, 2), "moments of inertia must be above zero");
    REFUSES(def.inertia[0] = 1, "its inertia is partly NaN");
    REFUSES(def.material = "bare", "a material with a density");
    REFUSES(def.shape_count = 0, "needs a mass and an inertia");
    REFUSES(def.shapes = &sheet, "flat");
    REFUSES(def.shapes = &bin, "it is dynamic");
    REFUSES(def.active[1] = 1, "only a wall is active for a time");
    REFUSES(def.torque[1] = NAN, "its torque must be finite");
    REFUSES((def.motion = TUMBLE_MOTION_FIXED, def.force[0] = 1), "only a dynamic body takes a force");
#undef INERTIA
#undef REFUSES
    assert_int_equal(tumble_body_count(world), 0);
    assert_int_equal(place_shape(world, cube, NONE), 0);
    run_for(world, 0.1);
    assert_relative(view_of(world, 0).velocity.z, -0.1 * GRAVITY, 1e-5);
    tumble_solver_def solver = tumble_default_solver();
    solver.substeps = 0;
    assert_refused(tumble_set_solver(world, &solver), TUMBLE_BAD_INPUT, "substeps must be from 1");
    tumble_mesh_destroy(grid);
    tumble_world_destroy(world);
}

static void bad_joints_are_refused(void **state) {
    (void)state;
    tumble_world_def batch = test_world_def();
    batch.worlds = 2;
    tumble_world *world = rigid_world_from(batch, FRAME, 0);
    tumble_shape_def ball = ball_shape(1);
    tumble_body_def stranger = body_at(&ball, NONE);
    stranger.world_index = 1;
    tumble_id floor = place_floor(world), body = place_shape(world, ball, Z), elsewhere = place_body(world, stranger);
    tumble_joint_id socket = place_joint(world, joint_between(TUMBLE_JOINT_BALL, floor, body, NONE, Z));
#define REFUSES(change, words)                                                                           \
    do {                                                                                                 \
        tumble_joint_def def = joint_between(TUMBLE_JOINT_HINGE, TUMBLE_GROUND, body, NONE, Z);          \
        tumble_coordinate_def *first = def.coordinates;                                                  \
        def.name = "knee", (void)first, (change);                                                        \
        assert_refused(tumble_add_joint(world, &def, NULL), TUMBLE_BAD_INPUT, "joint \"knee\": " words); \
    } while (0)
    REFUSES(def.axis[2] = 0, "its axis must be finite and not zero");
    REFUSES(def.anchor[0] = NAN, "its anchor must be finite");
    REFUSES(def.bodies[0] = 77, "there is no rigid body with id 77");
    REFUSES(def.bodies[0] = body, "it joins a body to itself");
    REFUSES(def.bodies[1] = floor, "neither of its bodies is dynamic");
    REFUSES(def.bodies[0] = elsewhere, "its bodies are in different worlds");
    REFUSES(def.type = 9, "9 is not a type of joint");
    REFUSES(def.type = TUMBLE_JOINT_WHEEL, "its second axis must be finite and not zero");
    REFUSES((def.type = TUMBLE_JOINT_UNIVERSAL, def.second_axis[2] = 1), "its second axis must be at right angles");
    REFUSES(def.type = TUMBLE_JOINT_DISTANCE, "its two anchors are at one point");
    REFUSES((first->limits[0] = 1, first->limits[1] = 0), "its limits must be a lower and an upper");
    REFUSES((def.type = TUMBLE_JOINT_BALL, first->limits[1] = -1), "a ball joint's position is never negative");
    REFUSES((def.type = TUMBLE_JOINT_DISTANCE, first->limits[1] = -1), "a distance joint's position is never negative");
    REFUSES(first->stiffness = -1, "its stiffness must be");
    REFUSES(first->motor.max_effort = NAN, "its motor's max_effort");
    REFUSES(first[1].damping = 1, "a hinge joint has no second coordinate");
    REFUSES((def.type = TUMBLE_JOINT_FIXED, first->motor.mode = TUMBLE_MOTOR_SPEED), "a fixed joint takes no motor");
    REFUSES(def.mimics = socket, "only hinges and sliders mimic");
    REFUSES(def.mimics = 5, "there is no joint with id 5");
#undef REFUSES
    assert_int_equal(tumble_joint_count(world), 1);
    tumble_motor motor = tumble_default_motor(TUMBLE_MOTOR_SPEED, 1);
    assert_refused(tumble_set_motor(world, socket, 0, &motor), TUMBLE_BAD_INPUT, "a ball joint takes no motor");
    assert_refused(tumble_apply_impulse(world, floor, (double[]){1, 0, 0}, NULL), TUMBLE_BAD_INPUT, "is a wall");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_bodies_are_refused),
        cmocka_unit_test(bad_joints_are_refused),
    };
    return run_on_backend(argc, argv, tests);
}
