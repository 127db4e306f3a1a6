#include "device/gather.h"

#include "device/gather.kernels.h"

tumble_status device_gather(buffer *elements, size_t first, u32_buffer order, u32 count, real_buffer *scratch) {
    device *device = elements->device;
    u32 width = (u32)(elements->element_bytes / sizeof(u32));
    u32 pieces = device->info.is_gpu ? MIN(width, 4) : 1; // so that neighbouring threads touch neighbouring words
    size_t reals = DIVIDE_UP(count * elements->element_bytes, ELEMENT_BYTES(device, *scratch));
    TRY(MAKE_ROOM(device, *scratch, reals, "reordering"));
    u32_buffer words = {elements}, spare = {scratch->buffer};
    TRY(launch_gather_out(device, count * pieces, words, order, spare, first * width, width, pieces));
    return launch_gather_back(device, count * pieces, spare, words, first * width, width, pieces);
}
