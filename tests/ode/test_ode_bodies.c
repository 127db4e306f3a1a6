// What a step does to bodies apart from their constraints, against ODE.
#include "twins.h"

typedef struct variant {
    void (*adjust)(scene *, dBodyID);
} variant;

static void build_thrown_body(scene *scene, const void *data) {
    const variant *variant = data;
    dBodyID body = add_tumbling_body(scene, 0, 0, 0);
    if (variant)
        variant->adjust(scene, body);
}

#define ADJUSTMENT(name, ...)                      \
    static void name(scene *scene, dBodyID body) { \
        (void)scene, (void)body;                   \
        __VA_ARGS__;                               \
    }
ADJUSTMENT(without_gyroscopic_term, dBodySetGyroscopicMode(body, 0))
ADJUSTMENT(without_gravity, dBodySetGravityMode(body, 0))
ADJUSTMENT(pushed, dBodyAddForceAtRelPos(body, 10, 20, 30, 0.1, 0.2, -0.3))
ADJUSTMENT(linearly_damped, dBodySetLinearDamping(body, 0.1), dBodySetLinearDampingThreshold(body, 1.2))
ADJUSTMENT(angularly_damped, dBodySetAngularDamping(body, 0.1), dBodySetAngularDampingThreshold(body, 0.3))
ADJUSTMENT(with_capped_spin, dBodySetMaxAngularSpeed(body, 0.2))
ADJUSTMENT(turning_finitely, dBodySetFiniteRotationMode(body, 1), dBodySetAngularVel(body, 20, 10, 5))
ADJUSTMENT(turning_about_an_axis, dBodySetFiniteRotationMode(body, 1), dBodySetFiniteRotationAxis(body, 1, 2, 3))
ADJUSTMENT(kinematic, dBodySetKinematic(body), dBodyAddForce(body, 5, 5, 5))
ADJUSTMENT(disabled, dBodyDisable(body))
ADJUSTMENT(damped_by_its_world, dWorldSetDamping(scene->world, 0.02, 0.05), dBodySetDampingDefaults(body))

static void free_bodies_move_as_in_ode(void **state) {
    (void)state;
    const variant variants[] = {{without_gyroscopic_term},
                                {without_gravity},
                                {pushed},
                                {linearly_damped},
                                {angularly_damped},
                                {with_capped_spin},
                                {turning_finitely},
                                {turning_about_an_axis},
                                {kinematic},
                                {disabled},
                                {damped_by_its_world}};
    outcome plain = compare_with_ode(build_thrown_body, NULL, 50, 1e-11);
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        assert_outcomes_differ(compare_with_ode(build_thrown_body, &variants[i], 50, 1e-11), plain);
}

static dBodyID add_ball(scene *scene, double x, double z) {
    dBodyID body = add_tumbling_body(scene, x, 0, z);
    dGeomSetBody(dCreateSphere(scene->space, 0.5), body);
    dBodySetLinearVel(body, 0, 0, 0);
    dBodySetAngularVel(body, 0, 0, 0);
    return body;
}

static void build_lift(scene *scene, const void *variant) {
    (void)variant;
    add_ball(scene, 0.1, 0.995);
    dBodyID lift = add_box(scene, 0, 0, 0);
    dBodySetKinematic(lift);
    dBodySetLinearVel(lift, 0.2, 0, 0.5);
    dBodySetAngularVel(lift, 0, 0.1, 0.3);
    dCreatePlane(scene->space, 0, 0, 1, -0.4); // its contacts with the lift can move nothing
    scene->joint = dJointCreateBall(scene->world, NULL);
    dJointAttach(scene->joint, lift, add_tumbling_body(scene, 2, 0, 0));
    dJointSetBallAnchor(scene->joint, 1.5, 0, 0);
    dJointSetFeedback(scene->joint, &scene->feedback);
}

static void a_kinematic_body_carries_others(void **state) {
    (void)state;
    compare_with_ode(build_lift, NULL, 50, 1e-7);
}

// Two tied balls come to rest, and later a third falls on one of them.
static void build_sleepers(scene *scene, const void *samples) {
    dWorldSetAutoDisableFlag(scene->world, 1);
    dWorldSetAutoDisableSteps(scene->world, 5);
    dWorldSetAutoDisableTime(scene->world, 0.075);
    dWorldSetAutoDisableAverageSamplesCount(scene->world, *(const unsigned *)samples);
    dWorldSetCFM(scene->world, 1e-3);
    scene->contact.surface.mu = 0;
    dCreatePlane(scene->space, 0, 0, 1, 0);
    dBodyID first = add_ball(scene, 0, 0.49), second = add_ball(scene, 2, 0.49);
    scene->joint = dJointCreateNull(scene->world, NULL);
    dJointAttach(scene->joint, first, second);
    add_ball(scene, 0, 3.5);
}

static void bodies_sleep_and_wake_as_in_ode(void **state) {
    (void)state;
    for (unsigned samples = 1; samples < 10; samples += 4) {
        twins twins;
        open_twins(&twins, build_sleepers, &samples);
        dBodyID tied = twins.tumble.bodies[1];
        step_twins(&twins, 45, 1e-7);
        assert_false(dBodyIsEnabled(tied));
        dBodyEnable(twins.ode.bodies[1]);
        dBodyEnable(tied);
        step_twins(&twins, 3, 1e-7);
        assert_true(dBodyIsEnabled(twins.tumble.bodies[0]));
        step_twins(&twins, 14, 1e-7);
        assert_false(dBodyIsEnabled(tied));
        step_twins(&twins, 5, 1e-7);
        assert_true(dBodyIsEnabled(tied));
        step_twins(&twins, 80, 1e-7);
        assert_false(dBodyIsEnabled(tied));
        assert_int_equal(message_count, 0);
        close_twins(&twins);
    }
}

typedef struct sighting {
    int count;
    double height, speed;
} sighting;

static void note_move(dBodyID body) {
    sighting *seen = dBodyGetData(body);
    *seen = (sighting){seen->count + 1, dBodyGetPosition(body)[2], dBodyGetLinearVel(body)[2]};
}

static void callbacks_see_what_they_do_in_ode(void **state) {
    (void)state;
    twins twins;
    sighting seen[2] = {{0}};
    open_twins(&twins, build_thrown_body, &(variant){damped_by_its_world});
    dBodyID bodies[] = {twins.ode.bodies[0], twins.tumble.bodies[0]};
    for (int stage = 0; stage < 3; stage++) {
        for (int side = 0; side < 2; side++) {
            dBodySetData(bodies[side], &seen[side]);
            dBodySetMovedCallback(bodies[side], stage == 2 ? NULL : note_move);
            (stage == 1 ? dBodyDisable : dBodyEnable)(bodies[side]);
        }
        step_twins(&twins, 4, 1e-11);
        assert_int_equal(seen[1].count, 4);
        assert_near(seen[1].height, seen[0].height, 1e-11);
        assert_near(seen[1].speed, seen[0].speed, 1e-11);
    }
    close_twins(&twins);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_bodies_move_as_in_ode),
        cmocka_unit_test(a_kinematic_body_carries_others),
        cmocka_unit_test(bodies_sleep_and_wake_as_in_ode),
        cmocka_unit_test(callbacks_see_what_they_do_in_ode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
