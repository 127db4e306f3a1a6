// The `spring` model has a step of its own that uses no lists. Each step is held to a sum over all pairs.
#include "support/grains.h"

#include <stdlib.h>

enum { COUNT = 300 };
static const double STEP = 0.1, STIFFNESS = 0.5, DAMPING = 0.02, SHEAR = 0.1, ATTRACTION = 0.003;

// `normal` points at the other, whose `distance` is negative for a wall that the centre has passed.
static vec3 spring_force(vec3 normal, double distance, double reach, vec3 relative) {
    if (distance >= reach)
        return vec3_of(0, 0, 0);
    vec3 across = vec3_add_scaled(relative, normal, -vec3_dot(relative, normal));
    vec3 along = vec3_scale(normal, STIFFNESS * (distance - reach) + ATTRACTION * distance);
    return vec3_add_scaled(vec3_add_scaled(along, relative, DAMPING), across, SHEAR);
}

// Clouds `apart` from each other, on the floor z = 0.
static tumble_world *clouds_on_a_floor(tumble_precision precision, double width, double apart, grain *grains) {
    tumble_world_def def = test_world_def();
    def.precision = precision, def.time_step = STEP, def.device.kernels = TUMBLE_KERNELS_PORTABLE;
    tumble_world *world;
    assert_ok(tumble_world_create(&def, &world));
    tumble_contact_def law = tumble_default_contact();
    law.model = TUMBLE_CONTACT_SPRING;
    law.stiffness = STIFFNESS, law.damping = DAMPING, law.shear = SHEAR, law.attraction = ATTRACTION;
    assert_ok(tumble_set_contact(world, &law));
    for (size_t i = 0; i < COUNT; i++) {
        random_stream random = random_start(3, i);
        double x = width * (random_uniform(&random) - 0.5), y = width * random_uniform(&random),
               z = 0.1 + width * random_uniform(&random);
        grains[i] = (grain){{x + apart * (double)(i % 5), y - apart * (double)(i % 2), z},
                            random_direction(&random),
                            .radius = 1,
                            .mass = 3};
        grains[i].radius -= i ? 0.4 * random_uniform(&random) : 0;
        add_grain(world, grains[i]);
    }
    add_floor(world, 0, NULL);
    return world;
}

static vec3 force_of_others(const grain *grains, size_t count, const grain *own) {
    vec3 force = vec3_of(0, 0, 0);
    for (const grain *other = grains; other < grains + count; other++) {
        vec3 offset = vec3_sub(other->position, own->position), relative = vec3_sub(other->velocity, own->velocity);
        double distance = vec3_length(offset), reach = own->radius + other->radius;
        if (other != own)
            force = vec3_add(force, spring_force(vec3_scale(offset, 1 / distance), distance, reach, relative));
    }
    return force;
}

// A plane that moves steadily, and the impulse that it has had.
typedef struct face {
    vec3 normal;
    double height;
    vec3 velocity, impulse;
} face;

static vec3 force_of_face(const face *face, const grain *own) {
    double distance = vec3_dot(own->position, face->normal) - face->height;
    vec3 relative = vec3_sub(face->velocity, own->velocity);
    return spring_force(vec3_scale(face->normal, -1), distance, own->radius, relative);
}

// Leapfrog. The first kick is for half a step.
static void step_by_all_pairs(grain *grains, size_t count, face *faces, size_t face_count, bool is_first) {
    vec3 forces[COUNT];
    for (size_t i = 0; i < count; i++) {
        forces[i] = force_of_others(grains, count, &grains[i]);
        for (face *face = faces; face < faces + face_count; face++) {
            vec3 push = force_of_face(face, &grains[i]);
            forces[i] = vec3_add(forces[i], push);
            face->impulse = vec3_add_scaled(face->impulse, push, -STEP);
        }
    }
    for (size_t i = 0; i < count; i++) {
        grains[i].velocity =
            vec3_add_scaled(grains[i].velocity, forces[i], (is_first ? STEP / 2 : STEP) / grains[i].mass);
        grains[i].position = vec3_add_scaled(grains[i].position, grains[i].velocity, STEP);
    }
    for (size_t i = 0; i < face_count; i++)
        faces[i].height += vec3_dot(faces[i].velocity, faces[i].normal) * STEP;
}

static void assert_positions(tumble_world *world, const grain *grains, size_t count, double tolerance) {
    assert_int_equal(tumble_count(world), count);
    vec3 *positions = positions_of(world);
    for (size_t i = 0; i < count; i++)
        assert_vec3_near(positions[i], grains[i].position, tolerance);
    free(positions);
}

static void check_first_step(tumble_precision precision, double width, double apart) {
    grain grains[COUNT];
    tumble_world *world = clouds_on_a_floor(precision, width, apart, grains);
    assert_ok(tumble_step(world, 1));
    step_by_all_pairs(grains, COUNT, &(face){.normal = {0, 0, 1}}, 1, true);
    assert_positions(world, grains, COUNT, (precision == TUMBLE_PRECISION_DOUBLE ? 1e-14 : 1e-7) + 4e-15 * apart);
    tumble_world_destroy(world);
}

static void a_step_feels_every_contact_once(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        check_first_step(precision, 12, 0);
        check_first_step(precision, 3, 0); // with more in a row of cells than are sifted
        // Far enough apart that the low bits of their cells, and their coordinates, repeat.
        check_first_step(precision, 5, 2.002 * 1024 * 125);
        check_first_step(precision, 5, 2.002 * 64); // their coordinates repeat, and their cells' bits do not
    }
}

// In double, the run goes past a sort. In mixed it ends before rounding can move the start of a contact by a step.
static void check_run_in_a_box(tumble_precision precision, double speed) {
    grain grains[COUNT];
    tumble_world *world = clouds_on_a_floor(precision, 12, 0, grains);
    tumble_shape_def shape = box_shape(vec3_of(13, 13, 30), vec3_of(0, 6, 0));
    shape.inside = true;
    tumble_body_def def = wall_of(&shape, speed != 0 ? TUMBLE_MOTION_DRIVEN : TUMBLE_MOTION_FIXED, 0);
    def.velocity[0] = speed;
    tumble_id box = add_wall(world, def);
    face faces[] = {{.normal = {1, 0, 0}, .height = -6.5}, {.normal = {-1, 0, 0}, .height = -6.5},
                    {.normal = {0, 1, 0}, .height = -0.5}, {.normal = {0, -1, 0}, .height = -12.5},
                    {.normal = {0, 0, -1}, .height = -15}, {.normal = {0, 0, 1}}};
    for (size_t i = 0; i < COUNT_OF(faces) - 1; i++)
        faces[i].velocity = vec3_of(speed, 0, 0);
    bool is_double = precision == TUMBLE_PRECISION_DOUBLE;
    int steps = is_double ? 80 : 6;
    assert_ok(tumble_step(world, steps));
    for (int step = 0; step < steps; step++)
        step_by_all_pairs(grains, COUNT, faces, COUNT_OF(faces), step == 0);
    assert_positions(world, grains, COUNT, is_double ? 1e-10 : 2e-6);
    vec3 impulse = vec3_of(0, 0, 0);
    for (size_t i = 0; i < COUNT_OF(faces) - 1; i++)
        impulse = vec3_add(impulse, faces[i].impulse);
    assert_vec3_near(vec3_load(state_of_wall(world, box).impulse), impulse, is_double ? 1e-9 : 1e-5);
    tumble_world_destroy(world);
}

static void later_steps_feel_still_and_moving_walls(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        check_run_in_a_box(precision, 0);
        check_run_in_a_box(precision, 0.2);
    }
}

static void grains_that_leave_push_no_more(void **state) {
    (void)state;
    enum { STEPS = 70 };
    grain grains[COUNT];
    tumble_world *world = clouds_on_a_floor(TUMBLE_PRECISION_DOUBLE, 12, 0, grains);
    tumble_domain_def domain = tumble_default_domain();
    domain.max[0] = 6;
    domain.remove_outside = true;
    assert_ok(tumble_set_domain(world, &domain));
    assert_ok(tumble_step(world, STEPS));
    size_t count = COUNT;
    for (int step = 0; step < STEPS; step++) {
        step_by_all_pairs(grains, count, &(face){.normal = {0, 0, 1}}, 1, step == 0);
        size_t kept = 0;
        for (size_t i = 0; i < count; i++)
            if (grains[i].position.x < domain.max[0])
                grains[kept++] = grains[i];
        count = kept;
    }
    assert_true(count < COUNT - 10);
    assert_positions(world, grains, count, 1e-11);
    tumble_world_destroy(world);
}

static void reading_and_restoring_change_no_bit(void **state) {
    (void)state;
    grain grains[COUNT];
    tumble_world *plain = clouds_on_a_floor(TUMBLE_PRECISION_MIXED, 12, 0, grains);
    tumble_world *watched = clouds_on_a_floor(TUMBLE_PRECISION_MIXED, 12, 0, grains), *restored;
    tumble_device_def device = test_world_def().device;
    device.kernels = TUMBLE_KERNELS_PORTABLE;
    assert_ok(tumble_step(plain, 150));
    assert_ok(tumble_step(watched, 7));
    assert_true(contact_count_of(watched) > COUNT);
    assert_ok(tumble_step(watched, 70));
    assert_ok(tumble_world_save(watched, scratch_file("springs.h5")));
    assert_ok(tumble_world_load(scratch_file("springs.h5"), &device, &restored));
    assert_ok(tumble_step(restored, 73));
    assert_same_state(plain, restored);
    tumble_world_destroy(plain);
    tumble_world_destroy(watched);
    tumble_world_destroy(restored);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_feels_every_contact_once),
        cmocka_unit_test(later_steps_feel_still_and_moving_walls),
        cmocka_unit_test(grains_that_leave_push_no_more),
        cmocka_unit_test(reading_and_restoring_change_no_bit),
    };
    return run_on_backend(argc, argv, tests);
}
