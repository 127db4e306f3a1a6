// Buffers, launches and replay.
#include "core/memory.h"
#include "device/replay.h"
#include "device/samples.kernels.h"
#include "support/backend.h"

static device *open_device(tumble_precision precision) {
    tumble_device_def def = test_world_def().device;
    device *device;
    assert_ok(device_open(&def, precision, &device));
    return device;
}

static void the_list_holds_the_chosen_device_and_the_cpu(void **state) {
    (void)state;
    tumble_device_def def = test_world_def().device;
    tumble_device_info chosen = {.size = sizeof chosen}, info = {.size = sizeof info};
    assert_ok(tumble_choose_device(&def, &chosen));
    assert_int_equal(chosen.backend, def.backend);
    int matches = 0;
    for (int32_t i = 0; i < tumble_device_count(); i++) {
        assert_ok(tumble_get_device(i, &info));
        matches += info.backend == chosen.backend && info.index == chosen.index && !strcmp(info.name, chosen.name);
    }
    assert_int_equal(matches, 1);
    assert_int_equal(info.backend, TUMBLE_BACKEND_CPU);
    assert_refused(tumble_get_device(tumble_device_count(), &info), TUMBLE_NO_DEVICE, "no device");
    def.index = 99;
    assert_refused(tumble_choose_device(&def, &info), TUMBLE_NO_DEVICE, "device 99");
}

static void arguments_reach_the_kernel_in_each_precision(void **state) {
    (void)state;
    enum { COUNT = 10001 };
    for (tumble_precision precision = 0; precision <= TUMBLE_PRECISION_DOUBLE; precision++) {
        device *device = open_device(precision);
        double_buffer results = {0};
        real_buffer thirds = {0};
        assert_ok(RESERVE(device, results, COUNT + 1, "a test"));
        assert_ok(RESERVE(device, thirds, COUNT, "a test"));
        double last[2], wide;
        float narrow;
        assert_ok(launch_sample_values(device, COUNT, results, thirds, 7, 0.5, 3, 1ULL << 40));
        assert_ok(buffer_read(results.buffer, COUNT - 1, 2, last));
        assert_true(last[0] == 10010.5 + 0x1p40 && last[1] == 0);
        assert_ok(buffer_read(thirds.buffer, 1, 1, precision ? (void *)&wide : (void *)&narrow));
        assert_near(precision ? wide : narrow, 1.0 / 3, precision ? 0 : 1e-7);
        device_close(device);
    }
}

static void every_kind_of_memory_carries_data_both_ways(void **state) {
    (void)state;
    enum { COUNT = 5000 };
    device *device = open_device(TUMBLE_PRECISION_MIXED);
    for (memory_kind kind = MEMORY_DEVICE; kind <= MEMORY_MAPPED; kind++) {
        for (memory_kind mirror_kind = MEMORY_PAGEABLE; mirror_kind <= MEMORY_WRITE_COMBINED; mirror_kind++) {
            u32_buffer numbers = {0};
            u32 *mirror, read[COUNT];
            assert_ok(buffer_reserve(device, &numbers.buffer, COUNT, sizeof(u32), kind, "a test"));
            assert_ok(buffer_mirror(numbers.buffer, mirror_kind, (void **)&mirror));
            for (u32 i = 0; i < COUNT; i++)
                mirror[i] = i;
            assert_ok(buffer_push(numbers.buffer, 0, COUNT));
            assert_ok(launch_sample_add(device, COUNT, numbers, 0, 10));
            assert_ok(buffer_zero(numbers.buffer, 100, 2));
            assert_ok(buffer_read(numbers.buffer, 0, COUNT, read));
            for (u32 i = 0; i < COUNT; i++)
                assert_int_equal(read[i], i / 2 == 50 ? 0 : i + 10);
            if (mirror_kind != MEMORY_WRITE_COMBINED) {
                assert_ok(buffer_pull(numbers.buffer, 50, COUNT - 50));
                assert_ok(device_finish(device));
                assert_memory_equal(mirror + 50, read + 50, (COUNT - 50) * sizeof(u32));
            }
            buffer_free(numbers.buffer);
        }
    }
    device_close(device);
}

static void growing_keeps_contents_even_when_it_fails(void **state) {
    (void)state;
    device *device = open_device(TUMBLE_PRECISION_MIXED);
    u32_buffer numbers = {0};
    u32 read[5];
    assert_ok(UPLOAD(device, numbers, ((u32[]){1, 2, 3}), 3, "a test"));
    assert_refused(RESERVE(device, numbers, (size_t)1 << 50, "a test"), TUMBLE_NO_MEMORY, "bytes for a test");
    assert_refused(buffer_read(numbers.buffer, 2, 2, read), TUMBLE_DEVICE_ERROR, "outside");
    assert_ok(RESERVE(device, numbers, 5, "a test"));
    assert_ok(buffer_read(numbers.buffer, 0, 5, read));
    assert_memory_equal(read, ((u32[]){1, 2, 3, 0, 0}), sizeof read);
    device_close(device);
}

typedef struct machine {
    device *device;
    u32_buffer counters, flag, list;
    u32 capacity;
} machine;

static machine make_machine(void) {
    machine machine = {.device = open_device(TUMBLE_PRECISION_MIXED), .capacity = 1};
    assert_ok(RESERVE(machine.device, machine.counters, 2, "a test"));
    assert_ok(RESERVE(machine.device, machine.flag, 1, "a test"));
    assert_ok(RESERVE(machine.device, machine.list, 1, "a test"));
    return machine;
}

static tumble_status count_rebuild(void *context) {
    machine *machine = context;
    return launch_sample_add(machine->device, 1, machine->counters, 1, 1);
}

static tumble_status rebuild_every_seventh(void *context) {
    machine *machine = context;
    TRY(launch_sample_add(machine->device, 1, machine->counters, 0, 1));
    TRY(launch_sample_flag_multiples(machine->device, 1, machine->counters, machine->flag, 7));
    return device_when(machine->device, machine->flag, (stage){count_rebuild, machine});
}

static void a_conditional_stage_runs_when_the_device_asks(void **state) {
    (void)state;
    machine machine = make_machine();
    replay replay = {0};
    outcome outcome;
    u32 counters[2];
    assert_ok(device_repeat(machine.device, &replay, (stage){rebuild_every_seventh, &machine}, 1100, &outcome));
    assert_true(outcome.passes == 1100 && outcome.reason == HALT_NONE);
    assert_ok(buffer_read(machine.counters.buffer, 0, 2, counters));
    assert_true(counters[0] == 1100 && counters[1] == 1100 / 7);
    replay_release(machine.device, &replay);
    device_close(machine.device);
}

enum { LIST_PASSES = 200 };

static tumble_status list_then_total(void *context) {
    machine *machine = context;
    u32_buffer length = machine->flag;
    TRY(buffer_zero(length.buffer, 0, 1));
    TRY(launch_sample_list(machine->device, LIST_PASSES, machine->counters, length, machine->list, machine->capacity));
    TRY(launch_sample_total(machine->device, machine->capacity, length, machine->list, machine->counters));
    return launch_sample_add(machine->device, 1, machine->counters, 0, 1);
}

static void an_overflow_stops_the_batch_before_state_changes(void **state) {
    (void)state;
    machine machine = make_machine();
    replay replay = {0};
    u32 growths = 0, counters[2];
    for (u64 done = 0; done < LIST_PASSES;) {
        outcome outcome;
        assert_ok(
            device_repeat(machine.device, &replay, (stage){list_then_total, &machine}, LIST_PASSES - done, &outcome));
        done += outcome.passes;
        if (outcome.reason == HALT_OVERFLOW) {
            assert_true(outcome.needed == done && done == machine.capacity + 1);
            machine.capacity = 2 * outcome.needed;
            assert_ok(RESERVE(machine.device, machine.list, machine.capacity, "a test"));
            growths++;
        }
    }
    assert_int_equal(growths, 7);
    assert_ok(buffer_read(machine.counters.buffer, 0, 2, counters));
    assert_int_equal(counters[0], LIST_PASSES);
    assert_int_equal(counters[1], LIST_PASSES * (LIST_PASSES - 1) * (LIST_PASSES - 2) / 6); // the sum of C(n, 2)
    replay_release(machine.device, &replay);
    device_close(machine.device);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_list_holds_the_chosen_device_and_the_cpu),
        cmocka_unit_test(arguments_reach_the_kernel_in_each_precision),
        cmocka_unit_test(every_kind_of_memory_carries_data_both_ways),
        cmocka_unit_test(growing_keeps_contents_even_when_it_fails),
        cmocka_unit_test(a_conditional_stage_runs_when_the_device_asks),
        cmocka_unit_test(an_overflow_stops_the_batch_before_state_changes),
    };
    return run_on_backend(argc, argv, tests);
}
