#include "formats/samples.h"

#include <unistd.h>

static sample written, found;

typedef struct format_promise {
    uint64_t columns;
    bool exact, exact_motion;
} format_promise;

enum {
    MOTION = TUMBLE_COLUMN_POSITION | TUMBLE_COLUMN_VELOCITY | TUMBLE_COLUMN_MASS | TUMBLE_COLUMN_POTENTIAL,
    TIPSY = MOTION | TUMBLE_COLUMN_SOFTENING,
    GADGET = MOTION | TUMBLE_COLUMN_ACCELERATION | TUMBLE_COLUMN_TYPE,
};

// What docs/formats.md says each format keeps.
static const format_promise promises[LAST_FORMAT + 1] = {
    [TUMBLE_FORMAT_VTKHDF] = {ALL_COLUMN_BITS, true, true},
    [TUMBLE_FORMAT_CSV] = {ALL_COLUMN_BITS, true, true},
    [TUMBLE_FORMAT_GADGET_HDF5] = {ALL_COLUMN_BITS & ~TUMBLE_COLUMN_ID, true, true},
    [TUMBLE_FORMAT_TIPSY] = {TIPSY, false, false},
    [TUMBLE_FORMAT_TIPSY_DOUBLE] = {TIPSY, false, true},
    [TUMBLE_FORMAT_TIPSY_ASCII] = {TIPSY, true, true},
    [TUMBLE_FORMAT_TIPSY_BONSAI] = {TIPSY & ~TUMBLE_COLUMN_POTENTIAL, false, false},
    [TUMBLE_FORMAT_GADGET] = {GADGET, false, false},
    [TUMBLE_FORMAT_GADGET_DOUBLE] = {GADGET, true, true},
    [TUMBLE_FORMAT_GADGET_2] = {GADGET | TUMBLE_COLUMN_SOFTENING, false, false},
    [TUMBLE_FORMAT_GADGET_2_DOUBLE] = {GADGET | TUMBLE_COLUMN_SOFTENING, true, true},
    [TUMBLE_FORMAT_LAMMPS] = {ALL_COLUMN_BITS & ~(TUMBLE_COLUMN_ID | TUMBLE_COLUMN_GROUP), true, true},
};

static void compare_values(const double *got, const double *put, size_t width, bool exact) {
    for (size_t i = 0; i < width; i++)
        assert_relative(got[i], put[i], exact ? 0 : 0x1p-24);
}

static void compare_body(size_t got, size_t put, format_promise promise) {
#define COMPARE(bit, field, exact)                                                                                    \
    if (promise.columns & (bit))                                                                                      \
    compare_values((const double *)&found.field[got], (const double *)&written.field[put], sizeof found.field[0] / 8, \
                   exact)
    COMPARE(TUMBLE_COLUMN_POSITION, positions, promise.exact_motion);
    COMPARE(TUMBLE_COLUMN_VELOCITY, velocities, promise.exact_motion);
    COMPARE(TUMBLE_COLUMN_MASS, masses, promise.exact);
    COMPARE(TUMBLE_COLUMN_SOFTENING, softenings, promise.exact);
    COMPARE(TUMBLE_COLUMN_RADIUS, radii, promise.exact);
    COMPARE(TUMBLE_COLUMN_SPIN, spins, promise.exact);
    COMPARE(TUMBLE_COLUMN_ORIENTATION, orientations, promise.exact);
    COMPARE(TUMBLE_COLUMN_ACCELERATION, accelerations, promise.exact);
    COMPARE(TUMBLE_COLUMN_POTENTIAL, potentials, promise.exact);
    uint32_t type = written.types[put];
    if (type == TUMBLE_TYPE_GAS)
        compare_values(&found.densities[got], &written.densities[put], 1, promise.exact);
    bool type_is_kept = (promise.columns & TUMBLE_COLUMN_TYPE) || type == TUMBLE_TYPE_GAS || type == TUMBLE_TYPE_STAR;
    assert_int_equal(found.types[got], type_is_kept ? type : TUMBLE_TYPE_DARK);
    if (promise.columns & TUMBLE_COLUMN_GROUP)
        assert_string_equal(found.group_names[found.groups[got]], sample_groups[written.groups[put]]);
    if (promise.columns & TUMBLE_COLUMN_ID)
        assert_int_equal(found.ids[got], put);
}

static void round_trip(tumble_format format, size_t chunk) {
    const char *path = scratch_file(tumble_format_name(format));
    assert_ok(write_in_chunks(path, format, &written, chunk));
    assert_ok(read_sample(path, &found));
    size_t count = written.def.count;
    assert_int_equal(found.def.count, count);
    assert_near(found.def.time, format == TUMBLE_FORMAT_CSV ? 0 : written.def.time, 0);
    if (count > 0)
        assert_int_equal(found.def.columns & promises[format].columns, promises[format].columns);
    static bool seen[MOST_BODIES];
    memset(seen, 0, sizeof seen);
    for (size_t got = 0; got < count; got++) {
        size_t put = count - (found.source_ids[got] - 5) / 3;
        assert_true(put < count && !seen[put]);
        seen[put] = true;
        compare_body(got, put, promises[format]);
    }
}

static void every_format_keeps_what_it_promises(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        make_sample(&written, seed, seed < 4 ? seed : seed * seed);
        for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++)
            round_trip(format, 1 + 7 * seed);
    }
}

static void files_longer_than_a_chunk_round_trip(void **state) {
    (void)state;
    make_sample(&written, 99, 20000);
    for (size_t i = 0; i < 18000; i++) {
        written.types[i] = TUMBLE_TYPE_STAR;
        written.densities[i] = 0;
    }
    for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++)
        round_trip(format, format % 2 ? 20000 : 7001);
}

static void the_same_bodies_give_the_same_bytes(void **state) {
    (void)state;
    static char first[LAST_FORMAT + 1][1 << 18], second[1 << 18];
    size_t sizes[LAST_FORMAT + 1];
    make_sample(&written, 5, 50);
    const char *path = scratch_file("again");
    for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++) {
        assert_ok(write_sample(path, format, &written));
        sizes[format] = file_bytes(path, first[format], sizeof second);
    }
    sleep(1); // HDF5's time stamps count seconds
    for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++) {
        assert_ok(write_sample(path, format, &written));
        assert_int_equal(file_bytes(path, second, sizeof second), sizes[format]);
        assert_true(memcmp(first[format], second, sizes[format]) == 0);
    }
}

static void write_four_dark_bodies(tumble_format format, const uint64_t ids[4], const uint64_t source_ids[4]) {
    make_sample(&written, 1, 4);
    for (int i = 0; i < 4; i++) {
        written.types[i] = TUMBLE_TYPE_DARK;
        written.ids[i] = ids[i];
        written.source_ids[i] = source_ids[i];
    }
    assert_ok(write_sample(scratch_file("ids"), format, &written));
    assert_ok(read_sample(scratch_file("ids"), &found));
}

static void source_ids_are_written_back_unless_they_clash(void **state) {
    (void)state;
    const uint64_t ids[] = {10, 11, 12, 13}, wide[] = {UINT64_MAX - 1, 7, UINT64_C(1) << 40, 0};
    const tumble_format formats[] = {TUMBLE_FORMAT_TIPSY, TUMBLE_FORMAT_GADGET, TUMBLE_FORMAT_GADGET_HDF5};
    for (size_t i = 0; i < 3; i++) {
        write_four_dark_bodies(formats[i], ids, wide);
        assert_memory_equal(found.source_ids, wide, sizeof wide);

        write_four_dark_bodies(formats[i], ids, (uint64_t[]){5, 9, 2, 5});
        assert_memory_equal(found.source_ids, ids, sizeof ids);

        write_four_dark_bodies(formats[i], ids, (uint64_t[]){TUMBLE_NO_SOURCE_ID, 11, 2, TUMBLE_NO_SOURCE_ID});
        assert_true(found.source_ids[1] == 11 && found.source_ids[2] == 2);
        assert_true(found.source_ids[0] > 11 && found.source_ids[3] > found.source_ids[0]);
    }
    write_four_dark_bodies(TUMBLE_FORMAT_GADGET, (uint64_t[]){8, 8, 8, 8}, (uint64_t[]){5, 5, 5, 5});
    assert_memory_equal(found.source_ids, ((uint64_t[]){0, 1, 2, 3}), sizeof ids);
}

static void ids_of_an_earlier_tipsy_file_do_not_outlive_it(void **state) {
    (void)state;
    const uint64_t places[] = {0, 1, 2, 3};
    write_four_dark_bodies(TUMBLE_FORMAT_TIPSY, places, (uint64_t[]){4, 3, 2, 1});
    assert_int_equal(access(scratch_file("ids.iord"), F_OK), 0);
    write_four_dark_bodies(TUMBLE_FORMAT_TIPSY, places, places);
    assert_int_not_equal(access(scratch_file("ids.iord"), F_OK), 0);
}

static void floats_never_mangle_values(void **state) {
    (void)state;
    const char *path = scratch_file("extreme");
    const double masses[] = {2e41, 1e-50};
    for (int i = 0; i < 2; i++) {
        make_sample(&written, 2, 30);
        written.masses[7] = masses[i];
        assert_refused(write_sample(path, TUMBLE_FORMAT_TIPSY_DOUBLE, &written), TUMBLE_BAD_INPUT, "mass is outside");
        round_trip(TUMBLE_FORMAT_GADGET, 30);
        round_trip(TUMBLE_FORMAT_TIPSY_ASCII, 30);
    }
    make_sample(&written, 3, 30);
    for (int body = 1; body < 30; body++)
        written.positions[body][0] += 1e9;
    assert_refused(write_sample(path, TUMBLE_FORMAT_TIPSY, &written), TUMBLE_BAD_INPUT, "tipsy-double");
    assert_int_not_equal(access(path, F_OK), 0);
    round_trip(TUMBLE_FORMAT_TIPSY_DOUBLE, 30);
    assert_ok(write_sample(path, TUMBLE_FORMAT_GADGET, &written));
    assert_ok(read_sample(path, &found));
    for (size_t got = 0; got < 30; got++)
        compare_body(got, 30 - (found.source_ids[got] - 5) / 3, promises[TUMBLE_FORMAT_GADGET_DOUBLE]);
}

static void names_and_extensions_give_their_formats(void **state) {
    (void)state;
    tumble_format parsed;
    for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++) {
        assert_ok(tumble_format_from_name(tumble_format_name(format), &parsed));
        assert_int_equal(parsed, format);
    }
    assert_null(tumble_format_name(LAST_FORMAT + 1));
    assert_ok(tumble_format_from_extension("runs.1/A.H5", &parsed));
    assert_int_equal(parsed, TUMBLE_FORMAT_GADGET_HDF5);
    assert_refused(tumble_format_from_name("tipsey", &parsed), TUMBLE_BAD_INPUT, "tipsy, gadget");
    assert_refused(tumble_format_from_extension("a.csv/b", &parsed), TUMBLE_BAD_INPUT, "extension");
}

static void a_series_lists_names_and_times(void **state) {
    (void)state;
    const char *path = scratch_file("a.vtkhdf.series");
    assert_ok(tumble_write_series(path, (const char *[]){"s/0.vtkhdf", "\"1\".vtkhdf"}, (double[]){0, 0.1}, 2));
    char text[300] = {0};
    (void)file_bytes(path, text, sizeof text);
    assert_string_equal(text, "{\n  \"file-series-version\": \"1.0\",\n  \"files\": [\n"
                              "    {\"name\": \"s/0.vtkhdf\", \"time\": 0},\n"
                              "    {\"name\": \"\\\"1\\\".vtkhdf\", \"time\": 0.1}\n  ]\n}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_keeps_what_it_promises),
        cmocka_unit_test(files_longer_than_a_chunk_round_trip),
        cmocka_unit_test(the_same_bodies_give_the_same_bytes),
        cmocka_unit_test(source_ids_are_written_back_unless_they_clash),
        cmocka_unit_test(ids_of_an_earlier_tipsy_file_do_not_outlive_it),
        cmocka_unit_test(floats_never_mangle_values),
        cmocka_unit_test(names_and_extensions_give_their_formats),
        cmocka_unit_test(a_series_lists_names_and_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
