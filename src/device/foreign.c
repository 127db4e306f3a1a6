#include "device/foreign.h"

#include "device/backend.h"

tumble_status foreign_open(device *device, foreign_memory *memory, void *data, size_t bytes, bool is_on_device,
                           bool is_read) {
    const backend *backend = device->backend;
    memory->data = data, memory->bytes = bytes;
    memory->is_staged = !is_on_device && device->info.backend != TUMBLE_BACKEND_CPU;
    memory->view = (buffer){.device = device, .memory.handle = data};
    if (is_on_device && device->info.backend != TUMBLE_BACKEND_CPU) {
        REQUIRE(backend->can_address, "it is on a device, and an OpenCL world takes arrays on the host");
        REQUIRE(!bytes || backend->can_address(device, data), "it is not in the memory of CUDA device %d",
                device->info.index);
    }
    if (!memory->is_staged)
        return TUMBLE_OK;
    TRY(buffer_make_room(device, &memory->staging, DIVIDE_UP(bytes, sizeof(u32)), sizeof(u32), "an array"));
    memory->view.memory = memory->staging->memory;
    if (!is_read || !bytes)
        return TUMBLE_OK;
    TRY(backend->upload(device, memory->view.memory.handle, 0, data, bytes));
    return device_finish(device);
}

tumble_status foreign_deliver(foreign_memory *memory) {
    device *device = memory->view.device;
    if (memory->is_staged && memory->bytes)
        TRY(device->backend->download(device, memory->data, memory->view.memory.handle, 0, memory->bytes));
    return device_finish(device);
}

void *foreign_stream(const device *device) {
    return device->backend->stream ? device->backend->stream(device) : NULL;
}

tumble_status foreign_allocate(device *device, size_t bytes, void **memory) {
    memory_block block = {0};
    REQUIRE(device->backend->release_foreign, "only a CUDA world gives out its device's memory");
    TRY(device->backend->allocate(device, MAX(bytes, 1), MEMORY_DEVICE, &block));
    *memory = block.handle;
    return TUMBLE_OK;
}

void foreign_free(void *memory) {
    const backend *cuda = backend_table(TUMBLE_BACKEND_CUDA);
    if (memory && cuda)
        cuda->release_foreign(memory);
}
