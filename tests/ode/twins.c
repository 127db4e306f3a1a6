#include "twins.h"

#include <dlfcn.h>
#include <stdio.h>

int message_count;
char last_message[256];

static void note_message(int number, const char *format, va_list arguments) {
    (void)number;
    (void)vsnprintf(last_message, sizeof last_message, format, arguments);
    message_count++;
}

static void *own_quick_step(void) {
    Dl_info ode;
    assert_true(dladdr(dGetConfiguration(), &ode));
    void *found = dlsym(dlopen(ode.dli_fname, RTLD_LAZY | RTLD_NOLOAD), "dWorldQuickStep");
    assert_non_null(found);
    assert_ptr_not_equal(found, dlsym(RTLD_DEFAULT, "dWorldQuickStep"));
    return found;
}

void open_scene(scene *scene, bool by_tumble) {
    dInitODE();
    dSetMessageHandler(note_message);
    message_count = 0;
    *scene = (struct scene){.step = by_tumble ? dWorldQuickStep : own_quick_step(),
                            .world = dWorldCreate(),
                            .space = dSimpleSpaceCreate(NULL),
                            .contacts = dJointGroupCreate(0),
                            .contact.surface = {.mode = dContactApprox1, .mu = 0.5}};
    dWorldSetGravity(scene->world, 0, 0, -9.81);
    dWorldSetQuickStepNumIterations(scene->world, 400);
}

void close_scene(scene *scene) {
    dJointGroupDestroy(scene->contacts);
    dSpaceDestroy(scene->space);
    dWorldDestroy(scene->world);
    dCloseODE();
}

// The order in which a space offers two geoms depends on which moved last.
static void touch(void *data, dGeomID first, dGeomID second) {
    scene *scene = data;
    bool swaps = ((uintptr_t)dGeomGetData(first) < (uintptr_t)dGeomGetData(second)) != scene->reverses_contacts;
    dContactGeom points[4];
    int count = dCollide(swaps ? second : first, swaps ? first : second, 4, points, sizeof *points);
    for (int i = 0; i < count; i++) {
        scene->contact.geom = points[i];
        dJointID joint = dJointCreateContact(scene->world, scene->contacts, &scene->contact);
        dJointAttach(joint, dGeomGetBody(points[i].g1), dGeomGetBody(points[i].g2));
        if (!scene->joint && count == 1)
            dJointSetFeedback(joint, &scene->feedback);
    }
}

void step_scene(scene *scene, double duration) {
    for (int i = 0; i < scene->body_count; i++)
        if (dBodyGetFirstGeom(scene->bodies[i]))
            dGeomSetData(dBodyGetFirstGeom(scene->bodies[i]), &scene->bodies[i]);
    dSpaceCollide(scene->space, scene, touch);
    assert_true(scene->step(scene->world, duration));
    dJointGroupEmpty(scene->contacts);
}

double draw(scene *scene, double least, double most) {
    uint64_t bits = scene->random_state += 0x9e3779b97f4a7c15U;
    for (int round = 0; round < 2; round++)
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    return least + (most - least) * ldexp((double)(bits >> 11), -53);
}

static dBodyID add_body(scene *scene, double x, double y, double z) {
    assert_true(scene->body_count < MOST_BODIES);
    dBodyID body = scene->bodies[scene->body_count++] = dBodyCreate(scene->world);
    dBodySetPosition(body, x, y, z);
    return body;
}

dBodyID add_box(scene *scene, double x, double y, double z) {
    dBodyID body = add_body(scene, x, y, z);
    dMass mass;
    dMassSetBox(&mass, 1, 1, 1, 1);
    dBodySetMass(body, &mass);
    dGeomSetBody(dCreateBox(scene->space, 1, 1, 1), body);
    return body;
}

dBodyID add_tumbling_body(scene *scene, double x, double y, double z) {
    dBodyID body = add_body(scene, x, y, z);
    dReal drawn[14];
    for (int i = 0; i < 14; i++)
        drawn[i] = draw(scene, -1, 1);
    dMass mass;
    dMatrix3 skew;
    dMassSetBoxTotal(&mass, 2 + drawn[0], 2 + drawn[1] / 2, 2 + drawn[2] / 2, 2 + drawn[3] / 2);
    dRFromEulerAngles(skew, 0.3, 0.5, 0.7);
    dMassRotate(&mass, skew);
    dBodySetMass(body, &mass);
    dBodySetQuaternion(body, drawn + 4);
    dBodySetLinearVel(body, drawn[8], drawn[9], drawn[10]);
    dBodySetAngularVel(body, 2 * drawn[11], 2 * drawn[12], 2 * drawn[13]);
    return body;
}

void open_twins(twins *twins, scene_builder *build, const void *variant) {
    open_scene(&twins->ode, false);
    open_scene(&twins->tumble, true);
    build(&twins->ode, variant);
    build(&twins->tumble, variant);
}

static outcome state_of(dBodyID body) {
    const dReal *vectors[] = {dBodyGetPosition(body), dBodyGetLinearVel(body), dBodyGetAngularVel(body)};
    outcome state;
    for (int i = 0; i < 13; i++)
        state.values[i] = i < 9 ? vectors[i / 3][i % 3] : dBodyGetQuaternion(body)[i - 9];
    return state;
}

static void assert_same_force(const dReal *force, const dReal *expected, double tolerance) {
    for (int i = 0; i < 3; i++)
        assert_near(force[i], expected[i], tolerance);
}

void step_twins(twins *twins, int steps, double tolerance) {
    const double duration = 0.01;
    scene *ode = &twins->ode, *tumble = &twins->tumble;
    for (int step = 0; step < steps; step++) {
        step_scene(ode, duration);
        step_scene(tumble, duration);
        for (int i = 0; i < ode->body_count; i++) {
            outcome expected = state_of(ode->bodies[i]), found = state_of(tumble->bodies[i]);
            for (int k = 0; k < 13; k++)
                if (!(fabs(found.values[k] - expected.values[k]) <= tolerance))
                    fail_test(__FILE__, __LINE__, "body %d, value %d: %.12g, but %.12g in ODE", i, k, found.values[k],
                              expected.values[k]);
            assert_int_equal(dBodyIsEnabled(tumble->bodies[i]), dBodyIsEnabled(ode->bodies[i]));
        }
        assert_same_force(tumble->feedback.f1, ode->feedback.f1, tolerance / duration);
        assert_same_force(tumble->feedback.t1, ode->feedback.t1, tolerance / duration);
        assert_same_force(tumble->feedback.f2, ode->feedback.f2, tolerance / duration);
        assert_same_force(tumble->feedback.t2, ode->feedback.t2, tolerance / duration);
    }
}

void close_twins(twins *twins) {
    close_scene(&twins->ode);
    close_scene(&twins->tumble);
}

outcome compare_with_ode(scene_builder *build, const void *variant, int steps, double tolerance) {
    twins twins;
    open_twins(&twins, build, variant);
    outcome sum = {0};
    for (int step = 0; step < steps; step++) {
        step_twins(&twins, 1, tolerance);
        for (int i = 0; i < 13; i++)
            sum.values[i] += state_of(twins.ode.bodies[0]).values[i];
    }
    if (message_count)
        fail_test(__FILE__, __LINE__, "%s", last_message);
    close_twins(&twins);
    return sum;
}

void assert_outcomes_differ(outcome first, outcome second) {
    double most = 0;
    for (int i = 0; i < 13; i++)
        most = fmax(most, fabs(first.values[i] - second.values[i]));
    assert_true(most > 1e-3);
}
