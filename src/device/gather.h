// Reordering or thinning a buffer of any type.
#pragma once

#include "device/buffer.h"

// Element first + i becomes the one that was at first + order[i]. `scratch` holds reals, and grows if it must.
tumble_status device_gather(buffer *elements, size_t first, u32_buffer order, u32 count, real_buffer *scratch);

// For buffers that must be reordered all or none: room for the largest, beforehand.
tumble_status gather_reserve(device *device, size_t bytes, real_buffer *scratch);

// Element first_to + i of one buffer becomes element first_from + order[i] of another, whatever their own types.
tumble_status device_pick(buffer *to, size_t first_to, buffer *from, size_t first_from, u32_buffer order, u32 count,
                          size_t element_bytes);
