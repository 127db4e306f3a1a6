#include "core/memory.h"
#include "device/backend.h"

#include <string.h>

static tumble_status start(device *device, const tumble_device_def *def) {
    device->info.size = sizeof device->info;
    TRY(tumble_choose_device(def, &device->info));
    device->backend = backend_table(device->info.backend);
    device->is_mapped = def->memory == TUMBLE_MEMORY_MAPPED;
    TRY(device->backend->open(device));
    if (strcmp(device->info.kernels, "portable") == 0)
        device->twin_target = TARGET_COUNT;
    return buffer_reserve(device, &device->halt, 1, sizeof(halt_state), MEMORY_DEVICE, "the halt flag");
}

tumble_status device_open(const tumble_device_def *def, tumble_precision precision, device **opened) {
    REQUIRE((unsigned)precision <= TUMBLE_PRECISION_DOUBLE, "%d is not a precision", precision);
    device *device;
    TRY(ALLOCATE(device, 1, "a device"));
    device->precision = precision;
    tumble_status status = start(device, def);
    if (status)
        device_close(device);
    *opened = status ? NULL : device;
    return status;
}

void device_close(device *device) {
    if (!device)
        return;
    while (device->buffers)
        buffer_free(device->buffers);
    if (device->backend)
        device->backend->close(device);
    free(device);
}

tumble_status device_finish(device *device) {
    return device->backend->finish(device);
}

static kernel_entry *find_build(const device *device, const kernel *kernel) {
    target target = kernel->is_twin ? device->twin_target : device->portable_target;
    return target < TARGET_COUNT ? kernel->builds[target][device->precision] : NULL;
}

bool device_runs(const device *device, const kernel *kernel) {
    return find_build(device, kernel) != NULL;
}

tumble_status device_launch(device *device, const kernel *kernel, u32 item_count, const kernel_argument *arguments,
                            size_t argument_count) {
    if (item_count == 0)
        return TUMBLE_OK;
    launch launch = {.kernel = kernel,
                     .entry = find_build(device, kernel),
                     .item_count = item_count,
                     .number = ++device->last_launch,
                     .argument_count = argument_count};
    if (!launch.entry)
        return FAIL(TUMBLE_DEVICE_ERROR, "kernel %s has no build for %s", kernel->name, device->info.name);
    for (size_t i = 0; i < argument_count; i++) {
        launch.values[i] = arguments[i].value;
        launch.value_bytes[i] = arguments[i].bytes;
        if (arguments[i].is_buffer) {
            const buffer *buffer = arguments[i].value.buffer;
            launch.values[i].address = buffer ? buffer->memory.handle : NULL;
            launch.value_bytes[i] = sizeof(void *);
        }
    }
    tumble_status status = device->backend->launch(device, &launch);
    // It may leave a step half done, whereas a call that lacked memory can be repeated.
    return status == TUMBLE_NO_MEMORY && !device->is_recording ? TUMBLE_DEVICE_ERROR : status;
}
