// What grains and dynamic bodies do to each other.
#include "crowd.h"

static double sum_of_momenta(tumble_world *world, tumble_id bodies, vec3 *momentum) {
    double sizes = 0;
    vec3 *velocities = velocities_of(world);
    *momentum = vec3_of(0, 0, 0);
    for (tumble_id i = 0; i < bodies + tumble_count(world); i++) {
        body_view view = i < bodies ? view_of(world, i) : (body_view){.velocity = velocities[i - bodies]};
        if (i >= bodies)
            assert_ok(tumble_get_masses(world, tumble_range(i - bodies, 1), &view.mass));
        *momentum = vec3_add_scaled(*momentum, view.velocity, view.mass);
        sizes += view.mass * vec3_length(view.velocity);
    }
    free(velocities);
    return sizes;
}

static void momentum_holds_at_every_step_of_an_interval(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = empty_for_crowds(precision, 1, 8);
        add_crowd(world, 0, true);
        tumble_domain_def domain = periodic_domain(vec3_of(0, 0, -0.035), vec3_of(0, 0, 0.035), "z");
        assert_ok(tumble_set_domain(world, &domain));
        vec3 before, now;
        double sizes = sum_of_momenta(world, CROWD_BODIES, &before);
        size_t meetings = 0;
        for (int look = 0; look < 120; look++) {
            assert_ok(tumble_step(world, 11));
            assert_vec3_near(vec3_load(diagnostics_of(world).momentum), before, 1e-6 * sizes);
            const tumble_body_contact *contacts;
            size_t count;
            assert_ok(tumble_get_body_contacts(world, &contacts, &count));
            meetings += count;
        }
        assert_ok(tumble_step(world, 3));
        sizes = sum_of_momenta(world, CROWD_BODIES, &now);
        assert_vec3_near(now, before, 1e-5 * sizes);
        assert_true(meetings > 0);
        for (tumble_id body = 0; body < CROWD_BODIES; body++)
            assert_true(vec3_length(view_of(world, body).impulse) > 1e-4);
        tumble_world_destroy(world);
    }
}

static void free_bodies_keep_the_angular_momentum_too(void **state) {
    (void)state;
    tumble_world *world = empty_for_crowds(TUMBLE_PRECISION_MIXED, 1, 50);
    add_crowd(world, 0, false);
    vec3 momentum, before = vec3_load(diagnostics_of(world).angular_momentum);
    double sizes = 0.05 * sum_of_momenta(world, LOOSE_BODIES, &momentum);
    for (int look = 0; look < 10; look++) {
        assert_ok(tumble_step(world, 77));
        assert_vec3_near(vec3_load(diagnostics_of(world).angular_momentum), before, 1e-5 * sizes);
    }
    tumble_world_destroy(world);
}

// However light it is, and however seldom bodies step.
static void a_ball_rebounds_from_a_grain_as_a_grain_would(void **state) {
    (void)state;
    const double radius = 0.01, speed = 0.1, ball_radii[] = {0.001, 0.01, 0.05};
    tumble_material_def material = soft_material();
    for (size_t i = 0; i < 2 * COUNT_OF(ball_radii); i++) {
        bool is_fixed = i % 2;
        double ball_radius = ball_radii[i / 2], mass = mass_of_sphere(&material, ball_radius);
        double grain_share = is_fixed ? 1 : 1 / (1 + mass / mass_of_sphere(&material, radius));
        double duration = hertz_duration(&material, mass * grain_share, 1 / (1 / radius + 1 / ball_radius), speed);
        tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, duration / 300, material);
        set_every(world, 170, false);
        tumble_id ball = place_shape(world, ball_shape(ball_radius), vec3_of(radius + ball_radius, 0, 0));
        set_moving(world, ball, vec3_of(-speed, 0, 0), vec3_of(0, 0, 0));
        tumble_id other = add_grain(world, (grain){.radius = radius, .fixed = is_fixed});
        assert_ok(tumble_step(world, 250));
        assert_true(view_of(world, ball).force.x > 0);
        assert_ok(tumble_step(world, 100));
        body_view after = view_of(world, ball);
        assert_below(after.force.x, 0);
        assert_relative(after.velocity.x - velocity_of(world, other).x, material.restitution * speed, 0.01);
        assert_relative(after.impulse.x, mass * grain_share * (1 + material.restitution) * speed, 0.01);
        tumble_world_destroy(world);
    }
}

static const double GRAIN = 1e-3, WIDTH = 12e-3;

// Periodic, with a floor whose id is 0.
static tumble_world *small_bed(void) {
    tumble_material_def material = soft_material();
    material.young = 1e6, material.restitution = 0.2, material.rolling_friction = material.twisting_friction = 0.2;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 3e-5, material);
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_of(WIDTH, WIDTH, 0), "xy");
    assert_ok(tumble_set_domain(world, &domain));
    set_gravity(world, 0, vec3_of(0, 0, -GRAVITY));
    add_floor(world, 0, NULL);
    tumble_shape_def region = box_shape(vec3_of(WIDTH, WIDTH, 6 * GRAIN), vec3_of(WIDTH / 2, WIDTH / 2, 3 * GRAIN));
    tumble_fill_def fill = tumble_default_fill(TUMBLE_PACKING_DENSE);
    fill.shape = &region, fill.domain = &domain, fill.min_radius = 0.8 * GRAIN, fill.max_radius = 1.2 * GRAIN;
    assert_true(add_fill(world, &fill, tumble_default_grains(), 0) > 80);
    return world;
}

// It lies across a corner of the domain, or far outside; bare or under a rider; heavy, or a fiftieth as dense as
// grains.
static void the_floor_carries_a_body_at_rest_on_grains(void **state) {
    (void)state;
    for (int is_light = 0; is_light < 2; is_light++) {
        tumble_world *world = small_bed();
        set_every(world, 0, true);
        tumble_shape_def plate = brick_shape(9 * GRAIN, 9 * GRAIN, 2 * GRAIN);
        tumble_body_def def = body_at(&plate, vec3_of(is_light ? 0 : 3 * WIDTH, 0, 7 * GRAIN));
        def.mass = (is_light ? 50 : 8000) * 162 * pow(GRAIN, 3);
        tumble_id body = place_body(world, def);
        double load = def.mass;
        if (!is_light) {
            tumble_id rider = place_shape(world, ball_shape(2 * GRAIN), vec3_of(3 * WIDTH, 0, 10 * GRAIN));
            place_joint(world,
                        joint_between(TUMBLE_JOINT_FIXED, body, rider, vec3_load(def.position), vec3_of(0, 0, 1)));
            load += view_of(world, rider).mass;
        }
        assert_ok(tumble_set_time_step(world, stable_step_of(world)));
        run_for(world, is_light ? 0.08 : 0.22);
        vec3 on_floor = view_of(world, 0).impulse, on_body = view_of(world, body).impulse;
        assert_ok(tumble_step(world, 503));
        double time = 503 * tumble_time_step(world);
        assert_relative(on_floor.z - view_of(world, 0).impulse.z, GRAVITY * diagnostics_of(world).mass * time, 0.005);
        assert_relative(view_of(world, body).impulse.z - on_body.z, GRAVITY * load * time, 0.005);
        assert_below(vec3_length(view_of(world, body).velocity), 1e-4);
        assert_true(view_of(world, body).position.z > 5 * GRAIN);
        tumble_world_destroy(world);
    }
}

// Its hull would hold them up on its rim. The floor bears them through the trough, which cannot sleep while they move.
static void grains_fall_into_a_concave_body_and_load_it(void **state) {
    (void)state;
    const double unit = 0.01, radius = 0.004;
    tumble_material_def material = soft_material();
    material.young = 1e6, material.restitution = 0.1;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-4, material);
    set_gravity(world, 0, vec3_of(0, 0, -GRAVITY)), set_every(world, 0, true);
    tumble_id floor = add_floor(world, 0, NULL);
    tumble_mesh *mesh = trough_mesh(unit, 0.05);
    tumble_body_def def;
    tumble_shape_def trough = mesh_shape(TUMBLE_SHAPE_MESH, mesh);
    def = body_at(&trough, vec3_of(0, 0, 2 * unit)), def.mass = 0.01;
    tumble_id body = place_body(world, def);
    tumble_mesh_destroy(mesh);
    run_for(world, 0.12);
    assert_true(view_of(world, body).is_asleep);
    for (int i = -1; i <= 1; i++)
        add_grain(world, (grain){vec3_of(3 * radius * i, 0, 1.5 * unit), .radius = radius});
    run_for(world, 0.1);
    assert_relative(position_of(world, body + 1).z, unit + radius, 0.01);
    assert_relative(-view_of(world, floor).force.z, GRAVITY * (def.mass + 3 * mass_of_sphere(&material, radius)),
                    0.005);
    assert_relative(view_of(world, body).force.z, GRAVITY * def.mass, 0.005);
    tumble_world_destroy(world);
}

// A blow is over when the body step is, and must not be given again in the next forecast.
static void a_bouncing_body_never_seems_to_gain_energy(void **state) {
    (void)state;
    tumble_material_def material = soft_material();
    material.restitution = 0.9;
    tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, 1e-4, material);
    set_gravity(world, 0, vec3_of(0, 0, -GRAVITY)), set_every(world, 10, false);
    add_floor(world, 0, NULL);
    tumble_id ball = place_shape(world, ball_shape(0.05), vec3_of(0, 0, 0.056));
    set_moving(world, ball, vec3_of(0, 0, -2), vec3_of(0, 0, 0));
    add_grain(world, (grain){vec3_of(1, 0, 1), .radius = 0.01});
    for (int step = 0; step < 80; step++) {
        assert_ok(tumble_step(world, 1));
        assert_below(view_of(world, ball).velocity.z, 2.05);
    }
    assert_relative(view_of(world, ball).velocity.z, 0.9 * 2, 0.03);
    tumble_world_destroy(world);
}

// The tray is stopped, and the grain that it carries then rebounds from it. It may be any way
// through an interval, which is several times as long as that rebound.
static void a_blow_to_a_body_throws_its_grains_no_harder_than_it_should(void **state) {
    (void)state;
    const double speed = 2, radius = 0.005, step = 5e-5;
    tumble_material_def material = soft_material(), dead = material;
    material.young = 1e7, material.restitution = 0.8;
    for (int early = 0; early < 8; early++) {
        bool is_hinged = early % 2; // so that it turns, and a limit stops it
        double gap = speed * step * (109 + 5 * early);
        tumble_world *world = grain_world(TUMBLE_PRECISION_MIXED, 1, step, material);
        tumble_shape_def box = brick_shape(is_hinged ? 3 : 0.1, 0.1, 0.05);
        tumble_body_def def = body_at(&box, vec3_of(0, 0, gap + 0.025));
        def.mass = 10, def.velocity[2] = is_hinged ? 0 : -speed, def.spin[1] = is_hinged ? speed : 0;
        tumble_id tray = place_body(world, def);
        if (is_hinged) {
            tumble_joint_def hinge =
                joint_between(TUMBLE_JOINT_HINGE, TUMBLE_GROUND, tray, vec3_load(def.position), vec3_of(0, 1, 0));
            hinge.coordinates[0].limits[0] = -1, hinge.coordinates[0].limits[1] = gap;
            place_joint(world, hinge);
        } else {
            dead.name = "dead", dead.young = material.young, dead.restitution = 0.1;
            assert_ok(tumble_set_material(world, &dead));
            add_floor(world, 0, "dead");
        }
        tumble_id rider = add_grain(
            world, (grain){vec3_of(is_hinged, 0, gap + 0.05 + 1.01 * radius), vec3_of(0, 0, -speed), .radius = radius});
        set_every(world, 50, false);
        assert_ok(tumble_step(world, 300));
        body_view after = view_of(world, tray);
        double recoil = is_hinged ? -after.spin.y : after.velocity.z;
        assert_near(velocity_of(world, rider).z, recoil + material.restitution * (speed + recoil), 0.125 * speed);
        assert_ok(tumble_set_body_pose(world, tray, (double[]){0, 0, 1}, (double[]){1, 0, 0, 0}));
        add_grain(world, (grain){vec3_of(is_hinged, 0, 1.025 + 0.9 * radius), .radius = radius});
        assert_relative(diagnostics_of(world).max_overlap, 0.1 * radius, 1e-3);
        tumble_world_destroy(world);
    }
}

// Pushed so gently that each sub-step adds only a few of a float's last digits to their speed.
static void slow_bodies_keep_their_momentum(void **state) {
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        bool is_jointed = kind % 2, has_grains = kind / 2;
        tumble_world *world = empty_for_crowds(TUMBLE_PRECISION_MIXED, 1, 1);
        tumble_shape_def box = brick_shape(1, 1, 1);
        for (int i = 0; i < 2; i++) {
            tumble_body_def def = body_at(&box, vec3_of(3 * i, 0, 0));
            def.mass = i ? 1 : 7, def.velocity[0] = 1, def.force[0] = i ? -0.1 : 0.1;
            place_body(world, def);
        }
        if (is_jointed)
            place_joint(world, joint_between(TUMBLE_JOINT_SLIDER, 0, 1, vec3_of(1, 0, 0), vec3_of(1, 0, 0)));
        if (has_grains)
            add_grain(world, (grain){vec3_of(0, 9, 0), .radius = 0.01});
        assert_ok(tumble_step(world, 200));
        assert_relative(diagnostics_of(world).momentum[0], 8, 1e-6);
        assert_relative(1 - view_of(world, 1).velocity.x, 0.1 * tumble_time(world), is_jointed ? 0.1 : 1e-9);
        tumble_world_destroy(world);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(momentum_holds_at_every_step_of_an_interval),
        cmocka_unit_test(free_bodies_keep_the_angular_momentum_too),
        cmocka_unit_test(a_ball_rebounds_from_a_grain_as_a_grain_would),
        cmocka_unit_test(the_floor_carries_a_body_at_rest_on_grains),
        cmocka_unit_test(grains_fall_into_a_concave_body_and_load_it),
        cmocka_unit_test(a_bouncing_body_never_seems_to_gain_energy),
        cmocka_unit_test(a_blow_to_a_body_throws_its_grains_no_harder_than_it_should),
        cmocka_unit_test(slow_bodies_keep_their_momentum),
    };
    return run_on_backend(argc, argv, tests);
}
