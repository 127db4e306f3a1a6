// Other people's files, against their known counts and masses.
#include "formats/samples.h"

static sample found;

static void check_totals(const char *name, tumble_format format, uint64_t count, double mass) {
    tumble_snapshot_summary summary = tumble_default_snapshot_summary();
    assert_ok(tumble_summarise_snapshot(shared_file(name), TUMBLE_FORMAT_AUTO, &summary));
    assert_int_equal(summary.format, format);
    assert_int_equal(summary.count, count);
    assert_relative(summary.mass, mass, 5e-8);
}

static void counts_and_masses_are_as_published(void **state) {
    (void)state;
    check_totals("data/snapshots/galaxy_20K.bin", TUMBLE_FORMAT_TIPSY, 20000, 130.91738);
    check_totals("data/snapshots/model3_child_compact.tipsy", TUMBLE_FORMAT_TIPSY, 22000, 97.278090);
    check_totals("data/snapshots/king_soft.bin", TUMBLE_FORMAT_TIPSY, 36000, 25.054064);
    check_totals("data/snapshots/lcdm_gas_littleendian.dat", TUMBLE_FORMAT_GADGET, 65536, 1040812.37);
}

static void the_gadget_example_starts_as_published(void **state) {
    (void)state;
    assert_ok(read_sample(shared_file("data/snapshots/lcdm_gas_littleendian.dat"), &found));
    assert_int_equal(found.source_ids[0], 1);
    assert_int_equal(found.types[0], TUMBLE_TYPE_GAS);
    assert_near(found.positions[0][0], 395.23444, 1e-5);
    assert_near(found.positions[0][1], 395.7521, 1e-4);
    assert_near(found.positions[0][2], 1244.3115, 1e-4);
}

static void bonsai_ids_are_told_from_potentials(void **state) {
    (void)state;
    assert_ok(read_sample(shared_file("data/snapshots/model3_child_compact.tipsy"), &found));
    assert_false(found.def.columns & TUMBLE_COLUMN_POTENTIAL);
    assert_int_equal(found.source_ids[0], 200000000);
    assert_int_equal(found.source_ids[20000], 100000000);
    assert_ok(read_sample(shared_file("data/snapshots/king_soft.bin"), &found));
    assert_false(found.def.columns & TUMBLE_COLUMN_SOURCE_ID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_masses_are_as_published),
        cmocka_unit_test(the_gadget_example_starts_as_published),
        cmocka_unit_test(bonsai_ids_are_told_from_potentials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
