// Writing an array into a caller's OpenGL buffer.
#include "device/gl_buffer.h"

#include <inttypes.h>

typedef struct array_source {
    tumble_world *world;
    tumble_quantity quantity;
    tumble_array array;
} array_source;

static tumble_status fill_with_array(void *memory, const gl_sharing *sharing, void *context) {
    array_source *source = context;
    source->array.data = memory;
    source->array.is_on_device = sharing != NULL;
    return tumble_get_array(source->world, source->quantity, &source->array);
}

tumble_status tumble_gl_write_array(tumble_gl_buffer *buffer, uint64_t offset, tumble_world *world,
                                    tumble_quantity quantity, tumble_number_type type) {
    REQUIRE(type == TUMBLE_FLOAT32 || type == TUMBLE_FLOAT64, "the numbers must be floats or doubles");
    uint64_t shape[3], number_bytes = type == TUMBLE_FLOAT32 ? sizeof(float) : sizeof(double);
    REQUIRE(offset % number_bytes == 0, "the offset, %" PRIu64 ", is not a multiple of a number's %" PRIu64 " bytes",
            offset, number_bytes);
    tumble_device_info device = {.size = sizeof device};
    TRY(tumble_get_array_shape(world, quantity, shape));
    TRY(tumble_world_device(world, &device));
    array_source source = {world, quantity, tumble_default_array(NULL, shape[0] * shape[1] * shape[2])};
    source.array.type = type;
    return gl_buffer_fill(buffer, &device, offset, source.array.count * number_bytes, fill_with_array, &source);
}
