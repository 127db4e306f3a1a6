// LAMMPS's chute benchmark, against the energies that LAMMPS gives.
#include "support/grains.h"

enum { FROZEN_TYPE = 2 };

static void add_chunk(tumble_world *world, const tumble_chunk *chunk) {
    for (size_t first = 0, end = 0; first < chunk->count; first = end) {
        while (end < chunk->count && chunk->types[end] == chunk->types[first])
            end++;
        tumble_grains_def def = tumble_default_grains();
        def.count = end - first;
        def.positions = chunk->positions + 3 * first, def.velocities = chunk->velocities + 3 * first;
        def.spins = chunk->spins + 3 * first;
        def.radii = chunk->radii + first, def.masses = chunk->masses + first;
        def.fixed = chunk->types[first] == FROZEN_TYPE;
        assert_ok(tumble_add_grains(world, &def, NULL));
    }
}

static tumble_world *chute(tumble_precision precision) {
    tumble_reader *reader;
    assert_ok(tumble_reader_open(shared_file("data/grains/data.chute"), TUMBLE_FORMAT_AUTO, &reader));
    tumble_world *world = grain_world(precision, 1, 1e-4, soft_material());
    tumble_domain_def domain = periodic_domain(vec3_of(0, 0, 0), vec3_of(40, 20, 0), "xy");
    assert_ok(tumble_set_domain(world, &domain));
    set_gravity(world, 0, vec3_of(sin(26 * PI / 180), 0, -cos(26 * PI / 180)));
    tumble_contact_def contact = tumble_default_contact();
    contact.model = TUMBLE_CONTACT_HOOKE;
    contact.stiffness = 2e5, contact.damping = 50, contact.tangential_damping = 0;
    contact.allow_tension = true;
    assert_ok(tumble_set_contact(world, &contact));
    tumble_chunk chunk = tumble_default_chunk();
    do {
        assert_ok(tumble_reader_next(reader, &chunk));
        add_chunk(world, &chunk);
    } while (chunk.count);
    tumble_reader_close(reader);
    assert_int_equal(tumble_count(world), 32000);
    return world;
}

static void check_energies(tumble_precision precision) {
    const struct {
        uint64_t step;
        double kinetic, rotational;
        double in_double, kinetic_in_mixed, rotational_in_mixed; // tolerances
    } rows[] = {{0, 784139.128528, 1601.12628728, 1e-9, 1e-6, 1e-6},
                {100, 784292.081039, 1571.09683089, 1e-8, 1e-6, 1e-4},
                {1000, 785572.207434, 1539.8672306, 1e-6, 2e-5, 2e-3}};
    bool is_double = precision == TUMBLE_PRECISION_DOUBLE;
    tumble_world *world = chute(precision);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_ok(tumble_step(world, rows[i].step - tumble_steps_taken(world)));
        tumble_diagnostics found = diagnostics_of(world);
        assert_relative(found.kinetic, rows[i].kinetic, is_double ? rows[i].in_double : rows[i].kinetic_in_mixed);
        assert_relative(found.rotational, rows[i].rotational,
                        is_double ? rows[i].in_double : rows[i].rotational_in_mixed);
    }
    tumble_world_destroy(world);
}

static void the_chute_matches_in_mixed_precision(void **state) {
    (void)state;
    check_energies(TUMBLE_PRECISION_MIXED);
}

static void the_chute_matches_in_double_precision(void **state) {
    (void)state;
    check_energies(TUMBLE_PRECISION_DOUBLE);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chute_matches_in_mixed_precision),
        cmocka_unit_test(the_chute_matches_in_double_precision),
    };
    return run_on_backend(argc, argv, tests);
}
