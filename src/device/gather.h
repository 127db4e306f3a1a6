// Reordering or thinning a buffer of any type.
#pragma once

#include "device/buffer.h"

// Element first + i becomes the one that was at first + order[i]. `scratch` holds reals, and grows if it must.
tumble_status device_gather(buffer *elements, size_t first, u32_buffer order, u32 count, real_buffer *scratch);
