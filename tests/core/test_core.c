#include "core/memory.h"
#include "core/random.h"
#include "core/sized.h"
#include "support/testing.h"

#include <stdio.h>
#include <sys/stat.h>

static void context_goes_before_the_message(void **state) {
    (void)state;
    error_set("mass is %d", -1);
    error_prefix("a.csv, line %d", 3);
    assert_string_equal(tumble_last_error(), "a.csv, line 3: mass is -1");
}

static void impossible_allocations_are_refused(void **state) {
    (void)state;
    double *array = NULL;
    size_t capacity = 0;
    assert_ok(GROW(array, capacity, 3, "a test"));
    array[2] = 5;
    assert_refused(GROW(array, capacity, SIZE_MAX / 4, "a test"), TUMBLE_NO_MEMORY, "bytes for a test");
    assert_ok(GROW(array, capacity, 4, "a test"));
    assert_true(array[2] == 5 && array[3] == 0 && capacity == 6);
    free(array);
    assert_null(memory_allocate(memory_limit() + 1, 1, "a test"));
}

static void write_text(const char *name, const char *text) {
    FILE *file = fopen(scratch_file(name), "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void a_job_is_held_to_the_least_limit_above_it(void **state) {
    (void)state;
    assert_true(mkdir(scratch_file("job"), 0700) == 0 && mkdir(scratch_file("job/task"), 0700) == 0);
    write_text("membership", "4:cpu:/other\n0::/job/task\n");
    write_text("job/task/memory.max", "max\n");
    assert_true(memory_limit_of_group(scratch_file("membership"), scratch_file(".")) == UINT64_MAX);
    write_text("job/memory.max", "5000000000\n");
    write_text("memory.max", "6000000000\n");
    assert_true(memory_limit_of_group(scratch_file("membership"), scratch_file(".")) == 5000000000);
    write_text("membership", "0::/\n");
    assert_true(memory_limit_of_group(scratch_file("membership"), scratch_file(".")) == 6000000000);
    assert_true(memory_limit_of_group(scratch_file("absent"), scratch_file(".")) == UINT64_MAX);
}

static void older_structs_keep_newer_defaults(void **state) {
    (void)state;
    struct {
        size_t size;
        double first;
    } older = {sizeof older, 1};
    struct {
        size_t size;
        double first, second;
    } newer = {sizeof newer, 10, 20};
    assert_ok(sized_read(&newer, &older, "def"));
    assert_true(newer.first == 1 && newer.second == 20 && newer.size == sizeof newer);
    assert_refused(sized_read(&older, &newer, "def"), TUMBLE_BAD_INPUT, "newer");
    older.size = 0;
    assert_refused(sized_write(&older, &newer, "def"), TUMBLE_BAD_INPUT, "size");
}

static void neighbouring_ids_draw_independent_numbers(void **state) {
    (void)state;
    enum { DRAWS = 200000 };
    double sum = 0, squares = 0, products = 0, previous = 0;
    for (u64 id = 0; id < DRAWS; id++) {
        random_stream stream = random_start(7, id);
        double value = random_normal(&stream);
        sum += value, squares += value * value, products += value * previous;
        previous = value;
    }
    double four_sigma = 4 / sqrt(DRAWS);
    assert_near(sum / DRAWS, 0, four_sigma);
    assert_near(squares / DRAWS, 1, four_sigma * sqrt(2));
    assert_near(products / DRAWS, 0, four_sigma);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(context_goes_before_the_message),
        cmocka_unit_test(impossible_allocations_are_refused),
        cmocka_unit_test(a_job_is_held_to_the_least_limit_above_it),
        cmocka_unit_test(older_structs_keep_newer_defaults),
        cmocka_unit_test(neighbouring_ids_draw_independent_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
