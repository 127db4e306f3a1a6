// Tuned kernels against the portable ones, which the other tests hold to closed forms.
#include "support/rigid.h"

// Few steps, since with rebounds and rolling friction rounding grows about fourfold in each.
enum { SIDE = 5, BODIES = 2 * SIDE * SIDE + 1, STEPS = 4 };
enum { CHAINS = 24, CHAIN_BODIES = CHAINS * (CHAINS + 3) / 2 };

// Spinning balls and bricks in two layers, under a slab with more contacts than there are colours.
static tumble_world *jostling_layers(tumble_world_def def, bool has_extras) {
    tumble_world *world = rigid_world_from(def, FRAME, 0.5);
    tumble_material_def stuff = default_stuff(0.5);
    stuff.restitution = has_extras ? 0.5 : 0;
    stuff.rolling_friction = has_extras ? 0.1 : 0, stuff.twisting_friction = has_extras ? 0.05 : 0;
    assert_ok(tumble_set_material(world, &stuff));
    place_floor(world);
    for (int i = 0; i < BODIES - 1; i++) {
        int column = i % SIDE, row = i / SIDE % SIDE, level = i / (SIDE * SIDE);
        double length = i % 3 == 1 ? 1 : 1.3;
        tumble_id body = place_shape(world, i % 3 ? brick_shape(length, 1 / length, 1) : ball_shape(0.5),
                                     vec3_of(2 * column + 0.11 * level, 2 * row + 0.07 * level, level + 0.5));
        set_moving(world, body, vec3_of(0.3 * sin(i), 0.3 * cos(2 * i), -1),
                   vec3_of(0.1 * sin(3 * i), 0.1 * cos(5 * i), sin(7 * i)));
    }
    place_shape(world, brick_shape(2 * SIDE, 2 * SIDE + 1, 0.2), vec3_of(SIDE - 1, SIDE - 1, 2.1));
    return world;
}

static tumble_world *tumbling_bricks(tumble_world_def def) {
    tumble_world *world = rigid_world_from(def, FRAME, 0.5);
    place_wall(world, tumble_default_shape(TUMBLE_SHAPE_PLANE), vec3_of(0, 0, -100));
    for (int i = 0; i < BODIES; i++)
        set_moving(world, place_shape(world, brick_shape(1, 1 + i % 3, 1 + i % 4), vec3_of(10 * i, 0, 0)),
                   vec3_of(0, 1, 0), vec3_of(60 * sin(i), 60 * cos(2 * i), 60 * sin(3 * i)));
    return world;
}

static tumble_joint_def chain_joint(tumble_joint_type type, tumble_id last, vec3 anchor, int number) {
    tumble_joint_def def = joint_between(type, last - 1, last, anchor, vec3_of(0, 1, 0));
    def.second_axis[0] = type == TUMBLE_JOINT_UNIVERSAL || type == TUMBLE_JOINT_WHEEL;
    vec3_store(def.second_anchor, vec3_add(anchor, vec3_of(type == TUMBLE_JOINT_DISTANCE ? 0.2 : 0, 0, 0)));
    if (type == TUMBLE_JOINT_BALL || type == TUMBLE_JOINT_FIXED || type == TUMBLE_JOINT_DISTANCE)
        return def;
    def.coordinates[0].motor = tumble_default_motor(number % 4, 0.5);
    def.coordinates[0].motor.max_effort = 100;
    def.coordinates[0].limits[0] = -0.01, def.coordinates[0].limits[1] = 0.02;
    def.coordinates[def.second_axis[0] > 0].stiffness = 1000;
    return def;
}

// Each world has a floor and a chain that is dragged along it, of its own length. They fill several of a GPU's bundles.
static tumble_world *dragged_chains(tumble_world_def def, bool are_hinged) {
    def.worlds = CHAINS;
    tumble_world *world = rigid_world_from(def, FRAME, 0.5);
    tumble_solver_def solver = tumble_default_solver();
    solver.iterations = are_hinged ? 1 : 2;
    assert_ok(tumble_set_solver(world, &solver));
    const tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE), brick = brick_shape(0.8, 0.3, 0.2);
    for (int chain = 0; chain < CHAINS; chain++)
        for (int i = 0; i < 2 + chain; i++) {
            tumble_body_def body = body_at(i ? &brick : &plane, vec3_of(i, 0, i ? 0.1 : 0));
            body.world_index = chain;
            body.prescribed[0] = i == 1 && chain % 4 == 0 ? -0.5 : NAN;
            body.velocity[1] = i ? 0.2 * sin(i + chain) : 0;
            tumble_id id = place_body(world, body);
            tumble_joint_type type = are_hinged ? TUMBLE_JOINT_HINGE : (i + chain) % (TUMBLE_JOINT_DISTANCE + 1);
            if (i > 1)
                place_joint(world, chain_joint(type, id, vec3_of(i - 0.5, 0, 0.1), i));
        }
    return world;
}

static void assert_alike(tumble_world *tuned, tumble_world *portable, tumble_id last, double tolerance) {
    assert_ok(tumble_step(tuned, STEPS));
    assert_ok(tumble_step(portable, STEPS));
    for (tumble_id body = 1; body <= last; body++) {
        body_view got = view_of(tuned, body), wanted = view_of(portable, body);
        assert_vec3_near(got.position, wanted.position, tolerance);
        assert_vec3_near(got.orientation.axis, wanted.orientation.axis, tolerance);
        assert_vec3_near(got.velocity, wanted.velocity, tolerance);
        assert_vec3_near(got.spin, wanted.spin, tolerance * (1 + vec3_length(wanted.spin)));
    }
    tumble_world_destroy(tuned);
    tumble_world_destroy(portable);
}

static void twins_agree_with_portable_kernels(void **state) {
    (void)state;
    if (test_world_def().device.backend == TUMBLE_BACKEND_OPENCL && !is_on_gpu())
        skip(); // PoCL takes too long to compile a GPU's twins
    for (int is_double = 0; is_double < 2; is_double++) {
        tumble_world_def tuned = test_world_def();
        tuned.precision = is_double ? TUMBLE_PRECISION_DOUBLE : TUMBLE_PRECISION_MIXED;
        tumble_world_def portable = tuned;
        portable.device.kernels = TUMBLE_KERNELS_PORTABLE;
        double tolerance = is_double ? 1e-10 : 1e-3;
        assert_alike(tumbling_bricks(tuned), tumbling_bricks(portable), BODIES, tolerance);
        for (int has_extras = 0; has_extras < 2; has_extras++)
            assert_alike(jostling_layers(tuned, has_extras), jostling_layers(portable, has_extras), BODIES, tolerance);
        for (int are_hinged = 0; are_hinged < 2; are_hinged++)
            assert_alike(dragged_chains(tuned, are_hinged), dragged_chains(portable, are_hinged), CHAIN_BODIES - 1,
                         tolerance);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(twins_agree_with_portable_kernels)};
    return run_on_backend(argc, argv, tests);
}
