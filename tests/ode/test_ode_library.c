// Following the lives of ODE's objects, and handing a world back to ODE.
#include "twins.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static void build_pendulum(scene *scene, const void *variant) {
    (void)variant;
    scene->joint = dJointCreateBall(scene->world, NULL);
    dJointAttach(scene->joint, add_tumbling_body(scene, 1, 0, 0), NULL);
    dJointSetBallAnchor(scene->joint, 0, 0, 0);
}

// ODE shuffles its rows with its global generator, which Tumble leaves alone.
static bool ode_takes_a_step(scene *scene) {
    unsigned long seed = dRandGetSeed();
    step_scene(scene, 0.01);
    return dRandGetSeed() != seed;
}

static void an_unknown_joint_hands_the_world_over_with_one_warning(void **state) {
    (void)state;
    dJointID (*const creators[])(dWorldID, dJointGroupID) = {
        dJointCreatePR,    dJointCreatePU,     dJointCreatePiston,      dJointCreatePlane2D,
        dJointCreateDBall, dJointCreateDHinge, dJointCreateTransmission};
    const char *names[] = {"the PR ",    "the PU ",     "the Piston ",      "the Plane2D ",
                           "the DBall ", "the DHinge ", "the Transmission "};
    for (int i = 0; i < 7; i++) {
        twins twins;
        open_twins(&twins, build_pendulum, NULL);
        step_twins(&twins, 3, 1e-7);
        dJointID strange = creators[i](twins.tumble.world, NULL);
        step_twins(&twins, 3, 1e-7);
        assert_true(ode_takes_a_step(&twins.tumble));
        dJointDestroy(strange);
        assert_false(ode_takes_a_step(&twins.tumble));
        assert_int_equal(message_count, 1);
        assert_non_null(strstr(last_message, names[i]));
        close_twins(&twins);
    }
}

static void a_bad_setting_is_named_and_ode_steps(void **state) {
    (void)state;
    const char *settings[][2] = {{"TUMBLE_ODE_BACKEND", "gpu"},   {"TUMBLE_ODE_SCHEDULE", "col"},
                                 {"TUMBLE_ODE_BATCHES", "33"},    {"TUMBLE_ODE_REDUCTION", "|"},
                                 {"TUMBLE_ODE_THREADS", "-1"},    {"TUMBLE_ODE_GPU_ROWS", "1e4"},
                                 {"TUMBLE_ODE_PRECISION", "half"}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        setenv(settings[i][0], settings[i][1], 1);
        scene scene;
        open_scene(&scene, true);
        unsetenv(settings[i][0]);
        build_pendulum(&scene, NULL);
        assert_true(ode_takes_a_step(&scene));
        assert_true(ode_takes_a_step(&scene));
        assert_int_equal(message_count, 1);
        assert_non_null(strstr(last_message, settings[i][0]));
        assert_non_null(strstr(last_message, settings[i][1]));
        close_scene(&scene);
    }
}

// ODE takes any relaxation, and the solver only those that converge.
static void a_refused_step_is_taken_once_by_ode(void **state) {
    (void)state;
    twins twins;
    open_twins(&twins, build_pendulum, NULL);
    dWorldSetQuickStepW(twins.ode.world, 0);
    dWorldSetQuickStepW(twins.tumble.world, 0);
    step_twins(&twins, 3, 1e-12);
    assert_int_equal(message_count, 1);
    assert_non_null(strstr(last_message, "relaxation"));
    close_twins(&twins);
}

static void the_two_steppers_can_take_turns(void **state) {
    (void)state;
    twins twins;
    open_twins(&twins, build_pendulum, NULL);
    for (int i = 0; i < 5; i++) {
        step_twins(&twins, 2, 1e-7);
        assert_true(dWorldStep(twins.ode.world, 0.01) && dWorldStep(twins.tumble.world, 0.01));
    }
    assert_int_equal(message_count, 0);
    close_twins(&twins);
}

enum { CHURNED = 8 };

typedef struct churn {
    dJointGroupID group;
    dJointID loose[CHURNED];
} churn;

// A contact that pushes along z, as hard as its own softness allows.
static dJointID make_joint(scene *scene, dJointGroupID group, dBodyID first, dBodyID second) {
    dContact contact = {.surface = {.mode = dContactSoftCFM, .soft_cfm = draw(scene, 0.1, 1)},
                        .geom = {.normal = {0, 0, 1}, .depth = 0.1}};
    dJointID joint = draw(scene, 0, 1) < 0.5 ? dJointCreateContact(scene->world, group, &contact)
                                             : dJointCreateFixed(scene->world, group);
    dJointAttach(joint, first, second);
    if (dJointGetType(joint) == dJointTypeFixed)
        dJointSetFixed(joint);
    return joint;
}

static void change_something(scene *scene, churn *churn) {
    int action = (int)draw(scene, 0, 8), place = (int)draw(scene, 0, CHURNED), other = (int)draw(scene, 0, CHURNED);
    dBodyID first = scene->bodies[place], second = other == place ? NULL : scene->bodies[other];
    if (action == 0) {
        dBodyDestroy(first);
        scene->bodies[place] = add_tumbling_body(scene, 0.1 * place, 0, 0);
        scene->body_count--;
    } else if (action == 1) {
        dJointGroupEmpty(churn->group);
    } else if (action == 2) {
        dJointGroupDestroy(churn->group);
        churn->group = dJointGroupCreate(0);
    } else if (action < 6) {
        if (churn->loose[place])
            dJointDestroy(churn->loose[place]);
        churn->loose[place] = make_joint(scene, NULL, first, second);
    } else {
        dJointDestroy(make_joint(scene, churn->group, first, second)); // which ODE ignores in a group
    }
}

static void build_crowd(scene *scene, const void *variant) {
    (void)variant;
    dWorldSetCFM(scene->world, 0.05);
    for (int i = 0; i < CHURNED; i++)
        add_tumbling_body(scene, 0.1 * i, 0, 0);
}

static void bodies_joints_and_groups_come_and_go(void **state) {
    (void)state;
    twins twins;
    open_twins(&twins, build_crowd, NULL);
    churn churns[] = {{.group = dJointGroupCreate(0)}, {.group = dJointGroupCreate(0)}};
    for (int i = 0; i < 100; i++) {
        for (int k = 0; k < 4; k++) {
            change_something(&twins.ode, &churns[0]);
            change_something(&twins.tumble, &churns[1]);
        }
        step_twins(&twins, 1, 1e-7);
    }
    assert_int_equal(message_count, 0);
    dJointGroupDestroy(churns[0].group);
    dJointGroupDestroy(churns[1].group);
    close_twins(&twins);
}

static void a_group_may_span_worlds_and_outlive_them(void **state) {
    (void)state;
    scene scenes[2];
    dJointGroupID group = dJointGroupCreate(0);
    for (int i = 0; i < 2; i++) {
        open_scene(&scenes[i], true);
        dJointAttach(dJointCreateBall(scenes[i].world, group), add_box(&scenes[i], 0, 0, 0), NULL);
    }
    close_scene(&scenes[0]);
    const dReal *velocity = dBodyGetLinearVel(scenes[1].bodies[0]);
    assert_false(ode_takes_a_step(&scenes[1]));
    assert_below(velocity[2], 1e-7);
    dJointGroupDestroy(group);
    step_scene(&scenes[1], 0.01);
    assert_near(velocity[2], -0.0981, 1e-7);
    close_scene(&scenes[1]);
}

// Each world's ball is held by a contact, in the one group, in some rounds and falls in the others.
static void worlds_that_share_a_group_come_and_go(void **state) {
    (void)state;
    enum { WORLDS = 6 };
    scene scenes[WORLDS], dice = {0};
    dJointGroupID group = dJointGroupCreate(0);
    for (int i = 0; i < WORLDS; i++) {
        open_scene(&scenes[i], true);
        add_box(&scenes[i], 0, 0, 0);
    }
    for (int round = 0; round < 50; round++) {
        bool is_held[WORLDS] = {false};
        for (int k = 0; k < 4; k++) {
            int i = (int)draw(&dice, 0, WORLDS);
            dContact contact = {.geom.normal = {0, 0, 1}};
            dJointAttach(dJointCreateContact(scenes[i].world, group, &contact), scenes[i].bodies[0], NULL);
            is_held[i] = true;
        }
        for (int i = 0; i < WORLDS; i++) {
            dBodySetLinearVel(scenes[i].bodies[0], 0, 0, 0);
            assert_false(ode_takes_a_step(&scenes[i]));
            assert_near(dBodyGetLinearVel(scenes[i].bodies[0])[2], is_held[i] ? 0 : -0.0981, 1e-7);
        }
        dJointGroupEmpty(group);
        scene *renewed = &scenes[(int)draw(&dice, 0, WORLDS)];
        close_scene(renewed);
        open_scene(renewed, true);
        add_box(renewed, 0, 0, 0);
    }
    dJointGroupDestroy(group);
    for (int i = 0; i < WORLDS; i++)
        close_scene(&scenes[i]);
}

// Enough balls, on contacts of their own, that the host's work is shared among threads.
static void *drop_balls(void *heights) {
    enum { BALLS = 2500 };
    dWorldID world = dWorldCreate();
    dJointGroupID group = dJointGroupCreate(0);
    dWorldSetGravity(world, 0, 0, -9.81);
    dBodyID bodies[BALLS];
    for (int i = 0; i < BALLS; i++) {
        bodies[i] = dBodyCreate(world);
        dBodySetLinearVel(bodies[i], sin(i), 0, cos(i));
    }
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < BALLS; i++) {
            dContact contact = {.surface.mu = 1, .geom = {.pos = {0.1, 0.2, 0}, .normal = {0, 0, 1}, .depth = 0.01}};
            dJointAttach(dJointCreateContact(world, group, &contact), bodies[i], i % 5 ? bodies[i - 1] : NULL);
        }
        dWorldQuickStep(world, 0.01);
        dJointGroupEmpty(group);
    }
    for (int i = 0; i < BALLS; i++)
        *(double *)heights += dBodyGetPosition(bodies[i])[2];
    dJointGroupDestroy(group);
    dWorldDestroy(world);
    return NULL;
}

static void threads_change_no_bits(void **state) {
    (void)state;
    double alone = 0, shared[2] = {0};
    dInitODE();
    message_count = 0;
    setenv("TUMBLE_ODE_THREADS", "1", 1);
    drop_balls(&alone);
    setenv("TUMBLE_ODE_THREADS", "3", 1);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, drop_balls, &shared[0]), 0);
    drop_balls(&shared[1]);
    pthread_join(other, NULL);
    unsetenv("TUMBLE_ODE_THREADS");
    assert_true(alone > 0 && shared[0] == alone && shared[1] == alone);
    assert_int_equal(message_count, 0);
    dCloseODE();
}

// Looking for a GPU would load these.
static void small_worlds_load_no_driver(void **state) {
    (void)state;
    compare_with_ode(build_pendulum, NULL, 3, 1e-7);
    assert_null(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD));
    assert_null(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD));
}

static void a_world_may_cross_the_size_for_a_gpu(void **state) {
    (void)state;
    setenv("TUMBLE_ODE_GPU_ROWS", "3", 1);
    twins twins;
    open_twins(&twins, build_pendulum, NULL);
    unsetenv("TUMBLE_ODE_GPU_ROWS");
    for (int i = 0; i < 3; i++) {
        step_twins(&twins, 2, 1e-7);
        (i ? dJointEnable : dJointDisable)(twins.ode.joint);
        (i ? dJointEnable : dJointDisable)(twins.tumble.joint);
    }
    assert_int_equal(message_count, 0);
    close_twins(&twins);
}

int main(void) {
    unsetenv("TUMBLE_ODE_BACKEND");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_worlds_load_no_driver),
        cmocka_unit_test(an_unknown_joint_hands_the_world_over_with_one_warning),
        cmocka_unit_test(a_bad_setting_is_named_and_ode_steps),
        cmocka_unit_test(a_refused_step_is_taken_once_by_ode),
        cmocka_unit_test(the_two_steppers_can_take_turns),
        cmocka_unit_test(bodies_joints_and_groups_come_and_go),
        cmocka_unit_test(a_group_may_span_worlds_and_outlive_them),
        cmocka_unit_test(worlds_that_share_a_group_come_and_go),
        cmocka_unit_test(threads_change_no_bits),
        cmocka_unit_test(a_world_may_cross_the_size_for_a_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
