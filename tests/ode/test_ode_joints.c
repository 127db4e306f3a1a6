// Each joint against ODE's own, between random bodies and attached in each of the three ways.
#include "twins.h"

#include <stdio.h>

typedef enum attaching { BOTH, FIRST_ONLY, SECOND_ONLY } attaching;
enum { MOTOR = 1, STOPS = 2, BOUNCE = 4, LOCK = 8, SOFT = 16 };

typedef struct joint_kind {
    const char *name;
    dJointID (*create)(dWorldID, dJointGroupID);
    void (*place)(dJointID);
    void (*set)(dJointID, int, dReal);
    int motor_count;
    bool has_stops;
    attaching last_way; // ODE itself refuses those after it
} joint_kind;

typedef struct variant {
    const joint_kind *kind;
    attaching attaching;
    unsigned features;
    uint64_t seed;
} variant;

static void place_ball(dJointID joint) {
    dJointSetBallAnchor(joint, 0.3, 0.1, 0.2);
}

static void place_hinge(dJointID joint) {
    dJointSetHingeAnchor(joint, 0.3, 0.1, 0.2);
    dJointSetHingeAxis(joint, 1, 2, 0.5);
}

static void place_offset_hinge(dJointID joint) {
    dJointSetHingeAnchorDelta(joint, 0.3, 0.1, 0.2, 0.01, 0.02, 0.03);
    dJointSetHingeAxisOffset(joint, 0.6, 0, 0.8, 0.01);
}

static void place_slider(dJointID joint) {
    dJointSetSliderAxis(joint, 1, 2, 0.5);
}

static void place_offset_slider(dJointID joint) {
    dJointSetSliderAxisDelta(joint, 1, 2, 0.5, 0.01, 0.02, -0.03);
}

static void place_universal(dJointID joint) {
    dJointSetUniversalAnchor(joint, 0.3, 0.1, 0.2);
    dJointSetUniversalAxis1(joint, 1, 2, 0);
    dJointSetUniversalAxis2(joint, -2, 1, 1);
}

static void place_offset_universal(dJointID joint) {
    place_universal(joint);
    dJointSetUniversalAxis1Offset(joint, 1, 2, 0, 0.01, -0.015);
}

static void place_hinge2(dJointID joint) {
    dJointSetHinge2Anchor(joint, 0.3, 0.1, 0.2);
    dJointSetHinge2Axes(joint, (dVector3){0.1, 0.2, 1}, (dVector3){0, 1, 0.1});
}

static void place_euler_motor(dJointID joint) {
    dJointSetAMotorMode(joint, dAMotorEuler);
    dJointSetAMotorAxis(joint, 0, 1, 1, 2, 0);
    dJointSetAMotorAxis(joint, 2, 2, -2, 1, 1);
}

static void place_user_motor(dJointID joint) {
    dJointSetAMotorNumAxes(joint, 3);
    for (int i = 0; i < 3; i++) {
        dJointSetAMotorAxis(joint, i, i, i == 0, i == 1, i == 2 ? 1 : 0.2);
        dJointSetAMotorAngle(joint, i, i == 1 ? 0.016 : -0.011);
    }
}

static void place_linear_motor(dJointID joint) {
    dJointSetLMotorNumAxes(joint, 3);
    for (int i = 0; i < 3; i++)
        dJointSetLMotorAxis(joint, i, i, i == 0, i == 1, i == 2 ? 1 : 0.2);
}

static const joint_kind KINDS[] = {
    {"ball", dJointCreateBall, place_ball, dJointSetBallParam, 0, false, SECOND_ONLY},
    {"hinge", dJointCreateHinge, place_hinge, dJointSetHingeParam, 1, true, SECOND_ONLY},
    {"offset hinge", dJointCreateHinge, place_offset_hinge, dJointSetHingeParam, 1, true, SECOND_ONLY},
    {"slider", dJointCreateSlider, place_slider, dJointSetSliderParam, 1, true, SECOND_ONLY},
    {"offset slider", dJointCreateSlider, place_offset_slider, dJointSetSliderParam, 1, true, SECOND_ONLY},
    {"universal", dJointCreateUniversal, place_universal, dJointSetUniversalParam, 2, true, SECOND_ONLY},
    {"offset universal", dJointCreateUniversal, place_offset_universal, dJointSetUniversalParam, 2, true, FIRST_ONLY},
    {"hinge2", dJointCreateHinge2, place_hinge2, dJointSetHinge2Param, 2, true, BOTH},
    {"fixed", dJointCreateFixed, dJointSetFixed, dJointSetFixedParam, 0, false, SECOND_ONLY},
    {"Euler motor", dJointCreateAMotor, place_euler_motor, dJointSetAMotorParam, 3, true, SECOND_ONLY},
    {"user motor", dJointCreateAMotor, place_user_motor, dJointSetAMotorParam, 3, true, SECOND_ONLY},
    {"linear motor", dJointCreateLMotor, place_linear_motor, dJointSetLMotorParam, 3, false, SECOND_ONLY},
};

static void set_features(scene *scene, const variant *variant, int group) {
    void (*set)(dJointID, int, dReal) = variant->kind->set;
    dJointID joint = scene->joint;
    double speed = draw(scene, -2, 2), strength = draw(scene, 1, 30);
    if (variant->features & MOTOR) {
        set(joint, group + dParamVel, speed);
        set(joint, group + dParamFMax, strength);
        set(joint, group + dParamFudgeFactor, 0.4);
    }
    if (variant->features & (STOPS | LOCK)) {
        set(joint, group + dParamLoStop, variant->features & LOCK ? 0.015 : -0.01);
        set(joint, group + dParamHiStop, 0.015);
    }
    if (variant->features & BOUNCE)
        set(joint, group + dParamBounce, 0.7);
    if (variant->features & SOFT) {
        const int erps[] = {dParamERP, dParamStopERP, dParamSuspensionERP};
        const int cfms[] = {dParamCFM, dParamStopCFM, dParamSuspensionCFM};
        for (int i = 0; i < 3; i++) {
            set(joint, group + erps[i], 0.4 + 0.1 * i);
            set(joint, group + cfms[i], 0.01 + 0.01 * i);
        }
    }
}

static void build(scene *scene, const void *data) {
    const variant *variant = data;
    scene->random_state = variant->seed;
    dWorldSetERP(scene->world, 0.3);
    dWorldSetCFM(scene->world, 1e-4);
    dBodyID near = add_tumbling_body(scene, 0, 0, 0), far = add_tumbling_body(scene, 0.7, 0.2, -0.1);
    scene->joint = variant->kind->create(scene->world, NULL);
    dJointAttach(scene->joint, variant->attaching == SECOND_ONLY ? NULL : near,
                 (dBodyID[]){far, NULL, near}[variant->attaching]);
    dJointSetFeedback(scene->joint, &scene->feedback);
    variant->kind->place(scene->joint);
    for (int i = 0; i == 0 || i < variant->kind->motor_count; i++)
        set_features(scene, variant, i * dParamGroup);

    // An error for the joint to correct.
    dQuaternion nudge = {1, 0.004, -0.006, 0.005}, turned;
    dQMultiply0(turned, nudge, dBodyGetQuaternion(near));
    dBodySetQuaternion(near, turned);
    dBodySetPosition(near, 0.004, -0.003, 0.005);
}

// ODE itself pushes a reversed Euler motor the wrong way at its stops, so that it never bounces and soon flies apart.
static bool diverges_in_ode(variant variant) {
    return variant.kind->place == place_euler_motor && variant.attaching == SECOND_ONLY;
}

// Sums the outcomes of several seeds, since not every start reaches a stop.
static outcome compare(variant variant, unsigned features) {
    variant.features = features;
    printf("%s, attached in way %d, with features %u\n", variant.kind->name, variant.attaching, features);
    int steps = diverges_in_ode(variant) ? 14 : 25;
    outcome sum = {0};
    for (int trial = 0; trial < 3; trial++, variant.seed += 100) {
        outcome one = compare_with_ode(build, &variant, steps, 1e-7);
        for (int i = 0; i < 13; i++)
            sum.values[i] += one.values[i];
    }
    return sum;
}

static void a_joint_moves_as_in_ode(void **state) {
    const joint_kind *kind = *state;
    for (attaching way = BOTH; way <= kind->last_way; way++) {
        variant variant = {kind, way, 0, 3 * (uint64_t)(kind - KINDS) + way};
        outcome plain = compare(variant, 0);
        assert_outcomes_differ(compare(variant, SOFT | MOTOR), plain);
        if (kind->motor_count)
            assert_outcomes_differ(compare(variant, MOTOR), plain);
        if (!kind->has_stops)
            continue;
        outcome stopped = compare(variant, STOPS);
        assert_outcomes_differ(stopped, plain);
        outcome bounced = compare(variant, STOPS | BOUNCE);
        if (!diverges_in_ode(variant))
            assert_outcomes_differ(bounced, stopped);
        assert_outcomes_differ(compare(variant, STOPS | MOTOR | SOFT), stopped);
        assert_outcomes_differ(compare(variant, LOCK | MOTOR), stopped);
    }
}

static void euler_angles_can_be_read(void **state) {
    (void)state;
    twins twins;
    open_twins(&twins, build, &(variant){&KINDS[9], BOTH, MOTOR, 1});
    step_twins(&twins, 10, 1e-7);
    for (int i = 0; i < 3; i++) {
        assert_true(fabs(dJointGetAMotorAngle(twins.ode.joint, i)) > 1e-3);
        assert_near(dJointGetAMotorAngle(twins.tumble.joint, i), dJointGetAMotorAngle(twins.ode.joint, i), 1e-7);
    }
    close_twins(&twins);
}

static void joints_can_be_disabled_and_attached_anew(void **state) {
    (void)state;
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        twins twins;
        open_twins(&twins, build, &(variant){&KINDS[i], BOTH, MOTOR, 50 + i});
        for (int stage = 0; stage < 3; stage++) {
            step_twins(&twins, 3, 1e-7);
            for (int side = 0; side < 2; side++) {
                scene *scene = side ? &twins.tumble : &twins.ode;
                (stage ? dJointEnable : dJointDisable)(scene->joint);
                if (stage == 1)
                    dJointAttach(scene->joint, scene->bodies[1], scene->bodies[0]);
            }
        }
        assert_int_equal(message_count, 0);
        close_twins(&twins);
    }
}

int main(void) {
    enum { KIND_COUNT = sizeof KINDS / sizeof *KINDS };
    struct CMUnitTest tests[2 + KIND_COUNT] = {cmocka_unit_test(euler_angles_can_be_read),
                                               cmocka_unit_test(joints_can_be_disabled_and_attached_anew)};
    for (int i = 0; i < KIND_COUNT; i++)
        tests[2 + i] = (struct CMUnitTest){KINDS[i].name, a_joint_moves_as_in_ode, .initial_state = (void *)&KINDS[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
