// Single impacts, against Hertz's theory and that of rigid bodies.
#include "geometry/meshes.h"
#include "support/grains.h"

#include <stdio.h>

enum { STEPS_A_CONTACT = 500 };
static const double RADIUS = 0.01;

static tumble_material_def rock(double restitution, double friction) {
    tumble_material_def def = soft_material();
    def.density = 2800, def.young = 4.8e10, def.poisson = 0.2;
    def.restitution = restitution, def.friction = friction;
    return def;
}

static void an_elastic_impact_follows_hertz(void **state) {
    (void)state;
    const double step = 40.339e-6 / STEPS_A_CONTACT;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, 1, step, rock(1, 0));
        add_grain(world, (grain){{-RADIUS, 0, 0}, {10, 0, 0}, .radius = RADIUS});
        add_grain(world, (grain){{RADIUS, 0, 0}, {-10, 0, 0}, .radius = RADIUS});
        double overlap = 0, force = 0;
        assert_ok(tumble_step(world, 1));
        while (contact_count_of(world) && tumble_steps_taken(world) < 2 * STEPS_A_CONTACT) {
            tumble_contact contact = contact_of(world, 0);
            overlap = fmax(overlap, contact.overlap), force = fmax(force, -contact.force[0]);
            assert_ok(tumble_step(world, 1));
        }
        assert_relative(tumble_time(world), 40.339e-6, 0.005);
        assert_relative(overlap, 274.11e-6, 0.005);
        assert_relative(force, 10696.9, 0.005);
        assert_relative(velocity_of(world, 1).x, 10, 1e-4);
        tumble_world_destroy(world);
    }
}

// Sizes and speeds are chosen so that every contact takes as many steps.
static void check_restitutions(tumble_precision precision, tumble_contact_model model, bool allow_tension) {
    const double asked[] = {0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 0.95}, ratios[] = {1, 2, 20, INFINITY};
    enum { CASES = COUNT_OF(asked) * COUNT_OF(ratios) };
    tumble_material_def material = rock(1, 0.3);
    double mass = mass_of_sphere(&material, RADIUS), duration = hertz_duration(&material, mass, RADIUS, 1);
    tumble_world *world = grain_world(precision, CASES, duration / STEPS_A_CONTACT, material);
    tumble_contact_def contact = tumble_default_contact();
    contact.model = model, contact.allow_tension = allow_tension;
    contact.stiffness = model == TUMBLE_CONTACT_HOOKE ? mass * pow(PI / duration, 2) : TUMBLE_UNSTATED;
    assert_ok(tumble_set_contact(world, &contact));
    tumble_id small[CASES];
    double speeds[CASES];
    for (size_t i = 0; i < CASES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%g", asked[i % COUNT_OF(asked)]);
        material.name = name, material.restitution = asked[i % COUNT_OF(asked)];
        assert_ok(tumble_set_material(world, &material));
        double ratio = ratios[i / COUNT_OF(asked)], radius = RADIUS * cbrt(1 + pow(ratio, -3));
        speeds[i] = RADIUS / radius * (1 + 1 / ratio);
        small[i] = add_grain(world, (grain){{0, 0, radius}, {0, 0, -speeds[i]}, .radius = radius, 0, name, .world = i});
        if (isinf(ratio))
            add_floor(world, i, name);
        else
            add_grain(world, (grain){{0, 0, -ratio * radius}, .radius = ratio * radius, 0, name, .world = i});
    }
    assert_ok(tumble_step(world, 3 * STEPS_A_CONTACT));
    for (size_t i = 0; i < CASES; i++) {
        double other = isinf(ratios[i / COUNT_OF(asked)]) ? 0 : velocity_of(world, small[i] + 1).z;
        assert_relative((velocity_of(world, small[i]).z - other) / speeds[i], asked[i % COUNT_OF(asked)], 0.01);
    }
    tumble_world_destroy(world);
}

static void the_rebound_is_the_one_asked_for(void **state) {
    (void)state;
    FOR_EACH_PRECISION(precision) {
        for (int allow_tension = 0; allow_tension < 2; allow_tension++) {
            check_restitutions(precision, TUMBLE_CONTACT_HERTZ, allow_tension);
            check_restitutions(precision, TUMBLE_CONTACT_HOOKE, allow_tension);
        }
    }
}

// Sphere i meets a floor at a normal speed of 1 and a tangential one of speeds[i].
static tumble_world *strike_floor(tumble_precision precision, tumble_contact_model model, double restitution,
                                  const double *speeds, size_t count) {
    tumble_material_def material = rock(restitution, 0.3);
    double mass = mass_of_sphere(&material, RADIUS), duration = hertz_duration(&material, mass, RADIUS, 1);
    tumble_world *world = grain_world(precision, count, duration / STEPS_A_CONTACT, material);
    if (model == TUMBLE_CONTACT_HOOKE)
        use_hooke(world, mass * pow(PI / duration, 2));
    for (size_t i = 0; i < count; i++)
        add_grain(world, (grain){{0, 0, RADIUS}, {speeds[i], 0, -1}, .radius = RADIUS, .world = i});
    for (size_t i = 0; i < count; i++)
        add_floor(world, i, NULL);
    assert_ok(tumble_step(world, STEPS_A_CONTACT * 6 / 5));
    assert_int_equal(contact_count_of(world), 0);
    return world;
}

static void a_glancing_impact_slides_throughout(void **state) {
    (void)state;
    const double drop = 0.3 * (1 + 0.9), speeds[] = {5 * drop, 7 * drop, 20 * drop};
    FOR_EACH_PRECISION(precision) {
        for (tumble_contact_model model = 0; model <= TUMBLE_CONTACT_HOOKE; model++) {
            tumble_world *world = strike_floor(precision, model, 0.9, speeds, COUNT_OF(speeds));
            for (size_t i = 0; i < COUNT_OF(speeds); i++) {
                assert_relative(speeds[i] - velocity_of(world, i).x, drop, 0.01);
                assert_relative(spin_of_grain(world, i).y, 5 * drop / (2 * RADIUS), 0.01);
            }
            tumble_world_destroy(world);
        }
    }
}

// With no damper to hide it, the only gain allowed is the integrator's own error.
static void no_angle_gains_energy(void **state) {
    (void)state;
    const double restitutions[] = {0.9, 1}, allowances[] = {0, 1e-4};
    double speeds[44];
    for (size_t i = 0; i < COUNT_OF(speeds); i++)
        speeds[i] = tan(2 * (double)i * PI / 180);
    for (size_t which = 0; which < COUNT_OF(restitutions); which++) {
        for (tumble_contact_model model = 0; model <= TUMBLE_CONTACT_HOOKE; model++) {
            tumble_world *world =
                strike_floor(TUMBLE_PRECISION_MIXED, model, restitutions[which], speeds, COUNT_OF(speeds));
            for (size_t i = 0; i < COUNT_OF(speeds); i++) {
                tumble_diagnostics after = diagnostics_in(world, i);
                double before = after.mass * (1 + speeds[i] * speeds[i]) / 2;
                assert_below((after.kinetic + after.rotational) / before, 1 + allowances[which]);
            }
            tumble_world_destroy(world);
        }
    }
}

// Eight triangles round the origin.
static tumble_mesh *flat_fan(void) {
    vec3 vertices[9] = {{0, 0, 0}};
    uint32_t indices[8][3];
    for (uint32_t i = 0; i < 8; i++) {
        vertices[i + 1] = vec3_of(cos(i * PI / 4), sin(i * PI / 4), 0);
        indices[i][0] = 0, indices[i][1] = i + 1, indices[i][2] = (i + 1) % 8 + 1;
    }
    return mesh_of(vertices, 9, (const uint32_t *)indices, 8);
}

static void a_flat_mesh_rebounds_as_a_plane(void **state) {
    (void)state;
    // A face, two edges, the vertex, and places from which a slanting sphere crosses an edge or the vertex.
    const double places[][2] = {{0.3, 0.1}, {0.3, 0}, {0.2, 0.2}, {0, 0}, {-2e-5, 0.3}, {-2e-5, 0}, {1e-4, 1e-4}};
    const vec3 velocities[] = {{0, 0, -1}, {0.6, 0, -1}};
    enum { PLACES = COUNT_OF(places) + 1, CASES = PLACES * COUNT_OF(velocities) }; // the last place is on a plane
    tumble_material_def material = rock(0.7, 0.3);
    double duration = hertz_duration(&material, mass_of_sphere(&material, RADIUS), RADIUS, 1);
    tumble_mesh *mesh = flat_fan();
    tumble_shape_def fan = tumble_default_shape(TUMBLE_SHAPE_MESH), plane = tumble_default_shape(TUMBLE_SHAPE_PLANE);
    fan.mesh = mesh;
    FOR_EACH_PRECISION(precision) {
        tumble_world *world = grain_world(precision, CASES, duration / STEPS_A_CONTACT, material);
        for (size_t i = 0; i < CASES; i++) {
            const double *at = places[i % PLACES % COUNT_OF(places)];
            add_grain(world, (grain){{at[0], at[1], RADIUS}, velocities[i / PLACES], .radius = RADIUS, .world = i});
        }
        for (size_t i = 0; i < CASES; i++)
            add_wall(world, wall_of(i % PLACES == PLACES - 1 ? &plane : &fan, TUMBLE_MOTION_FIXED, i));
        assert_ok(tumble_step(world, STEPS_A_CONTACT / 2));
        assert_int_equal(contact_count_of(world), CASES);
        assert_ok(tumble_step(world, STEPS_A_CONTACT));
        for (size_t i = 0; i < CASES; i++) {
            size_t on_plane = i / PLACES * PLACES + PLACES - 1;
            assert_relative(velocity_of(world, i).z, 0.7, 0.01);
            assert_vec3_near(velocity_of(world, i), velocity_of(world, on_plane), 1e-5);
            assert_vec3_near(spin_of_grain(world, i), spin_of_grain(world, on_plane), 1e-5 / RADIUS);
        }
        tumble_world_destroy(world);
    }
    tumble_mesh_destroy(mesh);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_elastic_impact_follows_hertz),     cmocka_unit_test(the_rebound_is_the_one_asked_for),
        cmocka_unit_test(a_glancing_impact_slides_throughout), cmocka_unit_test(no_angle_gains_energy),
        cmocka_unit_test(a_flat_mesh_rebounds_as_a_plane),
    };
    return run_on_backend(argc, argv, tests);
}
