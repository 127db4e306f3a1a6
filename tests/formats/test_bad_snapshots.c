#include "formats/samples.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static sample written, found;
static unsigned char bytes[1 << 18];

// With no gas and no optional columns, every byte of a Gadget file is needed.
static size_t bytes_of_plain_sample(tumble_format format) {
    make_sample(&written, 7, 12);
    for (int i = 0; i < 12; i++)
        written.types[i] = i < 7 ? TUMBLE_TYPE_DARK : TUMBLE_TYPE_STAR;
    written.def.columns = TUMBLE_COLUMN_VELOCITY | TUMBLE_COLUMN_MASS | TUMBLE_COLUMN_TYPE;
    written.def.extra_count = 0;
    assert_ok(write_sample(scratch_file("plain"), format, &written));
    return file_bytes(scratch_file("plain"), bytes, sizeof bytes);
}

static bool is_hdf5(tumble_format format) {
    return format == TUMBLE_FORMAT_VTKHDF || format == TUMBLE_FORMAT_GADGET_HDF5;
}

// CSV is left out: it states no count, so a cut between rows leaves a valid file.
static void every_truncation_is_refused(void **state) {
    (void)state;
    for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++) {
        if (format == TUMBLE_FORMAT_CSV)
            continue;
        size_t size = bytes_of_plain_sample(format);
        const char *path = scratch_bytes("cut", bytes, size);
        size -= format == TUMBLE_FORMAT_TIPSY_ASCII; // its last line end is optional
        if (format == TUMBLE_FORMAT_LAMMPS)          // a cut inside its last number leaves a number
            size = (size_t)((unsigned char *)memrchr(bytes, ' ', size) - bytes) + 2;
        for (size_t cut = 1; cut <= size; cut += is_hdf5(format) && cut > 20 ? 97 : 1) {
            assert_int_equal(truncate(path, (off_t)(size - cut)), 0);
            tumble_status status = read_sample(path, &found);
            if (status != TUMBLE_BAD_INPUT || !strstr(tumble_last_error(), "/cut: "))
                fail_test(__FILE__, __LINE__, "%s without %zu bytes gave status %d", tumble_format_name(format), cut,
                          status);
        }
    }
}

static void damage_never_gives_bodies_that_break_the_rules(void **state) {
    (void)state;
    for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++) {
        size_t size = bytes_of_plain_sample(format);
        for (uint64_t trial = 0; trial < 300 && !is_hdf5(format); trial++) {
            random_stream random = random_start(format, trial);
            size_t at = random_bits(&random) % (trial % 2 ? size : MIN(size, 300));
            unsigned char original = bytes[at];
            bytes[at] = (unsigned char)random_bits(&random);
            tumble_status status = read_sample(scratch_bytes("damaged", bytes, size), &found);
            bytes[at] = original;
            assert_true(status == TUMBLE_OK || status == TUMBLE_BAD_INPUT);
            for (size_t i = 0; !status && i < found.def.count; i++)
                assert_true(found.masses[i] >= 0 && vec3_is_finite(vec3_load(found.positions[i])));
        }
    }
}

static void expect_refusal(size_t size, const char *words) {
    assert_refused(read_sample(scratch_bytes("bad", bytes, size), &found), TUMBLE_BAD_INPUT, words);
}

// Bonsai's layout is little-endian, like the machines that run these tests.
static void tipsy_faults_are_named(void **state) {
    (void)state;
    size_t size = bytes_of_plain_sample(TUMBLE_FORMAT_TIPSY_BONSAI);
    memcpy(bytes + 32 + 3 * 36 + 8, &(float){NAN}, 4);
    expect_refusal(size, "/bad: particle 3 (counting from 0): the position is NaN");
    memcpy(bytes + 32 + 3 * 36, (float[]){-1, 0, 0}, 12);
    expect_refusal(size, "particle 3 (counting from 0): the mass is negative");
    expect_refusal(size + 1, "inconsistent");
    memcpy(bytes + 8, &(int32_t){2000000005}, 4);
    expect_refusal(size, "the Tipsy header is inconsistent");
    memcpy(bytes + 20, &(int32_t){2000000000}, 4);
    expect_refusal(size, "cut short: its Tipsy header claims 2000000005 particles");
}

static void gadget_faults_are_named(void **state) {
    (void)state;
    size_t size = bytes_of_plain_sample(TUMBLE_FORMAT_GADGET);
    memcpy(bytes + 8, &(int32_t){2000000000}, 4);
    expect_refusal(size, "cut short: its Gadget header claims 2000000005 particles");
    memcpy(bytes + 8, &(int32_t){8}, 4);
    expect_refusal(size, "claims 13 particles with a position, but that block has 144 bytes");
    memcpy(bytes + 8, &(int32_t){7}, 4);
    bytes[size - 4]++;
    expect_refusal(size, "starts with the size 48, but ends with 49");
}

static void what_is_not_a_snapshot_is_named(void **state) {
    (void)state;
    assert_refused(read_sample(scratch_file("absent"), &found), TUMBLE_BAD_INPUT, "absent: No such file");
    assert_refused(read_sample(scratch_file("."), &found), TUMBLE_BAD_INPUT, "a folder");
    expect_refusal(0, "empty");
    memset(bytes, 0, 100);
    expect_refusal(100, "not Tipsy, Gadget");
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    assert_non_null(folder);
    int count = 0;
    while (readdir(folder))
        count++;
    assert_int_equal(closedir(folder), 0);
    return count - 2;
}

static void a_full_disk_keeps_the_earlier_file_and_adds_none(void **state) {
    (void)state;
    make_sample(&written, 8, 300);
    assert_int_equal(mkdir(scratch_file("full"), 0700), 0);
    const char *path = scratch_bytes("full/out", "earlier", 7);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (tumble_format format = 1; format <= (tumble_format)LAST_FORMAT; format++)
        for (rlim_t room = 0; room < 12000; room += 1999) {
            assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max}), 0);
            tumble_status status = write_sample(path, format, &written);
            assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
            assert_refused(status, TUMBLE_IO_ERROR, "full/out: File too large");
            assert_int_equal(file_bytes(path, bytes, sizeof bytes), 7);
        }
    assert_int_equal(count_entries(scratch_file("full")), 1);
}

static void a_writer_refuses_misuse(void **state) {
    (void)state;
    const char *path = scratch_file("misused.csv");
    make_sample(&written, 9, 5);
    tumble_writer *writer;
    assert_ok(tumble_writer_begin(path, &written.def, &writer));
    assert_ok(add_bodies(writer, &written, 0, 4));
    assert_refused(tumble_writer_finish(writer), TUMBLE_BAD_INPUT, "4 bodies were added, of 5");

    assert_ok(tumble_writer_begin(path, &written.def, &writer));
    assert_refused(add_bodies(writer, &written, 0, 6), TUMBLE_BAD_INPUT, "more bodies");
    assert_refused(tumble_writer_finish(writer), TUMBLE_BAD_INPUT, "already failed");

    assert_ok(tumble_writer_begin(path, &written.def, &writer));
    assert_refused(tumble_writer_add(writer, &(tumble_chunk){.size = sizeof(tumble_chunk), .count = 1}),
                   TUMBLE_BAD_INPUT, "no array for the column 'id'");
    tumble_writer_abandon(writer);

    written.types[1] = 6;
    assert_refused(write_sample(path, TUMBLE_FORMAT_GADGET, &written), TUMBLE_BAD_INPUT, "no place for type 6");
    written.velocities[2][1] = INFINITY;
    assert_refused(write_sample(path, TUMBLE_FORMAT_CSV, &written), TUMBLE_BAD_INPUT, "velocity is infinite");
    written.groups[0] = 77;
    assert_refused(write_sample(path, TUMBLE_FORMAT_CSV, &written), TUMBLE_BAD_INPUT, "group 77 has no name");
    assert_refused(write_sample(scratch_file("."), TUMBLE_FORMAT_CSV, &written), TUMBLE_BAD_INPUT, "a folder");
    assert_int_not_equal(access(path, F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(damage_never_gives_bodies_that_break_the_rules),
        cmocka_unit_test(tipsy_faults_are_named),
        cmocka_unit_test(gadget_faults_are_named),
        cmocka_unit_test(what_is_not_a_snapshot_is_named),
        cmocka_unit_test(a_full_disk_keeps_the_earlier_file_and_adds_none),
        cmocka_unit_test(a_writer_refuses_misuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
