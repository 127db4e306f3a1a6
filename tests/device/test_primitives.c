// Sort, scan and reduce against plain loops, on seeded random input.
#include "core/memory.h"
#include "core/random.h"
#include "device/reduce.h"
#include "device/sort.h"
#include "support/backend.h"

enum { LONGEST = 300007, SEGMENTS = 6 };
static const u32 COUNTS[] = {0, 1, 2, 63, 64, 65, 512, 513, 1024, 1025, 4096, 4097, 20000, LONGEST};
static const u32 OFFSETS[SEGMENTS + 1] = {0, 0, 1, 34, 34, 40000, 41025};

static device *tested;
static u64 keys[LONGEST], sorted_keys[LONGEST];
static u32 values[LONGEST], results[LONGEST];

static int open_device(void **state) {
    (void)state;
    tumble_device_def def = test_world_def().device;
    return device_open(&def, TUMBLE_PRECISION_MIXED, &tested);
}

// OpenCL takes the kernels for warps only on a GPU, unless it is made to. There it is the others that need asking for.
static int open_with_other_kernels(void **state) {
    int status = open_device(state);
    if (!status && tested->info.backend == TUMBLE_BACKEND_OPENCL)
        tested->twin_target = tested->info.is_gpu ? TARGET_COUNT : TARGET_OPENCL;
    return status;
}

static int close_device(void **state) {
    (void)state;
    device_close(tested);
    return 0;
}

static void scan_gives_running_totals(void **state) {
    (void)state;
    random_stream random = random_start(1, 0);
    for (size_t trial = 0; trial < COUNT_OF(COUNTS); trial++) {
        u32 count = COUNTS[trial], total = 0;
        scan_space space = {0};
        u32_buffer numbers = {0};
        for (u32 i = 0; i < count; i++)
            values[i] = random_bits(&random) % 1000;
        assert_ok(UPLOAD(tested, numbers, values, count, "a test"));
        assert_ok(scan_reserve(tested, &space, count));
        assert_ok(device_scan(tested, &space, numbers, count));
        assert_ok(buffer_read(numbers.buffer, 0, count, results));
        for (u32 i = 0; i < count; total += values[i++])
            assert_int_equal(results[i], total);
    }
}

// Sorts random keys with their places as values; `segments` may be NULL.
static void sort_random_keys(u32 count, u32 bits, const segments *segments) {
    random_stream random = random_start(count, bits);
    for (u32 i = 0; i < count; i++) {
        keys[i] = random_bits(&random) >> (64 - bits);
        values[i] = i;
    }
    sort_space space = {0};
    u64_buffer device_keys = {0};
    u32_buffer device_values = {0};
    assert_ok(UPLOAD(tested, device_keys, keys, count, "a test"));
    assert_ok(UPLOAD(tested, device_values, values, count, "a test"));
    assert_ok(sort_reserve(tested, &space, count));
    assert_ok(segments ? device_sort_segments(tested, &space, device_keys, device_values, segments, bits)
                       : device_sort(tested, &space, device_keys, device_values, count, bits));
    assert_ok(buffer_read(device_keys.buffer, 0, count, sorted_keys));
    assert_ok(buffer_read(device_values.buffer, 0, count, results));
}

// Strictly rising (key, place) pairs, all from the range, are a stable sort of it.
static void assert_stably_sorted(u32 first, u32 end, u64 label) {
    for (u32 i = first; i < end; i++) {
        assert_true(results[i] >= first && results[i] < end && sorted_keys[i] == (keys[results[i]] | label));
        assert_true(i == first || sorted_keys[i - 1] < sorted_keys[i] ||
                    (sorted_keys[i - 1] == sorted_keys[i] && results[i - 1] < results[i]));
    }
}

static void sort_is_stable_at_any_key_width(void **state) {
    (void)state;
    const u32 widths[] = {3, 24, 33, 64};
    for (size_t trial = 0; trial < COUNT_OF(COUNTS); trial++) {
        for (size_t width = 0; width < COUNT_OF(widths); width++) {
            sort_random_keys(COUNTS[trial], widths[width], NULL);
            assert_stably_sorted(0, COUNTS[trial], 0);
        }
    }
}

static void segments_sort_apart(void **state) {
    (void)state;
    segments segments = {0};
    assert_ok(segments_set(tested, &segments, OFFSETS, SEGMENTS));
    sort_random_keys(segments.total, 10, &segments);
    for (u64 i = 0; i < SEGMENTS; i++)
        assert_stably_sorted(OFFSETS[i], OFFSETS[i + 1], i << 10);
}

static void reduce(double (*rows)[3], const u32 *offsets, u32 count, double (*totals)[3]) {
    segments segments = {0};
    double_buffer device_rows = {0}, device_totals = {0};
    assert_ok(segments_set(tested, &segments, offsets, count));
    assert_ok(UPLOAD(tested, device_rows, rows, 3 * (size_t)segments.total, "a test"));
    assert_ok(RESERVE(tested, device_totals, 3 * (size_t)count, "a test"));
    assert_ok(device_reduce(tested, device_rows, (reduce_columns){1, 1, 1}, &segments, device_totals));
    assert_ok(buffer_read(device_totals.buffer, 0, 3 * (size_t)count, totals));
}

static void a_segment_reduces_as_if_alone(void **state) {
    (void)state;
    static double rows[LONGEST][3];
    double totals[SEGMENTS][3], alone[1][3];
    random_stream random = random_start(3, 0);
    for (u32 i = 0; i < OFFSETS[SEGMENTS]; i++)
        vec3_store(rows[i], random_direction(&random));
    reduce(rows, OFFSETS, SEGMENTS, totals);
    for (u32 segment = 0; segment < SEGMENTS; segment++) {
        long double sum = 0;
        double least = INFINITY, most = -INFINITY;
        for (u32 i = OFFSETS[segment]; i < OFFSETS[segment + 1]; i++)
            sum += rows[i][0], least = fmin(least, rows[i][1]), most = fmax(most, rows[i][2]);
        assert_near(totals[segment][0], (double)sum, 1e-12);
        assert_true(totals[segment][1] == least && totals[segment][2] == most);
        reduce(rows + OFFSETS[segment], (u32[]){0, OFFSETS[segment + 1] - OFFSETS[segment]}, 1, alone);
        assert_true(alone[0][0] == totals[segment][0]);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(scan_gives_running_totals, open_device, close_device),
        cmocka_unit_test_setup_teardown(sort_is_stable_at_any_key_width, open_device, close_device),
        cmocka_unit_test_setup_teardown(scan_gives_running_totals, open_with_other_kernels, close_device),
        cmocka_unit_test_setup_teardown(sort_is_stable_at_any_key_width, open_with_other_kernels, close_device),
        cmocka_unit_test_setup_teardown(segments_sort_apart, open_device, close_device),
        cmocka_unit_test_setup_teardown(a_segment_reduces_as_if_alone, open_device, close_device),
    };
    return run_on_backend(argc, argv, tests);
}
