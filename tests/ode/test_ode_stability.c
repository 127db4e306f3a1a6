// With ODE's default twenty sweeps, far too few to converge, what holds still in ODE must hold still here.
#include "twins.h"

static void open_hasty_scene(scene *scene, bool by_tumble) {
    open_scene(scene, by_tumble);
    dWorldSetQuickStepNumIterations(scene->world, 20);
}

// The mean speed of the last body over the second half of a run.
static double run_and_close(scene *scene, int steps, double duration, double *height) {
    dBodyID last = scene->bodies[scene->body_count - 1];
    double sum = 0;
    for (int step = 0; step < steps; step++) {
        step_scene(scene, duration);
        sum += step < steps / 2 ? 0 : dCalcVectorLength3(dBodyGetLinearVel(last));
    }
    *height = dBodyGetPosition(last)[2];
    assert_int_equal(message_count, 0);
    close_scene(scene);
    return 2 * sum / steps;
}

static void stacks_sink_and_tremble_no_more_than_in_ode(void **state) {
    (void)state;
    for (int count = 4; count <= 16; count *= 2) {
        double speeds[2], heights[2];
        for (int by_tumble = 0; by_tumble < 2; by_tumble++) {
            scene scene;
            open_hasty_scene(&scene, by_tumble);
            dCreatePlane(scene.space, 0, 0, 1, 0);
            for (int i = 0; i < count; i++)
                add_box(&scene, draw(&scene, -0.02, 0.02), 0, i + 0.5);
            speeds[by_tumble] = run_and_close(&scene, 1000, 0.005, &heights[by_tumble]);
        }
        assert_below(speeds[1], speeds[0]);
        assert_near(heights[1], count - 0.5, count - 0.5 - heights[0] + 1e-4);
    }
}

// A beam of light links with stiff hinges, pinned at both ends, and a heavy box dropped on its middle.
static void build_bridge(scene *scene) {
    enum { LINKS = 15 };
    scene->contact.surface.mu = 10;
    for (int i = 0; i <= LINKS; i++) {
        dBodyID link = i < LINKS ? add_box(scene, 1.1 * i, 0, 0) : NULL;
        if (link) {
            dMass mass;
            dMassSetBox(&mass, 1, 1, 3, 0.1);
            dBodySetMass(link, &mass);
            dGeomBoxSetLengths(dBodyGetFirstGeom(link), 1, 3, 0.1);
        }
        dJointID hinge = dJointCreateHinge(scene->world, NULL);
        dJointAttach(hinge, i ? scene->bodies[i - 1] : NULL, link);
        dJointSetHingeAnchor(hinge, 1.1 * i - 0.55, 0, 0);
        dJointSetHingeAxis(hinge, 0, 1, 0);
        dJointSetHingeParam(hinge, dParamFMax, 1e4);
    }
    dMass heavy;
    dMassSetBox(&heavy, 40, 1, 1, 1);
    dBodySetMass(add_box(scene, 1.1 * (LINKS - 1) / 2, 0, 1), &heavy);
}

static void a_loaded_bridge_sags_and_shakes_no_more_than_in_ode(void **state) {
    (void)state;
    double speeds[2], heights[2];
    for (int by_tumble = 0; by_tumble < 2; by_tumble++) {
        scene scene;
        open_hasty_scene(&scene, by_tumble);
        build_bridge(&scene);
        speeds[by_tumble] = run_and_close(&scene, 3000, 0.002, &heights[by_tumble]);
    }
    assert_below(speeds[1], speeds[0]);
    assert_near(heights[1], 0.55, 0.55 - heights[0]);
}

enum { COLUMN = 8 };

static void place_column(scene *scene) {
    for (int i = 0; i < COLUMN; i++) {
        dBodySetPosition(scene->bodies[i], 0, 0, i + 0.5);
        dBodySetQuaternion(scene->bodies[i], (dQuaternion){1, 0, 0, 0});
        dBodySetLinearVel(scene->bodies[i], 0, 0, 0);
        dBodySetAngularVel(scene->bodies[i], 0, 0, 0);
    }
}

// Boxes that stand on a floor, or bodies with no shape that hang by ball joints.
static void open_column(scene *scene, bool by_tumble, bool hangs) {
    open_hasty_scene(scene, by_tumble);
    for (int i = 0; i < COLUMN; i++)
        add_box(scene, 0, 0, i + 0.5);
    if (!hangs)
        dCreatePlane(scene->space, 0, 0, 1, 0);
    for (int i = 0; hangs && i < COLUMN; i++) {
        dGeomDestroy(dBodyGetFirstGeom(scene->bodies[i]));
        dJointID ball = dJointCreateBall(scene->world, NULL);
        dJointAttach(ball, scene->bodies[i], i + 1 < COLUMN ? scene->bodies[i + 1] : NULL);
        dJointSetBallAnchor(ball, 0, 0, i + 1);
    }
}

static double top_speed(const scene *scene) {
    double most = 0;
    for (int i = 0; i < scene->body_count; i++)
        most = fmax(most, dCalcVectorLength3(dBodyGetLinearVel(scene->bodies[i])));
    return most;
}

// As in a program that cuts each frame into whole steps and a remainder.
static void steps_may_differ_in_length(void **state) {
    (void)state;
    for (int hangs = 0; hangs < 2; hangs++) {
        double speeds[2] = {0};
        for (int by_tumble = 0; by_tumble < 2; by_tumble++) {
            scene scene;
            open_column(&scene, by_tumble, hangs);
            for (int step = 0; step < 300; step++) {
                step_scene(&scene, step % 3 == 2 ? 0.0015 : 0.01);
                speeds[by_tumble] += top_speed(&scene);
            }
            close_scene(&scene);
        }
        assert_below(speeds[1], speeds[0]);
    }
}

// Nothing at rest gains more speed in a step than a free fall would give it.
static void a_blow_is_forgotten_when_bodies_are_put_back(void **state) {
    (void)state;
    for (int hangs = 0; hangs < 2; hangs++) {
        scene scene;
        open_column(&scene, true, hangs);
        for (int i = 0; i < COLUMN; i++)
            dBodySetLinearVel(scene.bodies[i], 0, 0, -1000);
        step_scene(&scene, 0.01);
        place_column(&scene);
        step_scene(&scene, 0.01);
        assert_below(top_speed(&scene), 0.0981);
        close_scene(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_sink_and_tremble_no_more_than_in_ode),
        cmocka_unit_test(a_loaded_bridge_sags_and_shakes_no_more_than_in_ode),
        cmocka_unit_test(steps_may_differ_in_length),
        cmocka_unit_test(a_blow_is_forgotten_when_bodies_are_put_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
