// Bodies under mutual gravity, against closed forms. G is 1.
#include "support/files.h"
#include "support/grains.h"
#include "support/rigid.h"

static const vec3 ORIGIN = {0, 0, 0};

// Its material has a density of 1.
static tumble_world *space(double step, size_t worlds, uint64_t every) {
    tumble_world_def def = gravity_def(TUMBLE_PRECISION_MIXED, 0);
    def.time_step = step, def.worlds = (int32_t)worlds, def.gravity.every = every;
    tumble_world *world = empty_world(def);
    tumble_material_def stuff = default_stuff(0.6);
    stuff.density = 1, stuff.young = 1e-9, stuff.poisson = stuff.restitution = 0;
    assert_ok(tumble_set_material(world, &stuff));
    return world;
}

static tumble_body_def heavy_wall(const tumble_shape_def *shape, tumble_motion motion) {
    tumble_body_def def = wall_of(shape, motion, 0);
    def.attracts = 1;
    return def;
}

typedef struct reading {
    vec3 acceleration, torque;
    double potential;
} reading;

// Of a massless particle that is left there.
static reading probe_at(tumble_world *world, vec3 place) {
    add_body(world, NULL, place, ORIGIN, 0);
    tumble_selection last = tumble_range(tumble_count(world) - 1, 1);
    reading found = {0};
    assert_ok(tumble_get_accelerations(world, last, (double *)&found.acceleration));
    assert_ok(tumble_get_potentials(world, last, &found.potential));
    return found;
}

static reading near_wall(tumble_shape_def shape, vec3 place) {
    tumble_world *world = space(1, 1, 1);
    place_body(world, heavy_wall(&shape, TUMBLE_MOTION_FIXED));
    reading found = probe_at(world, place);
    tumble_world_destroy(world);
    return found;
}

static reading gravity_on(tumble_world *world, tumble_id body) {
    reading found;
    assert_ok(tumble_get_body_gravity(world, &body, 1, (double *)&found.acceleration, (double *)&found.torque,
                                      &found.potential));
    return found;
}

static void a_sphere_pulls_as_a_point_outside_and_as_a_spring_inside(void **state) {
    (void)state;
    double mass = 4 * PI / 3 * 8;
    reading outside = near_wall(ball_shape(2), vec3_of(0, 3, 0)), inside = near_wall(ball_shape(2), vec3_of(1, 0, 0));
    assert_vec3_near(outside.acceleration, vec3_of(0, -mass / 9, 0), 1e-12);
    assert_relative(outside.potential, -mass / 3, 1e-13);
    assert_vec3_near(inside.acceleration, vec3_of(-mass / 8, 0, 0), 1e-12);
    assert_relative(inside.potential, -mass * (3 * 4 - 1) / 16, 1e-13);
}

// A cube of side 2 about the origin, with each face cut into 2 cells^2 triangles. With `lid` false its top is left off.
static tumble_mesh *cube_mesh(u32 cells, bool lid) {
    u32 count = (lid ? 6 : 5) * cells * cells * 6, *indices;
    double *corners;
    assert_ok(ALLOCATE(corners, 3 * (size_t)count, "a test"));
    assert_ok(ALLOCATE(indices, count, "a test"));
    for (u32 i = 0; i < count; i++) {
        u32 cell = i / 6 % (cells * cells), face = i / (6 * cells * cells), axis = face / 2;
        u32 row = cell / cells + (0x16 >> i % 6 & 1), column = cell % cells + (0x34 >> i % 6 & 1);
        corners[3 * i + axis] = face % 2 ? 1 : -1;
        corners[3 * i + (axis + 1) % 3] = 2.0 * row / cells - 1;
        corners[3 * i + (axis + 2) % 3] = 2.0 * column / cells - 1;
        indices[i] = i;
    }
    tumble_mesh *mesh;
    assert_ok(
        tumble_mesh_create(&(tumble_mesh_def){sizeof(tumble_mesh_def), corners, count, indices, count / 3}, &mesh));
    free(corners), free(indices);
    return mesh;
}

static tumble_shape_def shape_of_mesh(tumble_shape_kind kind, const tumble_mesh *mesh) {
    tumble_shape_def shape = tumble_default_shape(kind);
    shape.mesh = mesh;
    return shape;
}

static void a_cube_has_its_potentials_at_the_centre_and_a_corner(void **state) {
    (void)state;
    tumble_mesh *closed = cube_mesh(10, true), *open = cube_mesh(2, false);
    const tumble_shape_def cubes[] = {brick_shape(2, 2, 2), shape_of_mesh(TUMBLE_SHAPE_MESH, closed),
                                      shape_of_mesh(TUMBLE_SHAPE_CONVEX, closed),
                                      shape_of_mesh(TUMBLE_SHAPE_MESH, open)};
    double centre = -4 * (3 * log(2 + sqrt(3)) - PI / 2),
           pull = 2 * (2 * log((1 + sqrt(2)) * sqrt(2) / (1 + sqrt(3))) + PI / 6);
    for (size_t i = 0; i < COUNT_OF(cubes); i++) {
        reading middle = near_wall(cubes[i], ORIGIN), corner = near_wall(cubes[i], vec3_of(1, 1, -1));
        assert_relative(middle.potential, centre, 1e-12);
        assert_below(vec3_length(middle.acceleration), 1e-12);
        assert_relative(corner.potential, centre / 2, 1e-12);
        assert_vec3_near(corner.acceleration, vec3_of(-pull, -pull, pull), 1e-11);
    }
    tumble_mesh_destroy(closed), tumble_mesh_destroy(open);
}

// The prism's potential as a sum over its corners (Nagy 1966).
static long double prism_potential(const tumble_shape_def *box, vec3 place) {
    place = quaternion_turn_back(quaternion_load(box->orientation), vec3_sub(place, vec3_load(box->position)));
    long double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        long double at[3] = {-place.x, -place.y, -place.z}, sign = 1;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] += box->sides[axis] * (corner >> axis & 1 ? 0.5L : -0.5L);
            sign *= corner >> axis & 1 ? 1 : -1;
        }
        long double r = sqrtl(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
        for (int axis = 0; axis < 3; axis++) {
            long double x = at[axis], y = at[(axis + 1) % 3], z = at[(axis + 2) % 3];
            sum -= sign * (y * z * logl(x + r) - x * x / 2 * atanl(y * z / (x * r)));
        }
    }
    return sum;
}

static reading pair_of_prisms(const tumble_shape_def *boxes, vec3 place) {
    double slopes[3], step = 1e-5 * fmax(vec3_length(place), 1);
    for (int axis = 0; axis < 3; axis++) {
        vec3 shift = vec3_scale(vec3_of(axis == 0, axis == 1, axis == 2), step);
        long double rise = 0;
        for (int i = 0; i < 2; i++)
            rise +=
                prism_potential(boxes + i, vec3_add(place, shift)) - prism_potential(boxes + i, vec3_sub(place, shift));
        slopes[axis] = (double)(-rise / (2 * step));
    }
    return (reading){vec3_load(slopes),
                     .potential = (double)(prism_potential(boxes, place) + prism_potential(boxes + 1, place))};
}

static void a_lopsided_body_has_its_field_at_every_distance(void **state) {
    (void)state;
    tumble_shape_def boxes[] = {box_shape(vec3_of(3, 0.5, 1), vec3_of(0.2, 0, 0)),
                                box_shape(vec3_of(0.6, 2, 0.4), vec3_of(1.5, 0.8, 0.9))};
    quaternion turn = quaternion_from_rotation(vec3_of(0.3, -1, 2));
    quaternion_store(boxes[1].orientation, quaternion_from_rotation(vec3_of(0.5, 0.2, -0.4)));
    for (tumble_motion motion = TUMBLE_MOTION_DYNAMIC; motion <= TUMBLE_MOTION_FIXED; motion++) {
        tumble_world *world = space(1, 1, 1);
        tumble_body_def def = heavy_wall(boxes, motion);
        def.shape_count = 2, def.position[1] = 40;
        quaternion_store(def.orientation, turn);
        place_body(world, def);
        random_stream random = random_start(3, motion);
        for (int i = 0; i < 40; i++) {
            double distance = 0.3 * pow(1.17, i), tolerance = distance < 6 ? 1e-8 : distance < 20 ? 1e-5 : 1e-6;
            vec3 place = vec3_scale(random_direction(&random), distance);
            reading exact = pair_of_prisms(boxes, place);
            reading found = probe_at(world, vec3_add(vec3_load(def.position), quaternion_turn(turn, place)));
            assert_relative(found.potential, exact.potential, tolerance);
            assert_vec3_near(found.acceleration, quaternion_turn(turn, exact.acceleration),
                             tolerance * vec3_length(exact.acceleration));
        }
        tumble_world_destroy(world);
    }
}

// On its axis, as a stack of discs.
static double capsule_pull(double radius, double half, double height) {
    enum { DISCS = 20000 };
    double sum = 0, thickness = 2 * (half + radius) / DISCS;
    for (int i = 0; i < DISCS; i++) {
        double z = (i + 0.5) * thickness - half - radius, beyond = fmax(fabs(z) - half, 0), depth = height - z;
        sum += 2 * PI * thickness * (1 - depth / sqrt(depth * depth + radius * radius - beyond * beyond));
    }
    return sum;
}

static void round_shapes_pull_along_their_axes_as_their_discs_do(void **state) {
    (void)state;
    assert_relative(near_wall(round_shape(TUMBLE_SHAPE_CYLINDER, 1, 3), vec3_of(0, 0, 1.5)).acceleration.z,
                    -2 * PI * (3 + 1 - sqrt(10)), 1e-4);
    assert_relative(near_wall(round_shape(TUMBLE_SHAPE_CONE, 1, 2), vec3_of(0, 0, 1)).acceleration.z,
                    -2 * PI * 2 * (1 - 2 / sqrt(5)), 1e-4);
    assert_relative(near_wall(round_shape(TUMBLE_SHAPE_CAPSULE, 1, 2), vec3_of(0, 0, 2.1)).acceleration.z,
                    -capsule_pull(1, 1, 2.1), 2e-3);
}

static tumble_body_def stated_body(const tumble_shape_def *shape, double mass, vec3 moments) {
    tumble_body_def def = body_at(shape, ORIGIN);
    def.shape_count = shape != NULL, def.mass = mass;
    vec3_store(def.inertia, moments), vec3_store(def.inertia + 3, ORIGIN);
    return def;
}

static void a_body_with_no_shape_pulls_as_the_ellipsoid_of_its_inertia(void **state) {
    (void)state;
    const double wide = 2, tall = 1, e = sqrt(0.75), mass = 4 * PI / 3 * wide * wide * tall, focus = wide * e;
    tumble_world *world = space(1, 1, 1);
    place_body(world, stated_body(NULL, mass, vec3_scale(vec3_of(1, 1, 1.6), mass)));
    assert_relative(probe_at(world, ORIGIN).potential, -2 * PI * wide * tall * asin(e) / e, 1e-12);
    assert_relative(probe_at(world, vec3_of(0, 0, 3)).acceleration.z,
                    -3 * mass / pow(focus, 3) * (focus - 3 * atan(focus / 3)), 1e-11);
    assert_relative(probe_at(world, vec3_of(0, 3, 0)).acceleration.y,
                    -1.5 * mass * 3 / pow(focus, 3) * (asin(focus / 3) - focus * sqrt(9 - focus * focus) / 9), 1e-11);
    tumble_world_destroy(world);
}

// The other mass is a particle, and then a ball that is larger than the body.
static void far_bodies_follow_maccullagh_whatever_inertia_they_state(void **state) {
    (void)state;
    const vec3 moments = {4, 5, 7}, towards = {2.0 / 7, 3.0 / 7, 6.0 / 7};
    const double mass = 3, other = 5, distances[] = {1e3, 1e7};
    tumble_shape_def brick = box_shape(vec3_of(1, 2, 3), vec3_of(0.3, 0, 0)), ball = ball_shape(20);
    vec3 turned = {moments.x * towards.x, moments.y * towards.y, moments.z * towards.z};
    for (size_t trial = 0; trial < 4; trial++) {
        double r = distances[trial / 2], excess = moments.x + moments.y + moments.z - 3 * vec3_dot(towards, turned);
        tumble_world *world = space(1, 1, 1);
        tumble_body_def def = stated_body(&brick, mass, moments), planet = body_at(&ball, vec3_scale(towards, r));
        vec3_store(def.centre_of_mass, ORIGIN), planet.mass = other;
        tumble_id body = place_body(world, def);
        if (trial % 2)
            place_body(world, planet);
        else
            add_body(world, NULL, vec3_load(planet.position), ORIGIN, other);
        reading found = gravity_on(world, body);
        vec3 torque = vec3_scale(vec3_cross(towards, turned), 3 * other / (r * r * r));
        assert_vec3_near(found.torque, torque, 2e-3 * vec3_length(torque));
        assert_relative(found.potential, -other * (1 / r + excess / (2 * mass * r * r * r)), 2e-9);
        assert_relative(diagnostics_of(world).potential, mass * found.potential, 1e-12);
        tumble_world_destroy(world);
    }
}

// Trefethen's problem of two unit cubes face to face, solved by Fornberg.
static void two_touching_cubes_pull_as_published(void **state) {
    (void)state;
    tumble_world *world = space(1, 1, 1);
    tumble_id first = place_shape(world, brick_shape(1, 1, 1), ORIGIN);
    tumble_id second = place_shape(world, brick_shape(1, 1, 1), vec3_of(1, 0, 0));
    assert_vec3_near(gravity_on(world, first).acceleration, vec3_of(0.9259812605, 0, 0), 2e-3);
    assert_vec3_near(gravity_on(world, second).acceleration, vec3_scale(gravity_on(world, first).acceleration, -1),
                     1e-14);
    tumble_world_destroy(world);
}

// On a circular orbit of rate n, it swings about the vertical at n sqrt(3 (B - A) / C). The last planet is a
// grain, among which a body is stepped in another way.
static void a_satellite_librates_by_the_gradient_of_gravity(void **state) {
    (void)state;
    const double swing = 0.05, period = 2 * PI / sqrt(3 * (9.0 - 1) / (9 + 1));
    for (uint64_t every = 1; every <= 4; every *= 2) {
        tumble_world *world = space(period / 400, 1, every);
        tumble_shape_def planet = ball_shape(0.5), brick = brick_shape(3e-3, 1e-3, 2e-3);
        tumble_body_def wall = heavy_wall(&planet, TUMBLE_MOTION_FIXED), def = body_at(&brick, vec3_of(1, 0, 0));
        wall.mass = def.velocity[1] = def.spin[2] = 1;
        quaternion_store(def.orientation, quaternion_from_rotation(vec3_of(0, 0, swing)));
        if (every == 4)
            add_grain(world, (grain){.radius = 0.5, .mass = 1});
        else
            place_body(world, wall);
        tumble_id satellite = place_body(world, def);
        for (int quarter = 1; quarter <= 4; quarter++) {
            assert_ok(tumble_step(world, 100));
            body_view now = view_of(world, satellite);
            vec3 nose = quaternion_turn(now.orientation, vec3_of(1, 0, 0));
            assert_near(vec3_cross(now.position, nose).z, swing * cos(quarter * PI / 2), 0.04 * swing);
            assert_near(vec3_length(now.position), 1, 2e-3);
        }
        tumble_world_destroy(world);
    }
}

// In each of two worlds, tumbling bodies of every shape on a ring, with particles among them.
static tumble_world *swarm(uint64_t every) {
    tumble_world *world = space(0.02, 2, every);
    const tumble_shape_def shapes[] = {ball_shape(0.6), brick_shape(2, 1, 0.5), brick_shape(0.5, 1, 1.5),
                                       brick_shape(1, 1, 1)};
    for (int i = 0; i < 12; i++) {
        random_stream random = random_start(5, (u64)i);
        double angle = (i - i % 2) * PI / 6;
        vec3 out = vec3_of(cos(angle), sin(angle), 0), place = vec3_scale(out, i < 8 ? 4 : 7);
        vec3 velocity = vec3_add_scaled(vec3_of(-0.2 * out.y, 0.2 * out.x, 0), random_direction(&random), 0.1);
        tumble_body_def def = body_at(shapes + i / 2 % 4, place);
        vec3_store(def.velocity, velocity), vec3_store(def.spin, vec3_scale(random_direction(&random), 0.4));
        def.world_index = i % 2, def.collision_group = 1;
        if (i < 8)
            place_body(world, def);
        else
            add_bodies(world, &(bodies){1, &place, &velocity, (double[]){0.5}, NULL}, NULL, i % 2);
    }
    return world;
}

static void bodies_and_particles_keep_their_momenta_and_energy(void **state) {
    (void)state;
    for (uint64_t every = 1; every <= 3; every += 2) {
        tumble_world *world = swarm(every);
        tumble_diagnostics start[] = {diagnostics_in(world, 0), diagnostics_in(world, 1)};
        assert_ok(tumble_step(world, 200));
        for (size_t i = 0; i < 2; i++) {
            tumble_diagnostics was = start[i], now = diagnostics_in(world, i);
            double scale = sqrt(2 * was.mass * was.kinetic), change = fabs(now.potential - was.potential);
            assert_vec3_near(vec3_load(now.momentum), vec3_load(was.momentum), 1e-5 * scale);
            assert_vec3_near(vec3_load(now.angular_momentum), vec3_load(was.angular_momentum), 1e-4 * 4 * scale);
            assert_true(change > 0.2 * was.kinetic);
            assert_near(now.kinetic + now.rotational + now.potential, was.kinetic + was.rotational + was.potential,
                        0.01 * change);
        }
        tumble_world_destroy(world);
    }
}

static void looks_and_restarts_change_no_bit(void **state) {
    (void)state;
    for (uint64_t every = 1; every <= 3; every += 2) {
        tumble_world *straight = swarm(every), *broken = swarm(every);
        for (int round = 0; round < 4; round++) {
            diagnostics_of(broken);
            for (int i = 0; i < 2; i++) {
                tumble_world *world = i ? broken : straight;
                if (round == 0)
                    set_moving(world, 2, vec3_of(0.3, 0, 0), ORIGIN);
                if (round == 2)
                    assert_ok(tumble_remove_body(world, 0));
            }
            assert_ok(tumble_step(straight, 2));
            for (int step = 0; step < 2; step++) {
                broken = reloaded(broken);
                assert_ok(tumble_step(broken, 1));
            }
        }
        assert_same_state(straight, broken);
        body_view first = view_of(straight, 4), second = view_of(broken, 4);
        assert_memory_equal(&first, &second, offsetof(body_view, mass));
        tumble_world_destroy(straight), tumble_world_destroy(broken);
    }
}

// Off the middle of a face the pull is a cube's, which is nothing like a point's.
static void a_lander_rests_on_a_mesh_and_presses_with_its_weight(void **state) {
    (void)state;
    tumble_mesh *mesh = cube_mesh(2, true);
    tumble_shape_def asteroid = shape_of_mesh(TUMBLE_SHAPE_MESH, mesh);
    const tumble_shape_def halves[] = {box_shape(vec3_of(2, 2, 1), vec3_of(0, 0, 0.5)),
                                       box_shape(vec3_of(2, 2, 1), vec3_of(0, 0, -0.5))};
    tumble_world *world = space(0.01, 1, 5);
    place_body(world, heavy_wall(&asteroid, TUMBLE_MOTION_FIXED));
    tumble_id lander = place_shape(world, brick_shape(0.04, 0.04, 0.02), vec3_of(0.5, 0.3, 1.011));
    assert_ok(tumble_step(world, 40));
    body_view now = view_of(world, lander);
    vec3 weight = vec3_scale(pair_of_prisms(halves, now.position).acceleration, now.mass);
    assert_vec3_near(now.position, vec3_of(0.5, 0.3, 1.01), 5e-4);
    assert_vec3_near(now.force, vec3_scale(weight, -1), 2e-3 * vec3_length(weight));
    tumble_world_destroy(world);
    tumble_mesh_destroy(mesh);
}

static void a_driven_wall_pulls_from_where_it_is_and_only_while_it_is_there(void **state) {
    (void)state;
    tumble_shape_def ball = ball_shape(0.5);
    ball.position[0] = 1;
    tumble_world *world = space(0.25, 1, 1);
    tumble_body_def def = heavy_wall(&ball, TUMBLE_MOTION_DRIVEN);
    def.mass = 1e-9, def.velocity[2] = 2, def.spin[2] = PI / 2, def.active[1] = 2;
    place_body(world, def);
    place_wall(world, ball_shape(0.5), vec3_of(0, 0, -2)); // which has a density, and does not attract
    add_body(world, NULL, vec3_of(0, 1, 0), ORIGIN, 0);
    assert_ok(tumble_step(world, 4));
    assert_vec3_near(acceleration_of(world, 2), vec3_of(0, 0, 1e-9 / 4), 1e-16);
    assert_ok(tumble_step(world, 4));
    assert_true(vec3_length(acceleration_of(world, 2)) == 0);
    tumble_world_destroy(world);
}

// More pairs than one launch holds.
static void many_balls_pull_as_their_centres_do(void **state) {
    (void)state;
    bodies cloud = random_cluster(760, 9);
    tumble_world *world = space(1, 1, 1);
    tumble_shape_def ball = ball_shape(1e-5);
    for (size_t i = 0; i < cloud.count; i++) {
        tumble_body_def def = body_at(&ball, cloud.positions[i]);
        def.mass = cloud.masses[i];
        place_body(world, def);
    }
    tumble_gravity_def law = gravity_def(TUMBLE_PRECISION_DOUBLE, 0).gravity;
    for (size_t i = 0; i < cloud.count; i += 23) {
        exact_force exact = exact_force_on(&cloud, i, &law);
        assert_vec3_near(gravity_on(world, i).acceleration, exact.acceleration, 1e-12 * exact.pulls);
        assert_relative(gravity_on(world, i).potential, exact.potential, 1e-12);
    }
    free_bodies(&cloud);
    tumble_world_destroy(world);
}

static void walls_that_cannot_attract_are_refused(void **state) {
    (void)state;
    tumble_world *world = space(1, 1, 1);
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE), ball = ball_shape(1);
    tumble_body_def endless = heavy_wall(&plane, TUMBLE_MOTION_FIXED), light = heavy_wall(&ball, TUMBLE_MOTION_FIXED);
    tumble_body_def uneven = light;
    light.mass = uneven.inertia[0] = -1;
    assert_refused(tumble_add_body(world, &endless, NULL), TUMBLE_BAD_INPUT, "it cannot attract: a plane has no end");
    assert_refused(tumble_add_body(world, &light, NULL), TUMBLE_BAD_INPUT, "its mass must be above zero");
    assert_refused(tumble_add_body(world, &uneven, NULL), TUMBLE_BAD_INPUT, "attracts as a uniform solid");
    tumble_id wall = place_wall(world, ball, ORIGIN);
    assert_refused(tumble_get_body_gravity(world, &wall, 1, NULL, NULL, NULL), TUMBLE_BAD_INPUT, "is a wall");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_pulls_as_a_point_outside_and_as_a_spring_inside),
        cmocka_unit_test(a_cube_has_its_potentials_at_the_centre_and_a_corner),
        cmocka_unit_test(a_lopsided_body_has_its_field_at_every_distance),
        cmocka_unit_test(round_shapes_pull_along_their_axes_as_their_discs_do),
        cmocka_unit_test(a_body_with_no_shape_pulls_as_the_ellipsoid_of_its_inertia),
        cmocka_unit_test(far_bodies_follow_maccullagh_whatever_inertia_they_state),
        cmocka_unit_test(two_touching_cubes_pull_as_published),
        cmocka_unit_test(a_satellite_librates_by_the_gradient_of_gravity),
        cmocka_unit_test(bodies_and_particles_keep_their_momenta_and_energy),
        cmocka_unit_test(looks_and_restarts_change_no_bit),
        cmocka_unit_test(a_lander_rests_on_a_mesh_and_presses_with_its_weight),
        cmocka_unit_test(a_driven_wall_pulls_from_where_it_is_and_only_while_it_is_there),
        cmocka_unit_test(many_balls_pull_as_their_centres_do),
        cmocka_unit_test(walls_that_cannot_attract_are_refused),
    };
    return run_on_backend(argc, argv, tests);
}
