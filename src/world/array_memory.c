// Taking callers' arrays, and checking what they hold.
#include "core/sized.h"
#include "world/arrays.kernels.h"
#include "world/world.h"

#include <inttypes.h>

static tumble_status open_numbers(tumble_world *world, const tumble_array *given, array_request request,
                                  open_array *opened) {
    static const size_t number_bytes[] = {sizeof(double), sizeof(float), 1};
    const u64 *shape = request.shape, count = shape[0] * shape[1] * shape[2];
    tumble_array array = tumble_default_array(NULL, 0);
    TRY(sized_read(&array, given, "tumble_array"));
    REQUIRE((unsigned)array.type <= TUMBLE_BOOL8, "%d is not a type of number", array.type);
    REQUIRE(array.type != TUMBLE_BOOL8 || request.is_mask, "it must hold floats or doubles");
    REQUIRE(array.count == count,
            "it has %" PRIu64 " numbers, and must have %" PRIu64 ": worlds x rows x components is %" PRIu64
            " x %" PRIu64 " x %" PRIu64,
            array.count, count, shape[0], shape[1], shape[2]);
    REQUIRE(array.data || !count, "its data are NULL");
    REQUIRE((uintptr_t)array.data % number_bytes[array.type] == 0, "its data are not aligned to their type");
    foreign_memory *memory = &world->batch.memories[request.slot];
    *opened = (open_array){{&memory->view}, array.type, memory};
    return foreign_open(world->device, memory, array.data, count * number_bytes[array.type], array.is_on_device,
                        request.is_read);
}

tumble_status array_open(tumble_world *world, const tumble_array *given, array_request request, open_array *opened) {
    tumble_status status = open_numbers(world, given, request, opened);
    if (status)
        error_prefix("%s", request.name);
    return status;
}

tumble_status array_choose_worlds(tumble_world *world, const tumble_array *mask) {
    array_request request = {"mask", ARRAYS_AT_ONCE - 1, {world->world_count, 1, 1}, true, true};
    open_array opened = {0};
    if (mask)
        TRY(array_open(world, mask, request, &opened));
    if (mask && opened.type != TUMBLE_BOOL8)
        TRY(array_check(world, opened, request, (array_rule){ROW_ANY, .most = INFINITY}));
    TRY(RESERVE(world->device, world->batch.chosen, world->world_count, "a mask"));
    return launch_array_choose(world->device, world->world_count, NUMBERS_OF(opened), world->batch.chosen);
}

static void describe_fault(u32 fault, double most) {
    if (fault == FAULT_TOO_LARGE)
        error_set("it is beyond %g", most);
    else if (fault == FAULT_TOO_SMALL)
        error_set("it must be at least %g, or for a particle 0", 1 / most);
    else
        error_set(fault == FAULT_ZERO    ? "it is zero"
                  : fault == FAULT_SPINS ? "it is a particle, which has no spin"
                                         : "it is NaN or infinite");
}

tumble_status array_check(tumble_world *world, open_array values, array_request request, array_rule rule) {
    batch *own = &world->batch;
    u32 faults[FAULT_KINDS], rows = (u32)request.shape[1], first = FAULT_NONE;
    const u32_buffer none = {0};
    TRY(RESERVE(world->device, own->faults, FAULT_KINDS, "checking an array"));
    TRY(launch_array_check(world->device, (u32)request.shape[0] * rows, NUMBERS_OF(values),
                           rule.is_of_members ? own->rows[ROWS_MEMBERS].order : none, rows,
                           rule.heeds_choice ? own->chosen : none, (u32)request.shape[2], rule.kind, rule.most,
                           rule.is_of_members, world->particles.form, own->faults));
    TRY(buffer_read(own->faults.buffer, 0, FAULT_KINDS, faults));
    for (u32 fault = 0; fault < FAULT_KINDS; fault++)
        first = faults[fault] > faults[first] ? fault : first;
    if (first == FAULT_NONE)
        return TUMBLE_OK;
    TRY(buffer_zero(own->faults.buffer, 0, FAULT_KINDS));
    describe_fault(first, rule.most);
    error_prefix("%s: world %u, row %u", request.name, ~faults[first] / rows, ~faults[first] % rows);
    return TUMBLE_BAD_INPUT;
}

void *tumble_world_stream(const tumble_world *world) {
    return world ? foreign_stream(world->device) : NULL;
}

tumble_status tumble_allocate_device_memory(tumble_world *world, uint64_t bytes, void **memory) {
    REQUIRE(world && memory, "the world, or the place for the memory, is NULL");
    return foreign_allocate(world->device, bytes, memory);
}

void tumble_free_device_memory(void *memory) {
    foreign_free(memory);
}
