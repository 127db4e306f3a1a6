// Every schedule on every back end, in float.
#include "support/backend.h"
#include "twins.h"

#include <stdlib.h>

static const char *const SCHEDULES[] = {"coloured", "batched", "atomic", "serial"};

// A hinged pair of balls, one of which slides on the ground, in units of mass that are `scale` times smaller.
static void build_cart(scene *scene, const void *scale) {
    scene->random_state = 3;
    dWorldSetCFM(scene->world, 1e-3 / *(const double *)scale);
    dWorldSetQuickStepNumIterations(scene->world, 600);
    dCreatePlane(scene->space, 0, 0, 1, 0);
    for (int i = 0; i < 2; i++) {
        dBodyID body = add_tumbling_body(scene, 0.5 * i, 0, 0.49 + i);
        dMass mass;
        dBodyGetMass(body, &mass);
        dMassAdjust(&mass, mass.mass * *(const double *)scale);
        dBodySetMass(body, &mass);
    }
    dGeomSetBody(dCreateSphere(scene->space, 0.5), scene->bodies[0]);
    dBodySetLinearVel(scene->bodies[0], 1, 0, -1);
    scene->joint = dJointCreateHinge(scene->world, NULL);
    dJointAttach(scene->joint, scene->bodies[0], scene->bodies[1]);
    dJointSetHingeAnchor(scene->joint, 0.2, 0, 1);
    dJointSetHingeAxis(scene->joint, 0, 1, 0);
}

static void each_schedule_converges_to_odes_result(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        setenv("TUMBLE_ODE_SCHEDULE", SCHEDULES[i], 1);
        compare_with_ode(build_cart, &(double){1}, 3, 1e-5);
    }
    unsetenv("TUMBLE_ODE_SCHEDULE");
}

static void masses_may_lie_outside_floats_range(void **state) {
    (void)state;
    compare_with_ode(build_cart, &(double){1e45}, 3, 1e-5);
    compare_with_ode(build_cart, &(double){1e-45}, 3, 1e-5);
}

// With ODE's default twenty sweeps. ODE's own top box sways by about 0.06 and sinks by 0.009.
static void assert_column_stands(double untidiness) {
    scene scene;
    open_scene(&scene, true);
    dWorldSetQuickStepNumIterations(scene.world, 20);
    dCreatePlane(scene.space, 0, 0, 1, 0);
    for (int i = 0; i < 20; i++)
        add_box(&scene, draw(&scene, -untidiness, untidiness), 0, i + 0.5);
    const dReal *top = dBodyGetPosition(scene.bodies[19]);
    for (int step = 0; step < 2000; step++) {
        step_scene(&scene, 0.005);
        assert_below(hypot(top[0], top[1]), 0.25);
    }
    assert_near(top[2], 19.5, 0.02);
    assert_int_equal(message_count, 0);
    close_scene(&scene);
}

static void twenty_boxes_stand_for_ten_seconds(void **state) {
    (void)state;
    assert_column_stands(0);
    if (test_world_def().device.backend != TUMBLE_BACKEND_CPU)
        return;
    assert_column_stands(0.03);
    setenv("TUMBLE_ODE_SCHEDULE", "serial", 1);
    assert_column_stands(0);
    unsetenv("TUMBLE_ODE_SCHEDULE");
}

int main(int argc, char **argv) {
    setenv("TUMBLE_ODE_BACKEND", argc > 1 ? argv[1] : "cpu", 1);
    setenv("TUMBLE_ODE_PRECISION", "float", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_schedule_converges_to_odes_result),
        cmocka_unit_test(masses_may_lie_outside_floats_range),
        cmocka_unit_test(twenty_boxes_stand_for_ten_seconds),
    };
    return run_on_backend(argc, argv, tests);
}
