#include "device/gather.h"

#include "device/gather.kernels.h"

// So that neighbouring threads touch neighbouring words.
static u32 pieces_of(const device *device, u32 width) {
    return device->info.is_gpu ? MIN(width, 4) : 1;
}

tumble_status device_pick(buffer *to, size_t first_to, buffer *from, size_t first_from, u32_buffer order, u32 count,
                          size_t element_bytes) {
    u32 width = (u32)(element_bytes / sizeof(u32)), pieces = pieces_of(to->device, width);
    return launch_gather_out(to->device, count * pieces, (u32_buffer){from}, order, (u32_buffer){to},
                             first_from * width, width, pieces, first_to * width);
}

tumble_status gather_reserve(device *device, size_t bytes, real_buffer *scratch) {
    return MAKE_ROOM(device, *scratch, DIVIDE_UP(bytes, ELEMENT_BYTES(device, *scratch)), "reordering");
}

tumble_status device_gather(buffer *elements, size_t first, u32_buffer order, u32 count, real_buffer *scratch) {
    device *device = elements->device;
    u32 width = (u32)(elements->element_bytes / sizeof(u32)), pieces = pieces_of(device, width);
    TRY(gather_reserve(device, count * elements->element_bytes, scratch));
    TRY(device_pick(scratch->buffer, 0, elements, first, order, count, elements->element_bytes));
    return launch_gather_back(device, count * pieces, (u32_buffer){scratch->buffer}, (u32_buffer){elements},
                              first * width, width, pieces);
}
