// Each surface flag against ODE's own contacts. Balls touch at one point, so their problems have one solution.
#include "twins.h"

#include <stdio.h>

typedef enum meeting { BALL_ON_GROUND, GROUND_UNDER_BALL, BALL_ON_BALL } meeting;

typedef struct variant {
    int mode;
    meeting meeting;
    void (*adjust)(scene *);
} variant;

static void add_ball(scene *scene, double height) {
    dBodyID body = add_tumbling_body(scene, 0, 0, height);
    dGeomSetBody(dCreateSphere(scene->space, 0.5), body);
    dBodySetLinearVel(body, 1.5 * height, -height, -height);
}

static void build(scene *scene, const void *data) {
    const variant *variant = data;
    scene->random_state = 7;
    scene->reverses_contacts = variant->meeting == GROUND_UNDER_BALL;
    scene->contact = (dContact){.surface = {.mode = variant->mode,
                                            .mu = 0.4,
                                            .mu2 = 0.1,
                                            .rho = 0.05,
                                            .rho2 = 0.1,
                                            .rhoN = 0.2,
                                            .bounce = 0.6,
                                            .bounce_vel = 0.1,
                                            .soft_erp = 0.05,
                                            .soft_cfm = 0.01,
                                            .motion1 = -3,
                                            .motion2 = 3,
                                            .motionN = 0.2,
                                            .slip1 = 0.5,
                                            .slip2 = 0.8},
                                .fdir1 = {0.6, 0.8, 0}};
    add_ball(scene, 0.49);
    if (variant->meeting == BALL_ON_BALL) {
        add_ball(scene, 1.48);
        dBodySetGravityMode(scene->bodies[0], 0);
    } else {
        dCreatePlane(scene->space, 0, 0, 1, 0);
    }
    if (variant->adjust)
        variant->adjust(scene);
}

static outcome compare(int mode, meeting meeting, void (*adjust)(scene *)) {
    printf("mode %#x, meeting %d\n", mode, meeting);
    return compare_with_ode(build, &(variant){mode, meeting, adjust}, 20, 1e-7);
}

static void each_flag_acts_as_in_ode(void **state) {
    (void)state;
    const int grips = dContactApprox1_1 | dContactApprox1_2, rolls = dContactRolling;
    const struct {
        int flag, beside;
    } cases[] = {
        {dContactMu2, grips},
        {dContactFDir1, grips},
        {dContactBounce, grips},
        {dContactSoftERP, grips},
        {dContactSoftCFM, grips},
        {dContactMotion1, grips},
        {dContactMotion2, grips},
        {dContactMotionN, grips},
        {dContactSlip1, grips},
        {dContactSlip2, grips},
        {dContactApprox1_1, 0},
        {dContactApprox1_2, 0},
        {dContactRolling, 0},
        {dContactRolling, grips},
        {dContactApprox1_N, rolls},
        {dContactAxisDep, rolls},
        {dContactMotionN, dContactBounce},
    };
    for (meeting meeting = BALL_ON_GROUND; meeting <= BALL_ON_BALL; meeting++)
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
            assert_outcomes_differ(compare(cases[i].flag | cases[i].beside, meeting, NULL),
                                   compare(cases[i].beside, meeting, NULL));
}

static void random_sets_of_flags_act_as_in_ode(void **state) {
    (void)state;
    scene source = {.random_state = 1};
    for (int i = 0; i < 60; i++)
        compare((int)draw(&source, 0, 0x8000) & ~0x800, i % 3, NULL);
}

static void without_friction(scene *scene) {
    scene->contact.surface.mu = 0;
}

static void with_negative_friction(scene *scene) {
    scene->contact.surface.mu = -1;
}

static void with_infinite_friction(scene *scene) {
    scene->contact.surface.mu = dInfinity;
}

static void with_a_surface_layer(scene *scene) {
    dWorldSetContactSurfaceLayer(scene->world, 0.005);
}

static void with_slow_correction(scene *scene) {
    dWorldSetContactMaxCorrectingVel(scene->world, 0.02);
}

static void with_a_soft_world(scene *scene) {
    dWorldSetERP(scene->world, 0.6);
    dWorldSetCFM(scene->world, 0.02);
}

static void with_a_slanted_friction_direction(scene *scene) {
    scene->contact.surface.mode |= dContactFDir1;
    scene->contact.fdir1[2] = 0.2;
}

static void with_a_high_bounce_threshold(scene *scene) {
    scene->contact.surface.mode |= dContactBounce;
    scene->contact.surface.bounce_vel = 0.3;
}

static void unusual_values_act_as_in_ode(void **state) {
    (void)state;
    void (*const adjustments[])(scene *) = {without_friction,
                                            with_negative_friction,
                                            with_infinite_friction,
                                            with_a_surface_layer,
                                            with_slow_correction,
                                            with_a_soft_world,
                                            with_a_slanted_friction_direction,
                                            with_a_high_bounce_threshold};
    const int modes[] = {0, dContactApprox1, dContactApprox1 | dContactMu2 | dContactRolling};
    for (size_t i = 0; i < sizeof adjustments / sizeof *adjustments; i++) {
        assert_outcomes_differ(compare(0, BALL_ON_GROUND, adjustments[i]), compare(0, BALL_ON_GROUND, NULL));
        for (int k = 0; k < 9; k++)
            compare(modes[k / 3], k % 3, adjustments[i]);
    }
}

// One sweep of a lone row from zero gives the relaxation times its exact force, and the next takes that much of the
// rest.
static void iterations_and_relaxation_are_the_worlds(void **state) {
    (void)state;
    for (int sweeps = 1; sweeps <= 3; sweeps++) {
        scene scene;
        open_scene(&scene, true);
        dWorldSetQuickStepNumIterations(scene.world, sweeps);
        dWorldSetQuickStepW(scene.world, 0.6);
        dWorldSetERP(scene.world, 0);
        scene.contact.surface.mu = 0;
        dCreatePlane(scene.space, 0, 0, 1, 0);
        dGeomSetBody(dCreateSphere(scene.space, 1), add_box(&scene, 0, 0, 0.9));
        step_scene(&scene, 0.01);
        assert_relative(fabs(scene.feedback.f1[2]), 9.81 * (1 - pow(0.4, sweeps)), 1e-6);
        close_scene(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_flag_acts_as_in_ode),
        cmocka_unit_test(random_sets_of_flags_act_as_in_ode),
        cmocka_unit_test(unusual_values_act_as_in_ode),
        cmocka_unit_test(iterations_and_relaxation_are_the_worlds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
