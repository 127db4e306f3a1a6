// What must not change a bit of a run of bodies among grains, and what callers may change within an interval.
#include "crowd.h"
#include "support/files.h"

enum { EVERY = 7, STEPS_BETWEEN_CHANGES = 45, CHANGES = 10 };

static void make_change(tumble_world *world, uint64_t number) {
    const double up[] = {0, 0, 0.3}, none = NAN;
    tumble_material_def stiffer = soft_material();
    tumble_motor motor = tumble_default_motor(TUMBLE_MOTOR_EFFORT, 0.003);
    switch (number) {
    case 1:
        assert_ok(tumble_set_body_velocity(world, 1, up, NULL));
        assert_ok(tumble_apply_impulse(world, 8, (double[]){0, 1e-3, 0}, NULL));
        assert_ok(tumble_set_body_force(world, 2, up, NULL));
        break;
    case 2:
        assert_ok(tumble_set_prescribed(world, 3, (double[]){0.1, none, none, none, 5, none}));
        assert_ok(tumble_set_motor(world, 0, 0, &motor));
        break;
    case 3:
        add_grain(world, (grain){vec3_of(0.2, 0, 0), .radius = 0.006});
        break;
    case 4:
        assert_ok(tumble_set_body_pose(world, 0, (double[]){-0.2, 0, 0}, NULL));
        break;
    case 5:
        assert_ok(tumble_set_time_step(world, 3e-5));
        break;
    case 6:
        place_shape(world, ball_shape(0.01), vec3_of(0.215, 0, 0));
        set_every(world, 0, true);
        break;
    case 7:
        assert_ok(tumble_set_material(world, &stiffer));
        break;
    case 8:
        assert_ok(tumble_remove_body(world, 4));
        assert_ok(tumble_remove_joint(world, 1));
        break;
    default:
        set_damping(world, 0, 3, false, NULL);
    }
}

typedef enum interruption { NOTHING, PAUSES, READS, RESTARTS } interruption;

static void read_everything(tumble_world *world) {
    const tumble_body_contact *contacts;
    size_t count;
    (void)diagnostics_of(world), (void)contact_count_of(world), (void)view_of(world, 1), (void)joint_of(world, 0);
    assert_ok(tumble_get_body_contacts(world, &contacts, &count));
}

// Gives the last checkpoint, which holds the whole state.
static contents run(tumble_precision precision, interruption interruption) {
    tumble_world *world = empty_for_crowds(precision, 1, EVERY);
    add_crowd(world, 0, true);
    tumble_shape_def plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    tumble_body_def piston = wall_of(&plane, TUMBLE_MOTION_DRIVEN, 0);
    piston.position[2] = -0.033, piston.velocity[2] = 1;
    add_wall(world, piston);
    tumble_field_def field = field_of(TUMBLE_FIELD_PLUMMER, 0.1, 0.1, 0);
    assert_ok(tumble_add_field(world, &field, NULL));
    random_stream random = random_start(precision, interruption);
    for (uint64_t change = 1; change <= CHANGES; change++) {
        for (uint64_t left = STEPS_BETWEEN_CHANGES, steps; left; left -= steps) {
            steps = interruption == NOTHING ? left : random_bits(&random) % (interruption == RESTARTS ? 60 : 12);
            assert_ok(tumble_step(world, steps = MIN(steps, left)));
            if (steps == left)
                make_change(world, change);
            if (interruption == READS)
                read_everything(world);
            if (interruption == RESTARTS)
                world = reloaded(world);
        }
    }
    assert_true(contact_count_of(world) > 10);
    const char *path = scratch_file("last.h5");
    assert_ok(tumble_world_save(world, path));
    tumble_world_destroy(world);
    return read_file(path);
}

static void pauses_reads_and_restarts_change_nothing(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        contents expected = run(precision, NOTHING);
        for (interruption each = precision == TUMBLE_PRECISION_MIXED ? PAUSES : RESTARTS; each <= RESTARTS; each++) {
            contents found = run(precision, each);
            if (found.size != expected.size || memcmp(found.bytes, expected.bytes, found.size) != 0)
                fail_test(__FILE__, __LINE__, "interruption %d changes the run in precision %d", each, precision);
            free(found.bytes);
        }
        free(expected.bytes);
    }
}

static void a_world_of_a_batch_runs_as_it_would_alone(void **state) {
    (void)state;
    tumble_world *alone = empty_for_crowds(TUMBLE_PRECISION_MIXED, 1, EVERY);
    tumble_world *batch = empty_for_crowds(TUMBLE_PRECISION_MIXED, 2, EVERY);
    add_crowd(alone, 0, true), add_crowd(batch, 1, true), add_crowd(batch, 0, true);
    set_gravity(batch, 0, vec3_of(3, 0, 0));
    assert_ok(tumble_step(alone, 400));
    assert_ok(tumble_step(batch, 400));
    for (tumble_id body = 0; body < CROWD_BODIES; body++) {
        assert_vec3_near(view_of(batch, body).position, view_of(alone, body).position, 0);
        assert_vec3_near(view_of(batch, body).spin, view_of(alone, body).spin, 0);
    }
    tumble_diagnostics pulled = diagnostics_in(batch, 0);
    assert_relative(pulled.momentum[0] - diagnostics_in(batch, 1).momentum[0], 3 * pulled.mass * tumble_time(batch),
                    1e-4);
    tumble_world_destroy(alone), tumble_world_destroy(batch);
}

static void what_is_set_within_an_interval_reads_back(void **state) {
    (void)state;
    tumble_world *world = empty_for_crowds(TUMBLE_PRECISION_MIXED, 1, EVERY);
    add_crowd(world, 0, true);
    set_gravity(world, 0, vec3_of(0, 0, -GRAVITY));
    assert_ok(tumble_step(world, 30 * EVERY + 3));
    vec3 velocity = {1, 2, 3}, spin = {4, 5, 6}, far = {1, 1, 1};
    set_moving(world, 1, velocity, spin);
    assert_vec3_near(view_of(world, 1).velocity, velocity, 0);
    assert_vec3_near(view_of(world, 1).spin, spin, 0);
    assert_ok(tumble_set_body_pose(world, 1, (double[]){1, 1, 1}, NULL));
    assert_vec3_near(view_of(world, 1).position, far, 1e-15);
    velocity = view_of(world, 1).velocity;
    assert_ok(tumble_step(world, 100));
    double time = 100 * tumble_time_step(world);
    vec3 fall = vec3_of(0, 0, -GRAVITY * time);
    assert_vec3_near(view_of(world, 1).velocity, vec3_add(velocity, fall), 1e-6);
    assert_vec3_near(view_of(world, 1).position, vec3_add_scaled(far, vec3_add_scaled(velocity, fall, 0.5), time),
                     1e-7);
    tumble_world_destroy(world);
}

static void a_body_that_blows_up_is_named(void **state) {
    (void)state;
    tumble_world *world = empty_for_crowds(TUMBLE_PRECISION_MIXED, 1, EVERY);
    add_crowd(world, 0, true);
    assert_ok(tumble_set_body_force(world, 2, (double[]){1e308, 0, 0}, NULL));
    assert_refused(tumble_step(world, 2 * EVERY), TUMBLE_NON_FINITE, "(id 2)");
    tumble_world_destroy(world);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pauses_reads_and_restarts_change_nothing),
        cmocka_unit_test(a_world_of_a_batch_runs_as_it_would_alone),
        cmocka_unit_test(what_is_set_within_an_interval_reads_back),
        cmocka_unit_test(a_body_that_blows_up_is_named),
    };
    return run_on_backend(argc, argv, tests);
}
