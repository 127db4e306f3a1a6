// Two worlds get the same random changes. One is also looked at, saved and loaded between them, and must not differ.
#include "support/rigid.h"

static const vec3 NONE = {0, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

enum { SEEDS = 3, CHANGES = 150, KINDS_OF_CHANGE = 18 };

static u64 pick(random_stream *random, u64 count) {
    return (u64)(random_uniform(random) * (double)count);
}

static tumble_status add_something(tumble_world *world, random_stream *random, vec3 place, vec3 way) {
    tumble_shape_def shapes[] = {ball_shape(0.4), brick_shape(0.8, 0.6, 0.5),
                                 round_shape(TUMBLE_SHAPE_CYLINDER, 0.3, 0.5)};
    u64 kind = pick(random, 8);
    tumble_body_def def = body_at(shapes + kind % 3, place);
    const double now = tumble_time(world);
    const double path[] = {now, place.x, place.y, 0, 1, 0, 0, 0, now + 0.1, place.x, 0, 0.3, 1, 0, 0, 1};
    def.shape_count = kind == 3 ? 2 : 1, shapes[1].position[0] = 0.2;
    def.motion = kind < 5 ? TUMBLE_MOTION_DYNAMIC : kind == 5 ? TUMBLE_MOTION_FIXED : TUMBLE_MOTION_DRIVEN;
    if (kind == 5)
        def.active[1] = now + 0.3;
    if (kind == 6)
        vec3_store(def.spin, way);
    if (kind == 7)
        def.path = path, def.path_rows = 2;
    return tumble_add_body(world, &def, NULL);
}

// Not far, as it may have joints.
static tumble_status nudge(tumble_world *world, tumble_id body, vec3 way) {
    vec3 place = vec3_add_scaled(view_of(world, body).position, way, 0.05);
    return tumble_set_body_pose(world, body, (double[]){place.x, place.y, place.z}, NULL);
}

// Many are refused, as they name what is gone or does not suit.
static tumble_status change(tumble_world *world, random_stream random) {
    tumble_id ids[CHANGES + 1];
    assert_ok(tumble_get_body_ids(world, ids));
    ids[tumble_body_count(world)] = TUMBLE_GROUND;
    tumble_id body = ids[pick(&random, tumble_body_count(world) + 1)],
              other = ids[pick(&random, tumble_body_count(world) + 1)];
    vec3 way = random_direction(&random), place = vec3_add(vec3_scale(Z, 1.2), random_direction(&random));
    const double vector[] = {way.x, way.y, way.z}, point[] = {place.x, place.y, place.z};
    tumble_joint_def joint = joint_between((tumble_joint_type)pick(&random, 6), body, other, place, Z);
    vec3_store(joint.second_axis, Y);
    tumble_motor motor = tumble_default_motor((tumble_motor_mode)pick(&random, 4), way.x);
    motor.max_effort = 100;
    tumble_material_def stuff = default_stuff(fabs(way.x));
    stuff.restitution = fmax(way.y, 0);
    switch (pick(&random, KINDS_OF_CHANGE)) {
    case 0:
    case 1:
    case 2:
        return add_something(world, &random, place, way);
    case 3:
        return body ? tumble_remove_body(world, body) : TUMBLE_OK;
    case 4:
        return tumble_add_joint(world, &joint, NULL);
    case 5:
        return tumble_remove_joint(world, pick(&random, 4));
    case 6:
        return tumble_set_motor(world, pick(&random, 4), 0, &motor);
    case 7:
        return body == TUMBLE_GROUND ? TUMBLE_OK : nudge(world, body, way);
    case 8:
        return tumble_set_body_velocity(world, body, vector, NULL);
    case 9:
        return tumble_set_surface_velocity(world, body, way.z > 0 ? vector : (double[3]){0});
    case 10:
        return tumble_set_body_force(world, body, vector, vector);
    case 11:
        return tumble_apply_impulse(world, body, vector, point);
    case 12:
        return tumble_set_time_step(world, FRAME * (1 + way.x / 2));
    case 13:
        return tumble_set_material(world, &stuff);
    case 14:
        set_solver(world, 2 + (int32_t)pick(&random, 3), way.x > -0.6);
        return TUMBLE_OK;
    default:
        return tumble_step(world, pick(&random, 30));
    }
}

static void look_or_restart(tumble_world **world, u64 kind) {
    const tumble_body_contact *contacts;
    size_t count;
    tumble_ray_hit hit;
    tumble_rays_def ray = tumble_default_rays();
    ray.count = 1, ray.origins = (double[]){0, 0, 9}, ray.directions = (double[]){0, 0, -1};
    if (kind == 0)
        assert_ok(tumble_cast_rays(*world, &ray, &hit));
    if (kind == 1)
        assert_ok(tumble_get_body_contacts(*world, &contacts, &count));
    if (kind == 2)
        totals_now(*world);
    if (kind == 3)
        assert_ok(tumble_step(*world, 0));
    if (kind != 4)
        return;
    tumble_world_def def = test_world_def();
    assert_ok(tumble_world_save(*world, scratch_file("orders.h5")));
    tumble_world_destroy(*world);
    assert_ok(tumble_world_load(scratch_file("orders.h5"), &def.device, world));
}

static void looks_and_restarts_between_changes_change_nothing(void **state) {
    (void)state;
    for (u64 seed = 0; seed < SEEDS; seed++) {
        tumble_world *left_alone = rigid_world(FRAME, 0.5), *watched = rigid_world(FRAME, 0.5);
        place_wall(left_alone, brick_shape(20, 20, 0.2), NONE), place_wall(watched, brick_shape(20, 20, 0.2), NONE);
        random_stream looks = random_start(seed, CHANGES);
        for (u64 i = 0; i < CHANGES; i++) {
            tumble_status status = change(left_alone, random_start(seed, i));
            assert_true(status == TUMBLE_OK || status == TUMBLE_BAD_INPUT);
            assert_int_equal(change(watched, random_start(seed, i)), status);
            look_or_restart(&watched, pick(&looks, 10));
        }
        tumble_id ids[CHANGES + 1];
        assert_ok(tumble_get_body_ids(watched, ids));
        assert_true(tumble_body_count(watched) > 3);
        for (u64 i = 0; i < tumble_body_count(watched); i++) {
            body_view a = view_of(left_alone, ids[i]), b = view_of(watched, ids[i]);
            assert_memory_equal(&a, &b, offsetof(body_view, is_asleep));
        }
        tumble_world_destroy(left_alone), tumble_world_destroy(watched);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(looks_and_restarts_between_changes_change_nothing)};
    return run_on_backend(argc, argv, tests);
}
