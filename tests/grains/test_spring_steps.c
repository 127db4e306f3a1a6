// The `spring` model has a step of its own that uses no lists. Each step is held to a sum over all pairs.
#include "support/grains.h"

#include <stdlib.h>

enum { COUNT = 300 };
static const double STEP = 0.1, STIFFNESS = 0.5, DAMPING = 0.02, SHEAR = 0.1, ATTRACTION = 0.003;

static vec3 spring_force(vec3 offset, double reach, vec3 relative) {
    double distance = vec3_length(offset);
    if (distance >= reach)
        return vec3_of(0, 0, 0);
    vec3 normal = vec3_scale(offset, 1 / distance),
         across = vec3_add_scaled(relative, normal, -vec3_dot(relative, normal));
    vec3 force = vec3_add_scaled(vec3_scale(normal, STIFFNESS * (distance - reach)), relative, DAMPING);
    return vec3_add_scaled(vec3_add_scaled(force, across, SHEAR), offset, ATTRACTION);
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

static void check_first_step(tumble_precision precision, double width, double apart) {
    grain grains[COUNT];
    tumble_world *world = clouds_on_a_floor(precision, width, apart, grains);
    assert_ok(tumble_step(world, 1));
    vec3 *positions = positions_of(world);
    double tolerance = (precision == TUMBLE_PRECISION_DOUBLE ? 1e-14 : 1e-7) + 4e-15 * apart;
    for (const grain *own = grains; own < grains + COUNT; own++) {
        vec3 force = spring_force(vec3_of(0, 0, -own->position.z), own->radius, vec3_scale(own->velocity, -1));
        for (const grain *other = grains; other < grains + COUNT; other++)
            if (other != own)
                force =
                    vec3_add(force, spring_force(vec3_sub(other->position, own->position), own->radius + other->radius,
                                                 vec3_sub(other->velocity, own->velocity)));
        vec3 velocity = vec3_add_scaled(own->velocity, force, STEP / 2 / own->mass);
        assert_vec3_near(positions[own - grains], vec3_add_scaled(own->position, velocity, STEP), tolerance);
    }
    free(positions);
    tumble_world_destroy(world);
}

static void a_step_feels_every_contact_once(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        check_first_step(precision, 12, 0);
        check_first_step(precision, 3, 0); // with more contacts than a thread queues
        // Far enough apart that the low bits of their cells, and their coordinates, repeat.
        check_first_step(precision, 5, 2.002 * 1024 * 125);
    }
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
        cmocka_unit_test(reading_and_restoring_change_no_bit),
    };
    return run_on_backend(argc, argv, tests);
}
