// Drawing into a caller's OpenGL buffer.
#include "core/sized.h"
#include "device/gl_buffer.h"

typedef struct picture_source {
    tumble_painter *painter;
    tumble_device_info device;
    size_t bytes;
} picture_source;

static tumble_status fill_with_picture(void *memory, const gl_sharing *sharing, void *context) {
    const picture_source *source = context;
    return sharing
               ? sharing->copy(source->device.index, memory, tumble_picture_on_device(source->painter), source->bytes)
               : tumble_get_picture(source->painter, memory);
}

tumble_status tumble_gl_draw(tumble_gl_buffer *buffer, uint64_t offset, tumble_painter *painter,
                             const tumble_picture_def *def) {
    tumble_picture_def whole = tumble_default_picture();
    TRY(sized_read(&whole, def, "tumble_picture_def"));
    TRY(tumble_draw(painter, &whole, NULL));
    picture_source source = {painter, {.size = sizeof source.device}, 4 * (size_t)whole.width * (size_t)whole.height};
    TRY(tumble_painter_device(painter, &source.device));
    return gl_buffer_fill(buffer, &source.device, offset, source.bytes, fill_with_picture, &source);
}
