#include "support/testing.h"

#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void fail_test(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_refused(tumble_status got, tumble_status expected, const char *words, const char *file, int line) {
    if (got != expected || !strstr(tumble_last_error(), words))
        fail_test(file, line, "expected status %d with \"%s\", got %d with \"%s\"", expected, words, got,
                  got ? tumble_last_error() : "");
}

void check_near(double value, double expected, double tolerance, const char *text, const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance))
        fail_test(file, line, "%s is %.17g, not within %.3g of %.17g", text, value, tolerance, expected);
}

static const char *join(const char *folder, const char *name) {
    static char paths[8][PATH_MAX];
    static unsigned turn;
    char *path = paths[turn++ % 8];
    assert_true(snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX);
    return path;
}

const char *shared_file(const char *relative_path) {
    const char *folder = getenv("TUMBLE_SHARED");
    const char *path = join(folder ? folder : "../shared", relative_path);
    if (access(path, R_OK) != 0)
        skip();
    return path;
}

static char scratch_folder[] = P_tmpdir "/tumble-test-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_scratch_folder(void) {
    (void)nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_file(const char *name) {
    static bool made;
    if (!made) {
        assert_non_null(mkdtemp(scratch_folder));
        assert_int_equal(atexit(remove_scratch_folder), 0);
        made = true;
    }
    return join(scratch_folder, name);
}
