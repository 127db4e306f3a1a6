#include "formats/samples.h"
#include "formats/text.h"

#include <locale.h>

static sample found;

static tumble_status read_text(const char *name, const char *text) {
    return read_sample(scratch_bytes(name, text, strlen(text)), &found);
}

static void expect_two_bodies(const char *name, const char *text) {
    if (read_text(name, text))
        fail_test(__FILE__, __LINE__, "%s\n%s", text, tumble_last_error());
    assert_int_equal(found.def.count, 2);
    assert_memory_equal(found.positions, ((double[]){1.5, -2, 3, 4, 5, 0.625}), 6 * sizeof(double));
    assert_memory_equal(found.masses, ((double[]){0.5, 2000}), 2 * sizeof(double));
    memset(found.masses, 0, 2 * sizeof(double));
}

static void csv_is_read_as_people_save_it(void **state) {
    (void)state;
    const char *const files[] = {
        "x,y,z,mass\n1.5,-2,3,0.5\n4,5,0.625,2000\n",
        "\xef\xbb\xbfX,Y,Z,M\r\n1.5,-2,3,.5\r\n4,5,0.625,2E3",
        "x,y,z,m\r1.5,-2,3,0.5\r4,5,0.625,2000\r",
        "Run 3, \"final\n\nx;y;z;Mass (kg)\n1,5;-2;3;0,5\n;;;\n4;5;0,625;2000\n\n",
        "mass\tz\ty\tx\t\n0.5\t3\t-2\t1.5\t\n2000\t0.625\t5\t4\t\n",
        "# x y z m\n  1.5  -2  3  0.5\n# a remark\n  4  5\t0.625  2000 \n",
        "\"note\", \"x\" , y, z, m\n\"a,\"\"b\"\"\nc\", \"1.5\" , -2, +3, 0.5\n#2, 4, 5, 0.625, 2000\n",
        "x,y,z,m\n\"1,5\",-2,3,\"0,5\"\n#9,9,9,9\n4,5,\"0,625\",2000\n",
        "X,Y,Z,M\n1.5,-2,3,0.5\n#X,Y,Z,M\n#TODO,,,\n########\n# N/A,1,2,3\n#why?\n#-1,2,3,4\n4,5,0.625,2000\n",
        "sep=|\n|x|y|z|m\n0|1.5|-2|3|0.5\n1|4|5|0.625|2000\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        expect_two_bodies("saved.csv", files[i]);
        expect_two_bodies("saved.txt", files[i]);
    }
}

static void csv_faults_give_their_line(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {"x,y,z\n1,2,3\n\n1,nan,3\n", "bad.csv: line 4: y 'nan' is NaN"},
        {"x,y,z\n1,2,1e999\n", "line 2: z '1e999' is infinite"},
        {"x,y,z,m\r\n1,2,3,-4\r\n", "line 2: m '-4' is negative"},
        {"x,y,z,m\n1,2,3,\n", "line 2: m is empty"},
        {"x,y,z\n1,2,3 m\n", "line 2: z '3 m' is not a plain number"},
        {"x,y,z\n1,2,3\n#N/A,2,3\n", "line 3: x '#N/A' is not a plain number"},
        {"x,y,z\n#DIV/0!,,\n", "line 2: x '#DIV/0!' is not a plain number"},
        {"x y z\n#NAME? 2\n", "line 2: it has 2 fields"},
        {"id;x;y;z\n#NV;1,5;2;3\n", "line 2: id '#NV' is not a whole number"},
        {"x\ty\tz\n####\t####\t####\n", "line 2: x '####' is not a plain number"},
        {"x,y,z,group\n1,2,3,\"a\nb\"\n1,2", "line 4: it has 2 fields, but the header has 4"},
        {"x,y,z\n1,5,2,5,3,5\n", "decimal point"},
        {"x;y;z\n1;2;3\n1,234;2;3\n", "line 3: the comma in a number like 1,234 could mark"},
        {"x;y;z\n1,5;2;3\n1.234;2;3\n", "line 2: a number has a comma, but one on line 3 has a point"},
        {"x;y;z;age\n1,5;2;3;1.234\n", "line 2: among decimal commas, the point"},
        {"x,y,z,age,age\n1,2,3,4,5\n", "two columns are named 'age'"},
        {"id,x,y,z\n-1,1,2,3\n", "line 2: id '-1' is not a whole number"},
        {"x,y,z,group\n1,2,3,\"open\n", "line 2: a quote is not closed"},
        {"x,y\n1,2\n", "line 1: the header must name all of the columns x, y and z"},
        {"1,2,3\n4,5,6\n", "no header row"},
        {"x,y,z,vx,vy\n1,2,3,4,5\n", "line 1: the velocity lacks its column 'vz'"},
        {"x,y,z,r,radius\n1,2,3,4,5\n", "'r' and 'radius' mean the same"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        assert_refused(read_text("bad.csv", faults[i][0]), TUMBLE_BAD_INPUT, faults[i][1]);
    static char endless[300000] = "x,y,z\n";
    memset(endless + 6, '1', sizeof endless - 7);
    assert_refused(read_text("bad.csv", endless), TUMBLE_BAD_INPUT, "line 2: the row is over 262144 bytes");
}

static void a_csvs_ids_serve_as_source_ids_and_its_numbers_as_extras(void **state) {
    (void)state;
    assert_ok(read_text("extra.csv", "name,id,x,y,z,density\nSun,18446744073709551614,0,0,0,1.4\nEarth,3.0,1,0,0,\n"));
    assert_int_equal(found.def.columns, TUMBLE_COLUMN_ID | TUMBLE_COLUMN_POSITION);
    assert_int_equal(found.def.extra_count, 1);
    assert_true(found.source_ids[0] == UINT64_MAX - 1 && found.source_ids[1] == 3);
    assert_true(found.densities[0] == 1.4 && isnan(found.densities[1]));
    assert_ok(read_text("extra.csv", "density,x,y,z\n#DIV/0!,0,0,0\n1.4,1,0,0\n"));
    assert_true(found.def.count == 2 && isnan(found.densities[0]) && found.densities[1] == 1.4);
    assert_ok(read_text("extra.csv", "x;y;z;spin;density\n1,5;0;0;2.5;1,250\n"));
    assert_int_equal(found.def.extra_count, 2);
    assert_near(found.densities[0], 1.25, 0);
}

#define TWO_DARK_LISTS "1.5 4\n-2 5\n3 0.625\n0 0 0 0 0 0\n0.1 0.1\n-1 -1\n"

static void ascii_tipsy_is_read_as_people_save_it(void **state) {
    (void)state;
    expect_two_bodies("saved", "2 0 0\n3\n0.0\n0.5\n2000\n" TWO_DARK_LISTS);
    expect_two_bodies("saved",
                      "\xef\xbb\xbf# a galaxy, by size\r\n2,0,0\r\n3\r\n0\r\n\r\n0.5,\t2.0D+03\r" TWO_DARK_LISTS);
    assert_ok(read_text("flat", "1 0 0 2 7.5  1  2 3  4 5  0.1 -1"));
    assert_memory_equal(found.velocities, ((double[]){4, 5, 0}), 3 * sizeof(double));
    assert_near(found.def.time, 7.5, 0);
}

static void ascii_tipsy_faults_give_their_line(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {"2 0 0\n3\n0\n0.5\n-2\n" TWO_DARK_LISTS, "line 5: the mass '-2' is negative"},
        {"2 0 0\r\n3\r\n0\r\nNaN\r\n", "line 4: the mass 'NaN' is NaN"},
        {"2 0 0\n3\n0\n0.5\nheavy\n", "line 5: the mass 'heavy' is not a plain number"},
        {"2 0 0\n3\n0\n0.5\n2\n1\n", "cut short: it ends where a position should be"},
        {"2 0 0\n3\n0\n0,5\n2\n" TWO_DARK_LISTS, "use decimal points"},
        {"900000000000 0 0\n3\n0\n", "claims 900000000000 particles"},
        {"2 2 1\n3\n0\n", "more gas and stars than particles"},
        {"2 0 0\n4\n0\n", "line 2: Tipsy has 1 to 3 dimensions"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        assert_refused(read_text("bad.ascii", faults[i][0]), TUMBLE_BAD_INPUT, faults[i][1]);
}

static void numbers_are_short_and_read_back_exactly(void **state) {
    (void)state;
    char text[NUMBER_TEXT_BYTES];
    assert_string_equal(text_from_double(0.1, text), "0.1");
    assert_string_equal(text_from_double(-1200, text), "-1200");
    assert_string_equal(text_from_double(0.1 + 0.2, text), "0.30000000000000004");
    random_stream random = random_start(1, 0);
    for (int trial = 0; trial < 20000; trial++) {
        uint64_t bits = trial ? random_bits(&random) : UINT64_C(1) << 63;
        double value, back;
        memcpy(&value, &bits, sizeof value);
        assert_true(text_to_double(text_from_double(value, text), &back));
        if (!isnan(value))
            assert_true(back == value && signbit(back) == signbit(value));
        char typed[NUMBER_TEXT_BYTES];
        (void)snprintf(typed, sizeof typed, "%.*g", 1 + trial % 15, random_uniform(&random) / (1 + trial));
        assert_string_equal(text_from_double(strtod(typed, NULL), text), typed);
    }
}

static void numbers_ignore_the_hosts_locale(void **state) {
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8"))
        skip();
    char text[NUMBER_TEXT_BYTES];
    double value = 0;
    bool parsed = text_to_double("2.5", &value);
    (void)text_from_double(1.5, text);
    char hosts_mark = *localeconv()->decimal_point;
    (void)setlocale(LC_NUMERIC, "C");
    assert_true(parsed && value == 2.5);
    assert_string_equal(text, "1.5");
    assert_int_equal(hosts_mark, ',');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_is_read_as_people_save_it),
        cmocka_unit_test(csv_faults_give_their_line),
        cmocka_unit_test(a_csvs_ids_serve_as_source_ids_and_its_numbers_as_extras),
        cmocka_unit_test(ascii_tipsy_is_read_as_people_save_it),
        cmocka_unit_test(ascii_tipsy_faults_give_their_line),
        cmocka_unit_test(numbers_are_short_and_read_back_exactly),
        cmocka_unit_test(numbers_ignore_the_hosts_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
