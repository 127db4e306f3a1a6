#include "device/sort.h"

#include "device/backend.h"
#include "device/sort.kernels.h"

static bool goes_by_warp(const device *device) {
    return device_runs(device, &sort_place_by_warp_kernel);
}

static u32 digit_bits(const device *device) {
    return device->info.backend == TUMBLE_BACKEND_CPU || goes_by_warp(device) ? WIDE_DIGIT_BITS : NARROW_DIGIT_BITS;
}

// A GPU wants many items, and a CPU wants few tallies.
static u32 chunk_size(const device *device) {
    return (goes_by_warp(device) ? 4U : device->info.is_gpu ? 1U : 32U) << digit_bits(device);
}

static u32 tally_count(const device *device, u32 count) {
    return DIVIDE_UP(count, chunk_size(device)) << digit_bits(device);
}

tumble_status sort_reserve(device *device, sort_space *space, u32 count) {
    TRY(RESERVE(device, space->spare_keys, count, "a sort"));
    TRY(RESERVE(device, space->spare_values, count, "a sort"));
    size_t bytes = tally_count(device, count) * sizeof(u32);
    if (device->backend->sort)
        TRY(device->backend->sort(device, NULL, &bytes, NULL, NULL, NULL, NULL, count, 64));
    else
        TRY(scan_reserve(device, &space->scan, tally_count(device, count)));
    return RESERVE(device, space->scratch, DIVIDE_UP(bytes, sizeof(u32)), "a sort");
}

static tumble_status sort_portably(device *device, const sort_space *space, u64_buffer keys, u32_buffer values,
                                   u32 count, u32 key_bits) {
    const u64_buffer key_sides[] = {keys, space->spare_keys};
    const u32_buffer value_sides[] = {values, space->spare_values};
    u32 chunk = chunk_size(device), items = DIVIDE_UP(count, chunk), side = 0;
    __typeof__(launch_sort_count) *count_digits = launch_sort_count;
    __typeof__(launch_sort_place) *place_keys = launch_sort_place;
    if (goes_by_warp(device))
        count_digits = launch_sort_count_by_warp, place_keys = launch_sort_place_by_warp, items *= WARP;
    for (u32 shift = 0; shift < key_bits; shift += digit_bits(device), side = !side) {
        TRY(count_digits(device, items, key_sides[side], space->scratch, count, chunk, shift));
        TRY(device_scan(device, &space->scan, space->scratch, tally_count(device, count)));
        TRY(place_keys(device, items, key_sides[side], value_sides[side], space->scratch, key_sides[!side],
                       value_sides[!side], count, chunk, shift));
    }
    if (side == 0)
        return TUMBLE_OK;
    TRY(buffer_copy(keys.buffer, space->spare_keys.buffer, count));
    return buffer_copy(values.buffer, space->spare_values.buffer, count);
}

tumble_status device_sort(device *device, const sort_space *space, u64_buffer keys, u32_buffer values, u32 count,
                          u32 key_bits) {
    if (count < 2 || key_bits == 0)
        return TUMBLE_OK;
    if (!device->backend->sort)
        return sort_portably(device, space, keys, values, count, key_bits);
    size_t bytes = space->scratch.buffer->capacity * sizeof(u32);
    return device->backend->sort(device, space->scratch.buffer->memory.handle, &bytes, keys.buffer->memory.handle,
                                 space->spare_keys.buffer->memory.handle, values.buffer->memory.handle,
                                 space->spare_values.buffer->memory.handle, count, key_bits);
}

tumble_status device_sort_segments(device *device, const sort_space *space, u64_buffer keys, u32_buffer values,
                                   const segments *segments, u32 key_bits) {
    u32 segment_bits = bits_for(segments->count);
    REQUIRE(key_bits + segment_bits <= 64, "%u segments of %u-bit keys do not fit 64 bits", segments->count, key_bits);
    if (segment_bits)
        TRY(launch_sort_label_segments(device, segments->total, keys, segments->offsets, segments->count, key_bits));
    return device_sort(device, space, keys, values, segments->total, key_bits + segment_bits);
}
