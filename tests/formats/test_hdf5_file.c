#include "formats/hdf5_file.h"
#include "support/testing.h"

#include <hdf5.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ROWS = 20000 };
static double values[ROWS][3];

static tumble_status fill(hdf5_file *file) {
    for (int row = 0; row < ROWS; row++)
        values[row][1] = row + 0.5;
    TRY(hdf5_make_group(file, "/g"));
    TRY(hdf5_write_attribute(file, "/g", "pair", HDF5_I32, 2, (int32_t[]){3, -4}));
    TRY(hdf5_write_text(file, "/", "title", "two words"));
    TRY(hdf5_write_names(file, "/names", (const char *[]){"disc", "", "halo"}, 3));
    TRY(hdf5_write_dataset(file, "/empty", HDF5_F64, 0, 3, NULL));
    TRY(hdf5_make_dataset(file, "/g/values", HDF5_F64, ROWS, 3));
    TRY(hdf5_write_rows(file, "/g/values", HDF5_F64, 0, 7, 3, values));
    return hdf5_write_rows(file, "/g/values", HDF5_F64, 7, ROWS - 7, 3, values[7]);
}

static tumble_status write_sample(const char *path, hdf5_layout layout) {
    hdf5_file *file;
    TRY(hdf5_create(path, layout, &file));
    tumble_status status = fill(file);
    if (!status)
        return hdf5_commit(file);
    hdf5_close(file);
    return status;
}

static void what_is_written_reads_back(void **state) {
    (void)state;
    const char *path = scratch_file("sample.h5");
    assert_ok(write_sample(path, HDF5_CHECKSUMMED));
    hdf5_file *file;
    assert_ok(hdf5_open(path, &file));
    double pair[2], row[3];
    assert_ok(hdf5_read_attribute(file, "/g", "pair", HDF5_F64, 2, pair));
    assert_near(pair[1], -4, 0);
    assert_ok(hdf5_read_rows(file, "/g/values", HDF5_F64, ROWS - 1, 1, 3, row));
    assert_near(row[1], ROWS - 0.5, 0);
    char *title;
    assert_ok(hdf5_read_text(file, "/", "title", &title));
    assert_string_equal(title, "two words");
    free(title);
    name_list names = {0};
    assert_ok(hdf5_read_names(file, "/names", &names));
    assert_int_equal(names.count, 3);
    assert_string_equal(names.names[2], "halo");
    name_list_free(&names);

    assert_false(hdf5_has(file, "/absent/too"));
    assert_int_equal(hdf5_attribute_count(file, "/g", "absent"), 0);
    assert_refused(hdf5_read_rows(file, "/absent", HDF5_F64, 0, 1, 3, row), TUMBLE_BAD_INPUT, "cannot read /absent");
    assert_refused(hdf5_read_rows(file, "/g/values", HDF5_F64, ROWS, 1, 3, row), TUMBLE_BAD_INPUT, "20000 rows");
    assert_refused(hdf5_read_rows(file, "/g/values", HDF5_F64, 0, 1, 2, row), TUMBLE_BAD_INPUT, "3 values a row");
    assert_refused(hdf5_read_rows(file, "/g/values", HDF5_U64, 0, 1, 3, row), TUMBLE_BAD_INPUT, "not whole");
    hdf5_close(file);
}

static void a_flipped_bit_is_found(void **state) {
    (void)state;
    const char *path = scratch_file("flipped.h5");
    assert_ok(write_sample(path, HDF5_COMPATIBLE));
    FILE *stream = fopen(path, "r+");
    assert_int_equal(fseek(stream, 100000, SEEK_SET), 0);
    int byte = fgetc(stream);
    assert_int_equal(fseek(stream, -1, SEEK_CUR), 0);
    assert_int_equal(fputc(byte ^ 1, stream), byte ^ 1);
    assert_int_equal(fclose(stream), 0);
    hdf5_file *file;
    assert_ok(hdf5_open(path, &file));
    assert_refused(hdf5_read_rows(file, "/g/values", HDF5_F64, 0, ROWS, 3, values), TUMBLE_BAD_INPUT, "damaged");
    hdf5_close(file);
}

static void a_full_disk_leaves_nothing_behind(void **state) {
    (void)state;
    const char *path = scratch_file("full.h5");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (rlim_t room = 0; room < sizeof values; room = room * 3 / 2 + 50) {
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max}), 0);
        tumble_status status = write_sample(path, room % 2 ? HDF5_COMPATIBLE : HDF5_CHECKSUMMED);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        assert_refused(status, TUMBLE_IO_ERROR, "full.h5: File too large");
        assert_int_equal(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
    }
    assert_int_not_equal(access(path, F_OK), 0);
    assert_int_not_equal(access(scratch_file(".full.h5.partial"), F_OK), 0);
}

static herr_t count_errors(hid_t stack, void *count) {
    (void)stack;
    ++*(int *)count;
    return 0;
}

static void the_hosts_error_handler_is_kept_and_not_called(void **state) {
    (void)state;
    static int errors;
    assert_true(H5Eset_auto2(H5E_DEFAULT, count_errors, &errors) >= 0);
    hdf5_file *file;
    assert_refused(hdf5_open(scratch_file("."), &file), TUMBLE_BAD_INPUT, "cannot read");
    assert_int_equal(errors, 0);
    assert_true(H5Fclose(H5I_INVALID_HID) < 0);
    assert_int_equal(errors, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_reads_back),
        cmocka_unit_test(a_flipped_bit_is_found),
        cmocka_unit_test(a_full_disk_leaves_nothing_behind),
        cmocka_unit_test(the_hosts_error_handler_is_kept_and_not_called),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
