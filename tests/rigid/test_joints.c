// Joints, with their limits, springs and motors, against closed forms.
#include "support/rigid.h"

static const vec3 NONE = {0, 0, 0}, X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

// A ball of radius 0.1 at the end of a level arm of 1, about the y axis. Falling raises the angle.
typedef struct arm {
    tumble_world *world;
    tumble_id ball;
    tumble_joint_id joint;
    double mass, inertia;
} arm;

static arm arm_with(tumble_joint_def def, vec3 pivot) {
    arm made = {.world = rigid_world(FRAME, 0)};
    made.ball = def.bodies[1] = place_shape(made.world, ball_shape(0.1), vec3_add(pivot, X));
    vec3_store(def.anchor, pivot);
    made.joint = place_joint(made.world, def);
    made.mass = view_of(made.world, made.ball).mass, made.inertia = made.mass * 1.004;
    return made;
}

static tumble_joint_def hinge(void) {
    return joint_between(TUMBLE_JOINT_HINGE, TUMBLE_GROUND, 0, NONE, Y);
}

static void a_pendulum_keeps_its_period_and_energy(void **state) {
    (void)state;
    tumble_joint_def defs[] = {hinge(), hinge(), hinge(), hinge()};
    defs[2].type = TUMBLE_JOINT_BALL, defs[3].type = TUMBLE_JOINT_UNIVERSAL, defs[3].second_axis[2] = 1;
    for (int i = 0; i < 4; i++) {
        vec3 pivot = vec3_scale(vec3_of(1e6, 2e6, -3e6), i == 1);
        arm own = arm_with(defs[i], pivot);
        double crossings[2] = {0}, energies[2] = {0}, before = 1;
        for (int found = 0; found < 2 && tumble_time(own.world) < 4;) {
            assert_ok(tumble_step(own.world, 1));
            body_view now = view_of(own.world, own.ball);
            vec3 place = vec3_sub(now.position, pivot);
            if (before > 0 && place.x <= 0) {
                crossings[found] = tumble_time(own.world) + FRAME * place.x / (before - place.x);
                energies[found++] = 1.004 * vec3_dot(now.velocity, now.velocity) / 2 + GRAVITY * place.z;
            }
            before = place.x;
        }
        assert_relative(crossings[1] - crossings[0], 2.372573, 0.005);
        assert_below(energies[1] - energies[0], 0.01 * GRAVITY);
        tumble_world_destroy(own.world);
    }
}

static void a_motor_at_its_limit_accelerates_by_effort_over_inertia(void **state) {
    (void)state;
    for (tumble_motor_mode mode = TUMBLE_MOTOR_SPEED; mode <= TUMBLE_MOTOR_EFFORT; mode++) {
        tumble_joint_def def = hinge();
        def.coordinates[0].motor = tumble_default_motor(mode, -1000);
        def.coordinates[0].motor.max_effort = 8;
        arm own = arm_with(def, NONE);
        pull_towards(own.world, NONE);
        run_for(own.world, 4);
        tumble_joint_state now = joint_of(own.world, own.joint);
        assert_relative(now.speed[0], -4 * 8 / own.inertia, 0.002);
        assert_relative(now.position[0], -8 * 8 / own.inertia, 0.002);
        assert_relative(now.motor_effort[0], -8, 1e-5);
        tumble_world_destroy(own.world);
    }
}

static void motors_hold_a_speed_or_a_position_under_load(void **state) {
    (void)state;
    tumble_joint_def def = hinge();
    def.coordinates[0].motor = tumble_default_motor(TUMBLE_MOTOR_SPEED, 2);
    arm own = arm_with(def, NONE);
    run_for(own.world, 0.5);
    assert_relative(joint_of(own.world, own.joint).speed[0], 2, 1e-3);
    tumble_motor servo = tumble_default_motor(TUMBLE_MOTOR_POSITION, -7);
    servo.max_effort = 150, servo.max_speed = 4;
    assert_ok(tumble_set_motor(own.world, own.joint, 0, &servo));
    run_for(own.world, 1);
    assert_relative(joint_of(own.world, own.joint).speed[0], -4, 0.01);
    run_for(own.world, 2);
    // So stiff a servo trembles with the rounding of its angle.
    tumble_joint_state now = {0};
    double effort = 0;
    vec3 force = NONE;
    for (int look = 0; look < 60; look++) {
        assert_ok(tumble_step(own.world, 1));
        now = joint_of(own.world, own.joint);
        effort += now.effort[0] / 60, force = vec3_add_scaled(force, vec3_load(now.force), 1.0 / 60);
    }
    assert_near(now.position[0], -7, 1e-4);
    assert_relative(effort, -own.mass * GRAVITY * cos(7), 1e-3);
    assert_vec3_near(force, vec3_scale(Z, own.mass * GRAVITY), 0.05);
    assert_vec3_near(vec3_load(now.torque), vec3_scale(Y, now.effort[0]), 0.05);
    assert_below(now.separation, 2e-5);
    // With gains it sags until its stiffness bears the weight.
    servo = tumble_default_motor(TUMBLE_MOTOR_POSITION, -2 * PI);
    servo.stiffness = 400, servo.damping = 80;
    assert_ok(tumble_set_motor(own.world, own.joint, 0, &servo));
    run_for(own.world, 3);
    double sag = joint_of(own.world, own.joint).position[0] + 2 * PI;
    assert_relative(400 * sag, own.mass * GRAVITY * cos(sag), 1e-3);
    tumble_world_destroy(own.world);
}

static void a_servo_follows_a_moving_target_smoothly(void **state) {
    (void)state;
    arm own = arm_with(hinge(), NONE);
    pull_towards(own.world, NONE);
    for (int step = 1; step <= 60; step++) {
        tumble_motor servo = tumble_default_motor(TUMBLE_MOTOR_POSITION, 0.7 * step * FRAME);
        assert_ok(tumble_set_motor(own.world, own.joint, 0, &servo));
        assert_ok(tumble_step(own.world, 1));
    }
    assert_near(joint_of(own.world, own.joint).position[0], 0.35, 1e-5);
    assert_relative(joint_of(own.world, own.joint).speed[0], 0.7, 1e-3);
    tumble_world_destroy(own.world);
}

// One way the weight helps the motor, and the other way the motor holds it up against the stop.
static void motors_of_unlimited_effort_stop_at_limits(void **state) {
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        double way = kind % 2 ? 1 : -1;
        tumble_joint_def def = hinge();
        def.coordinates[0].limits[0] = -7, def.coordinates[0].limits[1] = 7;
        def.coordinates[0].motor = tumble_default_motor(kind < 2 ? TUMBLE_MOTOR_SPEED : TUMBLE_MOTOR_POSITION, 9 * way);
        def.coordinates[0].motor.max_speed = 9;
        arm own = arm_with(def, NONE);
        run_for(own.world, 2);
        assert_near(joint_of(own.world, own.joint).position[0], 7 * way, 1e-3);
        assert_below(fabs(joint_of(own.world, own.joint).motor_effort[0]), 2 * own.mass * GRAVITY);
        tumble_motor back = tumble_default_motor(TUMBLE_MOTOR_SPEED, -way);
        assert_ok(tumble_set_motor(own.world, own.joint, 0, &back));
        run_for(own.world, 0.5);
        assert_near(joint_of(own.world, own.joint).position[0], 6.5 * way, 2e-3);
        tumble_world_destroy(own.world);
    }
}

static void an_arm_that_is_put_elsewhere_stays_within_its_limits(void **state) {
    (void)state;
    tumble_joint_def def = hinge();
    def.coordinates[0].limits[0] = -0.5, def.coordinates[0].limits[1] = 5;
    arm own = arm_with(def, NONE);
    pull_towards(own.world, NONE);
    const double angles[] = {4.8, 0.2, 2, 5, -0.5, 3.5};
    for (size_t i = 0; i < sizeof angles / sizeof *angles; i++) {
        double angle = angles[i];
        assert_ok(tumble_set_body_pose(own.world, own.ball, (double[]){cos(angle), 0, -sin(angle)},
                                       (double[]){cos(angle / 2), 0, sin(angle / 2), 0}));
        assert_near(joint_of(own.world, own.joint).position[0], angle, 1e-5);
        run_for(own.world, 0.1);
        assert_near(joint_of(own.world, own.joint).position[0], angle, 1e-4);
    }
    tumble_world_destroy(own.world);
}

static void a_winch_takes_hold_where_its_rope_is(void **state) {
    (void)state;
    tumble_joint_def def = joint_between(TUMBLE_JOINT_DISTANCE, TUMBLE_GROUND, 0, NONE, Z);
    vec3_store(def.second_anchor, X), def.coordinates[0].limits[1] = 2;
    arm own = arm_with(def, NONE);
    pull_towards(own.world, NONE);
    assert_ok(tumble_step(own.world, 1));
    tumble_motor hold = tumble_default_motor(TUMBLE_MOTOR_POSITION, 1);
    assert_ok(tumble_set_motor(own.world, own.joint, 0, &hold));
    assert_ok(tumble_step(own.world, 1));
    assert_vec3_near(view_of(own.world, own.ball).position, X, 1e-5);
    assert_vec3_near(view_of(own.world, own.ball).velocity, NONE, 1e-3);
    tumble_world_destroy(own.world);
}

static void limits_and_friction_stop_an_arm(void **state) {
    (void)state;
    tumble_joint_def defs[] = {hinge(), hinge(), hinge(), hinge()};
    defs[0].coordinates[0].limits[1] = 0.5;
    defs[1].axis[1] = -1, defs[1].coordinates[0].start = 1, defs[1].coordinates[0].limits[0] = 0.5;
    defs[2].type = TUMBLE_JOINT_BALL, defs[2].coordinates[0].limits[1] = 0.5, vec3_store(defs[2].axis, X);
    defs[3].coordinates[0].friction = 50;
    for (int i = 0; i < 4; i++) {
        arm own = arm_with(defs[i], NONE);
        run_for(own.world, 1);
        double angle = i < 3 ? 0.5 : 0;
        assert_vec3_near(view_of(own.world, own.ball).position, vec3_of(cos(angle), 0, -sin(angle)), 1e-3);
        tumble_joint_state now = joint_of(own.world, own.joint);
        assert_near(now.position[0], angle, 1e-3);
        assert_relative(now.effort[0], (i == 1 ? 1 : -1) * own.mass * GRAVITY * cos(angle), 0.01);
        tumble_world_destroy(own.world);
    }
}

// A slider, a wheel's suspension and a distance joint all make the same oscillator.
static void springs_swing_as_they_should(void **state) {
    (void)state;
    const tumble_joint_type types[] = {TUMBLE_JOINT_SLIDER, TUMBLE_JOINT_WHEEL, TUMBLE_JOINT_DISTANCE};
    for (int i = 0; i < 6; i++) {
        tumble_world *world = rigid_world(FRAME, 0);
        tumble_id body = place_shape(world, brick_shape(0.1, 0.2, 0.1), NONE);
        tumble_joint_def def =
            joint_between(types[i % 3], TUMBLE_GROUND, body, vec3_scale(Z, i % 3 == 2), i % 3 ? Y : Z);
        double decay = i < 3 ? 0 : 1, rate = sqrt(100 - decay * decay);
        def.second_axis[2] = 1;
        def.coordinates[i % 3 == 1].stiffness = 2 * 100, def.coordinates[i % 3 == 1].damping = 2 * 2 * decay;
        place_joint(world, def);
        run_for(world, 2);
        double left = exp(-2 * decay) * (cos(2 * rate) + decay / rate * sin(2 * rate));
        assert_vec3_near(view_of(world, body).position, vec3_scale(Z, GRAVITY / 100 * (left - 1)), 1e-3);
        tumble_world_destroy(world);
    }
}

static void a_chain_bears_a_hundred_times_a_link(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    set_solver(world, 16, false);
    tumble_shape_def shape = round_shape(TUMBLE_SHAPE_CAPSULE, 0.02, 0.06);
    tumble_id last = TUMBLE_GROUND;
    for (int i = 0; i < 50; i++) {
        tumble_body_def def = body_at(&shape, vec3_of(0, 0, -0.1 * i - 0.05));
        def.mass = i == 49 ? 100 : 1;
        tumble_id link = place_body(world, def);
        place_joint(world, joint_between(TUMBLE_JOINT_BALL, last, link, vec3_of(0, 0, -0.1 * i), Z));
        last = link;
    }
    set_moving(world, last, vec3_of(0.3, 0.1, 0), NONE);
    double mean_force = 0;
    for (int look = 0; look < 360; look++) {
        assert_ok(tumble_step(world, 1));
        assert_relative(vec3_length(view_of(world, last).position), 4.95, 0.01);
        mean_force += joint_of(world, 0).force[2] / 360;
    }
    assert_relative(mean_force, 149 * GRAVITY, 0.01);
    assert_below(totals_now(world).max_speed, 0.5);
    tumble_world_destroy(world);
}

// The coupler of a parallelogram never turns, and its cranks turn as one.
static void a_closed_loop_turns(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    tumble_id coupler = place_shape(world, brick_shape(2, 0.05, 0.05), vec3_of(1, 0, -1));
    for (int i = 0; i < 2; i++) {
        tumble_id crank = place_shape(world, brick_shape(0.05, 0.05, 1), vec3_of(2 * i, 0, -0.5));
        tumble_joint_def def = joint_between(TUMBLE_JOINT_HINGE, TUMBLE_GROUND, crank, vec3_of(2 * i, 0, 0), Y);
        def.coordinates[0].motor = tumble_default_motor(i ? TUMBLE_MOTOR_OFF : TUMBLE_MOTOR_POSITION, 1);
        def.coordinates[0].motor.max_speed = 1;
        place_joint(world, def);
        place_joint(world, joint_between(TUMBLE_JOINT_HINGE, crank, coupler, vec3_of(2 * i, 0, -1), Y));
    }
    run_for(world, 2);
    assert_vec3_near(view_of(world, coupler).position, vec3_of(1 - sin(1), 0, -cos(1)), 1e-3);
    assert_near(joint_of(world, 2).position[0], 1, 1e-3);
    assert_relative(joint_of(world, 0).effort[0], (5 + 2.5) * GRAVITY * sin(1), 0.01);
    tumble_world_destroy(world);
}

// Cardan's joint, between shafts at an angle: tan(out) = tan(in) cos(angle).
static void a_universal_joint_turns_unevenly(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    pull_towards(world, NONE);
    vec3 bent = vec3_of(cos(0.6), sin(0.6), 0);
    tumble_id in = place_shape(world, ball_shape(0.2), vec3_scale(X, -0.3)),
              out = place_shape(world, ball_shape(0.2), vec3_scale(bent, 0.3));
    tumble_joint_def drive = joint_between(TUMBLE_JOINT_HINGE, TUMBLE_GROUND, in, NONE, X);
    drive.coordinates[0].motor = tumble_default_motor(TUMBLE_MOTOR_SPEED, 1);
    place_joint(world, drive);
    place_joint(world, joint_between(TUMBLE_JOINT_HINGE, TUMBLE_GROUND, out, NONE, bent));
    tumble_joint_def cross = joint_between(TUMBLE_JOINT_UNIVERSAL, in, out, NONE, Z);
    vec3_store(cross.second_axis, vec3_cross(Z, bent));
    place_joint(world, cross);
    run_for(world, 0.9);
    double angle = joint_of(world, 0).position[0];
    assert_near(angle, 0.9, 0.01);
    assert_near(joint_of(world, 1).position[0], atan(tan(angle) * cos(0.6)), 1e-3);
    tumble_world_destroy(world);
}

static void rods_ropes_and_welds_hold(void **state) {
    (void)state;
    tumble_joint_def defs[] = {hinge(), hinge(), hinge()};
    defs[0].type = defs[1].type = TUMBLE_JOINT_DISTANCE, defs[2].type = TUMBLE_JOINT_FIXED;
    defs[0].second_anchor[0] = defs[1].second_anchor[0] = 1;
    defs[1].coordinates[0].limits[1] = 2;
    for (int i = 0; i < 3; i++) {
        arm own = arm_with(defs[i], NONE);
        run_for(own.world, 0.5);
        vec3 place = view_of(own.world, own.ball).position;
        if (i == 1)
            assert_vec3_near(place, vec3_of(1, 0, -GRAVITY / 8), 5e-3);
        if (i == 2)
            assert_vec3_near(place, X, 1e-4);
        run_for(own.world, 0.5);
        assert_near(vec3_length(view_of(own.world, own.ball).position), i == 1 ? 2 : 1, 1e-4);
        assert_near(joint_of(own.world, own.joint).position[0], (i + 1) % 3, 1e-4);
        tumble_world_destroy(own.world);
    }
}

// A weight on a rack turns a flywheel.
static void a_mimic_joint_acts_both_ways(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    tumble_id wheel = place_shape(world, round_shape(TUMBLE_SHAPE_CYLINDER, 0.3, 0.1), NONE);
    tumble_id rack = place_shape(world, brick_shape(0.2, 0.2, 0.2), X);
    tumble_joint_def def = joint_between(TUMBLE_JOINT_SLIDER, TUMBLE_GROUND, rack, X, Z);
    def.mimics = place_joint(world, joint_between(TUMBLE_JOINT_HINGE, TUMBLE_GROUND, wheel, NONE, Z));
    def.multiplier = 0.25;
    tumble_joint_id slider = place_joint(world, def);
    run_for(world, 1);
    double inertia = view_of(world, wheel).mass * 0.09 / 2, expected = -8 * GRAVITY / (8 + inertia / 0.0625);
    assert_relative(joint_of(world, slider).speed[0], expected, 1e-3);
    assert_relative(joint_of(world, def.mimics).position[0], joint_of(world, slider).position[0] / 0.25, 1e-4);
    assert_relative(joint_of(world, slider).effort[0], 8 * (GRAVITY + expected), 1e-2);
    tumble_world_destroy(world);
}

static void a_hub_may_have_more_joints_than_there_are_colours(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    pull_towards(world, NONE);
    tumble_id hub = place_shape(world, ball_shape(0.5), NONE);
    for (int i = 0; i < 40; i++) {
        vec3 place = vec3_of(cos(i * PI / 20), sin(i * PI / 20), 0);
        place_joint(world,
                    joint_between(TUMBLE_JOINT_FIXED, hub, place_shape(world, ball_shape(0.07), place), place, Z));
    }
    assert_ok(tumble_set_body_force(world, hub, (double[]){0, 0, 1000}, NULL));
    run_for(world, 0.2);
    for (tumble_id body = 0; body <= 40; body++)
        assert_relative(view_of(world, body).velocity.z, 200 / totals_now(world).mass, 1e-3);
    tumble_world_destroy(world);
}

static void a_joint_follows_a_driven_body(void **state) {
    (void)state;
    tumble_world *world = rigid_world(FRAME, 0);
    tumble_body_def def = body_at(NULL, NONE);
    def.shape_count = 0, def.motion = TUMBLE_MOTION_DRIVEN, def.velocity[2] = 0.5, def.spin[2] = 1;
    tumble_id crane = place_body(world, def), load = place_shape(world, brick_shape(0.2, 0.3, 0.4), X);
    place_joint(world, joint_between(TUMBLE_JOINT_FIXED, crane, load, X, Z));
    run_for(world, 2);
    assert_vec3_near(view_of(world, load).position, vec3_of(cos(2), sin(2), 1), 1e-3);
    assert_below(joint_of(world, 0).separation, 1e-3);
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_keeps_its_period_and_energy),
        cmocka_unit_test(a_motor_at_its_limit_accelerates_by_effort_over_inertia),
        cmocka_unit_test(motors_hold_a_speed_or_a_position_under_load),
        cmocka_unit_test(a_servo_follows_a_moving_target_smoothly),
        cmocka_unit_test(motors_of_unlimited_effort_stop_at_limits),
        cmocka_unit_test(an_arm_that_is_put_elsewhere_stays_within_its_limits),
        cmocka_unit_test(a_winch_takes_hold_where_its_rope_is),
        cmocka_unit_test(limits_and_friction_stop_an_arm),
        cmocka_unit_test(springs_swing_as_they_should),
        cmocka_unit_test(a_chain_bears_a_hundred_times_a_link),
        cmocka_unit_test(a_closed_loop_turns),
        cmocka_unit_test(a_universal_joint_turns_unevenly),
        cmocka_unit_test(rods_ropes_and_welds_hold),
        cmocka_unit_test(a_mimic_joint_acts_both_ways),
        cmocka_unit_test(a_hub_may_have_more_joints_than_there_are_colours),
        cmocka_unit_test(a_joint_follows_a_driven_body),
    };
    return run_on_backend(argc, argv, tests);
}
