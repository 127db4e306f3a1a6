// Writing positions, other arrays and pictures into a caller's OpenGL buffer. docs/view.md has more.
//
// Every call needs the buffer's context, of OpenGL 3.2 or OpenGL ES 3.0 or later, to be current on the calling thread,
// and leaves its bindings as they were. OpenGL is loaded on the first.
#ifndef TUMBLE_OPENGL_H
#define TUMBLE_OPENGL_H

#include "arrays.h"
#include "picture.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tumble_gl_buffer tumble_gl_buffer;

// `name` is a buffer object that may be mapped for writing, as any made by glBufferData may. It stays the caller's.
// Detach it before deleting it or giving it new storage.
tumble_status tumble_gl_attach(uint32_t name, tumble_gl_buffer **buffer);
void tumble_gl_detach(tumble_gl_buffer *buffer); // NULL is allowed

// As tumble_get_array, from the byte `offset` on; the rest of the buffer is kept. Later OpenGL calls see the numbers.
tumble_status tumble_gl_write_array(tumble_gl_buffer *buffer, uint64_t offset, tumble_world *world,
                                    tumble_quantity quantity, tumble_number_type type);

// As tumble_draw, likewise. The top row comes first, which in a texture is the bottom.
tumble_status tumble_gl_draw(tumble_gl_buffer *buffer, uint64_t offset, tumble_painter *painter,
                             const tumble_picture_def *def);

// NULL if the latest write went from a CUDA device straight into the buffer; otherwise why it passed through the host.
const char *tumble_gl_why_copied(const tumble_gl_buffer *buffer);

#ifdef __cplusplus
}
#endif
#endif
