// All of a world but its particles and grains, as bytes that another rank can load.
#pragma once

#include "tumble/world.h"

// The world must be fresh, as for a checkpoint. `image` gets new memory, to be freed even when this fails.
tumble_status world_image_save(tumble_world *world, char **image, size_t *bytes);

tumble_status world_image_load(const char *image, size_t bytes, const tumble_device_def *device, tumble_world **world);
