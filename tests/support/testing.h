// What every C test includes: cmocka, and assertions on statuses and numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tumble/tumble.h"

// cmocka's own failures are not marked as never returning, which misleads analysers.
_Noreturn void fail_test(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));

#define assert_ok(call)                                                          \
    do {                                                                         \
        if ((call) != TUMBLE_OK)                                                 \
            fail_test(__FILE__, __LINE__, "%s: %s", #call, tumble_last_error()); \
    } while (0)

// The call must fail with `status`, and its message must hold `words`.
#define assert_refused(call, status, words) check_refused((call), (status), (words), __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) check_near((value), (expected), (tolerance), #value, __FILE__, __LINE__)
#define assert_relative(value, expected, tolerance) \
    assert_near(value, expected, (tolerance)*__builtin_fabs((double)(expected)))
#define assert_below(value, limit) check_near((value), 0, (limit), #value, __FILE__, __LINE__)

void check_refused(tumble_status got, tumble_status expected, const char *words, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *text, const char *file, int line);

// The path of a file in the shared folder ("data/snapshots/king_soft.bin"). Skips the test when it is absent.
const char *shared_file(const char *relative_path);

// A path in a folder that is removed when the program ends. The last eight results stay valid.
const char *scratch_file(const char *name);
